"""A recording as a run of intervals in which nothing changes. Every time-weighted measure starts here."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from core.recordings.recording import Events, Kind, Recording

# Attention stops accruing this long after the last input. Of the 642 pauses of a second or more in the
# eye-tracked AdSERP trials, where the person is known to have been at the screen, all but one are shorter.
IDLE_MS = 15_000
# The events that only a person causes. HOVER is not one: a page that changes under a still cursor sends it.
INPUT_KINDS = (Kind.MOVE, Kind.CLICK, Kind.DOWN, Kind.UP, Kind.SCROLL, Kind.SELECT, Kind.FOCUS, Kind.SHOW)
# A browser reports a scroll a little after the pointer's positions have begun to include it.
SCROLL_LAG_MS = 500
# Where the offset is unknown, the pointer is taken to stay between these shares of the way down the window.
POINTER_BAND = (0.1, 0.7)

_IS_INPUT = np.isin(np.arange(256), INPUT_KINDS)
_STATE_KINDS = np.array([Kind.RESIZE, Kind.SCROLL, Kind.LEAVE, Kind.HIDE, Kind.SHOW, Kind.BLUR, Kind.FOCUS])[
    :, None
]


@dataclass(frozen=True, eq=False)
class Timeline:
    """Row i holds from `t[i]` for `dt[i]` milliseconds. There is always a row at time 0."""

    t: np.ndarray
    dt: np.ndarray
    # [rows, 2] on the page. NaN before it is first seen, while it is off the window, and on a touch screen.
    cursor: np.ndarray
    scroll: np.ndarray  # [rows, 2]; an estimate where `scroll_known` is false
    scroll_known: np.ndarray
    viewport: np.ndarray  # [rows, 2]
    focused: np.ndarray  # the tab was in front and had the focus
    present: np.ndarray  # it was focused, and there was input in the last IDLE_MS. Only these rows count
    layout: np.ndarray  # an index into the recording's slot layouts

    def rows_at(self, times: np.ndarray) -> np.ndarray:
        """The row that holds at each of these times."""
        return np.maximum(np.searchsorted(self.t, times, side="right") - 1, 0)


def timeline(recording: Recording) -> Timeline:
    """The state of the cursor and the viewport over time, and whether someone was there.

    A still cursor keeps its place in the viewport, so it travels down the page as the page scrolls.
    """
    events = recording.events
    # Row 0 is the state before any event: at the top, in focus, with no cursor.
    t = np.concatenate(([0], events.t))
    kind = np.concatenate(([Kind.RESIZE.value], events.kind))
    pointing = np.concatenate(([False], events.is_pointer))
    xy = np.empty((len(t), 2), np.float32)
    xy[0], xy[1:, 0], xy[1:, 1] = recording.viewport, events.x, events.y

    latest: Iterable[np.ndarray] = latest_rows(kind == _STATE_KINDS)
    resized, scrolled, left, hidden, shown, blurred, refocused = latest
    viewport = xy.take(resized, axis=0)
    xy[0] = 0
    scroll = xy.take(scrolled, axis=0)
    if _scrolled_unlogged(t, kind, pointing & (xy[:, 1] > viewport[:, 1])):
        scroll[scrolled == 0] = np.nan
    known = ~np.isnan(scroll[:, 1])
    if not known.all():
        _estimate_scroll(
            scroll, known, np.where(pointing, xy[:, 1], np.nan), viewport[:, 1], recording.page[1]
        )

    pointed = latest_rows(pointing)
    cursor = xy.take(pointed, axis=0) + (scroll - scroll.take(pointed, axis=0))
    cursor[pointed <= np.maximum(left, hidden)] = np.nan
    if recording.pointer == "touch":
        cursor[:] = np.nan
    focused = (blurred <= refocused) & (hidden <= shown)
    idle_from = t.take(latest_rows(np.concatenate(([True], _is_input(events))))) + IDLE_MS

    # Besides the events, a new layout begins a row, and so does the moment at which a pause gets too long.
    changes = recording.slots.t[1:]
    goes_idle = (t[:-1] < idle_from[:-1]) & (idle_from[:-1] < t[1:])
    between = np.concatenate((changes[changes < t[-1]], idle_from[:-1][goes_idle]))
    starts = np.union1d(t, between) if len(between) else t[np.concatenate((t[1:] != t[:-1], [True]))]
    last = t.searchsorted(starts, side="right") - 1
    focused = focused[last]
    return Timeline(
        t=starts,
        dt=np.concatenate((starts[1:] - starts[:-1], [0])),
        cursor=cursor.take(last, axis=0),
        scroll=scroll.take(last, axis=0),
        scroll_known=known[last],
        viewport=viewport.take(last, axis=0),
        focused=focused,
        present=focused & (starts < idle_from[last]),
        layout=changes.searchsorted(starts, side="right"),
    )


def latest_rows(happened: np.ndarray) -> np.ndarray:
    """For each row, the last row up to it in which something happened, or 0."""
    return np.maximum.accumulate(np.arange(happened.shape[-1]) * happened, axis=-1)


def is_dragging(kind: np.ndarray) -> np.ndarray:
    """For each event in a run of these kinds, whether a button was being held down."""
    pressed = kind == Kind.DOWN.value
    released = (kind == Kind.UP.value) | (kind == Kind.CLICK.value)
    return pressed[latest_rows(pressed | released)]


def _is_input(events: Events) -> np.ndarray:
    """Which events show that someone was there. Loggers on a timer repeat positions, and those do not."""
    is_input = _IS_INPUT.take(events.kind)
    for kind in (Kind.MOVE, Kind.SCROLL):
        rows = np.flatnonzero(events.kind == kind.value)
        x, y = events.x[rows], events.y[rows]
        is_input[rows[1:]] = (x[1:] != x[:-1]) | (y[1:] != y[:-1])
    return is_input


def _scrolled_unlogged(t: np.ndarray, kind: np.ndarray, below_window: np.ndarray) -> bool:
    """Whether the pointer went below the first window's worth of the page before any scroll was logged.

    A drag does not count, because the browser follows a held pointer out of the window.
    """
    scrolls = t[kind == Kind.SCROLL.value]
    if len(scrolls):
        below_window = below_window & (t < scrolls[0] - SCROLL_LAG_MS)
    if not below_window.any():
        return False
    approaching = (kind == Kind.MOVE.value) | (kind == Kind.HOVER.value)
    pressing = kind == Kind.DOWN.value
    return bool((below_window & ((approaching & ~is_dragging(kind)) | pressing)).any())


def _estimate_scroll(
    scroll: np.ndarray, known: np.ndarray, y: np.ndarray, height: np.ndarray, page_height: float
) -> None:
    """Fill in unknown offsets with the least scrolling that keeps the pointer in POINTER_BAND.

    `y` is the pointer's position on the page, and NaN in the rows of other events.
    """
    highest, lowest = POINTER_BAND
    # Each offset depends on the one before. A loop over plain floats is many times quicker than over arrays.
    across, down = scroll.T.tolist()
    unknown = np.flatnonzero(~known)
    for row, pointer, window in zip(
        unknown.tolist(), y[unknown].tolist(), height[unknown].tolist(), strict=True
    ):
        across[row], down[row] = (across[row - 1], down[row - 1]) if row else (0.0, 0.0)
        if not math.isnan(pointer):
            offset = min(max(down[row], pointer - lowest * window), pointer - highest * window)
            down[row] = max(0.0, min(offset, max(page_height, pointer) - window))
    scroll[:, 0], scroll[:, 1] = across, down
