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
