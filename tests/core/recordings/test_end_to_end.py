"""Recordings that are read together must not affect each other."""

from dataclasses import fields

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.recordings.end_to_end import MOST_ROWS, end_to_end
from core.recordings.recording import Events, Kind, Recording, Slots
from core.recordings.timeline import IDLE_MS, Timeline, timeline, timelines

WAITS_MS = st.sampled_from([0, 10, 600, IDLE_MS + 5000])
PLACES = st.sampled_from([0, 100, 900])  # the last is below the window
EVENTS = st.lists(st.tuples(WAITS_MS, st.sampled_from(Kind), PLACES, PLACES | st.just(np.nan)), max_size=15)


def made(events, layout_waits=(), pointer="mouse"):
    waits, kinds, x, y = np.array(events, float).reshape(-1, 4).T
    layouts = np.cumsum([0, *layout_waits], dtype=np.int32)
    slots = Slots(("ad:0",), layouts, np.zeros((len(layouts), 1, 4), np.float32))
    events = Events.of(waits.cumsum(), kinds, x, y)
    return Recording("", "", events, (800, 600), (800, 3000), slots, pointer=pointer)


RECORDINGS = st.builds(made, EVENTS, st.lists(WAITS_MS, max_size=2), st.sampled_from(["mouse", "touch"]))


@given(st.lists(RECORDINGS, max_size=4))
def test_a_timeline_is_the_same_alone_and_among_others(recordings):
    for recording, among_others in zip(recordings, timelines(recordings), strict=True):
        alone = timeline(recording)
        for field in fields(Timeline):
            np.testing.assert_array_equal(getattr(among_others, field.name), getattr(alone, field.name))
        assert alone.t[0] == 0 and alone.dt.sum() == recording.duration


@given(RECORDINGS)
def test_nothing_but_the_cursor_changes_within_a_view(recording):
    line = timeline(recording)
    first_row = line.views[line.is_new_view.cumsum() - 1]
    for column in (line.scroll, line.scroll_known, line.viewport, line.present, line.layout):
        np.testing.assert_array_equal(column, column[first_row])
    assert line.view_ms.sum() == line.dt[line.present].sum()


def test_long_recordings_are_read_a_few_at_a_time():
    long, short = made([(1, Kind.MOVE, 0, 0)] * MOST_ROWS), made([])
    groups = end_to_end([short, long, long, short, short])
    assert [list(group.recordings) for group in groups] == [[short, long], [long], [short, short]]
