"""Rectification: move a noisy Q to one of rank r that is nonnegative and sums to 1.

The projections are made on the scaled Q, where the noise is even, and not on Q itself.
"""

import numpy as np

from ...core import Workers, even_spans, progress
from .cooccurrence import Spectrum, orthonormal

TOLERANCE = 1e-4  # of a round's correction, relative to the weakest direction


def enn(top: Spectrum, workers: Workers) -> Spectrum:
    """Lee et al. (2021): repair only the rows and columns of the 10r + 1000 longest factor rows."""
    return _alternate(top, 10 * len(top.values) + 1000, 50, workers)


def alternating_projection(top: Spectrum, terms: np.ndarray, workers: Workers) -> np.ndarray:
    """Lee, Bindel and Mimno (2015): repair every entry, and return Q among `terms`."""
    top = _alternate(top, len(top.vectors), 150, workers)
    Y = top.vectors[terms] * top.values**0.5 / top.scale[terms, None]
    Q = Y @ Y.T
    np.maximum(Q, 0, out=Q)
    Q /= Q.sum()
    return Q


def _alternate(top: Spectrum, watched: int, rounds: int, workers: Workers) -> Spectrum:
    """Repeat: clip negative entries, restore the sum, and return to rank r."""
    r, seen = len(top.values), top.vectors.any(axis=1)
    values, U, ones = top.values, top.vectors[seen], 1 / top.scale[seen]
    with progress("rectify", rounds) as bar:
        for _ in range(rounds):
            Y = U * values**0.5
            clip = _Clip(Y, watched, workers)
            lifted = clip @ np.column_stack([U, ones])
            shift = (1 - np.sum((ones @ Y) ** 2) - ones @ lifted[:, r]) / (ones @ ones) ** 2
            change = lifted[:, :r] + shift * np.outer(ones, ones @ U)
            if np.linalg.norm(change, axis=0).max() <= TOLERANCE * values[-1]:
                break
            # The new eigenvectors are sought among the old ones and the way that they are pushed.
            inside = U.T @ change
            change -= U @ inside
            del lifted
            W = orthonormal(change) if np.linalg.norm(change) > 1e-8 else change[:, :0]
            across = W.T @ change
            outside = W.T @ (clip @ W) + shift * np.outer(ones @ W, ones @ W)
            small = np.block([[np.diag(values) + inside, across.T], [across, outside]])
            values, rotation = np.linalg.eigh(small)
            leading = Spectrum(values[::-1], rotation[:, ::-1], top.scale).top(r)
            values, U = leading.values, U @ leading.vectors[:r] + W @ leading.vectors[r:]
            bar.update()
    vectors = np.zeros_like(top.vectors)
    vectors[seen] = U
    return Spectrum(values, vectors, top.scale)


class _Clip:
    """E = max(-Y Yᵀ, 0) on the rows and columns of Y's longest rows, formed a block at a time."""

    def __init__(self, Y: np.ndarray, watched: int, workers: Workers) -> None:
        self.Y, self.workers = Y.astype(np.float32), workers
        self.longest = np.argsort(-np.einsum("ij,ij->i", Y, Y), kind="stable")[:watched]

    def __matmul__(self, V: np.ndarray) -> np.ndarray:
        V = V.astype(np.float32)
        negated, near = -self.Y[self.longest], V[self.longest]
        V[self.longest] = 0  # where both row and column are watched, count the entry once
        product = np.empty(V.shape)

        def multiply(s: slice) -> np.ndarray:
            E = self.Y[s] @ negated.T
            np.maximum(E, 0, out=E)
            product[s] = E @ near
            return E.T @ V[s] if len(near) < len(V) else np.zeros(())

        blocks, mirrored = even_spans(len(V), 2**19 // len(near)), np.zeros(near.shape)
        for group in even_spans(len(blocks), 16):
            mirrored += sum(self.workers.map(multiply, blocks[group]))
        product[self.longest] += mirrored
        return product
