"""Finding a stretch of a recording in an export by the path of the cursor, which both sides logged.

Correlation does not depend on the window's place or zoom, so it finds the likely times first. At each, the
window is then fitted and the two paths are compared point by point.
"""

import numpy as np
from scipy.signal import find_peaks, oaconvolve

from core.recordings.eye_trackers.export import GazeExport
from core.recordings.eye_trackers.gaze import Fit
from core.recordings.eye_trackers.stretches import Stretch
from core.recordings.eye_trackers.window import Window, are_spread_out, fit_window, is_possible

STEP_MS = 25  # of the search by correlation
LIKELY_TIMES = 5  # how many of its peaks are compared
PEAKS_APART_MS = 500
FINE_SHIFTS_MS = np.arange(-60, 61, 4)
MOST_SAMPLES = 4000  # a stretch with more is thinned out evenly
REFITS = 4  # how often a window is fitted, each time with less weight on the points that were far off
LEAST_SPREAD = 1e-6  # avoids dividing by 0 where the export's cursor stood still
JITTER_MS = 20  # the two sides see the same position up to this long apart
SAME_PLACE_PX = 4
MOST_SLACK_PX = 30  # for a fast cursor. Without a limit, one that jumps would match any path
MOVE_PX = 8  # a move takes the cursor into another square of this size
MIN_MATCHED_SHARE = 0.6
# One sweep of the hand looks much like another. So moves must match in this many separate quarter-seconds.
MOMENT_MS = 250
MIN_MOMENTS = 8
MIN_MOMENTS_IN_KNOWN_WINDOW = 3


def fits_by_cursor(stretch: Stretch, export: GazeExport, window: Window | None = None) -> list[Fit]:
    """Every time at which the export's cursor took the stretch's path. A `window` of None is fitted."""
    fits = (_fit_near(offset, stretch, export, window) for offset in _likely_offsets(stretch, export))
    return [fit for fit in fits if fit]


def moves_enough(stretch: Stretch) -> bool:
    """Whether the cursor moved so much that an export of the same session would show it."""
    times = np.arange(stretch.start, stretch.end, STEP_MS)
    path = stretch.cursor_at(times)
    is_known = ~np.isnan(path[:, 0])
    return _moments(times[is_known][_moves(path[is_known])]) >= 2 * MIN_MOMENTS


def both_move(stretch: Stretch, export: GazeExport, window: Window, offset_ms: float) -> bool:
    """Whether at this offset both cursors move so much that one path would have been found in the other."""
    samples = _samples_during(stretch, export, offset_ms)
    their_moves = _moves(window.from_screen(samples[:, 1:]))
    return moves_enough(stretch) and _moments(samples[their_moves, 0]) >= MIN_MOMENTS


def is_elsewhere(
    stretch: Stretch, export: GazeExport, window: Window, offset_ms: float, within_ms: int
) -> bool:
    """Whether the two cursors are mostly in different places, at this offset and at all that are near it."""
    samples = _samples_during(stretch, export, offset_ms)
    seen = window.from_screen(samples[:, 1:])
    for shift in range(-within_ms, within_ms, JITTER_MS):
        if _agree(seen, samples[:, 0] - offset_ms - shift, stretch).sum() >= MIN_MATCHED_SHARE * len(samples):
            return False
    return True


