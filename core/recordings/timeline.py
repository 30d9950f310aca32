"""A recording as a run of intervals in which nothing changes. Every time-weighted measure starts here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from core.recordings.end_to_end import APART_MS, EndToEnd, end_to_end
from core.recordings.recording import LAST_POINTER_KIND, Kind, Recording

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
    is_new_view: np.ndarray  # more than the cursor differs from the row before

    @cached_property
    def views(self) -> np.ndarray:
        """The rows that begin a view: a run of rows in which only the cursor changes."""
        return self.is_new_view.nonzero()[0]

    @cached_property
    def view_ms(self) -> np.ndarray:
        """How long each view lasted, or 0 if nobody was there."""
        return np.add.reduceat(self.dt * self.present, self.views)

    def rows_at(self, times: np.ndarray) -> np.ndarray:
        """The row that holds at each of these times."""
        return np.maximum(self.t.searchsorted(times, side="right") - 1, 0)


def timeline(recording: Recording) -> Timeline:
    """The state of the cursor and the viewport over time, and whether someone was there.

    A still cursor keeps its place in the viewport, so it travels down the page as the page scrolls.
    """
    return timelines([recording])[0]


def timelines(recordings: Sequence[Recording]) -> list[Timeline]:
    """The `timeline` of each recording. Many at once take far less time than one after another."""
    return [line for log in end_to_end(recordings) for line in _timelines(log)]


def _timelines(log: EndToEnd) -> list[Timeline]:
    # A recording begins at the top of the page, in focus, and with no cursor.
    pointing = log.kind <= LAST_POINTER_KIND.value
    viewport = log.held(log.xy, log.is_any(Kind.RESIZE))
    scroll, scroll_known = _scroll(log, pointing, viewport[:, 1])
    cursor = _cursor(log, pointing, scroll)
    focused = log.held(~log.is_any(Kind.BLUR), log.is_any(Kind.BLUR, Kind.FOCUS))
    focused &= log.held(~log.is_any(Kind.HIDE), log.is_any(Kind.HIDE, Kind.SHOW))
    idle_from = log.held(log.t, _is_input(log)) + IDLE_MS

    # Besides the events, a new layout begins a row, and so does the moment at which a pause gets too long.
    changes = _layout_changes(log)
    goes_idle = (log.t[:-1] < idle_from[:-1]) & (idle_from[:-1] < log.t[1:]) & ~log.is_first[1:]
    starts, last = _with_moments(log.t, np.concatenate((changes, idle_from[:-1][goes_idle])))

    zeros = log.t[log.first]
    bounds = np.concatenate((starts.searchsorted(zeros), [len(starts)]))
    lengths = bounds[1:] - bounds[:-1]
    dt = np.concatenate((starts[1:] - starts[:-1], [0]))
    dt[bounds[1:] - 1] = 0
    focused = focused.take(last)
    of_view = {
        "scroll": scroll.take(last, axis=0),
        "scroll_known": scroll_known.take(last),
        "viewport": viewport.take(last, axis=0),
        "focused": focused,
        "present": focused & (starts < idle_from.take(last)),
        "layout": changes.searchsorted(starts, side="right") - changes.searchsorted(zeros).repeat(lengths),
    }
    is_new_view = _any_changes(of_view.values(), len(starts))
    is_new_view[bounds[:-1]] = True
    t, cursor = starts - zeros.repeat(lengths), cursor.take(last, axis=0)
    columns = {"t": t, "dt": dt, "cursor": cursor, "is_new_view": is_new_view, **of_view}
    return [
        Timeline(**{name: values[start:end] for name, values in columns.items()})
        for start, end in pairwise(bounds.tolist())
    ]


def is_dragging(log: EndToEnd) -> np.ndarray:
    """For each row, whether a button was being held down."""
    return log.held(log.is_any(Kind.DOWN), log.is_any(Kind.DOWN, Kind.UP, Kind.CLICK))


def _any_changes(columns: Iterable[np.ndarray], rows: int) -> np.ndarray:
    """For each row, whether any of the columns has another value in the row before."""
    changes = np.zeros(rows, bool)
    for column in columns:
        for values in column.reshape(rows, -1).T:
            changes[1:] |= values[1:] != values[:-1]
    return changes


def _layout_changes(log: EndToEnd) -> np.ndarray:
    """The moments on the shared clock at which a slot moved, up to the end of its recording."""
    moments = [np.empty(0, np.int64)]
    for number, recording in enumerate(log.recordings):
        if len(recording.slots.t) > 1:
            changes = recording.slots.t[1:].astype(np.int64)
            moments.append(np.maximum(changes[changes <= recording.duration], 0) + number * APART_MS)
    return np.concatenate(moments)


def _with_moments(t: np.ndarray, moments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct times among `t` and the moments, in order, and for each the last row of `t` up to it."""
    rows = np.arange(len(t))
    if len(moments):
        moments = np.sort(moments)
        places = t.searchsorted(moments, side="right")
        t, rows = np.insert(t, places, moments), np.insert(rows, places, places - 1)
    is_last = np.concatenate((t[1:] != t[:-1], [True]))
    return t[is_last], rows[is_last]


