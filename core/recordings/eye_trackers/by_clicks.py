"""Finding stretches of recordings in an export by the presses of the mouse's buttons.

A task often has one click, which gives its time but not the window. So the window comes from the clicks of
all the stretches together: any two on each side suggest one, and the others must bear it out.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from scipy.spatial import KDTree

from core.recordings.eye_trackers.export import GazeExport
from core.recordings.eye_trackers.gaze import Fit
from core.recordings.eye_trackers.stretches import Stretch
from core.recordings.eye_trackers.window import ZOOMS, Window, are_spread_out, fit_window

SAME_PLACE_PX = 3
SAME_TIME_MS = 200  # a log with clicks and no presses has each one when the button comes up again
MIN_PLACES = 3  # a window can be found for any two
MIN_MATCHED_SHARE = 0.6
MOST_OFF_SCREEN_PX = 50  # how far the window may reach past the screen's left or top
MOST_PLACES = 1000  # how many of the export's places are tried in pairs
ANCHORS = 12  # how many of the recordings' places are tried in pairs
WINDOWS_TRIED = 5  # for each of those pairs


def fits_by_clicks(stretch: Stretch, export: GazeExport, window: Window) -> list[Fit]:
    """The times in the export at which most of the stretch's presses were made, in this window."""
    fits = []
    for ours, theirs in _matches(stretch, export, window):
        offset = float(np.median(theirs[:, 0] - ours[:, 0]))
        error = float(np.median(np.hypot(*(window.from_screen(theirs[:, 1:]) - ours[:, 1:]).T)))
        fits.append(Fit(offset, window, "clicks", len(ours), len(stretch.presses), error))
    return fits


def window_by_clicks(stretches: Sequence[Stretch], export: GazeExport) -> Window | None:
    """The window in which most of these stretches' presses are the export's, if they show it beyond doubt."""
    places = places_pressed(stretches)
    if not export.in_pixels or len(places) < MIN_PLACES or len(export.presses) < MIN_PLACES:
        return None
    best, best_rank = None, (0, 0.0)
    for suggested in _suggested_windows(places, export):
        found = [matches[0] for stretch in stretches if (matches := _matches(stretch, export, suggested))]
        if not found:
            continue
        ours, theirs = (np.vstack(side)[:, 1:] for side in zip(*found, strict=True))
        matched = _distinct(ours)
        if len(matched) < max(MIN_PLACES, MIN_MATCHED_SHARE * len(places)):
            continue
        window = fit_window(theirs, ours, in_pixels=True)
        if window and are_spread_out(matched, stretches[0].viewport, in_pixels=True):
            rank = (len(ours), -float(np.abs(window.from_screen(theirs) - ours).mean()))
            if rank > best_rank:
                best, best_rank = window, rank
    return best


def places_pressed(stretches: Sequence[Stretch]) -> np.ndarray:
    """[places, 2]: where in the window the stretches have a press, with each place once."""
    return _distinct(np.vstack([stretch.presses[:, 1:] for stretch in stretches]))


def _distinct(points: np.ndarray) -> np.ndarray:
    """The points, without those that are at the place of an earlier one."""
    repeats = KDTree(points).query_pairs(2 * SAME_PLACE_PX, output_type="ndarray")[:, 1]
    return np.delete(points, repeats, axis=0)


def _suggested_windows(places: np.ndarray, export: GazeExport) -> Iterator[Window]:
    """Windows that take two of the export's places to two of ours, and most others to one of ours too."""
    theirs = np.unique(export.presses[:, 1:], axis=0)
    nearest = KDTree(theirs)
    theirs = theirs[:: len(theirs) // MOST_PLACES + 1]
    their_steps = theirs[None] - theirs[:, None]
    anchors = places[:: len(places) // ANCHORS + 1]
    for one, other in combinations(anchors, 2):
        step = other - one
        zoom = their_steps @ step / (step @ step)
        aside = np.abs(their_steps @ (-step[1], step[0])) / np.hypot(*step)
        first, second = np.nonzero((ZOOMS[0] <= zoom) & (zoom <= ZOOMS[1]) & (aside <= SAME_PLACE_PX * zoom))
        zoom = zoom[first, second]
        corner = (theirs[first] + theirs[second] - zoom[:, None] * (one + other)) / 2
        is_on_screen = (corner >= -MOST_OFF_SCREEN_PX).all(axis=1)
        zoom, corner = zoom[is_on_screen], corner[is_on_screen]
        distances, _ = nearest.query(corner[:, None] + zoom[:, None, None] * anchors)
        borne_out = (distances <= SAME_PLACE_PX * zoom[:, None]).sum(axis=1)
        for index in np.argsort(-borne_out)[:WINDOWS_TRIED]:
            if borne_out[index] >= MIN_PLACES:
                left, top = corner[index].tolist()
                yield Window(left, top, float(zoom[index]), float(zoom[index]))


def _matches(stretch: Stretch, export: GazeExport, window: Window) -> list[tuple[np.ndarray, np.ndarray]]:
    """Pair the stretch's presses with the export's at the same places, and keep the best offsets in time.

    For each offset at which the most presses pair off, it gives the stretch's and the export's presses.
    It gives nothing if those are too few.
    """
    seen = KDTree(window.from_screen(export.presses[:, 1:]))
    near = KDTree(stretch.presses[:, 1:]).sparse_distance_matrix(seen, SAME_PLACE_PX, output_type="ndarray")
    offsets = export.presses[near["j"], 0] - stretch.presses[near["i"], 0]
    near, offsets = near[np.argsort(offsets)], np.sort(offsets)
    ends = np.searchsorted(offsets, offsets + SAME_TIME_MS, side="right")
    counts = ends - np.arange(len(offsets))
    found = []
    for first in np.flatnonzero(counts == counts.max(initial=0)):
        pairs = near[first : ends[first]]
        pairs = pairs[np.unique(pairs["i"], return_index=True)[1]]
        if len(pairs) >= MIN_MATCHED_SHARE * len(stretch.presses):
            found.append((stretch.presses[pairs["i"]], export.presses[pairs["j"]]))
    return found
