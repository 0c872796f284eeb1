"""`score` on other programs' files: a B or a C meets the right words and documents."""

import numpy as np
import pytest

from nmftopics.cli.options import Reading
from nmftopics.cli.scoring import measure

B = "p,word,q\n0.8,oak,0.1\n0.2,cod,0.9\n"
C = np.array([[0.9, 0.1], [0.2, 0.8], [0.5, 0.5]])
X = np.array([[3, 0], [1, 4], [0, 2]])
PERPLEXITY = np.exp(-np.sum(X * np.log(C @ [[0.8, 0.2], [0.1, 0.9]])) / X.sum())
FILES = ["a.txt", "sub/a.txt", "c d.txt"]
HEADER = "#doc name topic proportion ...\n"
LAYOUTS = {
    "shares": ("", "{j}\t{name}\t{p}\t{q}\n"),
    "inferred": (HEADER, "{j}\t{name}\t{p}\t{q}\n"),
    "pairs": (HEADER, "{j}\t{name}\t1\t{q}\t0\t{p}\t\n"),
    "oldest": ("#doc source topic proportion ...\n", "{j} {name} 0 {p} 1 {q} \n"),
}


@pytest.fixture
def score(tmp_path):
    texts = ["oak " * oak + "cod " * cod for oak, cod in X]
    (tmp_path / "lines.txt").write_text("\n".join(texts))
    (tmp_path / "folder/sub").mkdir(parents=True)
    for name, text in zip(FILES, texts, strict=True):
        (tmp_path / "folder" / name).write_text(text)
    (tmp_path / "bare.ldac").write_text("1 0:3\n2 0:1 1:4\n1 1:2\n")

    def score(corpus, mixtures, topics=B, **reading):
        (tmp_path / "B.csv").write_text(topics)
        (tmp_path / "C.txt").write_text(mixtures)
        files = (tmp_path / name for name in ("B.csv", corpus, "C.txt"))
        return pytest.approx(measure(*files, Reading(**reading), 1)["perplexity"], rel=1e-3)

    return score


def doc_topics(layout, names, order=range(3)):
    header, line = LAYOUTS[layout]
    rows = (line.format(j=i, name=names[j], p=C[j, 0], q=C[j, 1]) for i, j in enumerate(order))
    return header + "".join(rows)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_mallets_names_meet_a_folders_ids(score, layout):
    urls = [f"file:/x/{name}".replace(" ", "%20") for name in FILES]
    assert score("folder", doc_topics(layout, urls, [2, 1, 0])) == PERPLEXITY
    with pytest.raises(ValueError, match=r"lacks 'a.txt'"):
        score("folder", doc_topics(layout, ["file:/x/b.txt", *urls[1:]]))


@pytest.mark.filterwarnings("ignore:the corpus has no ids")
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "names", [["file:/x/a", "file:/x/b", "file:/x/c"], ["no-name"] * 3, "917", "123", "012"]
)
def test_mallets_numbers_meet_a_corpus_with_no_ids(score, layout, names):
    assert score("lines.txt", doc_topics(layout, names)) == PERPLEXITY


def test_names_are_never_matched_by_position(score):
    with pytest.raises(ValueError, match=r"such as 'b'.*--id"):
        score("lines.txt", "b,.2,.8\na,.9,.1\nc,.5,.5\n")
    with pytest.raises(ValueError, match=r"such as 'oak'.*--vocabulary"):
        score("bare.ldac", ".9,.1\n.2,.8\n.5,.5\n")


def test_words_that_count_are_still_matched_by_name(score, tmp_path):
    (tmp_path / "bare.vocab").write_text("w1\nw2\n")
    topics = "w0,0,0\nw1,.8,.1\nw2,.2,.9\n"
    assert score("bare.ldac", ".9,.1\n.2,.8\n.5,.5\n", topics) == PERPLEXITY
