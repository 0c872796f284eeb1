"""MALLET's `--output-doc-topics` in its older form: a number, a name, then topics and shares."""

from collections.abc import Iterator
from pathlib import Path

from ..files import damaged, open_text, read_lines
from ..types import Record

_MOST_TOPICS = 100_000


def is_doc_topics(path: Path) -> bool:
    """Tell the header `#doc name topic proportion ...`, which has had several spellings."""
    with open_text(path) as file:
        return file.readline(100).split()[:1] == ["#doc"]


def doc_topics_records(path: Path) -> Iterator[Record]:
    """Yield each line in the newer form: a number, a name, then the share of every topic."""
    rows = [
        (number, line.strip().split("\t" if "\t" in line.strip() else None))
        for number, line in enumerate(read_lines(path)[1:], 2)
        if line.strip()
    ]
    # `infer-topics` writes the header above the newer form too. No share is written as 0 or 1.
    if not any("".join(cells[2:3]).isdecimal() for _, cells in rows):
        yield from rows
        return
    shares = []
    for number, cells in rows:
        topics = [int(k) for k in cells[2::2] if k.isdecimal() and int(k) < _MOST_TOPICS]
        if 2 * len(set(topics)) != len(cells) - 2:
            cause = "expected a number, a name, and pairs of a topic and its share"
            raise damaged(path, number, " ".join(cells), cause)
        shares.append(dict(zip(topics, cells[3::2], strict=True)))
    r = 1 + max(max(each, default=0) for each in shares)
    for (number, cells), each in zip(rows, shares, strict=True):
        yield number, [*cells[:2], *(each.get(k, "0.0") for k in range(r))]
