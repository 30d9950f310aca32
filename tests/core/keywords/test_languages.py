import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.base import segmenting
from core.base.errors import HeedlabError
from core.keywords.detection import detect_language
from core.keywords.document import Document, analyse
from core.keywords.lists import listed_terms
from core.keywords.ranking import rank_text
from core.keywords.study import document_of
from core.studies.texts import prepare_text
from tests.readers import numbered_words

JAPANESE = "機械学習は人工知能の一分野である。私たちはマウスの動きから機械学習でキーワードを抽出した。"
CHINESE = (
    "我们用 the mouse 的行为提取关键词。这种方法不需要眼动仪，因为鼠标轨迹可以反映读者对关键词的注意力。"
)
CROATIAN = (
    "Ovo je tekst koji govori o tome kako se ključne riječi izdvajaju iz teksta i za što se to koristi."
)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Graph theory", "english"),
        ("Kubernetes, PyTorch, LiDAR, CRISPR, qubits, transcriptomics, metabolomics", "english"),
        ("The team from 北京 won the cup.", "english"),
        ("§ ¨ © µ ¦ 12 %", "english"),
        ("Die neuronalen Netze lernen aus den Daten, und das ist gut so.", "german"),
        ("L’analyse des réseaux et de la qualité dans un réseau.", "french"),
        ("El gobierno aprobó ayer la nueva ley de educación para las escuelas.", "spanish"),
        ("O governo aprovou ontem a nova lei da educação para as escolas.", "portuguese"),
        ("Tento text je o tom, jak se klíčová slova vybírají z textu a k čemu to je.", "czech"),
        ("De man is in de war, want we hebben over dat plan al gesproken.", "dutch"),
        ("Это текст о том, как выбирают ключевые слова.", "russian"),
        ("Sztuczna inteligencja: diagnostyka nowotworów piersi metodami uczenia maszynowego", "polish"),
        ("Redes neuronales artificiales aplicadas a diagnóstico médico", "spanish"),
        ("Wärmepumpen, Fußbodenheizung, Gebäudeenergiegesetz, Strompreis", "german"),
        ("Escherichia coli, Staphylococcus aureus, Pseudomonas aeruginosa", "english"),
        (CROATIAN, "croatian"),
        (JAPANESE, "japanese"),
        (CHINESE, "chinese"),
    ],
)
def test_the_language_is_detected(text, name):
    assert detect_language(text) == name


def test_a_language_without_keywords_is_named_and_not_taken_for_its_neighbour():
    with pytest.raises(HeedlabError, match="'croatian'"):
        analyse(CROATIAN)


def best(text, unit, top=10, method="heedlab"):
    return [keyword.text for keyword in rank_text(analyse(text), method, unit, top)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("El trabajo y el empleo en los Estados Unidos.", {"trabajo", "empleo", "Estados", "Unidos"}),
        ("O trabalho ainda está sendo feito pelo povo.", {"trabalho", "povo"}),
        ("Die Brücke wurde jedoch schon beim Sturm zerstört.", {"Brücke", "Sturm", "zerstört"}),
        ("Η οικονομία της χώρας και το κλίμα είναι στην κρίση.", {"οικονομία", "χώρας", "κλίμα", "κρίση"}),
        ("Dacă apa și aerul sunt în pericol după furtună.", {"apa", "aerul", "pericol", "furtună"}),
    ],
)
def test_function_words_are_no_keywords_and_nouns_are(text, words):
    assert set(best(text, "word")) == words


def test_nouns_with_a_joiner_between_them_lead_their_parts():
    text = (
        "Los sistemas de recomendación, que son útiles, fallan sin la minería de datos. "
        "Por eso la minería de datos es la base para un sistema de recomendación."
    )
    assert set(best(text, "phrase", 2)) == {"sistemas de recomendación", "minería de datos"}


@pytest.mark.parametrize("method", ["heedlab", "tfidf", "textrank"])
def test_a_german_phrase_ends_in_its_noun(method):
    text = "Die Wärmepumpe spart viel, wenn ein hydraulischer Abgleich erfolgt."
    assert set(best(text, "phrase", 2, method)) == {"Wärmepumpe", "hydraulischer Abgleich"}
    assert best(text.lower(), "phrase", 3, method)  # without capitals there are no word classes to go by


def test_traditional_chinese_is_split_as_simplified_is():
    text = "台灣的半導體產業還沒有解決這個問題。"
    assert prepare_text(text, False).words[:4] == ("台灣", "的", "半導體", "產業")
    assert "這個" not in best(text, "word")


def test_only_english_keeps_the_hyphen_between_two_english_words_at_a_lines_end():
    assert (
        "datos"
        in analyse("Estos da-\ntos proceden del último censo nacional, que fue publicado ayer.").written
    )
    assert "eye-tracking" in analyse("We used eye-\ntracking in the study.").written


def test_a_lone_capital_may_end_a_phrase():
    assert "vitamin D" in best("They lack vitamin D, and so we gave them vitamin D.", "phrase", 3)


def test_neither_a_plural_nor_a_notes_number_makes_another_word():
    assert sorted(best("An SVM for sediment¹ and SVMs for sediment by km².", "word")) == [
        "SVM",
        "km²",
        "sediment",
    ]


def test_japanese_and_chinese_are_tracked_and_ranked_by_words():
    assert prepare_text(JAPANESE, False).words[:6] == ("機械", "学習", "は", "人工", "知能", "の")
    assert rank_text(analyse(JAPANESE), unit="phrase")[0].text == "機械学習"
    assert {"the", "mouse", "关键词", "注意力"} <= set(prepare_text(CHINESE, False).words)
    words = [keyword.text for keyword in rank_text(analyse(CHINESE), top=50)]
    assert words[0] == "关键词"
    assert not {"我们", "的", "因为", "the"} & set(words)


def test_a_readers_list_is_split_as_the_text_is():
    assert listed_terms(analyse(JAPANESE), ["機械学習、人工知能"]) == [{"機械", "学習", "人工", "知能"}]


def test_without_the_extra_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "rjieba", None)
    with pytest.raises(HeedlabError, match=r"Chinese.*install .*rjieba"):
        segmenting.cut_between_words(CHINESE)


def test_the_first_rule_still_splits_as_it_did():
    assert prepare_text("Node.js, e.g. ﬁne", False, "", 1).words == ("Node", "js", "e", "g", "fine")
    assert prepare_text("Node.js, e.g. ﬁne", False).words == ("Node.js", "e.g", "fine")
    clauses = prepare_text(JAPANESE, False, "", 1)
    assert len(clauses.words) == 2
    with pytest.raises(HeedlabError, match="whole clauses"):
        document_of(clauses, "english")


PIECES = [
    "AT&T",
    "Node",
    ".js",
    ".",
    " ",
    "\n",
    "U",
    ".S",
    "3",
    ",",
    "-",
    "C#",
    "ﬁ",
    "機械学習は",
    "ｱｲ",
    "关键词",
    "々",
    "〇",
    "\u3099",
]


@settings(deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES)), st.sampled_from([1, 2]), st.sampled_from(["english", "japanese"]))
def test_the_methods_number_words_as_the_reading_page_does(pieces, rule, language):
    text = prepare_text("A " + "".join(pieces), False, "", rule)
    document = Document(text.plain, language, rule)
    assert numbered_words(document) == text.words
