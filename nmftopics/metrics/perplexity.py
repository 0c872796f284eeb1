"""Held-out perplexity by document completion."""

import math
from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..core import Counts, Workers, aligned, checks, kernel, progress, row_blocks, spans
from ..core.fold_in import fold_in_function
from ..core.runtime.random import bits
from ..core.weighted import as_corpus
from .scores import Score, Topics, is_training, topics_of

SMOOTHING = 1e-6


def perplexity(
    model: Topics,
    corpus: Counts,
    *,
    mixtures: ArrayLike | None = None,
    vocabulary: Iterable[str] | None = None,
    n_jobs: int | None = -1,
) -> Score:
    """Return exp(-mean ln p(token)) of a Corpus or counts, under a model or a plain B.

    Each document's tokens are split in half, by a seed taken from its content. Its mixture is
    folded in from one half with α = min(0.1, 5 / r), and the other half is scored. Each topic is
    first mixed with 1e-6 of the uniform one. Only B matters, so all methods are scored alike.

    Parameters
    ----------
    model : a fitted model, or a plain B (d × r)
    corpus : Corpus or counts (n × d)
        Terms are matched by word if both sides have words.
    mixtures : array, r × n, optional
        A C for these documents. Every token is then scored under it, and nothing is split.
    vocabulary : d strings, optional
        The words of a plain B.
    n_jobs : int, default -1
        Threads; -1 is every core.

    Returns
    -------
    Score
        A float of at least 1; lower is better. It counts the `tokens` scored, and the
        `unknown_tokens` that were left out.
    """
    B, words = topics_of(model, vocabulary)
    corpus = as_corpus(corpus)
    unknown = Counter[str]()
    X = aligned(corpus, words, len(B), "the model", unknown)
    if not X.nnz:
        raise ValueError("corpus has no token of a word that the model knows")
    with Workers(n_jobs) as workers:
        if mixtures is None:
            logs, tokens = completion(B, X, workers)
        else:
            C = checks.stochastic("mixtures", mixtures)
            if C.shape != (shape := (B.shape[1], len(corpus))):
                raise ValueError(f"mixtures must have shape r × n = {shape}; got {C.shape}")
            logs, tokens = log_probabilities(X, smoothed(B), C.T, workers), X.data
    score = Score(math.exp(-logs.sum() / tokens.sum()))
    score.on_training, score.tokens = is_training(model, corpus), int(tokens.sum())
    score.unknown_tokens, score.unknown_words = int(unknown.total()), list(unknown)
    return score


def completion(
    B: np.ndarray, X: sparse.csr_array, workers: Workers, alpha: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the log probability of each document's scored half, and that half's length."""
    B, r = smoothed(B), B.shape[1]
    alpha = np.full(r, min(0.1, 5 / r)) if alpha is None else alpha
    logs, tokens = [], []
    with progress("Perplexity", X.shape[0], "doc") as bar:
        fold = fold_in_function(B, alpha, workers, bar.update)
        for _, block in row_blocks(X, r):
            seen, unseen = halves(block)
            logs.append(log_probabilities(unseen, B, fold(seen), workers))
            tokens.append(unseen.sum(axis=1))
    return np.concatenate(logs), np.concatenate(tokens)


def smoothed(B: np.ndarray) -> np.ndarray:
    """Return B without zeros, one of which would make the perplexity infinite."""
    mixed = np.multiply(B, 1 - SMOOTHING, order="C")  # the order that `_score` reads
    mixed += SMOOTHING / len(B)
    return mixed


def halves(X: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Split each document's tokens at random; the second half gets the odd one.

    What a fractional weight has beyond its whole tokens goes to each half in turn.
    """
    first = X.astype(np.int64) if X.dtype.kind == "f" else X.copy()
    _keep_half(first.indptr, first.indices, first.data)
    if X.dtype.kind == "f":
        places = np.arange(X.nnz) - np.repeat(X.indptr[:-1], np.diff(X.indptr))
        first.data = first.data + X.data % 1 * (places % 2)
    first.eliminate_zeros()
    return first, X - first


def log_probabilities(
    X: sparse.csr_array, B: np.ndarray, mixtures: np.ndarray, workers: Workers
) -> np.ndarray:
    """Return Σ_i X[j, i] ln (B c_j)_i for each document; `mixtures` is n × r."""
    B, logs = np.ascontiguousarray(B), np.zeros(len(mixtures))

    def score(s: slice) -> None:
        own = np.ascontiguousarray(mixtures[s])
        _score(X.indptr[s.start : s.stop + 1], X.indices, X.data, B, own, logs[s])

    workers.map(score, spans(X.indptr, 1 + X.nnz * (B.shape[1] + 16) // 2**22))
    return logs


@kernel
def _keep_half(indptr: np.ndarray, indices: np.ndarray, counts: np.ndarray) -> None:
    for j in range(len(indptr) - 1):
        key, left = np.uint64(0), 0
        for e in range(indptr[j], indptr[j + 1]):
            key = bits(bits(key, np.int64(indices[e])), np.int64(counts[e]))
            left += counts[e]
        wanted = left // 2
        for e in range(indptr[j], indptr[j + 1]):
            before = wanted
            for _ in range(counts[e]):
                wanted -= (bits(key, left) >> np.uint64(11)) * 2.0**-53 * left < wanted
                left -= 1
            counts[e] = before - wanted


@kernel
def _score(
    indptr: np.ndarray,
    indices: np.ndarray,
    counts: np.ndarray,
    B: np.ndarray,
    mixtures: np.ndarray,
    logs: np.ndarray,
) -> None:
    for j in range(len(logs)):
        for e in range(indptr[j], indptr[j + 1]):
            i, p = np.uint64(indices[e]), 0.0
            for k in range(B.shape[1]):
                p += B[i, k] * mixtures[j, k]
            logs[j] += counts[e] * math.log(p)
