"""Time `read_corpus` against gensim's readers, on files that gensim wrote."""

import argparse
import tempfile
from collections import deque
from pathlib import Path

from common import publish, real, timed
from gensim import corpora, matutils
from threadpoolctl import threadpool_limits

import nmftopics as nt

FORMATS = {
    "UCI": ("c.uci", corpora.UciCorpus, {}),
    "Matrix Market": ("c.mm", corpora.MmCorpus, {}),
    "LDA-C": ("c.blei", corpora.BleiCorpus, {}),
    "SVMlight": ("c.svmlight", corpora.SvmLightCorpus, {"index_base": 1}),
}


def compare(name: str, format: str, folder: Path) -> dict:
    X = real(name).counts
    file, peer, options = FORMATS[format]
    path = str(folder / file)
    documents = [list(zip(row.indices.tolist(), row.data.tolist(), strict=True)) for row in X]
    peer.serialize(path, documents, id2word={i: f"w{i}" for i in range(X.shape[1])})
    assert (nt.read_corpus(path, **options).counts != X).nnz == 0

    works = (
        lambda: nt.read_corpus(path, **options),
        lambda: deque(peer(path), maxlen=0),
        lambda: matutils.corpus2csc(peer(path)),
    )
    with threadpool_limits(1):
        ours, *theirs = (min(timed(work) for _ in range(3)) for work in works)
    cells = [f"{1000 * seconds:.0f} ms ({seconds / ours:.1f}×)" for seconds in theirs]
    return {
        "Corpus": f"{name} ({X.nnz:,} entries)",
        "Format": format,
        "Ours": f"{1000 * ours:.0f} ms",
        "gensim, one pass": cells[0],
        "gensim, to a matrix": cells[1],
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", nargs="+", default=["nips", "snippets"])
    parser.add_argument("--write", action="store_true", help="rewrite the table in reading.md")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        rows = [compare(name, f, Path(scratch)) for name in arguments.corpora for f in FORMATS]
    publish("reading", rows, arguments.write)
