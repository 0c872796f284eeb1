import numpy as np
import pytest

import nmftopics as nt


@pytest.fixture(scope="session")
def given_model():
    """Build a model of a corpus from a given B and C, so that the right page is known."""

    def build(corpus, B, C):
        model = nt.AnchorWords(len(C), n_jobs=1)
        model.B_, model.C_ = np.array(B, float), np.array(C, float)
        model.alpha_ = np.full(len(C), 0.1)
        model.vocabulary_, model.fingerprint_ = corpus.vocabulary, corpus.fingerprint
        return model

    return build


@pytest.fixture(scope="session")
def three(given_model):
    """Topics with 10%, 60% and 30% of the tokens. Document 1 is empty, yet all topic 1's in C."""
    words = ["zebra", "apple", "mango", "café", "bank", "banker", "the"]
    counts = [
        [5, 0, 0, 0, 0, 0, 5],
        [0, 0, 0, 0, 0, 0, 0],
        [0, 1, 0, 0, 0, 0, 0],
        [0, 9, 20, 0, 0, 0, 30],
        [0, 0, 0, 6, 6, 3, 15],
    ]
    corpus = nt.Corpus(counts, words, ["stripes", "empty", "short", "fruit", "money"])
    C = np.eye(3)[:, [0, 1, 1, 1, 2]]
    totals = np.transpose(counts) @ C.T
    return given_model(corpus, totals / totals.sum(axis=0), C), corpus
