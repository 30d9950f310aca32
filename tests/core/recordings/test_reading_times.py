from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.base.errors import HeedlabError
from core.recordings.reading_times import (
    DEFAULT_THRESHOLDS,
    Stays,
    Thresholds,
    region_times,
    stays_of,
)
from core.recordings.recording import Kind
from tests.readers import MARGIN, centre, grid, reader, recording

# Word 1 is skipped and read later, after a move back from word 3.
REREADING = [(0, 200), (2, 300), (3, 400), (1, 500), (3, 600), (4, 700), (2, 800)]


def stays(pairs):
    return Stays(*np.array(pairs, int).reshape(-1, 2).T)


def reading_times(made, count, thresholds=DEFAULT_THRESHOLDS):
    return region_times(made, np.arange(count), thresholds)


def test_each_measure_of_a_reading_that_goes_back_twice():
    times = reading_times(stays(REREADING), 6)
    assert times.first_ms.tolist() == [200, 500, 300, 400, 700, 0]
    assert times.first_pass_ms.tolist() == [200, 0, 300, 400, 700, 0]
    assert times.go_past_ms.tolist() == [200, 0, 300, 1500, 1500, 0]
    assert times.total_ms.tolist() == [200, 500, 1100, 1000, 700, 0]
    assert times.skipped.tolist() == [0, 1, 0, 0, 0, 1]
    assert times.regressions_in.tolist() == [0, 1, 1, 0, 0, 0]
    assert times.regressions_out.tolist() == times.first_pass_regression.tolist() == [0, 0, 0, 1, 1, 0]


def test_going_back_again_while_rereading_is_no_first_pass_regression():
    times = reading_times(stays([(0, 200), (1, 200), (2, 200), (1, 200), (0, 200)]), 3)
    assert (times.regressions_out.tolist(), times.first_pass_regression.tolist()) == ([0, 1, 1], [0, 0, 1])


def test_leaving_a_word_for_a_moment_ends_its_first_pass():
    times = reading_times(stays([(0, 200), (1, 50), (0, 300)]), 2)
    assert (times.first_pass_ms[0], times.go_past_ms[0], times.regressions_in[0]) == (200, 500, 0)


def test_thresholds_decide_which_stays_count():
    made = stays([(5, 900), (3, 20), (0, 160), (1, 161), (2, 3999), (4, 4000)])
    assert reading_times(made, 6).total_ms.tolist() == [0, 161, 3999, 0, 0, 0]
    assert reading_times(made, 6, Thresholds(0, 9000, 0)).total_ms.tolist() == [160, 161, 3999, 20, 4000, 900]


def test_a_reading_in_which_no_stay_counts_has_no_measures():
    assert np.isnan(reading_times(stays([(5, 900)]), 6).skipped).all()


@pytest.mark.parametrize("given_as", [(-1, 4000, 4), (500, 500, 4), (np.nan, 4000, 4), (160, 4000, -1)])
def test_impossible_thresholds_are_refused(given_as):
    with pytest.raises(HeedlabError, match="0 or more"):
        Thresholds(*given_as)


def test_a_region_is_measured_as_one_word_and_not_as_the_sum_of_its_words():
    times = region_times(stays(REREADING), np.array([0, 1, 2, 2, 4, 5]), DEFAULT_THRESHOLDS)
    assert (times.first_ms[2], times.first_pass_ms[2], times.go_past_ms[2]) == (300, 700, 1800)
    assert (times.total_ms[2], times.regressions_in[2], times.regressions_out[2]) == (2100, 1, 1)


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 7), st.integers(161, 900)), min_size=1, max_size=30))
def test_go_past_times_share_out_the_whole_reading(pairs):
    times = reading_times(stays(pairs), 8, Thresholds(opening_words=0))
    assert times.go_past_ms.sum() == times.total_ms.sum() == sum(ms for _, ms in pairs)
    assert (times.first_pass_ms <= np.minimum(times.go_past_ms, times.total_ms)).all()
    assert times.regressions_in.sum() == times.regressions_out.sum()


def test_stays_of_a_tracked_reader_keep_the_moves_backwards():
    found = stays_of(reader(30, [(word, ms / 1000) for word, ms in REREADING]), 30)
    assert list(zip(found.word, found.ms, strict=True)) == REREADING


@pytest.mark.parametrize("direction", [1, -1])
def test_the_space_after_a_word_belongs_to_it(direction):
    layout = grid(10)
    layout = replace(layout, boxes=layout.boxes[::direction])
    x, y = centre(2 if direction == 1 else 7)
    rows = [(0, Kind.MOVE, x, y), (200, Kind.MOVE, x + 50 * direction, y), (500, Kind.MOVE, *MARGIN)]
    found = stays_of(recording(rows, (layout,)), 10)
    assert (found.word.tolist(), found.ms.tolist()) == ([2], [500])


def test_time_in_another_window_and_a_stay_without_an_end_do_not_count():
    rows = [(0, Kind.MOVE, *centre(0)), (300, Kind.BLUR, 0, 0), (900, Kind.FOCUS, 0, 0)]
    rows += [(1100, Kind.MOVE, *centre(1)), (1600, Kind.END, 0, 0)]
    found = stays_of(recording(rows, (grid(10),)), 10)
    assert (found.word.tolist(), found.ms.tolist()) == ([0, 0], [300, 200])
