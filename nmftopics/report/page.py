"""Put the page together and write it."""

from collections.abc import Sequence
from pathlib import Path

import jinja2
import numpy as np

from .. import __version__
from ..core import Corpus, Counts, File, SyntheticCorpus, as_texts
from ..io.output import output
from ..recovery.base import TopicEstimator
from .convergence import convergence
from .topics import SEARCHABLE, describe
from .truth import compare
from .view import CorpusView


def write_report(
    model: TopicEstimator,
    corpus: Counts | SyntheticCorpus,
    path: File,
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
    path : str or path
        The page to write.
    texts : n strings, optional
        The page quotes the start of each typical document. Without them it lists its words.
    title : str, default "Topics"
        The page's heading.
    """
    with output(Path(path).expanduser()) as file:
        file.write(render(model, corpus, texts, title))


def render(
    model: TopicEstimator,
    corpus: Counts | SyntheticCorpus,
    texts: Sequence[str] | None,
    title: str,
    unknown: int = 0,
) -> bytes:
    """Return the page that `write_report` writes. `unknown` counts tokens already left out."""
    data = corpus if isinstance(corpus, SyntheticCorpus) else None
    if not isinstance(corpus, Corpus):
        corpus = data.corpus if data else Corpus(corpus)
    if texts is not None:
        texts = None if isinstance(texts, str) else as_texts(texts)
        if not texts or len(texts) != len(corpus):
            raise ValueError(f"texts must be a list of {len(corpus):,} strings, one a document")
    view = CorpusView(model, corpus)
    truth = compare(view, data) if data else None
    lengths, scored = view.known.lengths, view.coherences[np.isfinite(view.coherences)]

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
        view=view,
        tokens=lengths.sum(),
        empty=np.sum(lengths == 0),
        unknown=unknown + corpus.lengths.sum() - lengths.sum(),
        coherence=scored.mean() if len(scored) else None,
        searchable=SEARCHABLE,
        quoted=texts is not None,
        convergence=convergence(model),
        truth=truth,
        data=describe(view, texts) | {"partners": truth["partners"] if truth else None},
    )
    return page.encode(errors="replace")  # a file's name may hold a lone surrogate
