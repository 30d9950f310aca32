"""A recording as it was on the screen, where scrolling does not move the cursor."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.recordings.recording import Kind, Recording
from core.recordings.timeline import Timeline, timeline

MIN_STRETCH_MS = 300  # dragging a window's edge makes many shorter ones
SCROLL_BAR_PX = 20  # viewports that differ by no more are taken for the same window


@dataclass(frozen=True, eq=False)
class Stretch:
    """A part of a recording with no reload and no change of the window's size or zoom."""

    recording: str
    load: int  # from 0. The time between two loads of the page is not in the recording
    start: int
    end: int
    viewport: tuple[float, float]
    line: Timeline  # of the whole recording
    presses: np.ndarray  # [presses, 3]: time, and x and y in the window
    # The server's time at the recording's time 0. It is None if that is not known, as after a reload.
    began_ms: float | None

    def cursor_at(self, times: np.ndarray) -> np.ndarray:
        """[times, 2]: the cursor in the window. It is NaN where it is not known, and outside the stretch."""
        rows = self.line.rows_at(times)
        is_inside = (self.start <= times) & (times <= self.end)
        return np.where(is_inside[:, None], self.line.cursor[rows] - self.line.scroll[rows], np.nan)

    def is_same_load(self, other: "Stretch") -> bool:
        """Whether both are of one load of one page, and so share a clock."""
        return (self.recording, self.load) == (other.recording, other.load)

    def has_window_of(self, other: "Stretch") -> bool:
        return bool(np.abs(np.subtract(self.viewport, other.viewport)).max() <= SCROLL_BAR_PX)


def stretches_of(recording: Recording, started_at: float | None) -> list[Stretch]:
    """The recording's stretches in order. `started_at` is when the server sent its page, in seconds."""
    events, line = recording.events, timeline(recording)
    pressing = events.kind == (Kind.DOWN if Kind.DOWN in events.kind else Kind.CLICK)
    times = events.t[pressing]
    places = np.column_stack([events.x, events.y])[pressing] - line.scroll[line.rows_at(times)]
    presses = np.column_stack([times, places])[np.isfinite(places).all(axis=1)]
    beginnings = [*_beginnings(recording), (recording.duration, 0, recording.viewport)]
    return [
        Stretch(
            recording.name,
            load,
            start,
            end,
            viewport,
            line,
            presses[(start <= presses[:, 0]) & (presses[:, 0] <= end)],
            started_at * 1000 if started_at is not None and load == 0 else None,
        )
        for (start, load, viewport), (end, _, _) in pairwise(beginnings)
        if end - start >= MIN_STRETCH_MS
    ]


def _beginnings(recording: Recording) -> list[tuple[int, int, tuple[float, float]]]:
    """When each stretch begins, with its load and its viewport.

    The tracker tells the viewport at each load and at each change. So a report that changes nothing, or
    that comes after the page was left, begins a load.
    """
    events = recording.events
    found = [(0, 0, recording.viewport)]
    was_shown = is_hidden = False
    for row in np.flatnonzero(np.isin(events.kind, (Kind.SHOW, Kind.HIDE, Kind.RESIZE))):
        if events.kind[row] != Kind.RESIZE:
            was_shown, is_hidden = True, events.kind[row] == Kind.HIDE
            continue
        _, load, before = found[-1]
        viewport = (float(events.x[row]), float(events.y[row]))
        is_reload = was_shown and (is_hidden or viewport == before)
        if is_reload or viewport != before:
            found.append((int(events.t[row]), load + int(is_reload), viewport))
    return found
