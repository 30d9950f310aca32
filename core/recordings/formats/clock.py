"""Putting each log's rows in time order, and refusing times that cannot be those of one visit."""

import numpy as np

from core.recordings.formats.rows import Rows, step
from core.recordings.recording import Kind

MAX_DAYS = 20  # of one recording; a little more would overflow its 32-bit milliseconds
DAY_MS = 86_400_000
EPOCH_MS = 1e11  # a time above this counts from 1970
ROUNDED_MS = 1e6  # a time that a spreadsheet saved as 1.48287E+12 is a multiple of this
# Cut a log wherever its time steps back, sort its rows, and count how often they pass from one piece to
# another. Shuffled or late rows give about two such changes for each step back. Two trials that each begin
# at 0 give far more.
CHANGES_PER_STEP_BACK = 4
# Two moves at one instant are not of one hand if they are so far apart, in so large a share of a log's moves.
JUMP_PX, JUMPING_SHARE, LEAST_JUMPS = 50, 0.2, 2
TELL_APART = "If these are different trials or people, name them in a column called 'trial' or 'participant'"


def in_time_order(rows: Rows) -> tuple[Rows, np.ndarray]:
    """The rows sorted within each log, and for each log whether it needed that."""
    goes_back = rows.follows_in_log() & (step(rows.t) < 0)
    was_unordered = rows.count_by_log(goes_back) > 0
    if was_unordered.any():
        _refuse_restarts(rows.take(was_unordered[rows.log] & (rows.kind == Kind.MOVE.value)))
        rows = rows.take(np.lexsort((rows.t, rows.log)))
    _refuse_impossible_times(rows)
    if (rows.follows_in_log() & (step(rows.t) == 0)).any():
        _refuse_two_hands(rows.take((rows.kind == Kind.MOVE.value) & ~rows.is_touch))
    return rows, was_unordered


def _refuse_restarts(moves: Rows) -> None:
    """Refuse a log whose moves, as they are written, cover the same stretch of time more than once."""
    goes_back = moves.follows_in_log() & (step(moves.t) < 0)
    order = np.lexsort((moves.t, moves.log))
    by_time, stretch = moves.take(order), np.cumsum(goes_back)[order]
    # A logger that sends a batch again repeats its rows exactly. Those are no second path.
    is_repeat = by_time.follows_in_log() & ~np.any(
        [step(by_time.t), step(by_time.x), step(by_time.y)], axis=0
    )
    by_time, stretch = by_time.take(~is_repeat), stretch[~is_repeat]
    changes = by_time.count_by_log(by_time.follows_in_log() & (step(stretch) != 0))
    restarts = changes > CHANGES_PER_STEP_BACK * moves.count_by_log(goes_back)
    moves.refuse(goes_back & restarts[moves.log], f"the time starts again inside one recording. {TELL_APART}")


def _refuse_two_hands(moves: Rows) -> None:
    """Refuse a log in which the pointer is often in two places at once, as when two logs are mixed."""
    jumps = moves.follows_in_log() & (step(moves.t) == 0) & (np.hypot(step(moves.x), step(moves.y)) > JUMP_PX)
    counts = moves.count_by_log(jumps)
    is_mixed = (counts >= LEAST_JUMPS) & (
        counts > JUMPING_SHARE * np.bincount(moves.log, minlength=len(counts))
    )
    moves.refuse(jumps & is_mixed[moves.log], f"the pointer is in two places at one time. {TELL_APART}")


def _refuse_impossible_times(rows: Rows) -> None:
    """Refuse a log that spans many days, or whose times a spreadsheet has rounded."""
    bounds = np.searchsorted(rows.log, np.arange(len(rows.files) + 1))
    starts, ends = bounds[:-1][rows.log], bounds[1:][rows.log]
    if (rows.t - rows.t[starts] > MAX_DAYS * DAY_MS).any():
        from_middle = np.abs(rows.t - rows.t[(starts + ends) // 2])
        rows.refuse(from_middle > MAX_DAYS * DAY_MS / 2, "the time is days from the log's others")
    is_rounded = rows.count_by_log(np.rint(rows.t / ROUNDED_MS) * ROUNDED_MS != rows.t) == 0
    rows.refuse(
        is_rounded[rows.log] & (ends - starts > 1) & (rows.t > EPOCH_MS),
        "the times were rounded, as spreadsheets do to long numbers. Import the original file",
    )
