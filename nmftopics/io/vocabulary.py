"""Find and read the words that name a file's terms."""

from pathlib import Path

from .features import GENE_FILES, is_gene_file, read_features
from .files import beside, damaged, gzipped, plain_name, read_text, suffix_of
from .lists import Header, Listing, header_of, read_list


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
    return _tenx(path, GENE_FILES)


def find_barcodes(path: Path) -> Path | None:
    """Return the file of cells beside a 10x matrix."""
    return _tenx(path, ("barcodes.tsv",))


def _tenx(path: Path, names: tuple[str, ...]) -> Path | None:
    sample, found, rest = plain_name(path).rpartition("matrix.mtx")  # archives add a prefix
    return beside(path, [sample + name for name in names]) if found and not rest else None


def read_vocabulary(path: Path, encoding: str | None, exact: bool = False) -> Listing:
    """Read a list of words. Each line is one if `exact`, as in what `write_corpus` wrote."""
    if is_gene_file(path):
        symbols = read_features(path, encoding, exact)[0]
        return Listing(path, symbols, Header.NO if exact else header_of(symbols, False))
    if exact:
        return Listing(path, [*map(str.strip, read_text(path, encoding).rstrip().split("\n"))])
    found = read_list(path, encoding, "vocabulary")
    words = found.values
    while len(words) > 1 and not words[-1]:
        words.pop()
    if found.header >= Header.NAMED and words[0] in words[1:]:  # no word comes twice
        return Listing(path, words[1:], first=found.first + 1)
    by_gensim = suffix_of(path) == ".vocab" and found.header == Header.MAYBE
    return found._replace(header=Header.NO) if by_gensim else found


def check_words(words: Listing) -> None:
    """Line i names term i, so a gap or a repeat is an error. Only genes may share a name."""
    if all(words.values) and len(set(words.values)) == len(words.values):
        return
    seen: dict[str, int] = {}
    for number, word in enumerate(words.values, words.first):
        if not word:
            raise damaged(words.path, number, "\n", "expected a word")
        if seen.setdefault(word, number) != number and not is_gene_file(words.path):
            raise damaged(words.path, number, word, f"the word is already on line {seen[word]}")
