"""Find and read the words that name a file's terms."""

from collections import Counter
from pathlib import Path

from .files import damaged, open_text, plain_name

_GENES = ("features.tsv", "genes.tsv")  # 10x: a gene's id, then its symbol


def find_vocabulary(path: Path) -> Path | None:
    """Return the vocabulary file beside a corpus file, trying the most specific name first."""
    name = plain_name(path)
    names = [f"{name}.vocab", f"{Path(name).stem}.vocab", "vocab.txt"]
    if name.startswith("docword."):
        names.insert(0, name.replace("docword.", "vocab.", 1))
    if name == "matrix.mtx":
        names += _GENES
    candidates = (path.with_name(name + suffix) for name in names for suffix in ("", ".gz"))
    return next((candidate for candidate in candidates if candidate.is_file()), None)


def read_vocabulary(path: Path) -> list[str]:
    """Read one word a line. Line i names term i, so a gap or a repeat is an error."""
    with open_text(path) as file:
        words = [line.strip() for line in file.read().rstrip().split("\n")]
    if plain_name(path) in _GENES:
        words = _gene_symbols(words)
    seen: dict[str, int] = {}
    for number, word in enumerate(words, 1):
        if not word or "\0" in word:
            raise damaged(path, number, word + "\n", "expected a word in UTF-8")
        if seen.setdefault(word, number) != number:
            raise damaged(path, number, word, f"the word is already on line {seen[word]}")
    return words


def _gene_symbols(lines: list[str]) -> list[str]:
    """Return each line's symbol. Genes can share one, so repeats become `NAME#2`, `NAME#3`."""
    seen: Counter[str] = Counter()
    symbols = []
    for line in lines:
        symbol = line.split("\t")[:2][-1]
        seen[symbol] += 1
        symbols.append(symbol if seen[symbol] == 1 else f"{symbol}#{seen[symbol]}")
    return symbols
