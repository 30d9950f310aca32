"""The cursor's path as the papers' tracker, evtrack, would have logged it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.recordings.recording import Events, Kind, Recording

POLL_MS = 150
# A browser's timer drifts, so a log that a timer polled at 150 ms has gaps a little under that.
ALREADY_POLLED_MS = 120
MIN_POSITIONS = 5  # both papers leave out logs with fewer


@dataclass(frozen=True, eq=False)
class Polled:
    """Positions of the cursor. None equals the one before it."""

    t: np.ndarray  # float64, milliseconds
    xy: np.ndarray  # float64 [positions, 2], on the page

    def __len__(self) -> int:
        return len(self.t)


Polling = Callable[[Recording], Polled]


def poll(recording: Recording) -> Polled:
    """The positions that evtrack would have logged, without repeats."""
    return _positions(recording.events, polled_moves(recording))


def poll_by_ticks(recording: Recording) -> Polled:
    """The last move in each 150 ms, without repeats. The models that version 0.1.0 fitted learned from these.

    A log in which most moves are far enough apart keeps them all.
    """
    events = recording.events
    rows = np.flatnonzero((events.kind == Kind.MOVE.value) & np.isfinite(events.x + events.y))
    times = events.t[rows]
    if len(times) > 1 and np.count_nonzero(np.diff(times) < ALREADY_POLLED_MS) >= len(times) / 2:
        is_last_of_its_tick = np.append(np.diff(times // POLL_MS) > 0, True)
        rows = rows[is_last_of_its_tick]
    return _positions(events, rows)


def _positions(events: Events, rows: np.ndarray) -> Polled:
    rows = rows[_is_new(events.x[rows], events.y[rows])]
    xy = np.column_stack([events.x[rows], events.y[rows]])
    return Polled(events.t[rows].astype(np.float64), xy.astype(np.float64))


def polled_moves(recording: Recording) -> np.ndarray:
    """The indexes of the moves that evtrack would have logged.

    It logs a move only when 150 ms have passed since it last logged an event of any kind, and it logs every
    other event. A log that was already polled as it was made keeps all its moves.
    """
    events = recording.events
    is_move = events.kind == Kind.MOVE.value
    moves = np.flatnonzero(is_move & np.isfinite(events.x + events.y))
    times = events.t[moves]
    if _was_polled(times):
        return moves

    last_other_event = np.maximum.accumulate(np.where(is_move, -POLL_MS, events.t))
    candidates = moves[times - last_other_event[moves] >= POLL_MS]
    return candidates[_spaced(events.t[candidates])]


def has_cursor(recording: Recording) -> bool:
    """Whether a cursor moved enough to be read: to five positions, each 150 ms or more after the last.

    Other events do not restart this clock. They do in evtrack, which therefore logs hardly any moves of a
    hand that sweeps over many small elements.
    """
    if recording.pointer == "touch":
        return False
    events = recording.events
    moves = events.rows_of(Kind.MOVE)
    times = events.t[moves[_is_new(events.x[moves], events.y[moves])]]
    return len(times if _was_polled(times) else _spaced(times, MIN_POSITIONS)) >= MIN_POSITIONS


def _is_new(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Which positions differ from the one before."""
    is_new = np.ones(len(x), bool)
    is_new[1:] = (x[1:] != x[:-1]) | (y[1:] != y[:-1])
    return is_new


def _was_polled(times: np.ndarray) -> bool:
    return bool((times[1:] - times[:-1] >= ALREADY_POLLED_MS).all())


def _spaced(times: np.ndarray, most: float = np.inf) -> list[int]:
    """The index of the first time, and then of each that comes 150 ms or more after the last one taken."""
    following = times.searchsorted(times + POLL_MS)
    taken: list[int] = []
    index = 0
    while index < len(times) and len(taken) < most:
        taken.append(index)
        index = int(following[index])
    return taken
