import pytest

from core.keywords.ranking import rank_text
from core.keywords.reading_ranking import rank, readings_of
from core.studies.texts import prepare_text
from tests.readers import READING, reader

# Words 0 to 7. Five are not stop words: mouse, tracks, keyword, mouse, keywords.
SHORT = prepare_text("The mouse tracks a keyword, the mouse keywords.", False)
PAGE = READING.stimuli[0]
ABSTRACT = prepare_text(PAGE.body, PAGE.is_html, PAGE.part)
COUNT, AT = len(ABSTRACT.words), ABSTRACT.words.index


def weights(readings, name, **options):
    return {keyword.text: keyword.weight for keyword in rank(readings, name, **options)}


def order(recordings, **options):
    return list(weights(readings_of(ABSTRACT, recordings), "heedlab", **options))


def test_the_two_tracked_words_of_a_name_with_an_ampersand_count_for_one_term():
    readings = readings_of(prepare_text("AT&T & prices", False), [reader(3, [(0, 1), (1, 1), (2, 3)])])
    dwell = {keyword.text: keyword.parts["dwell"] for keyword in rank(readings, "paper")}
    assert dwell == pytest.approx({"AT&T": 2 / 4, "prices": 3 / 6})


def test_the_papers_weight_by_hand():
    one = reader(8, [(0, 3), (1, 1), (2, 0.3), (4, 0.7), (6, 0.5), (7, 1.6)], [(2, 2), (2, 2)])
    readings = readings_of(SHORT, [one])
    assert weights(readings, "paper", reader=0) == pytest.approx(
        {"tracks": 0.3 / 6 + 1 / 5 + 0.6 * 2, "mouse": 1.5 / 5 + 2 / 5, "keyword": 0.7 / 7 + 1.6 / 8 + 2 / 5}
    )
    assert rank(readings, "paper")[0].parts == pytest.approx(
        {"dwell": 0.05, "passes": 0.2, "selections": 1.2}
    )


def test_the_multi_reader_form_by_hand():
    stops = [[(1, 1), (2, 3)], [(1, 2), (4, 0.7)], [(4, 1.4)], [(1, 0.5)], []]
    readings = readings_of(SHORT, [reader(8, one) for one in stops])
    # Of four lists, mouse is in three and keyword in two, which is half. tracks is in one and gains nothing.
    assert weights(readings, "paper-multi", reader=0) == pytest.approx(
        {"mouse": 0.2 + 0.2 + 3, "keyword": 2, "tracks": 0.5 + 0.2}
    )
    assert weights(readings, "paper-multi") == pytest.approx(
        {"mouse": (0.4 + 0.6 + 0.3) / 4 + 3, "keyword": (0.3 + 0.4) / 4 + 2, "tracks": 0.7 / 4}
    )
    assert weights(readings, "paper", reader=4) == {}


def test_only_the_top_twenty_count_towards_agreement():
    text = prepare_text(" ".join(f"term{number:02}" for number in range(25)), False)
    readings = readings_of(text, [reader(25, [(word, 3 - word / 10) for word in range(25)])] * 2)
    assert [keyword.parts["agreement"] for keyword in rank(readings, "paper-multi", top=25)] == [2] * 20 + [
        0
    ] * 5


def test_a_long_stay_counts_in_full_only_where_the_paper_is_followed_that_far():
    readings = readings_of(SHORT, [reader(8, [(1, 1), (4, 1), (2, 12)])])
    assert weights(readings, "paper")["tracks"] == pytest.approx(5 / 6 + 1 / 5)
    assert weights(readings.with_parked(), "paper")["tracks"] == pytest.approx(12 / 6 + 1 / 5)


@pytest.mark.parametrize("unit", ["word", "phrase"])
@pytest.mark.parametrize("stops", [[], [(AT("staff"), 40)], [(AT("staff"), 3)], [(50, 0.02), (60, 0.02)]])
def test_with_no_movement_the_blend_is_the_text_only_ranking(unit, stops):
    alone = [keyword.text for keyword in rank_text(readings_of(ABSTRACT, []).document, unit=unit, top=30)]
    still = [reader(COUNT, stops)]
    assert order(still, unit=unit, top=30) == order(still, unit=unit, top=30, reader=0) == alone
    assert order([], unit=unit, top=30) == alone


@pytest.mark.parametrize("pace", [0.04, 0.15])
def test_tracing_every_word_at_an_even_pace_changes_nothing(pace):
    tracer = reader(COUNT, [(index, pace * len(word)) for index, word in enumerate(ABSTRACT.words)])
    assert order([tracer]) == order([])


def test_lingering_and_selecting_raise_words_and_their_phrases():
    lingerer = reader(COUNT, [(AT("staff"), 2), (AT("gearbox"), 3)], [(AT("trusted"),) * 2])
    assert order([lingerer], top=3) == ["trusted", "gearbox", "staff"]
    assert set(order([lingerer], top=3, unit="phrase")) == {"trusted", "gearbox failures", "staff changes"}


def test_evidence_grows_with_its_amount_and_with_agreement_and_still_readers_take_none_away():
    def staff(*seconds):
        readers = [reader(COUNT, [(AT("staff"), s), (AT("tram"), 2)] if s else []) for s in seconds]
        return weights(readings_of(ABSTRACT, readers), "heedlab", top=99)["staff"]

    assert staff(0) < staff(0.5) < staff(2) == staff(2, 0, 0) < staff(2, 2) < staff(2, 2, 2)
    assert staff(2, 0.01, 0.01) < staff(2)


def test_selecting_everything_singles_nothing_out():
    assert order([reader(COUNT, selections=[(0, COUNT - 1)])], top=3) == order([], top=3)


def test_a_text_of_stop_words_has_no_keywords():
    readings = readings_of(prepare_text("It is as it is.", False), [reader(5, [(0, 1), (1, 1)])])
    assert [rank(readings, name) for name in ("heedlab", "paper-multi", "textrank")] == [[], [], []]
