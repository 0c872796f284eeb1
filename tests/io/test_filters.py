import pytest

import nmftopics as nt


def test_counts_are_filtered_only_on_request(tmp_path):
    path, words = tmp_path / "a.mtx", ["The", "cat", "dog", "eel"]
    nt.write_corpus(nt.Corpus([[4, 1, 2, 0], [0, 3, 1, 0], [5, 0, 1, 7]], words), path)
    assert nt.read_corpus(path).vocabulary == words
    assert nt.read_corpus(path, stop_words="english").vocabulary == words[1:]
    corpus = nt.read_corpus(path, stop_words="english", min_df=2, max_df=0.7)
    assert (corpus.vocabulary, corpus.dropped_terms) == (["cat"], 3)
    assert corpus.counts.toarray().tolist() == [[1], [3], [0]]
    with pytest.raises(ValueError, match="no vocabulary"):
        nt.read_corpus(path, vocabulary=False, stop_words="english")


@pytest.mark.parametrize(
    ("content", "left"),
    [
        ("New York\nthe\n\n", "new of york"),
        ('"the","new york"\n', "new of york"),
        ("the of\n", "new york"),
        ("the of and to\nnew\n", "york"),
        ("# york is kept\nthe | of too\nnew york\n", "new of york"),
    ],
)
def test_a_file_of_stop_words_removes_what_it_lists(tmp_path, content, left):
    (tmp_path / "stop.txt").write_text(content)
    (tmp_path / "t.txt").write_text("The New York of\nnew, york\n")
    corpus = nt.read_corpus(tmp_path / "t.txt", stop_words=tmp_path / "stop.txt")
    assert corpus.vocabulary == left.split()


def test_counts_lose_an_entry_whole_and_name_it(tmp_path):
    nt.write_corpus(nt.Corpus([[1, 2, 3, 4]], ["HLA-A", "a", "hla", "ÉTÉ"]), tmp_path / "a.mtx")
    corpus = nt.read_corpus(tmp_path / "a.mtx", stop_words=["hla-a", "été"])
    assert (corpus.vocabulary, corpus.dropped_words) == (["a", "hla"], ["ÉTÉ", "HLA-A"])
