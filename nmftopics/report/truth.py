"""True against recovered topics, for a synthetic corpus."""

from typing import Any

import numpy as np

from ..core.synthetic import SyntheticCorpus
from ..metrics.coherence import top_terms
from ..metrics.recovery import recovery_error
from ..plots import plot_recovered_topics
from .figures import embedded, method_name
from .reading import Reading
from .topics import WORDS, clipped, rounded

DOTS = 500_000  # the figure leaves out topics beyond this many entries of B


def compare(reading: Reading, data: SyntheticCorpus) -> dict[str, Any]:
    """Return the `error`, a `figure`, and the true `partners` of the recovered topics."""
    if reading.known is not data.corpus:
        raise ValueError(
            "the model's vocabulary is not that of the true B; "
            "pass data.corpus for a report without the truth"
        )
    B, B_hat = data.B, reading.B
    error = recovery_error(B, B_hat, data.C, reading.C)
    matched, partners = np.flatnonzero(error.matching >= 0), {}
    for true, top in zip(matched.tolist(), top_terms(B, WORDS)[matched], strict=True):
        k = int(error.matching[true])
        partners[k] = {
            "topic": true,
            "error": rounded(error.B_l1_per_topic[true]),
            "words": [
                [clipped(reading.word(i)), rounded(B[i, true]), rounded(B_hat[i, k])]
                for i in top[B[top, true] > 0]
            ],
        }
    drawn = matched[:: -(-len(matched) * len(B) // DOTS)]
    estimates = {method_name(reading.model): B_hat[:, error.matching[drawn]]}
    figure = embedded(
        lambda ax: plot_recovered_topics(B[:, drawn], estimates, ax),
        f"Each entry of B against its estimate, on square-root scales, for {len(drawn):,} of "
        f"{B.shape[1]:,} true topics.",
    )
    return {"error": error, "figure": figure, "partners": partners}
