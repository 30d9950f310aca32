"""Clicks and hovers in and around each slot: the meta-features of Table 2 that come from events."""

import numpy as np

from core.recordings.exposure import distance_to_slots
from core.recordings.recording import Kind, Recording
from core.recordings.timeline import Timeline

INTERACTIONS = (
    "dwell_s",
    "clicks_inside",
    "clicks_outside",
    "time_to_click_s",
    "clicks_before",
    "hovers",
    "other_hovers",
    "hover_share",
    "other_hovers_before",
    "time_to_hover_s",
    "time_to_other_hover_s",
    "hover_s",
    "other_hover_s",
)


def interactions(recording: Recording, line: Timeline) -> np.ndarray:
    """The INTERACTIONS of each slot. The time to something that never happened is the recording's length.

    A hover begins when the cursor enters a box. Other elements are the page's other slots or, on a page
    with one slot, the elements outside it that the log says the cursor entered.
    """
    events, end = recording.events, recording.duration

    def inside(rows: np.ndarray) -> np.ndarray:
        when = line.rows_at(events.t[rows])
        return distance_to_slots(recording, line, events.x[rows], events.y[rows], when).T == 0

    def first(times: np.ndarray, happened: np.ndarray) -> np.ndarray:
        return np.where(happened, times[:, None], end).min(axis=0, initial=end)

    over = distance_to_slots(recording, line, line.cursor[:, 0], line.cursor[:, 1]).T == 0
    entered = over.copy()
    entered[1:] &= ~over[:-1]
    entries = np.flatnonzero(entered.any(axis=1))
    entered, entry_t = entered[entries], line.t[entries]
    if len(recording.slots) == 1:
        rows = np.flatnonzero(events.kind == Kind.HOVER.value)
        others, other_t = ~inside(rows), events.t[rows]
    else:
        others, other_t = entered.sum(axis=1, keepdims=True) - entered, entry_t

    rows = np.flatnonzero(events.kind == Kind.CLICK.value)
    clicked, click_t = inside(rows), events.t[rows]
    hovers, other_hovers, first_hover = entered.sum(axis=0), others.sum(axis=0), first(entry_t, entered)
    seconds = line.dt * line.present / 1000
    hover_s = seconds @ over
    return np.column_stack(
        [
            np.full(len(hovers), seconds.sum()),
            clicked.sum(axis=0),
            (~clicked).sum(axis=0),
            first(click_t, clicked) / 1000,
            (clicked.cumsum(axis=0) == 0).sum(axis=0),
            hovers,
            other_hovers,
            hovers / np.maximum(hovers + other_hovers, 1),
            (others * ((other_t[:, None] < first_hover) | (hovers == 0))).sum(axis=0),
            first_hover / 1000,
            first(other_t, others > 0) / 1000,
            hover_s,
            seconds @ ~np.isnan(line.cursor[:, 0]) - hover_s,
        ]
    )
