"""Single-cell data: 10x's feature types, and AnnData."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from nmftopics import read_corpus

X = np.array([[1, 2, 90, 0], [0, 3, 80, 7]])
SYMBOLS = ["CD4", "CD8", "CD4", "chr1:1-9"]
TYPES = ["Gene Expression", "Gene Expression", "Antibody Capture", "Peaks"]


def cells(counts=X, **parts):
    obs = pd.DataFrame({"kind": pd.Categorical(["T", "B"])}, ["AA", "AC"])
    anndata = pytest.importorskip("anndata")  # `make test-lowest` has it
    return anndata.AnnData(counts, obs, pd.DataFrame(index=list("abcd")), **parts)


@pytest.fixture(params=["10x", "h5ad"])
def mixed(request, write, tmp_path):
    if request.param == "h5ad":
        data = cells(sparse.csr_matrix(X, dtype=np.float32))
        data.var = pd.DataFrame({"feature_types": TYPES}, SYMBOLS)
        data.write_h5ad(tmp_path / "c.h5ad")
        return tmp_path / "c.h5ad"
    write("features.tsv.gz", "".join(f"E\t{s}\t{t}\n" for s, t in zip(SYMBOLS, TYPES, strict=True)))
    write("barcodes.tsv.gz", "AA\nAC\n")
    body = "".join(f"{i + 1} {j + 1} {count}\n" for (j, i), count in np.ndenumerate(X))
    write("matrix.mtx.gz", f"%%MatrixMarket matrix coordinate integer general\n4 2 8\n{body}")
    return tmp_path


@pytest.mark.parametrize("vocabulary", [None, False])
def test_only_genes_are_read_by_default(mixed, vocabulary):
    with pytest.warns(UserWarning, match="1 Antibody Capture and 1 Peaks"):
        corpus = read_corpus(mixed, vocabulary=vocabulary)
    assert (corpus.counts.toarray().tolist(), corpus.ids) == ([[1, 2], [0, 3]], ["AA", "AC"])
    assert corpus.vocabulary == (["CD4", "CD8"] if vocabulary is None else None)


@pytest.mark.filterwarnings("error:.*only Gene Expression")
@pytest.mark.parametrize(
    ("wanted", "kept", "words"),
    [
        ("antibody capture", [2], ["CD4"]),
        ("Peaks, Antibody Capture", [2, 3], SYMBOLS[2:]),
        (["Gene Expression"], [0, 1], SYMBOLS[:2]),
        ("all", [0, 1, 2, 3], ["CD4", "CD8", "CD4#2", "chr1:1-9"]),
    ],
)
def test_other_features_can_be_chosen(mixed, wanted, kept, words):
    corpus = read_corpus(mixed, feature_types=wanted)
    assert (corpus.counts.toarray().tolist(), corpus.vocabulary) == (X[:, kept].tolist(), words)


def test_an_unknown_feature_type_is_refused(mixed, write):
    with pytest.raises(ValueError, match="'Antibody Capture', 'Peaks'; choose"):
        read_corpus(mixed, feature_types="CRISPR")
    with pytest.raises(ValueError, match="has no types"):
        read_corpus(write("c.ldac", "1 0:1\n"), feature_types="Peaks")


def test_anndata_gives_words_ids_and_labels(tmp_path):
    cells().write_h5ad(path := tmp_path / "c.h5ad")
    corpus = read_corpus(path, label="kind")
    assert (corpus.counts.toarray().tolist(), corpus.vocabulary) == (X.tolist(), list("abcd"))
    assert (corpus.ids, corpus.labels.tolist()) == (["AA", "AC"], ["T", "B"])
    with pytest.raises(ValueError, match=r"no column 'type' in obs.*'kind'"):
        read_corpus(path, label="type")


@pytest.mark.parametrize("place", ["counts", "raw", "spliced", None])
def test_normalised_values_are_never_rounded(tmp_path, place):
    data = cells(np.log1p(X), layers={place: X} if place in ("counts", "spliced") else {})
    if place == "raw":
        data.raw = cells()
        data = data[:, :2].copy()
    data.write_h5ad(path := tmp_path / "c.h5ad")
    if place in ("counts", "raw"):
        with pytest.warns(UserWarning, match=f"so '{place}' is read"):
            assert read_corpus(path).counts.toarray().tolist() == X.tolist()
    else:
        with pytest.raises(ValueError, match=f"fractions.*'{place or 'counts'}'"):
            read_corpus(path)
    if place:
        assert read_corpus(path, layer=place).vocabulary == list("abcd")
    with pytest.raises(ValueError, match="'X' holds fractions"):
        read_corpus(path, layer="X")
