"""Find and read the words that name a file's terms."""

from collections import Counter
from pathlib import Path

from .files import beside, damaged, gzipped, plain_name, read_text

_GENES = ("features.tsv", "genes.tsv")  # 10x: a gene's id, then its symbol


def own_vocabulary(path: Path) -> Path:
    """Return the name that `write_corpus` gives a file's vocabulary, which is gensim's too."""
    return path.with_name(f"{plain_name(path)}.vocab{'.gz' * gzipped(path)}")


def uci_vocabulary(path: Path) -> list[str]:
    """Return the name that UCI gives the vocabulary of `docword.NAME.txt`, if it is one."""
    name = plain_name(path)
    return [name.replace("docword.", "vocab.", 1)] if name.startswith("docword.") else []


def find_vocabulary(path: Path) -> Path | None:
    """Return the vocabulary file beside a corpus file, trying the most specific name first."""
    name = plain_name(path)
    specific = beside(path, [*uci_vocabulary(path), f"{name}.vocab", f"{Path(name).stem}.vocab"])
    return specific or find_genes(path) or beside(path, ["vocab.txt"])


def find_genes(path: Path) -> Path | None:
    """Return the file of genes beside a 10x matrix."""
    return _tenx(path, _GENES)


def find_barcodes(path: Path) -> Path | None:
    """Return the file of cells beside a 10x matrix."""
    return _tenx(path, ("barcodes.tsv",))


def _tenx(path: Path, names: tuple[str, ...]) -> Path | None:
    sample, found, rest = plain_name(path).rpartition("matrix.mtx")  # archives add a prefix
    return beside(path, [sample + name for name in names]) if found and not rest else None


def read_vocabulary(path: Path, encoding: str | None = None) -> list[str]:
    """Read one word a line. Line i names term i, so a gap or a repeat is an error."""
    words = list(map(str.strip, read_text(path, encoding).rstrip().split("\n")))
    if plain_name(path).endswith(_GENES):
        words = _gene_symbols(words)
    if all(words) and len(set(words)) == len(words):
        return words
    seen: dict[str, int] = {}
    for number, word in enumerate(words, 1):
        if not word:
            raise damaged(path, number, word + "\n", "expected a word")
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
