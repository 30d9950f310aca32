import json
import math
from statistics import fmean

import pytest
import wordfreq
from hypothesis import given
from hypothesis import strategies as st

from core.base.errors import HeedlabError
from core.keywords.document import analyse
from core.keywords.languages import BACKGROUND_WORDS, LANGUAGES, detect_language, language
from core.keywords.methods import METHODS
from core.keywords.methods.tfidf import Corpus
from core.keywords.ranking import rank_text, text_scores

TEXT_METHODS = [name for name, method in METHODS.items() if method.text]
GERMAN = "Die neuronalen Netze lernen aus den Daten, und ein neuronales Netz ist nicht größer als die Daten."


def keywords(text, name="heedlab", unit="word", top=10):
    return [keyword.text for keyword in rank_text(analyse(text), name, unit, top)]


def test_first_words_skip_stop_words_and_numbers_and_merge_forms():
    assert keywords("The 12 Networks of a reader’s network and IT.", "first") == ["Networks", "reader", "IT"]


def test_phrases_are_noun_phrases_as_written():
    text = "We model the real-time eye movements. This paper reviews Bayesian search, using the user's model."
    assert keywords(text, "first", "phrase") == ["real-time eye movements", "Bayesian search", "user's model"]


def test_a_phrase_runs_over_a_wrapped_line_but_not_out_of_a_heading():
    text = "Speech recognition\nSystems of today are built on the well-known hidden\nMarkov model of speech."
    assert keywords(text, "first", "phrase", 3) == ["Speech recognition", "Systems", "hidden Markov model"]


def test_tfidf_by_hand():
    corpus = Corpus(map(analyse, ["cats and dogs", "cats and mice", "cats"]))
    scores = text_scores(analyse("cats, cats and a dog"), "tfidf", "word", corpus)
    assert scores == pytest.approx({"cat": 2 / 3, "dog": (1 + math.log(2)) / 3})


def test_tfidf_of_one_text_prefers_the_rare_word():
    assert keywords("People and photosynthesis", "tfidf") == ["photosynthesis", "People"]


@pytest.mark.parametrize(("code", "word"), [("en", "house"), ("de", "haus"), ("nb", "hus")])
def test_the_background_is_wordfreqs(code, word):
    share = wordfreq.get_frequency_dict(code, "small")[word]
    assert math.exp(-language(code).background[word]) == pytest.approx(
        1 - math.exp(-share * BACKGROUND_WORDS)
    )


def test_textrank_solves_pagerank():
    # All but cat and owl are linked. By symmetry cat = owl = a and dog = fox = b.
    a = (0.15 + 0.85 * 2 / 3 * 2) / (1 + 0.85 * 2 / 3)  # from a = 0.15 + 0.85 * 2b / 3 and a + b = 2
    scores = text_scores(analyse("cat, dog, fox, owl"), "textrank", "word")
    assert scores == pytest.approx({"cat": a, "dog": 2 - a, "fox": 2 - a, "owl": a})


def test_other_languages_use_their_own_stemmer_and_stop_list():
    assert set(keywords(GERMAN, top=3)) == {"neuronalen", "Netze", "Daten"}
    french = "L’analyse des réseaux et de la qualité de l'analyse dans un réseau."
    assert (
        keywords(french, "first") == keywords(french, "first", "phrase") == ["analyse", "réseaux", "qualité"]
    )
    assert [detect_language(text) for text in (GERMAN, french, "Graph theory")] == [
        "german",
        "french",
        "english",
    ]


@pytest.mark.parametrize("name", LANGUAGES)
def test_every_language_offered_loads(name):
    assert rank_text(analyse("xylofon", name))[0].text == "xylofon"


@pytest.mark.parametrize(
    ("text", "name"), [("鼠标行为的关键词提取方法", None), ("text", "klingon"), ("text", "ja")]
)
def test_a_language_without_a_stemmer_is_refused(text, name):
    with pytest.raises(HeedlabError, match="Snowball stemmer"):
        analyse(text, name)


@given(
    st.lists(st.sampled_from([*GERMAN.split(), "the", "e-mail", "user's", "(", "3", "C++", ".", "running"])),
    st.sampled_from(TEXT_METHODS),
    st.sampled_from(["word", "phrase"]),
)
def test_keywords_are_distinct_and_stand_in_the_text(words, name, unit):
    found = keywords(" ".join(words), name, unit)
    assert len(set(found)) == len(found) <= 10
    assert all(keyword in " ".join(words) for keyword in found)


@pytest.mark.parametrize(
    ("name", "unit", "least"),
    [("heedlab", "word", 52.5), ("heedlab", "phrase", 35), ("textrank", "word", 42.8)],
)
def test_accuracy_on_inspec(shared, name, unit, least):
    from harness.keyword_scores import f_at_10

    records = map(json.loads, (shared / "inspec" / "train.jsonl").read_text("utf-8").splitlines())
    found = ((keywords(f"{r['title']}. {r['abstract']}", name, unit), r["keyphrases"]) for r in records)
    assert fmean(f_at_10(ours, gold, unit) for ours, gold in found) >= least


def test_addresses_give_no_keywords():
    document = analyse(
        "Tram repairs (https://logs.example.com/data), by mail@example.org or www.example.net."
    )
    assert {keyword.text for keyword in rank_text(document)} == {"Tram", "repairs"}
