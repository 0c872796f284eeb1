"""A change to the term-topic counts, in the compact form in which it travels."""

from typing import NamedTuple

import numpy as np

from ..core import kernel


class Change(NamedTuple):
    """How many topics' counts changed for each term; then those topics, and by how much.

    Each array has the narrowest type that holds it. In both methods, term i's counts are in row
    `rows[i]` of N, and a term whose row is -1 is passed over.
    """

    sizes: np.ndarray
    topics: np.ndarray
    amounts: np.ndarray

    @classmethod
    def take(cls, N: np.ndarray, before: np.ndarray, rows: np.ndarray) -> "Change":
        """Return N - before, and put N back as it was."""
        sizes = np.zeros(len(rows), np.uint16)
        # Pages that are never written cost nothing.
        topics, amounts = np.empty(N.size + 1, np.uint16), np.empty(N.size + 1, np.int32)
        size = _take(N, before, rows, sizes, topics, amounts)
        largest = int(np.abs(amounts[:size]).max(initial=0))
        return cls(
            sizes.astype(np.min_scalar_type(sizes.max())),
            topics[:size].astype(np.min_scalar_type(N.shape[1] - 1)),
            amounts[:size].astype(np.min_scalar_type(-largest - 1)),
        )

    def reversed(self) -> "Change":
        """Return the change that undoes this one."""
        return self._replace(amounts=-self.amounts)

    def add_to(self, N: np.ndarray, rows: np.ndarray) -> None:
        """Add the change to N."""
        sizes, topics = self.sizes.astype(np.uint16), self.topics.astype(np.uint16)
        _add(N, rows, sizes, topics, self.amounts.astype(np.int32))


@kernel
def _take(
    N: np.ndarray,
    before: np.ndarray,
    rows: np.ndarray,
    sizes: np.ndarray,
    topics: np.ndarray,
    amounts: np.ndarray,
) -> int:
    e = np.uint64(0)
    for i in range(len(rows)):
        if rows[i] >= 0:
            row, first = np.uint64(rows[i]), e
            for k in range(N.shape[1]):
                amount = N[row, k] - before[row, k]
                topics[e], amounts[e], N[row, k] = k, amount, before[row, k]
                e += np.uint64(amount != 0)  # a branch here would be mispredicted
            sizes[i] = e - first
    return int(e)


@kernel
def _add(
    N: np.ndarray, rows: np.ndarray, sizes: np.ndarray, topics: np.ndarray, amounts: np.ndarray
) -> None:
    first = np.uint64(0)
    for i in range(len(rows)):
        if rows[i] >= 0:
            row = np.uint64(rows[i])
            for e in range(first, first + sizes[i]):
                N[row, topics[e]] += amounts[e]
        first += sizes[i]
