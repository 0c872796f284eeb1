"""Put the page together and write it."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from .. import __version__
from ..core.alignment import as_texts
from ..core.corpus import Corpus
from ..core.synthetic import SyntheticCorpus
from ..io.output import output
from .convergence import convergence
from .reading import Reading
from .topics import SEARCHABLE, describe
from .truth import compare


def write_report(
    model: Any,
    corpus: Any,
    path: str | PathLike[str],
    texts: Sequence[str] | None = None,
    *,
    title: str = "Topics",
) -> None:
    """Write one HTML page that works offline, whole or not at all.

    Parameters
    ----------
    model : a fitted estimator
    corpus : Corpus, counts or SyntheticCorpus
        The training corpus, or other documents, which are matched by word and folded in.
        A SyntheticCorpus adds true against recovered.
    texts : n strings, optional
        The page quotes the start of each typical document. Without them it lists its words.
    """
    with output(Path(path).expanduser()) as file:
        file.write(render(model, corpus, texts, title))


def render(
    model: Any, corpus: Any, texts: Sequence[str] | None, title: str, unknown: int = 0
) -> bytes:
    """Return the page that `write_report` writes. `unknown` counts tokens already left out."""
    data = corpus if isinstance(corpus, SyntheticCorpus) else None
    corpus = data.corpus if data else corpus if isinstance(corpus, Corpus) else Corpus(corpus)
    if texts is not None:
        texts = None if isinstance(texts, str) else as_texts(texts)
        if not texts or len(texts) != len(corpus):
            raise ValueError(f"texts must be a list of {len(corpus):,} strings, one a document")
    reading = Reading(model, corpus)
    truth = compare(reading, data) if data else None
    lengths, scored = reading.known.lengths, reading.coherences[np.isfinite(reading.coherences)]

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__ or "", "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["commas"] = "{:,}".format
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    page = templates.get_template("page.html").render(
        title=title,
        version=__version__,
        reading=reading,
        tokens=lengths.sum(),
        empty=np.sum(lengths == 0),
        unknown=unknown + corpus.lengths.sum() - lengths.sum(),
        coherence=scored.mean() if len(scored) else None,
        searchable=SEARCHABLE,
        quoted=texts is not None,
        convergence=convergence(model),
        truth=truth,
        data=describe(reading, texts) | {"partners": truth["partners"] if truth else None},
    )
    return page.encode(errors="replace")  # a file's name may hold a lone surrogate
