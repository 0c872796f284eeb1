"""What commands print: tables for people, or JSON for scripts."""

import json
import math
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import numpy as np

Facts: TypeAlias = dict[str, Any]  # what a command found: `--json` prints it as it is

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
MOST_NAMED = 20  # unknown words in JSON; a line for people names five
NOT_CONVERGED = "The fit did not converge: it reached its limit on iterations first."


def print_json(facts: Facts) -> None:
    """Print one object of strict JSON, in which NaN is null."""
    print(json.dumps(_plain(facts), allow_nan=False))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return columns aligned to the right, but for the last, which is free text."""
    cells = [[printable(cell) for cell in row] for row in [header, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)][:-1]
    return "\n".join("  ".join([*map(str.rjust, row, widths), row[-1]]).rstrip() for row in cells)


def printable(value: object) -> str:
    """Return text in which a control character from a file cannot steer the terminal."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], str(value))


def some(names: Sequence[object]) -> str:
    """Return the first few names."""
    return ", ".join(map(printable, names[:5])) + ", ..." * (len(names) > 5)


def unknown_facts(unknown: Counter[str]) -> Facts:
    """Warn of tokens whose words the topics lack; return their number and the commonest words."""
    words = [word for word, _ in unknown.most_common(MOST_NAMED)]
    if words:
        warnings.warn(
            f"left out {unknown.total():,} token(s) of {len(unknown):,} word(s) "
            f"that the topics lack: {some(words)}",
            stacklevel=2,
        )
    return {"unknown_tokens": unknown.total(), "unknown_words": words}


def top_words(
    B: "np.ndarray", vocabulary: list[str] | None, k: int, shares: "np.ndarray | None" = None
) -> list[list[str]] | list[list[int]]:
    """Return each topic's k likeliest words, or term numbers, among those that it has.

    Given the topics' shares of a corpus, they are its characteristic words.
    """
    from ..metrics.coherence import characteristic_terms, top_terms

    order = top_terms(B, k) if shares is None else characteristic_terms(B, k, B @ shares)
    tops = [top[B[top, topic] > 0].tolist() for topic, top in enumerate(order)]
    return [[vocabulary[i] for i in top] for top in tops] if vocabulary else tops


def _plain(value: object) -> object:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
