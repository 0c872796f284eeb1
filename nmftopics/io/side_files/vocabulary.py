"""Find and read the words that name a file's terms."""

from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..files import beside, gzipped, plain_name, read_text, suffix_of
from ..tables.cells import check_names
from ..tables.lists import Header, Listing, header_of, read_list
from ..types import Options
from .features import GENE_FILES, is_gene_file, read_features
from .notes import Notes


class Beside(NamedTuple):
    """The files that say what a file of counts leaves out."""

    vocabulary: Path | None
    features: Path | None
    barcodes: Path | None


def files_beside(path: Path, options: Options, notes: Notes | None) -> Beside:
    """Return the files of words, of feature types and of cells that go with `path`."""
    genes = find_genes(path)
    if options.vocabulary is not None:
        words = Path(options.vocabulary).expanduser() if options.vocabulary else None
    elif notes is None:
        words = find_vocabulary(path)
    elif notes.has_vocabulary:
        own = genes if notes.format == "10x" else own_vocabulary(path)
        words = own if own and own.is_file() else find_vocabulary(path)
    else:
        words = None  # any list that lies beside it is of another corpus
    features = words if words and is_gene_file(words) else genes
    return Beside(words, features, None if notes else _tenx(path, ("barcodes.tsv",)))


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
    if found.header >= Header.USUAL and words[0] in words[1:]:  # no word comes twice
        return found.without_first()
    by_gensim = suffix_of(path) == ".vocab" and found.header == Header.MAYBE
    return found._replace(header=Header.NO) if by_gensim else found


def check_words(words: Listing) -> None:
    """Line i names term i, so a gap or a repeat is an error. Only genes may share a name."""
    if not (is_gene_file(words.path) and all(words.values)):
        check_names(words.path, words.values, count(words.first))
