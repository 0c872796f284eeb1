"""What the benchmarks share: real corpora, peers behind one interface, and writing tables."""

import os
import platform
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

import nmftopics as nt

FOLDER = Path(__file__).parent


@cache
def real(name: str) -> nt.Corpus:
    """Load a public corpus, without empty documents or unused terms."""
    corpus = nt.datasets.load("search_snippets" if name == "snippets" else name)
    return nt.Corpus(corpus.counts[corpus.lengths > 0][:, corpus.frequencies > 0])


@dataclass
class Fit:
    """A method's B and C, and the seconds that fitting took."""

    B: np.ndarray
    C: np.ndarray | None
    seconds: float


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def ours(model, corpus: nt.Corpus) -> Fit:
    seconds = timed(lambda: model.fit(corpus.counts))
    return Fit(model.B_, model.C_, seconds)


def token_lists(corpus: nt.Corpus) -> list[list[str]]:
    X, words = corpus.counts, np.arange(corpus.shape[1]).astype(str).astype(object)
    tokens = np.split(words[np.repeat(X.indices, X.data)], np.cumsum(corpus.lengths)[:-1])
    return [document.tolist() for document in tokens]


def _by_term(topics: np.ndarray, words: list[str], d: int) -> np.ndarray:
    B = np.zeros((d, len(topics)))
    B[np.array(words, int)] = topics.T
    return B / B.sum(axis=0)


def tomotopy_fit(corpus: nt.Corpus, r: int, sweeps: int, threads: int, learn=True, **more) -> Fit:
    """Fit tomotopy. Handing it the documents and reading its results are not timed."""
    import tomotopy

    model = tomotopy.LDAModel(k=r, **{"seed": 0, **more})
    if not learn:
        model.optim_interval = 0
    for document in token_lists(corpus):
        model.add_doc(document)
    seconds = timed(lambda: model.train(sweeps, workers=threads))
    topics = np.array([model.get_topic_word_dist(k) for k in range(r)])
    C = np.array([document.get_topic_dist() for document in model.docs], float).T
    return Fit(_by_term(topics, list(model.used_vocabs), corpus.shape[1]), C / C.sum(0), seconds)


def topica_fit(corpus: nt.Corpus, r: int, threads: int, fit: dict, **more) -> Fit:
    """Fit topica. Handing it the documents and reading its results are not timed."""
    import topica

    documents = topica.Corpus.from_documents(token_lists(corpus))
    model = topica.LDA(r, num_threads=threads, **more)
    seconds = timed(lambda: model.fit(documents, progress=False, keep_theta_draws=False, **fit))
    B = _by_term(np.asarray(model.topic_word), model.vocabulary, corpus.shape[1])
    return Fit(B, np.asarray(model.doc_topic).T, seconds)


def publish(name: str, rows: list[dict], write: bool) -> None:
    """Print a Markdown table, and if `write`, put it between its markers in this folder."""
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(map(str, row.values()) for row in rows)]
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    print(f"\n{name} ({platform.machine()}, {os.cpu_count()} cores)\n\n{table}")
    if not write:
        return
    start, end = f"<!-- {name} -->\n", "<!-- end -->"
    marked = re.compile(rf"{re.escape(start)}(?:\|.*\n)*{end}")
    places = [page for page in FOLDER.glob("*.md") for _ in marked.findall(page.read_text("utf-8"))]
    if len(places) != 1:
        raise ValueError(
            f"the table was not written: {FOLDER}/*.md must have {start.strip()} and {end} once, "
            f"with only table rows between them; found {len(places)} such places"
        )
    page = places[0]
    page.write_text(marked.sub(lambda _: start + table + end, page.read_text("utf-8")), "utf-8")
