"""Many recordings as one picture over a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from core.recordings.recording import Recording
from core.results.alignment import Layout, align
from core.results.backdrop import data_url
from core.results.data import Data
from core.results.density import blurred, gridded
from core.results.layers import EYE, GAZE, LAYERS, SCROLL, SPOTLIGHT, EstimateGaze, Mapped, Points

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
    grid: np.ndarray | None = (
        None  # per recording and square pixel; for scroll depth, the share that got there
    )
    marks: tuple[tuple[float, str], ...] = ()  # a label at a height


def known_layers(data: Data) -> list[str]:
    """The kinds of map that these recordings can give."""
    is_under = data.recordings.under_spotlight == 1
    is_known = dict.fromkeys(["cursor", GAZE], is_under.empty or not is_under.all())
    is_known |= {SPOTLIGHT: bool(is_under.any()), EYE: bool(data.slots.eye.notna().any())}
    return [name for name in LAYERS if is_known.get(name, True)]


def rows_for(recordings: pd.DataFrame, layer: str) -> pd.DataFrame:
    """The recordings for one kind of map. Those with a spotlight and those without never share a map."""
    suited = recordings[recordings.under_spotlight == (layer == SPOTLIGHT)]
    return suited if len(suited) else recordings


def draw_map(layer: str, caption: str, page: dict[str, Any], points: Sequence[np.ndarray]) -> Map:
    """Add up the recordings' points, each as `place_points` gives them, and blur the sum."""
    joined = np.concatenate(points)
    size = np.array([page["height"], page["width"]])
    shape = np.clip(size // CELL_PX, 1, MOST_CELLS).astype(int)
    if layer == SCROLL:
        return Map(layer, caption, page, *_reach(joined[:, 1], size[0], shape[0]))
    cell = size / shape
    grid = gridded(joined, size, shape) / (cell.prod() * len(points))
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


def is_on_map(mapped: Mapped, layer: str) -> bool:
    return bool(_usable(LAYERS[layer].points(mapped)).any())


def place_points(recording: Recording, layer: str, gaze: EstimateGaze, onto: Layout) -> np.ndarray | None:
    """Give a recording's points for one kind of map, or None if it has none.

    Each row holds x and y in the map's layout, and a weight. The weights add up to 1.
    """
    t, xy, weight = points = LAYERS[layer].points(Mapped(recording, gaze))
    real = _usable(points)
    if not real.any():
        return None
    aligned = align(recording, t[real], xy[real].astype(float), onto)
    return np.column_stack([aligned, weight[real] / weight[real].sum()])


def _usable(points: Points) -> np.ndarray:
    return np.isfinite(points.xy).all(axis=1) & (points.weight > 0)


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
