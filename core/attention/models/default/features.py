"""The features that the networks read of one box in one step.

Heights are measured in windows, and horizontal distances from the cursor, so that no feature holds the size
of the training window or the place of its results. A slot's features depend on no other slot, and not on its
kind. Saved models read the rows by position, so the order below must never change.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

# Some features look at other moments. These are counted in steps of a quarter second, and are negative for
# the past.
MOTION_STEPS = (-16, -6, -2, 2, 6, 16)
SIDEWAYS_STEPS = (-2, 2, 6)
GLANCE_STEPS = (0, -12, -4, 2, 6, 16)
SOON_STEPS = 6
VIEW_STEPS = (-8, 8)
NEARBY_S = (0.75, 3)  # before and after the step
BANDS = (0.1, 0.3, 0.5, 0.7, 0.9)  # shares of the way down the window

_GLANCES = (*GLANCE_STEPS, "last_move", "next_move", "click")


@dataclass(frozen=True)
class Feature:
    """One row of the networks' input, or one row for each of `variants`."""

    name: str
    meaning: str
    variants: tuple[object, ...] = ()
    needs_cursor: bool = False

    @property
    def row_names(self) -> list[str]:
        return [f"{self.name}[{variant}]" for variant in self.variants] or [self.name]


def _of_cursor(name: str, meaning: str, variants: tuple[object, ...] = ()) -> Feature:
    return Feature(name, meaning, variants, needs_cursor=True)


def _totals(span: str, words: str) -> tuple[Feature, ...]:
    return (
        Feature(f"in_view_{span}", f"Seconds for which the box is in view, {words}"),
        _of_cursor(f"near_cursor_{span}", f"Seconds with the cursor about level with it, {words}"),
        _of_cursor(f"hovered_{span}", f"Seconds with the cursor on it, {words}"),
        Feature(f"at_eye_level_{span}", f"Seconds that it spends where people mostly look, {words}"),
    )


# These are computed in `placement`.
OF_THE_BOX = (
    Feature("area", "The area of the box that can be seen"),
    Feature("width", "The width that can be seen"),
    Feature("height", "The height of the whole box"),
    Feature("depth", "How far down the page it is"),
    Feature("top", "How far down the window its visible part begins"),
    Feature("bottom", "How far down the window its visible part ends"),
    Feature("share_in_view", "The share of its height that can be seen"),
    _of_cursor("hovered", "Whether the cursor is on it"),
    _of_cursor("clicked", "Whether the next click, or else the last, is on it"),
    Feature("in_band", "How near its middle is to each of five heights in the window", BANDS),
    _of_cursor("below_cursor", "How far its middle is below the cursor"),
    _of_cursor("below_click", "How far its middle is below the click"),
    _of_cursor("gap_across", "The sideways gap from the cursor to it", ("now", "click", "soon", "mean")),
    _of_cursor("gap_down", "The vertical gap from the cursor to it", (*_GLANCES, "deepest")),
    _of_cursor("level_with", "How nearly level with the cursor it is", _GLANCES),
    Feature("at_eye_level", "How near it is to where people look", (*VIEW_STEPS, "last_rest", "next_rest")),
    *_totals("so_far", "up to this step"),
    *_totals("to_come", "after this step"),
    *_totals("in_all", "in the whole recording"),
    _of_cursor("near_cursor_nearby", "Seconds with the cursor about level, around this step", NEARBY_S),
    Feature("is_tile", "Whether the box is a tile of a map and not a slot"),
    Feature("under_slots", "For a tile, the share of it that slots lie over"),
)

# These are computed in `context`. They are the same for every box.
OF_THE_STEP = (
    Feature("scrolled", "How far the page scrolls between this step and another", MOTION_STEPS),
    _of_cursor("moved_down", "How far the cursor moves down between this step and another", MOTION_STEPS),
    _of_cursor("cursor_speed", "How fast the cursor is moving"),
    Feature("scroll_speed", "How fast the page is scrolling"),
    Feature("scroll_to_rest", "How far the page is from where it rests", ("last", "next")),
    Feature("offset", "How far the page has been scrolled"),
    Feature("off_the_top", "The same on a finer scale, which tells the very top from just below it"),
    Feature("page_below", "How much of the page lies below the window"),
    Feature("scrolled_back", "How far the window is above the deepest place so far"),
    Feature("scroll_to_come", "How much deeper the window will go"),
    _of_cursor("cursor_height", "How far the cursor is below the middle of the window"),
    _of_cursor("moved_across", "How far the cursor moves sideways", SIDEWAYS_STEPS),
    _of_cursor("since_move", "Seconds since the cursor moved"),
    Feature("since_scroll", "Seconds since the page scrolled"),
    _of_cursor("until_move", "Seconds until the cursor moves"),
    Feature("until_scroll", "Seconds until the page scrolls"),
    Feature("elapsed", "Seconds since the recording began"),
    Feature("remaining", "Seconds until it ends"),
    Feature("rest_length", "Seconds between the last scroll and the next"),
    _of_cursor("cursor_seen", "Whether the cursor is in the window"),
    Feature("progress", "The share of the recording that has passed"),
    Feature("just_arrived", "1 at the start, fading over the first seconds"),
    Feature("rest_progress", "The share that has passed of the time between two scrolls"),
    _of_cursor("moving_share", "The share of the recording in which the cursor moves"),
    Feature("scrolling_share", "The share of the recording in which the page scrolls"),
    _of_cursor("cursor_spread", "How widely the cursor ranges up and down the window"),
    Feature("deepest_offset", "How far the page is ever scrolled"),
    Feature("duration", "The recording's length"),
    _of_cursor("no_click", "Whether the recording has no click"),
    Feature("scroll_known", "Whether the log holds the scroll offset"),
)

FEATURES = (*OF_THE_BOX, *OF_THE_STEP)
ROW_NAMES = [name for feature in FEATURES for name in feature.row_names]
AREA_ROW = ROW_NAMES.index("area")
ALL_ROWS = np.arange(len(ROW_NAMES))
EXPOSURE_ROWS = np.flatnonzero([not feature.needs_cursor for feature in FEATURES for _ in feature.row_names])


def write_rows(
    features: tuple[Feature, ...], values: Mapping[str, np.ndarray | float], out: np.ndarray
) -> None:
    """Write the values of these features into the rows of `out`, in order. A single number fills its row."""
    row = 0
    for feature in features:
        rows = len(feature.variants) or 1
        out[row : row + rows] = values[feature.name]
        row += rows


def squashed(values: np.ndarray, halfway: float) -> np.ndarray:
    """Values of any size brought between -1 and 1, so that `halfway` becomes 0.5."""
    return values / (np.abs(values) + halfway)
