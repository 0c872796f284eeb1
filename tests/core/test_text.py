import dataclasses
import json
import unicodedata

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nmftopics import Corpus
from nmftopics.core.text.tokenizer import Tokenizer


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
        ([GERMAN, "War"], "damm fluss ufer"),  # too short to tell, so German like the rest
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
    everything = Corpus.from_texts(texts, stop_words=["don't"])
    assert corpus.dropped_terms == corpus[:1].dropped_terms == everything.shape[1] - corpus.shape[1]
    assert set(corpus.dropped_words) == set(everything.vocabulary) - set(corpus.vocabulary)


def counted(corpus):
    return dict(zip(corpus.vocabulary, corpus.frequencies.tolist(), strict=True))


def test_the_default_limits_drop_only_words_of_one_document():
    stories = [
        f"{'soviet ' * (j < 30)}once{j} " + " ".join(f"w{j // 2}x{i}" for i in range(30))
        for j in range(40)
    ]
    texts = [*stories, *["agreed"] * 60, "heckle heckle"]
    corpus = Corpus.from_texts(texts)
    assert (corpus.shape, corpus.dropped_terms, corpus.lengths[-1]) == ((101, 602), 41, 0)
    assert (counted(corpus)["soviet"], corpus.dropped_words[0]) == (30, "heckle")
    assert Corpus.from_texts(texts, min_df=1).dropped_terms == 0
    half = Corpus.from_texts(texts, max_df=0.5)
    assert ("soviet" in half.vocabulary, half.dropped_words[0]) == (True, "agreed")


@pytest.mark.parametrize(
    ("function_words", "content", "name"),
    [
        ("the and of to is don't won't", "fire bill interest won system money t haven", "english"),
        ("der die und ist nicht", "menschen recht jahr zeit weg würde", "german"),
        ("и в не на что", "война мир москва россия деньги", "russian"),
        ("le la et des dans", "été avions état personne", "french"),
        ("el los que del una", "estados unidos sentido trabajo", "spanish"),
        ("che della sono anche gli", "stato governo lavoro", "italian"),
        ("het een niet zijn ook", "mensen werk", "dutch"),
        ("não uma com são pelo", "estado trabalho", "portuguese"),
    ],
)
def test_default_lists_hold_function_words_only(function_words, content, name):
    for stop_words in ("auto", name, name.title()):
        corpus = Corpus.from_texts([f"{function_words} {content}"], stop_words=stop_words)
        assert (corpus.vocabulary, corpus.tokenizer.lists) == (sorted(content.split()), [name])


@pytest.mark.parametrize(
    "text",
    [
        "To jest most, a na nim nie ma już ludzi, bo się boją, że to koniec i po nich",
        "A to je se na tom, že o nich ne do té doby, jako by ale také byla era",
        "我们 的 安全 问题 是 在 这个 行动 和 任务 中",
    ],
)
def test_a_language_without_a_short_list_loses_nothing(text):
    whole = counted(Corpus.from_texts([text], stop_words=None))
    assert counted(Corpus.from_texts([text])) == whole
    mixed = Corpus.from_texts([ENGLISH] * 20 + [text])
    assert (counted(mixed[20]).items() >= whole.items(), mixed.lengths[0]) == (True, 4)


def test_a_language_with_little_evidence_is_left_alone():
    corpus = Corpus.from_texts([GERMAN] * 50 + ["The man of the hour is in the war"])
    assert {"man", "war"} < set(corpus.vocabulary)
    assert corpus.tokenizer.lists == ["german"]


def test_a_long_list_is_used_only_when_it_is_named():
    assert Corpus.from_texts(["łąka się"], stop_words="pl").vocabulary == ["łąka"]


