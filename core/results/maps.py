"""Many recordings as one picture over a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from core.recordings.recording import Recording
from core.results.alignment import Layout, align_all
from core.results.backdrop import data_url
from core.results.data import Data
from core.results.density import blurred, gridded
from core.results.layers import EYE, GAZE, LAYERS, SCROLL, SPOTLIGHT, Mapped, Points

CELL_PX = 6
MOST_CELLS = 1500  # along either side
LEVELS = 64
PNG_EFFORT = 2  # of 9; more takes several times as long, and saves a few kilobytes
# Plasma, reversed: it darkens steadily, so it reads without colour vision and in print.
COLOURS = np.array([(240, 249, 33), (252, 166, 54), (225, 100, 98), (177, 42, 144), (106, 0, 168)])


@dataclass(frozen=True, eq=False)
class Map:
    layer: str
    caption: str  # whom it shows and how, or why there is no map
    page: dict[str, Any] | None = None  # see `page_of`
    # Weight per recording and square pixel or, for scroll depth, the share that got there.
    grid: np.ndarray | None = None
    marks: tuple[tuple[float, str], ...] = ()  # a label at a height


def known_layers(data: Data) -> list[str]:
    """The kinds of map that these recordings can give."""
    is_under = data.recordings.under_spotlight == 1
    is_known = dict.fromkeys(["cursor", GAZE], is_under.empty or not is_under.all())
    is_known |= {SPOTLIGHT: bool(is_under.any()), EYE: bool(data.slots.eye.notna().any())}
    return [name for name in LAYERS if is_known.get(name, True)]


def rows_for(recordings: pd.DataFrame, layer: str) -> pd.DataFrame:
    """The recordings for one kind of map. Those with a spotlight and those without never share a map."""
    is_suited = recordings.under_spotlight == (layer == SPOTLIGHT)
    return recordings[is_suited] if is_suited.any() and not is_suited.all() else recordings


def draw_map(layer: str, caption: str, page: dict[str, Any], points: np.ndarray, recordings: int) -> Map:
    """Add up the points of so many recordings, as `place_points` gives them, and blur the sum."""
    size = np.array([page["height"], page["width"]])
    shape = np.clip(size // CELL_PX, 1, MOST_CELLS).astype(int)
    if layer == SCROLL:
        return Map(layer, caption, page, *_reach(points[:, 1], size[0], shape[0]))
    cell = size / shape
    grid = gridded(points, size, shape) / (cell.prod() * recordings)
    return Map(layer, caption, page, blurred(grid, LAYERS[layer].blur_px / cell))


def pictures(maps: Sequence[Map]) -> list[dict[str, Any] | None]:
    """Each map's page with its `heat`, `marks` and `legend`. All share one scale of colours."""
    hottest = max((float(m.grid.max()) for m in maps if m.grid is not None), default=0) or 1
    ramp = np.linspace(0, 1, LEVELS)
    palette = np.column_stack([np.interp(ramp, np.linspace(0, 1, len(COLOURS)), c) for c in COLOURS.T])
    drawn: list[dict[str, Any] | None] = []
    for one in maps:
        if one.grid is None or one.page is None:
            drawn.append(None)
            continue
        if one.layer == SCROLL:
            level, opacity = one.grid, 0.3 - 0.05 * ramp
        else:
            level, opacity = (
                (one.grid / hottest) ** LAYERS[one.layer].gamma,
                np.interp(ramp, [0.05, 0.3, 1], [0, 0.5, 0.75]),
            )
        image = Image.fromarray(np.rint(level * (LEVELS - 1)).astype(np.uint8))
        image.putpalette(np.column_stack([palette, opacity * 255]).astype(np.uint8).tobytes(), "RGBA")
        legend = {"ends": LAYERS[one.layer].scale, "colours": COLOURS.tolist()}
        drawn.append(
            one.page
            | {
                "heat": data_url(image, "png", compress_level=PNG_EFFORT),
                "marks": one.marks,
                "legend": legend,
            }
        )
    return drawn


def usable_points(mapped: Mapped, layer: str) -> tuple[Points, np.ndarray]:
    """The points that the recordings add to one kind of map, end to end, and how many each one adds."""
    each = [LAYERS[layer].points(recording, mapped) for recording in mapped.recordings]
    t, xy, weight = (np.concatenate(column) for column in zip(*each, strict=True))
    owner = np.arange(len(each)).repeat([len(points.t) for points in each])
    rows = np.flatnonzero(np.isfinite(xy[:, 0] + xy[:, 1]) & (weight > 0))
    usable = Points(t.take(rows), xy.take(rows, axis=0).astype(float), weight.take(rows))
    return usable, np.bincount(owner.take(rows), minlength=len(each))


def place_points(mapped: Mapped, layer: str, onto: Layout) -> tuple[np.ndarray, list[Recording]]:
    """The points of one kind of map, and those of the recordings that have any.

    Each row holds x and y in the map's layout, and a weight. Each recording's weights add up to 1.
    """
    (t, xy, weight), counts = usable_points(mapped, layer)
    placed, counts = list(compress(mapped.recordings, counts)), counts[counts > 0]
    owner = np.arange(len(placed)).repeat(counts)
    shares = weight / np.bincount(owner, weight).take(owner)
    return np.column_stack([align_all(placed, counts, t, xy, onto), shares]), placed


def _reach(depths: np.ndarray, height: float, cells: int) -> tuple[np.ndarray, tuple[tuple[float, str], ...]]:
    tops = np.arange(cells) * height / cells
    share = 1 - np.searchsorted(np.sort(depths), tops, side="right") / len(depths)
    # The last cell that at least this share reached; several shares may end at the same one.
    ends = {int((share >= least).sum()) - 1 for least in (1, 0.75, 0.5, 0.25)} - {-1}
    marks: list[tuple[float, str]] = []
    for end in sorted(ends):
        if not marks or tops[end] - marks[-1][0] > 80:
            marks.append((float(tops[end]), f"{share[end]:.0%} got this far"))
    return share[:, None], tuple(marks)
