"""Where a box is in each step: in the window, and beside the cursor. And how that adds up over time.

The `features` module says what each feature means. The scales here only spread its values over a useful
range, and saved models depend on them.
"""

from dataclasses import dataclass

import numpy as np

from core.attention.models.default.context import Landmarks
from core.attention.models.default.features import BANDS, NEARBY_S, squashed

COLUMN_PX = 600  # a box wider than a column of results draws no more looks for it
WINDOW_PX = 1400  # in a narrower window, a box counts by its share of the width
SHORTEST_S = 0.3  # added to totals before their log is taken
SHORTEST_STEP_S = 0.001  # a recording in which nobody was there has one step of no length
# How fast nearness falls away with distance, which is measured in windows.
LEVEL_SHARPNESS, EYE_LEVEL_SHARPNESS, BAND_SHARPNESS = 19, 16, 44

_BANDS = np.array(BANDS, np.float32)[:, None]
_NEARBY_S = np.array(NEARBY_S, np.float32)[:, None]
_NOW, _CLICK_X, _CLICK_Y = 0, 1, -2  # rows of the landmarks


@dataclass(frozen=True, eq=False)
class Sightings:
    """A column for each step in which some of a box could be seen, in order of box and then of step.

    Boxes have four rows: left, top, right and bottom, on the page.
    """

    box: np.ndarray  # which box it is
    whole: np.ndarray
    clear: np.ndarray  # drawn round the parts of it that the page did not clip, fade or cover
    window: np.ndarray
    filled: np.ndarray  # the share of `clear`, inside the window, that those parts fill
    under_cursor: np.ndarray  # false where the cursor is known not to be on one of those parts


def placement_of(seen: Sightings, landmarks: Landmarks, seconds: np.ndarray) -> dict[str, np.ndarray]:
    """The features OF_THE_BOX but for the two of tiles. Each sighting stands for its `seconds`."""
    left, top = np.maximum(seen.clear[:2], seen.window[:2])
    right, bottom = np.minimum(seen.clear[2:], seen.window[2:])
    window_left, window_top, window_right, window_bottom = seen.window
    per_window = 1 / (window_bottom - window_top)
    width = (right - left) * np.maximum(WINDOW_PX / (window_right - window_left), 1)
    height, whole_height = (bottom - top) * seen.filled, seen.whole[3] - seen.whole[1]
    middle = (top + bottom) / 2

    xs, ys = landmarks.xs, landmarks.ys
    gap_across = np.minimum(np.maximum(xs, left), right) - xs
    gap_down = (np.minimum(np.maximum(ys, top), bottom) - ys) * per_window
    level_with = np.exp(np.abs(gap_down[:-1]) * -LEVEL_SHARPNESS)
    at_eye_level = np.exp(np.square((middle - landmarks.eye_levels) * per_window) * -EYE_LEVEL_SHARPNESS)
    hovered = (gap_across[_NOW] == 0) & (gap_down[_NOW] == 0) & seen.under_cursor
    click_y = ys[_CLICK_Y]
    share_in_view = height / whole_height

    exposures = {
        "in_view": share_in_view,
        "near_cursor": np.sqrt(level_with[_NOW]),
        "hovered": hovered,
        "at_eye_level": np.square(at_eye_level[_NOW]),
    }
    return _totals(exposures, seen.box, seconds) | {
        "area": np.log(height * per_window * np.minimum(width / COLUMN_PX, 1)),
        "width": np.log(width),
        "height": np.log(whole_height * per_window),
        "depth": np.log(np.maximum(seen.whole[1], 0) * per_window + 0.1),
        "top": (top - window_top) * per_window,
        "bottom": (bottom - window_top) * per_window,
        "share_in_view": share_in_view,
        "hovered": hovered,
        "clicked": (gap_across[_CLICK_X] == 0) & (seen.clear[1] <= click_y) & (click_y <= seen.clear[3]),
        "in_band": np.exp(np.square((middle - window_top) * per_window - _BANDS) * -BAND_SHARPNESS),
        "below_cursor": np.tanh((middle - ys[_NOW]) * per_window * 3),
        "below_click": np.tanh((middle - click_y) * per_window * 2),
        "gap_across": squashed(gap_across, halfway=200),
        "gap_down": squashed(gap_down, halfway=0.2),
        "level_with": level_with,
        "at_eye_level": at_eye_level[1:],
    }


def _totals(exposures: dict[str, np.ndarray], box: np.ndarray, seconds: np.ndarray) -> dict[str, np.ndarray]:
    """The log of each box's seconds of each exposure: so far, still to come, and in all."""
    # Column i of `running` is the sum over the first i sightings, so a difference of two is a sum of a run.
    running = np.zeros((len(exposures), len(box) + 1))
    np.cumsum(np.array(list(exposures.values())), axis=1, dtype=float, out=running[:, 1:])
    counts = np.bincount(box)
    ends = np.cumsum(counts)
    at_start = running[:, ends - counts]
    so_far = (running[:, 1:] - at_start.repeat(counts, axis=1)).astype(np.float32)
    in_all = (running[:, ends] - at_start).astype(np.float32).repeat(counts, axis=1)

    def log_seconds(sums: np.ndarray) -> np.ndarray:
        return np.log(sums * seconds + SHORTEST_S)

    totals = {}
    for span, sums in {"so_far": so_far, "to_come": in_all - so_far, "in_all": in_all}.items():
        for name, row in zip(exposures, log_seconds(sums), strict=True):
            totals[f"{name}_{span}"] = row

    near = running[list(exposures).index("near_cursor")]
    first, after_last, now = (ends - counts).repeat(counts), ends.repeat(counts), np.arange(len(box))
    reach = np.rint(_NEARBY_S / np.maximum(seconds, SHORTEST_STEP_S)).astype(int)
    nearby = near.take(np.minimum(now + 1 + reach, after_last)) - near.take(np.maximum(now - reach, first))
    return totals | {"near_cursor_nearby": log_seconds(nearby.astype(np.float32))}
