import json

import numpy as np
import pytest

import nmftopics as nt
from nmftopics.cli import main
from nmftopics.metrics.coherence import characteristic_terms

WORDS = ["the", "cat", "dog", "tax", "loan"]
B = np.array([[0.6, 0.25, 0.15, 0, 0], [0.62, 0, 0, 0.2, 0.18]]).T


def test_shared_terms_sink_and_absent_ones_never_show():
    tops = characteristic_terms(B, 5, B.mean(axis=1))
    assert [top.tolist() for top in tops] == [[1, 2, 0], [3, 4, 0]]
    assert characteristic_terms(B[:, :1], 2, B[:, 0])[0].tolist() == [0, 1]


def test_unfiltered_counts_print_readable_topics(tmp_path, capsys):
    corpus = nt.Corpus(nt.sample(B, np.tile(np.eye(2), 50), m=50, seed=0).corpus.counts, WORDS)
    nt.write_corpus(corpus, tmp_path / "c.mtx")
    command = ["fit", str(tmp_path / "c.mtx"), "-r2", "--words=1", "--method=anchor_words"]
    outputs = []
    for more in ([], ["--json", "-o", str(tmp_path / "model")]):
        with pytest.raises(SystemExit, match="0"):
            main(command + more)
        outputs.append(capsys.readouterr().out)
    assert all(text in outputs[0] for text in ("%  cat\n", "%  tax\n", "Words are ranked by"))
    topics, model = json.loads(outputs[1])["topics"], nt.load_model(tmp_path / "model")
    assert [topic["words"] for topic in topics] == model.top_words(1) == [["the"], ["the"]]
    assert [topic["characteristic"] for topic in topics] == model.top_words(1, against=corpus)
    assert model.fingerprint_ == corpus.fingerprint
