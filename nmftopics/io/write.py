"""`write_corpus`: counts in any of their formats, with words, ids and labels beside them."""

import gzip
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..core import Corpus, Counts, File
from .files import gzipped
from .formats import FORMATS
from .formats.locate import chosen
from .formats.triplets import check_sizes
from .output import output
from .side_files.features import GENES
from .side_files.notes import notes_path, notes_text, read_notes
from .side_files.replace import vocabulary_files

Files = dict[Path, Iterable[str | bytes] | None]  # None for one that must not be left there


def write_corpus(corpus: Counts, path: File, format: str | None = None) -> None:
    """Write counts so that `read_corpus(path)` gives the corpus back.

    The words go to `PATH.vocab`, and the ids and labels to `PATH.meta.json`. No file is replaced
    until all have been written, and no list of words that is not this file's own is replaced.

    Parameters
    ----------
    corpus : Corpus, or counts of shape (n, d)
    path : path
        Gzipped if it ends in `.gz`. For "10x", a folder.
    format : "uci", "ldac", "matrix_market", "10x", "svmlight" or "npz", optional
        By default the name decides.

    Raises
    ------
    ValueError
        If writing the words would change another corpus's, or replace a list of your own.
    """
    corpus = corpus if isinstance(corpus, Corpus) else Corpus(corpus)
    path = Path(path).expanduser()
    writers = {name: kind.write for name, kind in FORMATS.items() if kind.write}
    format = chosen(path, format, writers)
    check_sizes(path, corpus.shape, corpus.counts.nnz)  # write nothing that we would not read
    words = _one_a_line("word", corpus.vocabulary or range(corpus.shape[1]), format)
    files: Files
    if format == "10x":
        files = _tenx_files(corpus, path, words)
        path = path / "matrix.mtx.gz"
    else:
        lists = vocabulary_files(path, format, words, corpus.vocabulary is not None)
        files = {place: kept and _lines(kept) for place, kept in lists.items()}
    # The notes are replaced first and the counts last, so a kill between fails their checksum.
    counts = writers[format](corpus)
    _write({notes_path(path): [notes_text(corpus, format)], **files, path: counts})


def _tenx_files(corpus: Corpus, folder: Path, words: list[str]) -> Files:
    others = ["matrix.mtx", "genes.tsv", "genes.tsv.gz", "features.tsv", "barcodes.tsv"]
    if not read_notes(folder / "matrix.mtx.gz") and not (folder / "matrix.mtx.gz").exists():
        others += ["features.tsv.gz", "barcodes.tsv.gz"]
    for name in others:
        if (folder / name).exists():
            raise ValueError(f"{folder} holds {name} from another 10x corpus; choose a new folder")
    ids = _one_a_line("id", corpus.ids or range(len(corpus)), "10x")
    return {
        folder / "features.tsv.gz": _lines(f"{word}\t{word}\t{GENES}" for word in words),
        folder / "barcodes.tsv.gz": _lines(ids),
    }


def _one_a_line(what: str, values: Iterable[object], format: str) -> list[str]:
    barred = set("\n\r\0\ufeff" + "\t" * (format == "10x"))
    lines = [*map(str, values)]
    for value in lines:
        if not value or value != value.strip() or not barred.isdisjoint(value):
            raise ValueError(f"the {what} {value!r} would not survive in a file of one a line")
    return lines


def _lines(values: Iterable[str]) -> list[str]:
    return [f"{value}\n" for value in values]


@contextmanager
def _removed_on_success(path: Path) -> Iterator[None]:
    yield
    path.unlink(missing_ok=True)


def _write(files: Files) -> None:
    with ExitStack() as stack:  # it replaces the files in reverse order
        opened = {}
        for path, content in reversed(files.items()):
            if content is None:
                stack.enter_context(_removed_on_success(path))
            else:
                opened[path] = stack.enter_context(output(path)), content
        for path, (file, content) in opened.items():
            pieces = (piece.encode() if isinstance(piece, str) else piece for piece in content)
            if gzipped(path):
                with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
                    packed.writelines(pieces)
            else:
                file.writelines(pieces)
            file.flush()  # a full disk must show before the first file is replaced
