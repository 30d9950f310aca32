import numpy as np
import pytest

from core.attention.models.default.pairs import pairs_of, slot_pairs, slots_in_view
from core.attention.models.default.steps import MAX_STEPS, fixated_share, steps_of
from core.attention.models.default.tiles import covered, tiles_of
from core.attention.models.default.variations import polled, scaled, with_other_boxes
from core.attention.models.family import Example
from core.recordings.labels.eye import fixation_seconds
from core.recordings.recording import Kind
from core.recordings.timeline import timeline
from tests.core.attention.models.default.visits import tracked_visits, visit, wander


def steps(recording):
    return steps_of(recording, timeline(recording))


def test_steps_skip_time_out_of_focus_and_fill_in_an_unseen_cursor():
    rows = [(500, Kind.MOVE, 10, 20), (750, Kind.SCROLL, 0, 300), (1000, Kind.BLUR, 0, 0)]
    rows += [
        (9000, Kind.FOCUS, 0, 0),
        (9000, Kind.MOVE, 30, 340),
        (9250, Kind.LEAVE, 0, 0),
        (9500, Kind.END, 0, 0),
    ]
    found = steps(visit(rows))
    assert found.t.tolist() == [0, 250, 500, 750, 9000, 9250]
    assert found.seen.tolist() == [False, False, True, True, True, False]
    assert found.cursor.tolist() == [[10, 10, 10, 10, 30, 30], [20, 20, 20, 20, 40, 40]]
    assert found.scroll[1].tolist() == [0, 0, 0, 300, 300, 300]
    assert found.click is None


def test_each_step_knows_the_next_click_or_else_the_last():
    rows = [(0, Kind.MOVE, 0, 0), (500, Kind.CLICK, 1, 2), (1000, Kind.CLICK, 3, 4), (2500, Kind.END, 0, 0)]
    assert steps(visit(rows)).click[0].tolist() == [1] * 3 + [3] * 7


@pytest.mark.parametrize(("click", "seconds"), [(3000, 3), (3200, 3), (5000, 3), (12_000, 10)])
def test_two_seconds_of_stillness_before_a_closing_click_are_left_out(click, seconds):
    found = steps(visit([*wander(400, 200, 0, 3001), (click, Kind.CLICK, 400, 200)]))
    assert len(found) * found.seconds == pytest.approx(seconds)


def test_a_days_recording_gets_longer_steps():
    found = steps(visit([(10_000 * n, Kind.MOVE, n % 2, 1) for n in range(8641)]))
    assert (len(found), found.seconds) == (MAX_STEPS, 6)


def test_fixated_shares_add_up_to_fixation_time():
    [recording] = tracked_visits(1)
    found = steps(recording)
    pairs = slot_pairs(Example(recording, np.arange(4)), found)
    shares = fixated_share(recording.fixations, found, pairs.step, pairs.edges)
    assert np.bincount(pairs.box, shares * pairs.seconds) == pytest.approx(
        fixation_seconds(recording), abs=0.01
    )


def test_tiles_cover_what_came_into_view_once():
    tiles = tiles_of(steps(visit([*wander(400, 200, 0, 2000), (1000, Kind.SCROLL, 0, 400)])), np.zeros(2))
    areas = (tiles[:, 2:] - tiles[:, :2]).prod(axis=1)
    assert areas.sum() == pytest.approx(1280 * 1200)
    boxes = np.array([[100, 100, 400, 300], [np.nan] * 4])
    assert covered(tiles, boxes) @ areas == pytest.approx(300 * 200, rel=1e-4)


def test_polling_keeps_the_last_move_of_each_tick_and_every_other_event():
    rows = [(10, Kind.MOVE, 1, 0), (140, Kind.MOVE, 2, 0), (145, Kind.SCROLL, 0, 9), (460, Kind.MOVE, 3, 0)]
    events = polled(visit([*rows, (900, Kind.CLICK, 3, 0)])).events
    assert events.t.tolist() == [145, 150, 600, 900]
    assert events.x.tolist() == [0, 2, 3, 3]


def test_scaling_keeps_the_labels_and_other_boxes_stay_boxes():
    [recording] = tracked_visits(1)
    assert fixation_seconds(scaled(recording, 0.5, 1.5)).tolist() == fixation_seconds(recording).tolist()
    rng = np.random.default_rng(0)
    boxes = np.concatenate([with_other_boxes(recording, rng).slots.boxes[0] for _ in range(300)])
    assert (boxes[:, 2:] > boxes[:, :2]).all()


def test_a_recordings_features_do_not_depend_on_those_beside_it():
    still = visit([(0, Kind.MOVE, 10, 10), (1500, Kind.END, 0, 0)])
    scrolling = visit([*wander(400, 200, 0, 2000), (1000, Kind.SCROLL, 0, 400)])
    recordings = [scrolling, still, *tracked_visits(3), still, scrolling]
    parts = [slots_in_view(Example(one, np.arange(len(one.slots)))) for one in recordings]
    alone = np.concatenate([pairs_of([part]).features for part in parts], axis=1)
    assert all(len(part.step) for part in parts)
    np.testing.assert_allclose(pairs_of(parts).features, alone, atol=1e-5)
