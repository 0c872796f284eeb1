"""The state of a collapsed Gibbs chain, and its sweep."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import gammaln, softmax

from ...core import Corpus, Workers
from ...core.fold_in import unit_rows
from ...core.runtime.random import key, stream
from ...core.runtime.simd import pad, padded
from ..priors import Tally
from . import dense, sparse
from .draw import draw_topics
from .layout import BATCH, Layout, Piece, block_count

Visit = Callable[[Piece, int, np.ndarray], float]  # a piece, its term block, and T
BYTES_FROM = 2**23  # entries of M; a smaller one is not worth compiling the kernels again


def _count_type(corpus: Corpus, r: int) -> type:
    """Return the narrowest type that holds any entry of M."""
    longest = corpus.lengths.max()
    if longest < 2**8 and len(corpus) * r >= BYTES_FROM:
        return np.uint8
    return np.uint16 if longest < 2**16 else np.int32


class Chain:
    """Token topics z with their counts: N by term (in the layout's rows), M by document, and T.

    With one block, a sweep leaves the collapsed posterior exactly invariant. With several, a
    thread sees the others' changes to T only between rounds.

    `blocks`, `chunk` (the tokens that proposals ignore) and `listed` (the terms given to the sparse
    kernel) are chosen from the corpus unless given.
    """

    def __init__(
        self,
        corpus: Corpus,
        z: np.ndarray,
        alpha: np.ndarray,
        beta: np.ndarray,
        seed: int,
        workers: Workers,
        blocks: int | None = None,
        chunk: int | None = None,
        listed: np.ndarray | None = None,
    ) -> None:
        (n, d), r = corpus.shape, len(alpha)
        self.corpus, self.seed, self.workers, self.sweeps = corpus, seed, workers, 0
        self.blocks = blocks or block_count(corpus)
        chunk = chunk or max(1, min(len(z) // 64, max(256, 2 * r)))
        batch = min(chunk, BATCH)
        self._batches_per_chunk = chunk // batch
        listed = sparse.worth_listing(corpus.frequencies, r) if listed is None else listed
        self.layout = Layout(corpus, z, self.blocks, batch, r, listed, workers)
        self.T = np.zeros(r)
        self._N = padded(d, r, np.int32)
        self.M = padded(n, r, _count_type(corpus, r))
        self._scratch = [(dense.workspace(r), sparse.workspace()) for _ in range(self.blocks)]
        self._vectors = dense.vectors(r)
        self.set_priors(alpha[None], np.zeros(n, np.uint32), beta)
        self._listed = (corpus.frequencies * listed)[self.layout.terms]
        self._stale = False  # the listed rows of _N lag behind the lists
        self._recount()

    def set_priors(self, alphas: np.ndarray, groups: np.ndarray, beta: np.ndarray) -> None:
        """Give document j the prior `alphas[groups[j]]`, and the topics the prior `beta`."""
        self.alphas, self.groups, self.beta = alphas, groups, beta
        wide = padded(len(alphas), len(self.T), np.float64)
        wide[:, : len(self.T)] = alphas
        several = groups if len(alphas) > 1 else None
        self._priors = wide.ravel(), pad(alphas).ravel(), several, beta[self.layout.terms]
        self._beta_sum = beta.sum()
        self.evidence: float | None = None  # ln p(tokens, z), but for T's part

    @property
    def N(self) -> np.ndarray:
        """Term-topic counts, padded; term i is in row `layout.rows[i]`."""
        if self._stale and self._lists:
            self._lists.write_back()
            self._stale = False
        return self._N

    @property
    def dense(self) -> bool:
        """Whether sweeps read every term's counts from `N` itself."""
        return self._lists is None

    def add_counts(self, k: int, counts: np.ndarray) -> None:
        """Add counts that no token holds to column k of a `dense` N. They act as a prior."""
        self._N[:, k] += counts
        self.T[k] += counts.sum()
        self.evidence = None

    def sweep(self, shuffle: bool = False) -> None:
        """Redraw every token's topic once, in the layout's order or in a random one."""
        change = self._rounds(self._redraw_shuffled if shuffle else self._redraw)
        if self.evidence is not None:
            self.evidence += change
        self.sweeps += 1
        self._stale = True

    def sweep_uncollapsed(self) -> None:
        """Draw B and C given the topics, then all topics given B and C."""
        rng, r = stream(self.seed, "B and C", self.sweeps), len(self.T)
        shapes = self.N[self.layout.rows, :r] + self.beta[:, None]
        # In logarithms, since a Gamma draw of small shape underflows.
        logs = (
            np.log(rng.standard_gamma(shapes + 1)) - rng.standard_exponential(shapes.shape) / shapes
        )
        self.assign(
            softmax(logs, axis=0),
            lambda s: rng.standard_gamma(self.M[s, :r] + self.alphas[self.groups[s]]),
        )
        self.sweeps += 1

    def assign(self, B: np.ndarray, mixtures: Callable[[slice], np.ndarray]) -> None:
        """Draw every token's topic afresh, with probability ∝ B[i, k] times its document's c_k.

        `mixtures` is asked for one run of documents at a time, in order, so C is never held.
        """
        rows, r = padded(*B.shape), len(self.T)
        rows[self.layout.rows] = unit_rows(B)

        def draw(documents: np.ndarray, first: int, piece: Piece) -> None:
            stream, sums = key(self.seed, "assign", self.sweeps, piece.name), padded(1, r)[0]
            draw_topics(piece.tokens, stream, rows, documents, first, r, sums)
            draw_topics(piece.listed, ~stream, rows, documents, first, r, sums)

        for strip, pieces in self.layout.strips():
            self.workers.map(partial(draw, pad(mixtures(strip)), strip.start), pieces)
        self.T[:] = self._N[:] = self.M[:] = 0
        self._recount()

    def log_likelihood(self) -> float:
        """Return ln p(tokens, z) under one prior. Sweeps keep it current at almost no cost."""
        if self.evidence is None:
            documents = self.document_tally().evidence(self.alphas[0])
            topics = self._topic_tally().evidence(self._priors[-1])
            self.evidence = documents + topics + self._totals_part()
        return self.evidence - self._totals_part()

    def learn(self, alpha_steps: int, beta_steps: int) -> None:
        """Move each prior by that many steps of Minka's fixed point."""
        alphas, beta = self.alphas, self.beta
        if alpha_steps:
            alphas = self.document_tally().learn(alphas[0], alpha_steps)[None]
        if beta_steps:
            beta = self._topic_tally().learn(self._priors[-1], beta_steps)[self.layout.rows]
        self.set_priors(alphas, self.groups, beta)

    def document_tally(self) -> Tally:
        """Return the tally of M."""
        return Tally.of_rows(self.M, self.corpus.lengths, self.workers)

    def _topic_tally(self) -> Tally:
        return Tally.of_columns(self.N, self.T.astype(np.int64), self.workers)

    def _totals_part(self) -> float:
        return float(gammaln(self.T + self._beta_sum).sum())

    def _recount(self) -> None:
        def count(piece: Piece, b: int, T: np.ndarray) -> float:
            for tokens in (piece.tokens, piece.listed):
                dense.count(tokens, T, self._N, self.M)
            return 0

        self._rounds(count)
        self._lists, self._stale, self.evidence = None, False, None
        if self._listed.any():
            self._lists = sparse.TermLists(self._N, self._listed, len(self.T), self.workers)

    def _redraw(self, piece: Piece, b: int, T: np.ndarray) -> float:
        stream, (wide, narrow) = key(self.seed, self.sweeps, piece.name), self._scratch[b]
        N, M, priors, chunk = self._N.ravel(), self.M.ravel(), self._priors, self._batches_per_chunk
        change = dense.sweep(
            piece.tokens, piece.sizes, stream, T, N, M, *priors, chunk, wide, self._vectors
        )
        if lists := self._lists:
            counts = lists.entries, lists.starts, lists.sizes, M
            change += sparse.sweep(piece.listed, ~stream, T, *counts, *priors, narrow)
        return change

    def _redraw_shuffled(self, piece: Piece, b: int, T: np.ndarray) -> float:
        rng = stream(self.seed, "order", self.sweeps, piece.name)
        first, second = rng.permutation(len(piece.tokens)), rng.permutation(len(piece.listed))
        singly = np.ones(len(first), np.uint8)
        shuffled = Piece(piece.name, piece.tokens[first], singly, piece.listed[second])
        change = self._redraw(shuffled, b, T)
        piece.tokens[first], piece.listed[second] = shuffled.tokens, shuffled.listed
        return change

    def _rounds(self, visit: Visit) -> float:
        """Visit every piece, P at a time, each thread with its own copy of T; add up results."""

        def work(task: tuple[int, Piece]) -> tuple[np.ndarray, float]:
            T = self.T + self._beta_sum
            result = visit(task[1], task[0], T)
            return np.rint(T - self._beta_sum) - self.T, result

        total = 0.0
        for pieces in self.layout.rounds:
            for moved, result in self.workers.map(work, enumerate(pieces)):
                self.T += moved
                total += result
        return total