def _cursor(log: EndToEnd, pointing: np.ndarray, scroll: np.ndarray) -> np.ndarray:
    """[rows, 2]: where the pointer was last, moved on by however far the page has scrolled since."""
    cursor = log.held(log.xy, pointing) + (scroll - log.held(scroll, pointing))
    is_there = log.held(pointing, pointing | log.is_any(Kind.LEAVE, Kind.HIDE))
    is_there &= log.repeated(np.array([recording.pointer != "touch" for recording in log.recordings]))
    cursor[~is_there] = np.nan
    return cursor


def _is_input(log: EndToEnd) -> np.ndarray:
    """Which events show that someone was there. Loggers on a timer repeat positions, and those do not."""
    is_input = _IS_INPUT.take(log.kind)
    for kind in (Kind.MOVE, Kind.SCROLL):
        rows = (log.is_any(kind) | log.is_first).nonzero()[0]
        x, y = log.xy.take(rows, axis=0).T
        is_input[rows[1:]] = (x[1:] != x[:-1]) | (y[1:] != y[:-1]) | log.is_first[rows[:-1]]
    return is_input


def _scroll(log: EndToEnd, pointing: np.ndarray, height: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The scroll offset in each row, and whether the log holds it. `height` is the window's."""
    y, scrolling = log.xy[:, 1], log.is_any(Kind.SCROLL)
    offsets = log.xy.copy()
    offsets[log.first] = 0
    offsets[log.first[_scrolled_unlogged(log, scrolling, pointing & (y > height))]] = np.nan
    scroll = log.held(offsets, scrolling)
    known = ~np.isnan(scroll[:, 1])
    if not known.all():
        scroll[:, 0] = log.held(np.where(known, scroll[:, 0], 0), known)
        scroll[:, 1] = _least_scrolling(log, scroll[:, 1], np.where(pointing, y, np.nan), height)
    return scroll, known


def _scrolled_unlogged(log: EndToEnd, scrolling: np.ndarray, below_window: np.ndarray) -> np.ndarray:
    """For each recording, whether the pointer went below the first window before any scroll was logged.

    A drag does not count, because the browser follows a held pointer out of the window.
    """
    first_scroll = np.minimum.reduceat(np.where(scrolling, log.t, np.iinfo(np.int64).max), log.first)
    too_soon = below_window & (log.t < log.repeated(first_scroll - SCROLL_LAG_MS))
    if too_soon.any():
        too_soon &= (log.is_any(Kind.MOVE, Kind.HOVER) & ~is_dragging(log)) | log.is_any(Kind.DOWN)
    return log.in_each(too_soon)


def _least_scrolling(log: EndToEnd, down: np.ndarray, y: np.ndarray, height: np.ndarray) -> np.ndarray:
    """Fill in the unknown offsets in `down` with the least scrolling that keeps the pointer in POINTER_BAND.

    `y` is the pointer's position on the page, and NaN in the rows of other events.
    """
    y, height = y.astype(float), height.astype(float)
    page_height = log.repeated(np.array([recording.page[1] for recording in log.recordings]))
    deepest = np.maximum(page_height, y) - height
    # Each row keeps the offset of the row before, as far as its own bounds allow.
    most, least = (np.maximum(np.minimum(y - share * height, deepest), 0) for share in POINTER_BAND)
    least, most = np.nan_to_num(least, nan=-np.inf), np.nan_to_num(most, nan=np.inf)
    known = ~np.isnan(down)
    least[known] = most[known] = down[known]
    least[log.first] = most[log.first] = np.nan_to_num(down[log.first])
    # Two rows' bounds in turn act as one pair of bounds. Each round so doubles the rows that a pair stands
    # for, and a pair that reaches back to a known offset has closed on a single value.
    reach = 1
    while (least < most).any():
        own = least[reach:], most[reach:]
        least[reach:], most[reach:] = least[:-reach].clip(*own), most[:-reach].clip(*own)
        reach *= 2
    return least
