"""True against recovered topics, for a synthetic corpus."""

import math

import numpy as np

from ..core import SyntheticCorpus
from ..metrics.coherence import top_terms
from ..metrics.evaluate import evaluate
from ..metrics.fit import Fit
from ..plots import plot_recovered_topics
from .figures import embedded, method_name
from .topics import WORDS, clipped, rounded
from .view import CorpusView

DOTS = 500_000  # the figure leaves out topics beyond this many entries of B


def compare(view: CorpusView, data: SyntheticCorpus) -> dict[str, object]:
    """Return the `error`, a `figure`, and the true `partners` of the recovered topics."""
    found = Fit(view.B, view.C, vocabulary=view.vocabulary)
    _, truth, fit = evaluate(data, found, ["B_l1"])
    B, B_hat, error = truth.B, fit.B, fit.error
    assert B_hat is not None
    assert error is not None
    matched, partners = np.flatnonzero(error.matching >= 0), {}
    words = fit.vocabulary or [view.word(i) for i in range(len(B))]
    for true, top in zip(matched.tolist(), top_terms(B, WORDS)[matched], strict=True):
        k = int(error.matching[true])
        partners[k] = {
            "topic": true,
            "error": rounded(error.B_l1_per_topic[true]),
            "words": [
                [clipped(words[i]), rounded(B[i, true]), rounded(B_hat[i, k])]
                for i in top[B[top, true] > 0]
            ],
        }
    drawn = matched[:: math.ceil(len(matched) * len(B) / DOTS)]
    estimates = {method_name(view.model): B_hat[:, error.matching[drawn]]}
    figure = embedded(
        lambda ax: plot_recovered_topics(B[:, drawn], estimates, ax),
        f"Each entry of B against its estimate, on square-root scales, for {len(drawn):,} of "
        f"{B.shape[1]:,} true topics.",
    )
    return {"error": error, "figure": figure, "partners": partners}