def _samples_during(stretch: Stretch, export: GazeExport, offset_ms: float) -> np.ndarray:
    """The export's cursor samples that fall where the stretch has a cursor too."""
    first, last = np.searchsorted(export.cursor[:, 0], (offset_ms + stretch.start, offset_ms + stretch.end))
    samples = export.cursor[first : last : (last - first) // MOST_SAMPLES + 1]
    return samples[~np.isnan(stretch.cursor_at(samples[:, 0] - offset_ms)[:, 0])]


def _likely_offsets(stretch: Stretch, export: GazeExport) -> np.ndarray:
    """The offsets at which the export's cursor explains most of the variance of the stretch's."""
    ours = stretch.cursor_at(np.arange(stretch.start, stretch.end, STEP_MS)).astype(float)
    we_know = ~np.isnan(ours[:, 0])
    if len(export.cursor) < 2 or not we_know.any():
        return np.empty(0)
    ours = np.nan_to_num(ours - ours[we_know].mean(axis=0))
    first = export.cursor[0, 0]
    steps = np.rint((export.cursor[:, 0] - first) / STEP_MS).astype(int)
    theirs, they_know = np.zeros((steps[-1] + 1, 2)), np.zeros(steps[-1] + 1)
    theirs[steps], they_know[steps] = export.cursor[:, 1:] - export.cursor[:, 1:].mean(axis=0), 1
    theirs /= np.maximum(theirs.std(axis=0), np.finfo(float).eps)

    def sums(their_values: np.ndarray, our_values: np.ndarray) -> np.ndarray:
        """For each offset, the sum of the products of the values that then fall together."""
        return oaconvolve(their_values, our_values[::-1].astype(float))

    count = np.maximum(np.rint(sums(they_know, we_know)), 1)
    explained, total = np.zeros((2, len(count)))
    for their, our in zip(theirs.T, ours.T, strict=True):
        their_sum, our_sum = sums(their, we_know), sums(they_know, our)
        together = sums(their, our) - their_sum * our_sum / count
        their_spread = sums(their**2, we_know) - their_sum**2 / count
        explained += np.maximum(together, 0) ** 2 / np.maximum(their_spread, LEAST_SPREAD)
        total += sums(they_know, our**2) - our_sum**2 / count
    score = explained / np.maximum(total, count)
    score[count < min(they_know.mean() * we_know.sum(), count.max()) / 2] = 0  # a few points fit anything
    peaks, _ = find_peaks(np.pad(score, 1), distance=PEAKS_APART_MS // STEP_MS)
    best = peaks[np.argsort(-score[peaks - 1])[:LIKELY_TIMES]] - 1
    return first + (best - (len(ours) - 1)) * STEP_MS - stretch.start


def _fit_near(offset: float, stretch: Stretch, export: GazeExport, known: Window | None) -> Fit | None:
    """The best fit near this offset, if it is a good one."""
    samples = _samples_during(stretch, export, offset)
    if len(samples) < MIN_MOMENTS_IN_KNOWN_WINDOW:
        return None
    times, theirs = samples[:, 0], samples[:, 1:]
    window = known or _window_at(times - offset, theirs, stretch, export.in_pixels)
    if window is None:
        return None
    seen = window.from_screen(theirs)
    paths = (stretch.cursor_at(times - offset - shift) for shift in FINE_SHIFTS_MS)
    costs = [np.nansum(np.log1p(_apart(seen, path))) for path in paths]  # the logarithm forgives outliers
    offset += FINE_SHIFTS_MS[np.isclose(costs, min(costs))].mean()
    window = known or _window_at(times - offset, theirs, stretch, export.in_pixels)
    if window is None:
        return None
    return _judge(Fit(float(offset), window, "cursor"), samples, stretch, export, known is None)


def _window_at(times: np.ndarray, theirs: np.ndarray, stretch: Stretch, in_pixels: bool) -> Window | None:
    """The window, fitted mostly to the points where the cursor was slow and the two sides agree."""
    ours = stretch.cursor_at(times)
    is_known = ~np.isnan(ours[:, 0])
    if not is_known.any():
        return None
    ours, theirs, slack = ours[is_known], theirs[is_known], _slack(times[is_known], stretch)
    # A place where the cursor rested counts once, however long it rested.
    _, place, stay = np.unique(ours[:, 0] + 1j * ours[:, 1], return_inverse=True, return_counts=True)
    weights = trust = 1 / (stay[place] * slack**2)
    for _ in range(REFITS):
        if (window := fit_window(theirs, ours, in_pixels, weights)) is None:
            return None
        weights = trust / (1 + (2 * _apart(window.from_screen(theirs), ours) / slack) ** 2)
    return window


def _judge(
    fit: Fit, samples: np.ndarray, stretch: Stretch, export: GazeExport, is_fitted: bool
) -> Fit | None:
    """The fit with its figures, or None if it is poor. `is_fitted` says that its window was not known."""
    times = samples[:, 0] - fit.offset_ms
    ours = stretch.cursor_at(times)
    is_known = ~np.isnan(ours[:, 0])
    times, ours = times[is_known], ours[is_known]
    seen = fit.window.from_screen(samples[is_known, 1:])
    # Only moves are compared. Over a frame, such as an ad's, the page believes that the cursor rests.
    moves = _moves(ours)
    matched = moves & _agree(seen, times, stretch)
    if _moments(times[matched]) < (MIN_MOMENTS if is_fitted else MIN_MOMENTS_IN_KNOWN_WINDOW):
        return None
    if matched.sum() < MIN_MATCHED_SHARE * moves.sum():
        return None
    if is_fitted and not (
        is_possible(fit.window, stretch.viewport, export.in_pixels)
        and are_spread_out(ours[matched], stretch.viewport, export.in_pixels)
    ):
        return None
    return Fit(
        fit.offset_ms,
        fit.window,
        "cursor",
        int(matched.sum()),
        int(moves.sum()),
        float(np.median(_apart(seen, ours)[moves])),
    )


def _agree(seen: np.ndarray, times: np.ndarray, stretch: Stretch) -> np.ndarray:
    """For each of the export's positions, whether the stretch's cursor was there at about that time."""
    distances = [_apart(seen, stretch.cursor_at(times + shift)) for shift in (-JITTER_MS, 0, JITTER_MS)]
    return np.fmin.reduce(distances) <= np.minimum(_slack(times, stretch), MOST_SLACK_PX)


def _slack(times: np.ndarray, stretch: Stretch) -> np.ndarray:
    """How far apart the two sides may be at each time, in CSS pixels. A fast cursor is allowed more."""
    now = stretch.cursor_at(times)
    before, after = (_apart(now, stretch.cursor_at(times + shift)) for shift in (-JITTER_MS, JITTER_MS))
    return SAME_PLACE_PX + np.nan_to_num(np.fmax(before, after))


def _moves(path: np.ndarray) -> np.ndarray:
    """For each point of a path, whether it is in another square than the point before."""
    squares = path // MOVE_PX
    return np.diff(squares, axis=0, prepend=squares[:1]).any(axis=1)


def _moments(times: np.ndarray) -> int:
    """In how many separate spans of MOMENT_MS these times fall."""
    return len(np.unique(times // MOMENT_MS))


def _apart(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    return np.hypot(*(these - those).T)
