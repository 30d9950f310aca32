"""Where a spotlight was, and for how long, when and how often it made each slot sharp.

`spot_path` follows the same rules as assets/participant/spotlight.js, which draws the spotlight.
"""

from dataclasses import dataclass, fields

import numpy as np

from core.recordings.exposure import distance_to_slots, visible_share
from core.recordings.recording import Kind, Recording, Spotlight
from core.recordings.timeline import Timeline, timeline

# The usual settings of three tools; docs/spotlight.md has their sources. Stored designs refer to them by
# name, so their figures must never change.
PRESETS = {
    "mouseview": Spotlight(width=72, height=72, softness=24, blur=20),
    "bubbleview": Spotlight(width=60, height=60, softness=0, blur=30, follows="clicks"),
    "motr": Spotlight(width=102, height=38, softness=3, blur=3.5, fade=70),
}

SHORTEST_LOOK_MS = 100  # as for a fixation. A shorter gap between two spells on a slot does not end a look
# People hold the pointer beside what they read, so a slot is sharp from this share of the spotlight's radius
# away. At the full radius, a sliver of each neighbour would count too.
REACH_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class SpotlightMeasures:
    """Each has a value for every slot. All are NaN without a spotlight, or if the slot was never there."""

    sharp_s: np.ndarray  # the time in all its looks
    first_look_s: np.ndarray  # how long someone had been at the page when its first look began; NaN if none
    looks: np.ndarray


SPOTLIGHT_NUMBERS = tuple(field.name for field in fields(SpotlightMeasures))


def spot_path(recording: Recording, line: Timeline) -> np.ndarray:
    """[rows, 2]: the spotlight's centre on the page in each row of the timeline; NaN while it was shut.

    It opens with the pointer's first move, or with a click or a tap, and keeps its place in the window as
    the page scrolls. It shuts when the page is hidden or loaded again, and when a pointer that it follows
    leaves the window.
    """
    events, spotlight = recording.events, recording.spotlight
    if spotlight is None or not len(events):
        return np.full((len(line.t), 2), np.nan)
    is_up, is_leave = events.kind == Kind.UP.value, events.kind == Kind.LEAVE.value
    if spotlight.follows == "clicks":
        is_placing, is_following = is_up, np.zeros(len(events), bool)
    else:
        # A finger, unlike a mouse, leaves the page at the moment that it is lifted.
        is_placing = is_up & np.append(is_leave[1:] & (np.diff(events.t) == 0), False)
        is_following = events.kind == Kind.MOVE.value

    def latest(happened: np.ndarray) -> np.ndarray:
        """For each row of the timeline, the number of the last such event, from 1, or else 0."""
        numbers = np.append(0, np.flatnonzero(happened) + 1)
        return numbers[np.searchsorted(events.t[happened], line.t, side="right")]

    opened = latest(is_placing | is_following)
    event = opened - 1
    is_shut = opened <= latest(np.isin(events.kind, [Kind.HIDE.value, Kind.SHOW.value]))
    is_shut |= is_following[event] & (opened < latest(is_leave))
    scroll_then = line.scroll[line.rows_at(events.t[event])]
    in_window = np.column_stack([events.x[event], events.y[event]]) - scroll_then
    is_shut |= ((in_window < 0) | (in_window > line.viewport)).any(axis=1)
    return np.where(is_shut[:, None], np.nan, in_window + line.scroll)


def spotlight_measures(recording: Recording, line: Timeline | None = None) -> SpotlightMeasures:
    """Measure how each slot was made sharp.

    Only time in which someone was there counts, and only parts of a slot that nothing covered.
    Pass `line` if the recording's timeline is already at hand.
    """
    sharp_s, first_look_s, looks = np.full((len(SPOTLIGHT_NUMBERS), len(recording.slots)), np.nan)
    if recording.spotlight is None or not len(recording.slots):
        return SpotlightMeasures(sharp_s, first_look_s, looks)
    if not recording.logs_clicks and (
        recording.spotlight.follows == "clicks" or recording.pointer == "touch"
    ):
        return SpotlightMeasures(sharp_s, first_look_s, looks)  # a log of positions alone cannot place it
    line = line or timeline(recording)
    reach_px = REACH_SHARE * min(recording.spotlight.width, recording.spotlight.height) / 2
    is_sharp = distance_to_slots(recording, line, *spot_path(recording, line).T.copy()) <= reach_px
    is_sharp &= (visible_share(recording, line) > 0) & line.present
    present_ms = line.dt * line.present
    present_before_ms = np.cumsum(present_ms) - present_ms
    for slot in np.flatnonzero(recording.slots.has_box & recording.slots.served):
        first_rows, look_ms = _looks(line, np.flatnonzero(is_sharp[slot] & (line.dt > 0)))
        sharp_s[slot], looks[slot] = look_ms.sum() / 1000, len(look_ms)
        if len(first_rows):
            first_look_s[slot] = present_before_ms[first_rows[0]] / 1000
    return SpotlightMeasures(sharp_s, first_look_s, looks)


def _looks(line: Timeline, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From the rows in which a slot was sharp, the first row of each look and its milliseconds."""
    if not len(rows):
        return rows, np.empty(0)
    gap_ms = line.t[rows[1:]] - (line.t + line.dt)[rows[:-1]]
    starts = np.flatnonzero(np.append(True, gap_ms >= SHORTEST_LOOK_MS))
    look_ms = np.add.reduceat(line.dt[rows], starts)
    is_long_enough = look_ms >= SHORTEST_LOOK_MS
    return rows[starts][is_long_enough], look_ms[is_long_enough]
