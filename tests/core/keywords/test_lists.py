import pytest

from core.keywords.document import analyse
from core.keywords.files import list_in_file
from core.keywords.lists import listed_terms, times_listed
from core.keywords.matching import match_list
from core.keywords.ranking import rank_text

DOCUMENT = analyse("Eye-tracking of the naïve readers in neural networks.")
TERMS = frozenset(DOCUMENT.first)


@pytest.mark.parametrize(
    "typed",
    [
        "eye-tracking, naïve, readers, neural, networks",
        "EYE TRACKING;NAIVE;READER;Neural Network",
        "1. eyetracking\r\n2. the naïve reader’s\n- neural-networks\n\n",
        "eye‐tracking，nai\u0308ve、readers/neural\tnetworks, networks",
    ],
)
def test_lists_mean_the_same_however_they_are_typed(typed):
    assert listed_terms(DOCUMENT, [typed]) == [TERMS]


def test_a_word_that_the_text_lacks_stays_and_separate_entries_are_not_joined():
    assert listed_terms(DOCUMENT, ["zebras; eye, tracking", ""]) == [{"zebra", "eye", "track"}, set()]


def test_a_phrase_is_listed_by_those_who_have_all_its_words():
    lists = listed_terms(DOCUMENT, ["neural, networks", "networks, eye tracking"])
    wanted = {"neural network": 1, "network": 2, "eye track network": 1, "reader": 0}
    assert times_listed(wanted, lists) == wanted


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("Die Wärmepumpe ist für den Altbau.", "Schlüsselwörter: Wärmepumpen; Altbau"),
        ("Las bibliotecas y los préstamos.", "Palabras clave: biblioteca – préstamos"),
        ("蓄電池とエネルギーについて", "キーワード：蓄電池\u3000エネルギー"),
    ],
)
@pytest.mark.parametrize("unit", ["word", "phrase"])
def test_a_list_may_be_copied_from_a_paper_with_its_heading(text, typed, unit):
    document = analyse(text)
    found = match_list(document, rank_text(document, unit=unit), typed, unit)
    assert (len(found.matches), found.wanted) == (2, 2)


@pytest.mark.parametrize(
    "table",
    [
        "solar panels\nwind",
        "Keywords\r\nsolar panels\r\nwind\r\n",
        'My list\n\nrank;"Key phrase";note\n1;solar panels;good\n2;wind;\n',
    ],
)
def test_of_a_table_only_the_column_of_keywords_is_the_list(tmp_path, table):
    (tmp_path / "list.csv").write_bytes(table.encode())
    assert list_in_file(tmp_path / "list.csv") == "solar panels\nwind"
