import math
import subprocess
import sys

import pytest
import wordfreq
from hypothesis import given, settings
from hypothesis import strategies as st

from core.base.errors import HeedlabError
from core.base.paths import ROOT
from core.keywords.chunking import noun_phrases
from core.keywords.document import analyse
from core.keywords.languages import GENERAL_TEXT_WORDS, LANGUAGES, language
from core.keywords.methods import TEXT_METHODS
from core.keywords.methods.tfidf import Corpus
from core.keywords.ranking import rank_text, text_scores

GERMAN = "Die neuronalen Netze lernen aus den Daten, und ein neuronales Netz ist nicht größer als die Daten."


def keywords(text, name="heedlab", unit="word", top=10):
    return [keyword.text for keyword in rank_text(analyse(text), name, unit, top)]


def test_first_words_skip_stop_words_and_numbers_and_merge_forms():
    assert keywords("The 12 Networks of a reader’s network and IT.", "first") == ["Networks", "reader", "IT"]


@pytest.mark.parametrize(
    ("tags", "has_word_classes", "spans"),
    [
        ("dJNS.xNVJ", True, [(1, 4), (5, 7)]),
        ("x.JxoNx", True, [(2, 4), (5, 6)]),  # a noun of report needs a word that no other phrase has taken
        ("NNNNNNNN", True, [(0, 6), (6, 8)]),
        ("NLNNNoN", False, [(0, 1), (1, 4), (4, 5), (6, 7)]),
    ],
)
def test_noun_phrases_by_word_class(tags, has_word_classes, spans):
    assert noun_phrases(tags, has_word_classes) == spans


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
    assert math.exp(-language(code).idf(word)) == pytest.approx(1 - math.exp(-share * GENERAL_TEXT_WORDS))


def test_tfidf_weighs_a_phrase_by_its_own_frequencies():
    corpus = Corpus(map(analyse, ["large solar panels", "solar wind and panels", "wind"]))
    scores = text_scores(analyse("Solar panels, solar panels and wind"), "tfidf", "phrase", corpus)
    assert scores == pytest.approx(
        {"solar panel": 2 / 5 * (1 + math.log(2)), "wind": (1 + math.log(4 / 3)) / 5}
    )


def test_textrank_solves_pagerank():
    # The links are cat - dog - fox. So cat = fox = 0.15 + 0.85 * dog / 2 = (3 - dog) / 2.
    ends = (0.15 + 0.85 * 3 / 2) / (1 + 0.85)
    scores = text_scores(analyse("cat dog fox, cat dog and owl"), "textrank", "word")
    assert scores == pytest.approx({"cat": ends, "dog": 3 - 2 * ends, "fox": ends, "owl": 0.15}, rel=0.01)


def test_textranks_phrases_are_whole_runs_and_in_a_long_text_repeated_ones():
    text = "Solar farm, cheap solar panel maker, solar farm, solar farm. "
    assert keywords(text, "textrank", "phrase") == ["cheap solar panel maker", "solar farm"]
    assert keywords(text + "It is so. " * 500, "textrank", "phrase") == ["solar farm"]


def test_names_with_dots_numbers_and_ligatures():
    text = "Node.js and the Top 14. A classiﬁer for Node.js ranks the Top 14, as any classifier can.It does."
    assert keywords(text, "first") == ["Node.js", "Top", "classifier", "ranks"]
    assert set(keywords(text, unit="phrase")) >= {"Node.js", "Top 14", "classifier"}


def test_a_name_with_an_ampersand_is_one_term():
    text = "AT&T's R&D is salt&pepper to the S&P500 and to at&t."
    assert keywords(text, "first") == ["AT&T", "R&D", "salt", "pepper", "S&P500"]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("arabic", "الطالب إلى المدرسة أو إِلَى المكتبة", ["الطالب", "المدرسة", "المكتبة"]),
        ("hindi", "हम सब अब दिल्ली में हैं", ["दिल्ली"]),
        ("hungarian", "A kutya is, ha két macska", ["kutya", "macska"]),
        ("indonesian", "Rumah untuk dua keluarga", ["Rumah", "keluarga"]),
    ],
)
def test_a_languages_commonest_function_words_are_no_keywords(language, text, expected):
    assert [keyword.text for keyword in rank_text(analyse(text, language), "first")] == expected


def test_a_phrase_may_hold_stop_words():
    text = "Le Forum de la langue s'ouvre demain. Le ministre vient au Forum de la langue."
    assert "Forum de la langue" in keywords(text, unit="phrase", top=5)


def test_a_long_text_keeps_its_words_and_its_repeated_phrases():
    document = analyse("It is so. " * 500 + "Tidal turbines, offshore wind and tidal turbines.")
    assert set(text_scores(document, "heedlab", "phrase")) == {
        "tidal",
        "turbin",
        "tidal turbin",
        "offshor",
        "wind",
    }


def test_no_method_on_english_loads_a_heavy_library():
    script = (
        "import sys; from core.workflows.keywords import find_keywords;"
        "text = 'The solar panels of the new farm';"
        f"[list(find_keywords(text, method=name, unit='phrase')) for name in {TEXT_METHODS}];"
        "print(*{'nltk', 'pandas', 'py3langid', 'pypdfium2', 'mammoth', 'torch', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == ""


def test_other_languages_use_their_own_stemmer_and_stop_list():
    assert keywords(GERMAN, "first") == ["neuronalen", "Netze", "lernen", "Daten", "größer"]
    french = "L’analyse des réseaux et de la qualité de l'analyse dans un réseau."
    assert (
        keywords(french, "first") == keywords(french, "first", "phrase") == ["analyse", "réseaux", "qualité"]
    )


@pytest.mark.parametrize("name", LANGUAGES)
def test_every_language_offered_loads(name):
    assert rank_text(analyse("xylofon", name))[0].text == "xylofon"


@pytest.mark.parametrize(
    ("text", "name"), [("마우스 행동을 이용한 키워드 추출 방법", None), ("text", "klingon")]
)
def test_a_language_without_a_stemmer_is_refused(text, name):
    with pytest.raises(HeedlabError, match="Snowball stemmer"):
        analyse(text, name)


@settings(deadline=None)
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
    # pke publishes 35.0 and 34.0 for the two baselines, on Inspec's test set.
    [
        ("heedlab", "word", 53),
        ("heedlab", "phrase", 30),
        ("tfidf", "phrase", 33),
        ("textrank", "phrase", 32),
        ("textrank", "word", 42.8),
    ],
)
def test_accuracy_on_inspec(shared, name, unit, least):
    from harness.keyword_scores import inspec_f, read_examples

    examples = read_examples(shared / "inspec" / "dev.jsonl")
    assert inspec_f([keywords(example.text, name, unit) for example in examples], examples, unit) >= least


def test_addresses_give_no_keywords():
    document = analyse(
        "Tram repairs (https://logs.example.com/data), by mail@example.org or www.example.net."
    )
    assert {keyword.text for keyword in rank_text(document)} == {"Tram", "repairs"}
