"""A map of where cursors spent their time, against NumPy, SciPy and Matplotlib, on simulated recordings."""

import io
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from PIL import Image
from scipy.ndimage import gaussian_filter

from benchmarks.results import PAGE_HEIGHT_PX, add_study, print_comparison, slot_boxes
from core.recordings.recording import Kind, Recording
from core.results.data import Data
from core.results.layers import LAYERS, LONGEST_REST_MS
from core.results.maps import CELL_PX, draw_map, pictures
from core.store.database import Store
from core.store.recordings import load_recordings
from core.workflows.maps import BEST_WIDTH_PX, make_map, sample_for
from core.workflows.results import load_data

SIZES = (30, 3000)  # recordings; a map of the larger study samples 300
PAGE = {"width": BEST_WIDTH_PX, "height": PAGE_HEIGHT_PX}
PAGE_BOXES = slot_boxes(BEST_WIDTH_PX)
TOLERANCE = 0.001  # by how much two grids may differ and be the same map, as a share of the highest cell

Placing = Callable[[Recording], np.ndarray]  # gives rows of x, y and the share of the time spent there


def carried_points(recording: Recording) -> np.ndarray:
    """Heedlab's job, for a page with one layout.

    A still cursor travels as the page scrolls, time away does not count, and each point keeps its place on
    the nearest slot in the map's layout.
    """
    events = recording.events

    def latest(happened: np.ndarray) -> np.ndarray:
        return np.maximum.accumulate(np.where(happened, np.arange(len(events)), -1))

    kind = events.kind
    pointed, scrolled = latest(events.is_pointer), latest(kind == Kind.SCROLL.value)
    is_there = (pointed >= 0) & (latest(kind == Kind.BLUR.value) <= latest(kind == Kind.FOCUS.value))
    offset = np.where(scrolled >= 0, events.y[scrolled], 0)
    xy = np.column_stack([events.x[pointed], events.y[pointed] + offset - offset[pointed]])[is_there]
    ms = np.minimum(np.diff(events.t, append=recording.duration), LONGEST_REST_MS)[is_there]

    boxes, x, y = recording.slots.boxes[0], xy[:, :1], xy[:, 1:]
    across, down = x - x.clip(boxes[:, 0], boxes[:, 2]), y - y.clip(boxes[:, 1], boxes[:, 3])
    nearest = (across**2 + down**2).argmin(axis=1)
    old, new = boxes[nearest], PAGE_BOXES[nearest]
    inside = xy.clip(old[:, :2], old[:, 2:])
    stretch = (new[:, 2:] - new[:, :2]) / (old[:, 2:] - old[:, :2])
    return np.column_stack([new[:, :2] + (inside - old[:, :2]) * stretch + xy - inside, ms / ms.sum()])


def raw_points(recording: Recording) -> np.ndarray:
    """A lesser job: the positions as they were logged, whatever the layout, the scrolling or the focus."""
    events = recording.events
    ms = np.minimum(np.diff(events.t, append=recording.duration), LONGEST_REST_MS)[events.is_pointer]
    return np.column_stack([events.x[events.is_pointer], events.y[events.is_pointer], ms / ms.sum()])


def sampled_points(store: Store, data: Data, place: Placing) -> np.ndarray:
    names = sample_for(data.recordings, "cursor").recording.tolist()
    return np.concatenate([place(one) for one in load_recordings(store, data.study, names, bare=True)])


def histogram(points: np.ndarray) -> np.ndarray:
    """The same grid and blur as Heedlab's, as shares of the highest cell."""
    x, y, weight = points.T
    sides = PAGE["height"], PAGE["width"]
    bins, extent = [side // CELL_PX for side in sides], [(0, side) for side in sides]
    grid = np.histogram2d(y, x, bins, extent, weights=weight)[0]
    grid = gaussian_filter(grid, LAYERS["cursor"].blur_px / np.divide(sides, bins), mode="constant")
    return grid / grid.max()


def png(points: np.ndarray) -> bytes:
    """The histogram in Matplotlib's colours, as a picture to lay over the page."""
    level = histogram(points) ** LAYERS["cursor"].gamma
    file = io.BytesIO()
    Image.fromarray(colormaps["plasma_r"](level, alpha=level, bytes=True)).save(file, "png")
    return file.getvalue()


def compare(store: Store, size: int) -> None:
    data = load_data(store, add_study(store, size))
    points, grid = sampled_points(store, data, carried_points), make_map(store, data, "cursor").grid
    assert grid is not None and np.abs(grid / grid.max() - histogram(points)).max() < TOLERANCE
    off_by = np.abs(grid / grid.max() - histogram(sampled_points(store, data, raw_points))).max()
    count = len(sample_for(data.recordings, "cursor"))
    print_comparison(
        "points to a picture",
        count,
        lambda: pictures([draw_map("cursor", "", PAGE, points, count)]),
        "histogram2d, gaussian_filter, Matplotlib",
        lambda: png(points),
    )
    peers = {
        "the same, after a NumPy loop that gives the same map": carried_points,
        f"the same, on raw positions: a map that is off by up to {off_by:.0%} of its peak": raw_points,
    }

    def with_numpy(place: Placing) -> bytes:
        return png(sampled_points(store, data, place))

    for peer, place in peers.items():
        print_comparison(
            "stored recordings to a picture",
            count,
            lambda: pictures([make_map(store, data, "cursor")]),
            peer,
            partial(with_numpy, place),
        )


def main() -> None:
    print("| job | recordings | CPU ms | peer | its CPU ms | ratio |\n|---|--:|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        for size in SIZES:
            compare(store, size)


if __name__ == "__main__":
    main()
