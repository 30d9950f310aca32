"""Whether someone was there, whether they had a cursor, and where the page was."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.recordings.measures import cursor_positions, slot_measures
from core.recordings.polling import has_cursor
from core.recordings.recording import Events, Kind, Recording, Slots
from core.recordings.timeline import IDLE_MS, timeline

HOUR = 3_600_000
SLOTS = Slots.fixed({"ad:0": (100, 100, 300, 200), "ad:1": (100, 1500, 300, 1600)})


def made(*events):
    kind, t, x, y = zip(*((*event, 0, 0)[:4] for event in events), strict=True)
    return Recording("r", "p", Events.of(t, kind, x, y), (1000, 600), (1000, 3000), SLOTS)


def present_ms(recording):
    line = timeline(recording)
    return line.dt[line.present].sum()


def test_time_stops_counting_after_a_long_pause_and_starts_again_with_input():
    recording = made((Kind.MOVE, 1000, 150, 150), (Kind.MOVE, HOUR, 160, 150), (Kind.END, HOUR + 2000))
    measures = slot_measures(recording)
    assert (measures.in_view_s[0], measures.hover_s[0]) == (1 + 15 + 2, 15 + 2)
    assert timeline(recording).focused.all()


@pytest.mark.parametrize("kind", [Kind.HOVER, Kind.MOVE, Kind.SCROLL])
def test_a_carousel_under_the_cursor_or_a_logger_on_a_timer_is_no_input(kind):
    assert present_ms(made(*((kind, t, 150, 150) for t in range(0, 100_000, 4000)))) == IDLE_MS


@given(st.lists(st.integers(0, 3 * IDLE_MS), min_size=1, max_size=20))
def test_each_pause_counts_up_to_the_limit(pauses):
    recording = made(*((Kind.CLICK, t, 5, 5) for t in np.cumsum(pauses)))
    assert present_ms(recording) == np.minimum(pauses, IDLE_MS).sum()


def test_the_limit_keeps_nearly_all_the_time_of_people_who_were_looking(adserp):
    assert sum(map(present_ms, adserp)) / sum(recording.duration for recording in adserp) > 0.999


def test_a_twitch_is_one_position_and_no_cursor():
    twitch = made(*((Kind.MOVE, 16 * step, 150 + step, 150) for step in range(5)), (Kind.END, 9000))
    assert (cursor_positions(twitch), has_cursor(twitch)) == (1, False)


def test_other_events_restart_evtracks_clock_and_the_cursor_is_read_all_the_same():
    moves = [(Kind.MOVE, t, t, 150) for t in range(0, 1000, 20)]
    sweep = made(*moves, *((Kind.HOVER, t, t, 150) for t in range(10, 1000, 100)))
    assert (cursor_positions(made(*moves)), cursor_positions(sweep), has_cursor(sweep)) == (7, 1, True)


def test_evtracks_rule_keeps_202_points_of_the_ten_original_logs(adserp):
    originals = [recording for recording in adserp if (recording.events.kind == Kind.HOVER).any()]
    assert (len(originals), sum(map(cursor_positions, originals))) == (10, 202)


def test_a_finger_is_no_cursor():
    swipe = replace(made(*((Kind.MOVE, t, 150, 110 + t / 50) for t in range(0, 3000, 200))), pointer="touch")
    measures = slot_measures(swipe)
    assert (cursor_positions(swipe), has_cursor(swipe), measures.hover_s[0]) == (0, False, 0)
    assert np.isnan(measures.closest_px).all()


@pytest.mark.parametrize("later", [(), ((Kind.SCROLL, 7000, 0, 1200),)])
def test_a_cursor_below_the_window_before_any_scroll_makes_the_offset_unknown(later):
    recording = made((Kind.MOVE, 0, 150, 1550), (Kind.END, 6000), *later)
    line = timeline(recording)
    assert not line.scroll_known[0]
    assert line.scroll[0, 1] <= 1550 <= line.scroll[0, 1] + 600
    assert np.isnan(slot_measures(recording).in_view_s).all()


@pytest.mark.parametrize(
    "events",
    [
        [(Kind.DOWN, 0, 150, 500), (Kind.MOVE, 300, 150, 700), (Kind.UP, 600, 150, 700)],
        [(Kind.HOVER, 990, 150, 700), (Kind.SCROLL, 1000, 0, 200)],
    ],
)
def test_a_drag_out_of_the_window_or_a_scroll_reported_late_leaves_the_offset_known(events):
    assert timeline(made(*events, (Kind.END, 3000))).scroll_known.all()
