import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.recordings.recording import Kind, WordLayout
from core.recordings.words import word_measures
from tests.readers import MARGIN, centre, grid, reader, recording


def measured(*rows, layouts=None, count=30, **about):
    return word_measures(recording(rows, layouts or (grid(count),), **about), count)


def move(t, word, dx=0, dy=0):
    x, y = centre(word)
    return t, Kind.MOVE, x + dx, y + dy


def event(t, kind, x=0, y=0):
    return t, kind, x, y


def nonzero(values):
    return {int(word): pytest.approx(values[word]) for word in np.flatnonzero(values)}


START = event(0, Kind.MOVE, *MARGIN)


def test_dwell_and_passes_of_a_tracer_who_goes_over_a_word_twice():
    found = word_measures(reader(30, [(0, 0.2), (1, 0.5), (12, 1.5), (1, 0.3)]), 30)
    assert nonzero(found.dwell_s) == {0: 0.2, 1: 0.8, 12: 1.5}
    assert nonzero(found.passes) == {0: 1, 1: 2, 12: 1}


def test_moving_right_to_left_is_not_counted():
    found = measured(*(move(300 * step, 5 - step) for step in range(6)), event(1800, Kind.END))
    assert not found.dwell_s.any()
    assert not found.passes.any()


def test_a_rest_counts_whichever_side_the_pointer_came_from():
    found = measured(move(0, 5), move(100, 4), move(200, 3), event(2200, Kind.END))
    assert nonzero(found.dwell_s) == {3: 2}


def test_a_trembling_hand_loses_no_dwell():
    tremor = (move(100 * step, 2, dx=step % 2) for step in range(1, 21))
    found = measured(START, *tremor, event(2100, Kind.END))
    assert (nonzero(found.dwell_s), nonzero(found.passes)) == ({2: 2}, {2: 1})


def test_a_right_to_left_script_is_read_leftwards():
    mirrored = WordLayout(0, np.arange(10, dtype=np.int32), grid(10).boxes[::-1])
    found = measured(move(0, 9), move(200, 8), move(400, 9), event(600, Kind.END), layouts=(mirrored,))
    assert nonzero(found.dwell_s) == {0: 0.2, 1: 0.2}


@pytest.mark.parametrize(("away", "back"), [(Kind.BLUR, Kind.FOCUS), (Kind.HIDE, Kind.SHOW)])
def test_time_out_of_focus_is_not_counted(away, back):
    rows = START, move(100, 2), event(1100, away), event(30_000, back), event(30_000, Kind.END)
    assert nonzero(measured(*rows).dwell_s) == {2: 1}


@pytest.mark.parametrize("tremor", [0, 2])
def test_a_long_stay_counts_for_five_seconds(tremor):
    parked = (move(1000 * second, 3, dx=38 + tremor * (second % 2)) for second in range(1, 31))
    found = measured(START, move(500, 2), *parked, event(31_000, Kind.END))
    assert (nonzero(found.dwell_s), nonzero(found.passes)) == ({2: 0.5, 3: 5}, {2: 1, 3: 1})
    assert found.parked_s[3] == pytest.approx(10)  # the rest, until the still pointer goes idle


def test_each_of_two_long_stays_has_its_own_five_seconds():
    found = measured(START, move(500, 2), move(7500, 3), move(13_500, 4), event(14_000, Kind.END))
    assert (nonzero(found.dwell_s), nonzero(found.parked_s)) == ({2: 5, 3: 5, 4: 0.5}, {2: 2, 3: 1})


def test_words_that_come_under_a_still_pointer_are_not_counted():
    scrolls = [event(500 * line, Kind.SCROLL, 0, 40 * line) for line in (1, 2)]
    found = measured(START, move(100, 2), *scrolls, move(1100, 22), event(2000, Kind.END))
    assert nonzero(found.dwell_s) == {2: 0.4}
    assert not measured(event(0, Kind.HOVER, *centre(2)), event(3000, Kind.END)).dwell_s.any()


def test_after_a_reflow_words_are_where_the_new_layout_has_them():
    rows = START, move(100, 11), move(1500, 12), event(2000, Kind.END)
    found = measured(*rows, layouts=(grid(30), grid(30, t=1000, across=5)))
    assert nonzero(found.dwell_s) == {11: 0.9, 7: 0.5}


def test_a_word_over_two_lines_is_passed_once():
    wrapped = WordLayout(0, np.array([*range(10), 9], np.int32), grid(11).boxes)
    rows = START, move(100, 9), move(400, 10, dx=-60), move(500, 10), event(700, Kind.END)
    found = measured(*rows, layouts=(wrapped,))
    assert (nonzero(found.dwell_s), nonzero(found.passes)) == ({9: 0.5}, {9: 1})


def test_pointing_just_under_a_line_counts_and_the_gap_between_words_does_not():
    rows = START, move(100, 1, dy=14), move(300, 1, dx=50), move(500, 3, dy=20), event(700, Kind.END)
    assert nonzero(measured(*rows).dwell_s) == {1: 0.2}


def test_text_under_the_toolbar_is_not_pointed_at():
    rows = START, (*event(100, Kind.HOVER, *centre(2)), 0), move(100, 2), event(900, Kind.END)
    assert not measured(*rows, targets=["body/footer/button"]).dwell_s.any()


def test_selections_cover_their_words_and_a_long_one_picks_little():
    found = word_measures(reader(30, selections=[(2, 2), (3, 2), (10, 99)]), 30)
    assert found.selections.tolist() == [0, 0, 2, 1] + [0] * 6 + [1] * 20
    assert (found.picked[2], found.picked[10]) == (2, pytest.approx(0.04))


@given(
    st.lists(st.tuples(st.integers(0, 9000), st.sampled_from(Kind), *[st.integers(-50, 400)] * 2), min_size=1)
)
def test_any_events_give_no_more_dwell_than_there_was_time(rows):
    found = measured(*rows, layouts=(grid(40), grid(40, t=4000, across=3)))
    assert (found.dwell_s + found.parked_s).sum() <= max(row[0] for row in rows) / 1000 + 1e-9
    assert len(found.dwell_s) == len(found.passes) == len(found.selections) == 30
    assert (found.passes[found.dwell_s > 0] > 0).all()
