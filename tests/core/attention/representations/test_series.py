import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.attention.representations.series import series, series_boxes
from core.recordings.polling import poll
from core.recordings.recording import Kind
from tests.core.attention.representations.paths import recording_of


def test_a_fast_log_keeps_a_move_every_150_ms():
    path = poll(recording_of([(t, t, 5) for t in range(0, 500, 10)]))
    assert path.t.tolist() == path.xy[:, 0].tolist() == [0, 150, 300, 450]


def test_a_log_that_was_polled_loses_nothing_to_its_timers_drift():
    times = [0, 149, 301, 449, 600, 749]
    assert poll(recording_of([(t, t, 5) for t in times])).t.tolist() == times


def test_repeats_and_other_events_are_left_out():
    rows = [
        (0, 1, 1),
        (200, 1, 1),
        (300, 0, 700, Kind.SCROLL),
        (400, 2, 1),
        (500, 9, 9, Kind.CLICK),
        (600, 1, 1),
    ]
    assert poll(recording_of(rows)).xy.tolist() == [[1, 1], [2, 1], [1, 1]]


def test_only_x_is_scaled_and_zeros_go_in_front():
    recording = recording_of([(0, 250, 40), (200, 500, 80)], {"ad:0": (0, 10, 750, 90)}, viewport=(1000, 800))
    assert series(recording, 3).tolist() == [[0, 0], [0.25, 40], [0.5, 80]]
    assert series_boxes(recording).tolist() == [[0, 10, 0.75, 90]]


def test_a_long_path_keeps_its_first_50_steps():
    assert series(recording_of([(200 * step, 0, step) for step in range(80)]))[:, 1].tolist() == list(
        range(50)
    )


def test_no_movement_is_all_zeros():
    np.testing.assert_array_equal(series(recording_of([])), np.zeros((50, 2)))


@given(st.lists(st.tuples(st.integers(0, 3000), st.integers(0, 2), st.integers(0, 2)), max_size=80))
def test_no_position_repeats_the_one_before(rows):
    path = poll(recording_of(rows))
    assert np.diff(path.xy, axis=0).any(axis=1).all()
    assert {(t, x, y) for t, (x, y) in zip(path.t, path.xy, strict=True)} <= set(rows)
    assert bool(len(path)) == bool(rows)
