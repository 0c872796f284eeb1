"""A deep autoencoder of term proportions (Hinton and Salakhutdinov, 2006)."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from importlib.util import find_spec
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse, special
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_array, check_is_fitted

from ...core import Corpus, Seed, Workers, checks, even_spans
from ...core.runtime.random import resolve_seed, stream
from .base import Representation

Layers = list[tuple[np.ndarray, np.ndarray]]  # the weights and the bias of each
_ROWS = 1024  # documents encoded at once


@dataclass(eq=False, repr=False)
class Autoencoder(Representation):
    """A network with a small linear code, trained to reconstruct each document's proportions p.

    The loss is -Σ p ln p̂. Glorot's initialisation and Adam replace the paper's layer-wise
    pretraining; hidden units are tanh, and the input is √p, which has unit length.

    Parameters
    ----------
    n_components : int, default 10
        The length k of the code.
    hidden : sequence of int, default (500, 250, 125)
        The encoder's hidden widths, which the decoder mirrors.
    max_iter : int, default 30
        The passes over the corpus. All of them are run.
    batch_size : int, default 128
        The documents in a step. Only these are ever dense.
    learning_rate : float, default 0.003
        Adam's largest step: it rises over the first twentieth of training, then falls to 0.
    random_state : int or None, default None
        The seed. None draws a fresh one.
    n_jobs : int or None, default None
        Accepted as by every estimator; JAX chooses its own threads.

    Attributes
    ----------
    encoder_, decoder_ : lists of (weights, bias), in NumPy arrays
    loss_ : ndarray
        The mean loss of each pass, in nats.

    References
    ----------
    .. [1] Hinton and Salakhutdinov (2006). Reducing the dimensionality of data with neural
       networks. Science 313.

    Examples
    --------
    >>> import nmftopics as nt
    >>> corpus = nt.Corpus.from_texts(["cat dog", "dog fur cat", "tax loan", "loan bank"])
    >>> model = nt.Autoencoder(2, hidden=[], max_iter=5, random_state=0).fit(corpus)
    >>> model.reconstruct(model.transform(corpus)).shape
    (4, 6)
    """

    n_components: int = 10
    _: KW_ONLY
    hidden: Sequence[int] = (500, 250, 125)
    max_iter: int = 30
    batch_size: int = 128
    learning_rate: float = 3e-3
    random_state: Seed = None
    n_jobs: int | None = None

    def _fit(self, corpus: Corpus, workers: Workers) -> None:
        if np.ndim(self.hidden) != 1:
            raise ValueError(f"hidden must be a list of widths; got {self.hidden!r}")
        d, k = corpus.shape[1], checks.whole("n_components", self.n_components)
        widths = [d, *(checks.whole("a width in hidden", width) for width in self.hidden), k]
        passes = checks.whole("max_iter", self.max_iter)
        batch = min(checks.whole("batch_size", self.batch_size), len(corpus))
        rate = checks.number("learning_rate", self.learning_rate, 1e-9, 1)
        # Two halves in float32, each with its start, its gradient, Adam's moments and an update.
        size = 48 * sum(a * b for a, b in pairwise(widths)) + 32 * batch * sum(widths)
        checks.fits_in_memory(f"n_components={k:,} with d={d:,} and hidden={self.hidden}", size)
        if not (find_spec("jax") and find_spec("optax")):
            raise ValueError(
                "fitting an Autoencoder needs JAX and Optax: pip install 'nmftopics[neural]'"
            )
        from .network import train

        rng = stream(resolve_seed(self.random_state, "random_state"), "autoencoder")
        P = _proportions(corpus.counts[corpus.lengths > 0])
        encoder, decoder = _glorot(widths, rng), _glorot(widths[::-1], rng)
        # Start at the mean document, so that no step is spent on learning which words are common.
        decoder[-1][1][:] = np.log(P.mean(axis=0) + 1e-3 / d)
        encoder, decoder, self.loss_ = train(encoder, decoder, P, passes, batch, rate, rng)

        # The loss does not fix the code's origin, but cosines depend on it. Put it at the mean.
        mean = _codes(encoder, P).mean(axis=0)
        self.encoder_ = [*encoder[:-1], (encoder[-1][0], encoder[-1][1] - mean)]
        self.decoder_ = [(decoder[0][0], decoder[0][1] + mean @ decoder[0][0]), *decoder[1:]]
        self.n_features_in_, self.n_components_, self.n_iter_ = d, k, passes

    def _encode(self, counts: sparse.csr_array) -> np.ndarray:
        codes = _codes(self.encoder_, _proportions(counts))
        codes[np.diff(counts.indptr) == 0] = 0
        return codes

    def reconstruct(self, codes: ArrayLike) -> np.ndarray:
        """Return the term proportions that codes stand for.

        Parameters
        ----------
        codes : array, n × k

        Returns
        -------
        ndarray, n × d
            Each row sums to 1.
        """
        check_is_fitted(self, "decoder_")
        Z = check_array(codes, input_name="codes")
        if Z.shape[1] != self.n_components_:
            raise ValueError(f"codes must have {self.n_components_} columns; got {Z.shape[1]}")
        return special.softmax(_forward(self.decoder_, Z), axis=1)


def _proportions(counts: sparse.csr_array) -> sparse.csr_array:
    return normalize(counts.astype(np.float32), "l1", copy=False)


def _glorot(widths: list[int], rng: np.random.Generator) -> Layers:
    return [
        (rng.standard_normal((a, b), np.float32) * math.sqrt(2 / (a + b)), np.zeros(b, np.float32))
        for a, b in pairwise(widths)
    ]


def _codes(encoder: Layers, P: sparse.csr_array) -> np.ndarray:
    spans = even_spans(P.shape[0], _ROWS)
    return np.vstack([_forward(encoder, P[rows].sqrt()) for rows in spans], dtype=np.float64)


def _forward(layers: Layers, h: np.ndarray | sparse.csr_array) -> np.ndarray:
    for depth, (weights, bias) in enumerate(layers):
        # A sparse product adds in a fixed order; BLAS's bits would depend on the batch.
        h = sparse.csr_array(np.tanh(h) if depth else h) @ weights + bias
    return h
