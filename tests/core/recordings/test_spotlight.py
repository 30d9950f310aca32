"""Scripted visits under a spotlight, whose seconds and looks are worked out by hand."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.recordings.labels.spotlight import SPOTLIGHT
from core.recordings.places import SlotPlace, slots_from
from core.recordings.recording import Events, Kind, Recording, Slots
from core.recordings.spotlight import PRESETS, spot_path, spotlight_measures
from core.recordings.timeline import timeline

MOVE, UP, LEAVE, END = Kind.MOVE, Kind.UP, Kind.LEAVE, Kind.END
BOX = (100, 100, 300, 200)
SLOTS = Slots.fixed({"ad:0": BOX, "ad:1": (100, 1500, 300, 1600)})
ON, OFF = (150, 150), (700, 400)
HOUR = 3_600_000


def made(*events, preset="mouseview", **changes):
    kind, t, x, y = zip(*((*event, 0, 0)[:4] for event in events), strict=True)
    recording = Recording("r", "p", Events.of(t, kind, x, y), (1000, 600), (1000, 3000), SLOTS)
    return replace(recording, spotlight=PRESETS[preset], **changes)


def measured(recording, slot=0):
    found = spotlight_measures(recording)
    first = found.first_look_s[slot]
    return found.sharp_s[slot], None if np.isnan(first) else first, found.looks[slot]


def tap(t, x, y):
    return [(Kind.DOWN, t - 50, x, y), (LEAVE, t - 50), (UP, t, x, y), (LEAVE, t)]


VISITS = {
    "two looks": ([(MOVE, 1000, *ON), (MOVE, 1700, *OFF), (MOVE, 3000, *ON), (END, 3250)], (0.95, 1, 2)),
    "a sweep is no look": ([(MOVE, 1000, *ON), (MOVE, 1099, *OFF), (END, 3000)], (0, None, 0)),
    "trembling on the edge is one look": (
        [(MOVE, 500, *ON), (MOVE, 560, *OFF), (MOVE, 600, *ON), (END, 660)],
        (0.12, 0.5, 1),
    ),
    "just beside it": ([(MOVE, 0, 318, 150), (MOVE, 400, 319, 150), (END, 900)], (0.4, 0, 1)),
    "a pointer that only lay there as the page came": ([(Kind.HOVER, 0, *ON), (END, 900)], (0, None, 0)),
    "off the window": ([(MOVE, 100, *ON), (LEAVE, 400), (END, 9000)], (0.3, 0.1, 1)),
    "a hidden tab": (
        [(MOVE, 100, *ON), (Kind.HIDE, 400), (Kind.SHOW, 5000), (MOVE, 6000, 151, 150), (END, 6200)],
        (0.5, 0.1, 2),
    ),
    "hidden before the first look": (
        [(Kind.HIDE, 400), (Kind.SHOW, HOUR), (MOVE, HOUR + 600, *ON), (END, HOUR + 900)],
        (0.3, 1, 1),
    ),
    "a reload with no goodbye": ([(MOVE, 100, *ON), (Kind.SHOW, 400), (END, 5000)], (0.3, 0.1, 1)),
    "another window has the focus": ([(MOVE, 0, *ON), (Kind.BLUR, 300), (END, 5000)], (0.3, 0, 1)),
    "walked away": ([(MOVE, 1000, *ON), (END, HOUR)], (15, 1, 1)),
    "a tap holds until the next": ([*tap(1000, *ON), *tap(3000, *OFF), (END, 4000)], (2, 1, 1)),
    "a swipe moves nothing": (
        [*tap(1000, *ON), (Kind.DOWN, 2000, *OFF), (LEAVE, 2000), (END, 4000)],
        (3, 1, 1),
    ),
}


@pytest.mark.parametrize(("events", "expected"), VISITS.values(), ids=VISITS)
def test_seconds_first_look_and_looks(events, expected):
    assert measured(made(*events)) == expected


def test_a_bubble_stays_where_it_was_clicked_wherever_the_pointer_goes():
    events = [(MOVE, 100, *ON), (UP, 1000, *ON), (MOVE, 1100, *OFF), (LEAVE, 1500), (UP, 3000, *OFF)]
    assert measured(made(*events, (END, 5000), preset="bubbleview")) == (2, 1, 1)


@pytest.mark.parametrize("opening", [[(MOVE, 100, *ON)], tap(100, *ON)])
def test_the_page_scrolls_under_the_spotlight(opening):
    recording = made(*opening, (Kind.SCROLL, 400, 0, 1400), (END, 1400))
    assert (measured(recording), measured(recording, 1)) == ((0.3, 0.1, 1), (1, 0.4, 1))
    assert SPOTLIGHT.by_slot(recording) == {"ad:0": False, "ad:1": True}


def test_a_spotlight_that_a_smaller_window_leaves_outside_shows_nothing():
    assert measured(made(*tap(100, 250, 150), (Kind.RESIZE, 400, 200, 600), (END, 2000))) == (0.3, 0.1, 1)


def test_a_covered_part_is_not_sharp_and_an_empty_slot_has_no_figures():
    right_half = SlotPlace(BOX, parts=[(100, 0, 200, 100)])
    empty = SlotPlace((0, 0, 9, 9), empty=True)
    slots, _ = slots_from([(0, {"ad:0": SlotPlace(BOX), "ad:1": empty}), (700, {"ad:0": right_half})], 2)
    recording = made((MOVE, 100, *ON), (END, 5000), slots=slots)
    assert measured(recording) == (0.6, 0.1, 1)
    assert SPOTLIGHT.by_slot(recording) == {"ad:0": True}


def test_without_a_spotlight_nothing_is_measured():
    plain = replace(made((MOVE, 100, *ON), (END, 5000)), spotlight=None)
    assert np.isnan(spotlight_measures(plain).sharp_s).all() and SPOTLIGHT.by_slot(plain) == {}


PIXELS = st.integers(0, 400)


@given(
    st.lists(st.tuples(st.sampled_from(Kind), st.integers(0, 40_000), PIXELS, PIXELS), min_size=1),
    st.sampled_from(list(PRESETS)),
)
def test_the_figures_agree_with_each_other_whatever_the_events(events, preset):
    recording = made(*events, preset=preset)
    line = timeline(recording)
    sharp_s, first_look_s, looks = measured(recording)
    is_open = ~np.isnan(spot_path(recording, line)[:, 0])
    assert looks * 100 <= round(sharp_s * 1000) <= line.dt[line.present & is_open].sum()
    assert (looks == 0) == (sharp_s == 0) == (first_look_s is None)
    assert round(1000 * ((first_look_s or 0) + sharp_s)) <= line.dt[line.present].sum()
