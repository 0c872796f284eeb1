import dataclasses
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nmftopics import Corpus
from nmftopics.core.text import Tokenizer


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("a a a b", {"a": 3, "b": 1}),
        ("हिन्दी भाषा", {"हिन्दी": 1, "भाषा": 1}),
        ("猫 喝 水", {"猫": 1, "喝": 1, "水": 1}),
        ("caf\u00e9 cafe\u0301 CAFE\u0301", {"caf\u00e9": 3}),
        ("Straße, ÜBER-all!", {"straße": 1, "über": 1, "all": 1}),
        ("می\u200cروم", {"می\u200cروم": 1}),
        ("h2o 1,999 new_york _h2o_ ___", {"h2o": 2, "new_york": 1}),
        ("\ufefflove \u2764\ufe0flove", {"love": 2}),
        ("null NA nan None", {"null": 1, "na": 1, "nan": 1, "none": 1}),
    ],
)
def test_tokens_at_the_defaults(text, counts):
    corpus = Corpus.from_texts([text])
    assert dict(zip(corpus.vocabulary, corpus.counts.toarray()[0], strict=True)) == counts


def test_filtered_documents_keep_their_rows():
    texts = iter(["The cat sat", "", "the rare", "cat cat"])
    corpus = Corpus.from_texts(texts, ids="wxyz", stop_words="english", min_df=2)
    assert corpus.vocabulary == ["cat"]
    assert corpus.lengths.tolist() == [1, 0, 0, 2]
    assert corpus.ids == list("wxyz")


ENGLISH = "The river and its banks don't flood when there is a dam"
GERMAN = "Der Fluss und die Ufer sind nicht über einem Damm"


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        ([ENGLISH], "banks dam flood river"),
        ([GERMAN, "War"], "damm fluss ufer"),
        ([ENGLISH, "war"], "banks dam flood river war"),  # a stop word only in German
        ([ENGLISH, GERMAN], "banks dam damm flood fluss river ufer"),
        (
            [" ".join(d) for d in ["aaab", "abbb", "cccd", "cddd", "eeef", "efff"]] * 500,
            "a b c d e f",
        ),
    ],
)
def test_stop_words_follow_the_language(texts, words):
    corpus = Corpus.from_texts(texts)
    assert corpus.vocabulary == words.split()
    everything = Corpus.from_texts(texts, stop_words=None)
    assert corpus.dropped_terms == corpus[:1].dropped_terms == everything.shape[1] - corpus.shape[1]


def test_default_limits_drop_what_is_rare_or_everywhere():
    speeches = [
        f"greeting once{j} " + " ".join(f"w{j // 2}x{i}" for i in range(30)) for j in range(40)
    ]
    texts = [*speeches, *["agreed"] * 60, "heckle"]
    corpus = Corpus.from_texts(texts)
    assert (corpus.shape, corpus.dropped_terms, corpus.lengths[-1]) == ((101, 601), 42, 0)
    assert corpus.tokenizer == Tokenizer(["greeting"], 2)
    assert Corpus.from_texts(texts, stop_words=None, min_df=1).dropped_terms == 0
    assert Corpus.from_texts(texts, min_df=1, max_df=1).dropped_terms == 0
    half = Corpus.from_texts(texts, max_df=0.5).vocabulary
    assert ("greeting" in half, "agreed" in half) == (True, False)


def test_stop_words_are_normalised_as_texts_are():
    corpus = Corpus.from_texts(["don't caf\u00e9 tea"], stop_words=["Don't", "CAFE\u0301"])
    assert corpus.vocabulary == ["tea"]


def test_new_texts_are_matched_by_word():
    counts = Tokenizer().count(["Apple kiwi zebra apple", "kiwi"], ["zebra", "mango", "apple"])
    assert counts.format == "csr"
    assert counts.toarray().tolist() == [[1, 0, 2], [0, 0, 0]]


def test_settings_survive_slicing_and_json():
    corpus = Corpus.from_texts(["a b", "b c", "c a", "a"], stop_words={"c"}, min_df=2)
    for part in (corpus[1:], *corpus.split(0.5)):
        stored = json.dumps(dataclasses.asdict(part.tokenizer))
        assert Tokenizer(**json.loads(stored)) == Tokenizer(["c"], 2)
    assert Corpus([[1]]).tokenizer is None


@given(st.lists(st.text(), max_size=5), st.integers(1, 2))
def test_counting_the_same_texts_again_gives_the_same_counts(texts, min_df):
    texts = [*texts, "word", "word"]
    corpus = Corpus.from_texts(texts, min_df=min_df)
    again = corpus.tokenizer.count(texts, corpus.vocabulary)
    assert (again != corpus.counts).nnz == 0


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ("one text", {}, "texts must be a list of strings; got one str"),
        (pd.DataFrame({"text": ["a"]}), {}, "got one DataFrame"),
        (["a", float("nan")], {}, "item 1 is nan"),
        ([["a", "b"]], {}, "item 0"),
        ([], {}, "texts is empty"),
        (["", "12 !"], {}, "no words"),
        (["a", "a b"], {"min_df": 3}, "min_df=3 / --min-df .* leave no words: each is in 1 to 2"),
        (["a"], {"max_df": 5}, "max_df= / --max-df, a share"),
        (["the"], {"stop_words": "en"}, "no words but stop words"),
        (["a"], {"min_df": 0.5}, "min_df= / --min-df must be a whole number"),
        (["a"], {"stop_words": "German"}, "unknown stop_words"),
        (["a"], {"ids": [1, 2]}, "ids has 2 entries"),
    ],
)
def test_bad_input_is_named(texts, options, message):
    with pytest.raises(ValueError, match=message):
        Corpus.from_texts(texts, **options)
