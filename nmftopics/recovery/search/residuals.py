"""Find topics that hide two.

If a topic is one distribution, the terms of its tokens are independent of their documents. If it
hides two, some of its terms go together, and its own co-occurrence matrix has a second eigenvalue
that shuffling the tokens destroys.
"""

from dataclasses import dataclass

import numpy as np

from ...core import Corpus, Workers, kernel
from ...core.runtime.random import stream

MOST_TOKENS = 100_000  # of one topic: enough to show any split worth making
FEWEST_TOKENS = 20
ROUNDS = 20
EVEN_LENGTH = 8.0  # each pair of tokens counts alike, until a longer document would rule
DAMPING = 5  # tokens added to each term, lest rare terms lead
SUSPECT = 1.2  # chance alone seldom gives an excess above 1.15


@dataclass
class Residual:
    """A topic's second eigenvalue over the shuffled one, and each term's share in one half."""

    excess: float
    terms: np.ndarray
    share: np.ndarray


def residuals(
    corpus: Corpus, z: np.ndarray, T: np.ndarray, seed: int, workers: Workers
) -> list[Residual]:
    """Test every topic, given the tokens' topics z and their totals T."""
    tokens = tokens_by_topic(corpus, z, np.minimum(T, MOST_TOKENS))

    def test(k: int) -> Residual:
        documents, terms = tokens[k]
        return _test(documents, terms, stream(seed, "residual", k))

    return workers.map(test, range(len(T)))


def tokens_by_topic(corpus: Corpus, z: np.ndarray, sizes: np.ndarray) -> list[np.ndarray]:
    """Return the documents and terms, in two rows, of each topic's first `sizes[k]` tokens."""
    ends = np.cumsum(sizes.astype(np.int64))
    starts, tokens, X = np.append(0, ends[:-1]), np.empty((2, ends[-1]), np.uint32), corpus.counts
    _by_topic(X.indptr, X.indices, X.data, z, starts, ends, tokens)
    return np.split(tokens, ends[:-1], axis=1)


def excess_of(value: float, noise: float, counts: np.ndarray) -> float:
    """Compare a topic's second eigenvalue with that of noise, given its terms' counts."""
    # A top eigenvalue of noise varies as the dimension to the power -2/3.
    reliability = min(1, np.sum(counts / (counts + DAMPING)) / 200) ** (2 / 3)
    return 1 + reliability * (value / max(noise, 1e-3) - 1)


def _test(documents: np.ndarray, terms: np.ndarray, rng: np.random.Generator) -> Residual:
    if len(terms) < FEWEST_TOKENS:
        return Residual(0, terms[:0], np.zeros(0))
    present = np.bincount(terms) > 0
    used, terms = np.flatnonzero(present), (np.cumsum(present) - 1).astype(np.uint32)[terms]
    documents = np.cumsum(np.diff(documents, prepend=documents[0]) > 0, dtype=np.uint32)
    sizes = np.bincount(documents)
    weights = 1 / (sizes + EVEN_LENGTH)
    v = rng.standard_normal(len(used))
    noise = _power(documents, rng.permutation(terms), sizes, weights, v.copy())[1]
    value = _power(documents, terms, sizes, weights, v)[0]
    # Two-means on the documents' scores, since the hidden topic may be much the smaller.
    scores = np.bincount(documents, v[terms]) * weights
    upper = scores > 0
    for _ in range(5):
        if upper.any() and not upper.all():
            means = [np.average(scores[side], weights=sizes[side]) for side in (upper, ~upper)]
            upper = scores > np.mean(means)
    counts = np.bincount(terms)
    excess = excess_of(value, noise, counts)
    return Residual(excess, used, np.bincount(terms, upper[documents]) / counts)


@kernel
def _by_topic(
    indptr: np.ndarray,
    indices: np.ndarray,
    counts: np.ndarray,
    z: np.ndarray,
    cursor: np.ndarray,
    ends: np.ndarray,
    tokens: np.ndarray,
) -> None:
    """Write tokens' documents and terms, topic by topic, while the topic has room."""
    t = 0
    for j in range(len(indptr) - 1):
        for e in range(indptr[j], indptr[j + 1]):
            for k in z[t : t + counts[e]]:
                if cursor[k] < ends[k]:
                    tokens[0, cursor[k]], tokens[1, cursor[k]] = j, indices[e]
                    cursor[k] += 1
            t += counts[e]


@kernel
def _power(
    documents: np.ndarray, terms: np.ndarray, sizes: np.ndarray, weights: np.ndarray, v: np.ndarray
) -> tuple[float, float]:
    """Iterate v under the walk from a token to another in its document, constants removed.

    Return the last Rayleigh quotient, and the last growth.
    """
    degree, own, image = np.zeros(len(v)), np.zeros(len(v)), np.zeros(len(v))
    sums, whole = np.zeros(len(sizes)), 1e-300
    for t in range(len(terms)):
        j = documents[t]
        degree[terms[t]] += weights[j] * (sizes[j] - 1)
        own[terms[t]] += weights[j]
        whole += weights[j] * (sizes[j] - 1)
    damping = DAMPING * whole / len(terms)
    value = growth = 0.0
    for _ in range(ROUNDS):
        mean = 0.0
        for i in range(len(v)):
            mean += degree[i] * v[i] / whole
        for i in range(len(v)):
            v[i] -= mean
            image[i] = -own[i] * v[i]
        for t in range(len(terms)):
            sums[documents[t]] += v[terms[t]]
        for j in range(len(sums)):
            sums[j] *= weights[j]
        for t in range(len(terms)):
            image[terms[t]] += sums[documents[t]]
        for j in range(len(sums)):
            sums[j] = 0
        before = across = after = 1e-300
        for i in range(len(v)):
            before += v[i] * v[i] * (degree[i] + damping)
            across += v[i] * image[i]
            v[i] = image[i] / (degree[i] + damping)
            after += v[i] * image[i]
        value, growth = (across / before, (after / before) ** 0.5) if before > 1e-200 else (0, 0)
    return value, growth