@pytest.mark.parametrize(("english", "german"), [(100, 1), (5, 1), (2, 1), (1, 2), (1, 20)])
def test_a_list_touches_only_its_own_documents(english, german):
    texts = ["The man and his hat were in the war"] * english
    texts += ["Die Not war groß, und man hat es nicht gesehen"] * german
    corpus = Corpus.from_texts(texts)
    expected = dict.fromkeys(["man", "hat", "war"], english)
    assert counted(corpus) == expected | dict.fromkeys(["not", "groß", "gesehen"], german)
    assert sorted(corpus.tokenizer.lists) == ["english", "german"]
    again = Tokenizer(**json.loads(json.dumps(dataclasses.asdict(corpus.tokenizer))))
    assert (again.count(texts, corpus.vocabulary) != corpus.counts).nnz == 0
    assert again.tokens("war") == ["war"]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Wasser\xadleitung Wasserleitung Wasser\xad\nleitung", "wasserleitung"),
        ("\ufb01nance finance ｆｉｎａｎｃｅ 𝐟𝐢𝐧𝐚𝐧𝐜𝐞 fin\u200bance fin\u2060ance", "finance"),
        ("Straße straße STRASSE STRAẞE", "straße"),
        ("οδός ΟΔΌΣ Οδός οδόσ", "οδός"),
        ("İzmir izmir İZMİR I\u0307zmir", "izmir"),
        ("ışık IŞIK Işık", "ışık"),
        ("CO₂ co2 CO2", "co2"),
        ("ｶﾞｲﾄﾞ ガイド", "ガイド"),
        ("Windows™ windows¹ ²windows \u200ewindows\u200f", "windows"),
        ("Auf\u200clage auflage Auflage", "auflage"),
    ],
)
def test_one_word_is_one_term(text, word):
    spellings = text.split(" ")
    corpus = Corpus.from_texts([text])
    assert counted(corpus) == {word: len(spellings)}
    assert corpus.tokenizer.count(spellings, [word]).toarray().tolist() == [[1]] * len(spellings)
    assert Corpus.from_texts([f"{text} x"], stop_words=[word]).vocabulary == ["x"]


def test_different_words_stay_apart():
    words = ["ano", "año", "sinir", "sınır", "ข้าว", "น้ำปลา"]
    assert Corpus.from_texts([" ".join(words[:5]) + "\u200b" + words[5]]).shape == (1, 6)


@given(st.text("aAßẞσςΣéǆǅŉǰﬁKÅµ", min_size=1), st.sampled_from(["NFC", "NFD", "NFKC", "NFKD"]))
def test_case_and_normal_form_never_make_a_new_term(word, form):
    forms = [word, word.upper(), word.lower(), word.title(), unicodedata.normalize(form, word)]
    assert Corpus.from_texts(forms, stop_words=None).shape == (5, 1)


@pytest.mark.parametrize(
    ("entry", "text", "left"),
    [
        (
            "new york",
            "New  York is new, like york; renew yorkers",
            "is new like york renew yorkers",
        ),
        ("e-mail", "E-mail my mail, vitamin e", "my mail vitamin e"),
        ("won't", "won’t Won't won t", "won t"),
        ("c++", "c++ and c, abc++", "and c abc"),
        ("U.S.", "the u.s. u s", "the u s"),
        ("'s", "Ann's 's' s", "ann s s"),
    ],
)
def test_only_what_was_listed_goes(entry, text, left):
    assert Tokenizer([entry]).tokens(text) == left.split()


def test_texts_find_a_vocabulary_of_counts_in_any_case():
    X = Tokenizer().count(["paris PARIS Apple apple APPLE"], ["Paris", "Apple", "apple"])
    assert X.toarray().tolist() == [[2, 1, 2]]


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
        (["a", float("nan")], {}, "item 1 is nan, a missing value"),
        ([["a", "b"]], {}, "item 0"),
        ([], {}, "texts is empty"),
        (["", "12 !"], {}, "no words"),
        (["a", "a b"], {"min_df": 3}, "min_df=3 / --min-df .* leave no words: each is in 1 to 2"),
        (["a"], {"max_df": 5}, "max_df= / --max-df, a share"),
        (["the"], {"stop_words": "en"}, "no words but stop words"),
        (["a"], {"min_df": 0.5}, "min_df= / --min-df must be a whole number"),
        (["a"], {"stop_words": "Germen"}, "unknown stop_words"),
        (["a"], {"ids": [1, 2]}, "ids has 2 entries"),
    ],
)
def test_bad_input_is_named(texts, options, message):
    with pytest.raises(ValueError, match=message):
        Corpus.from_texts(texts, **options)
