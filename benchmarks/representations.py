"""The papers' images against Matplotlib, and their features against a pandas loop, on AdSERP."""

import io
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from core.attention.models.family import Example
from core.attention.representations import images
from core.attention.representations.features import features
from core.recordings.formats import read_recordings
from core.recordings.measures import main_boxes
from core.recordings.polling import poll
from core.recordings.recording import Recording
from harness.plain_features import plain_features

ADSERP = Path(__file__).resolve().parents[2] / "shared" / "data" / "adserp"


def plain_image(recording: Recording, encoding: str, slot: int) -> np.ndarray:
    """The same picture by Matplotlib's Agg canvas, as pixels in memory."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.collections import LineCollection
    from matplotlib.figure import Figure
    from scipy.ndimage import gaussian_filter

    size = np.array([images.WIDTH, images.HEIGHT])
    scale, path = size / images.frame(recording), poll(recording)
    points = path.xy * scale
    canvas = FigureCanvasAgg(Figure(size / 72, dpi=72))
    axes = canvas.figure.add_axes((0, 0, 1, 1), xlim=(0, size[0]), ylim=(size[1], 0))
    axes.set_axis_off()
    left, top, right, bottom = main_boxes(recording)[slot] * np.tile(scale, 2)
    axes.fill([left, right, right, left], [top, top, bottom, bottom], "0.8", zorder=-1)
    if encoding == "heatmap":
        counts = np.histogramdd(points, size, [(0, size[0]), (0, size[1])])[0].T
        heat = gaussian_filter(counts, images.KERNEL_PX / 3, truncate=3)
        axes.imshow(np.ma.masked_equal(heat, 0), cmap="jet", interpolation="nearest")
    else:
        gone = (path.t[:-1] - path.t[0]) / np.ptp(path.t)
        colours = {"array": gone, "cmap": "RdYlGn_r"} if "coloured" in encoding else {"colors": "black"}
        widths = 14 - 12 * gone if "thickness" in encoding else images.LINE_PX
        lines = np.stack([points[:-1], points[1:]], axis=1)
        axes.add_collection(LineCollection(list(lines), linewidths=widths, capstyle="round", **colours))
        axes.scatter(points[[0, -1], 0], points[[0, -1], 1], 600, ["green", "red"], marker="^")
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())


def _ours(encoding: str, finish: Callable[[Image.Image], object], recording: Recording) -> None:
    finish(images.draw(recording, encoding, 0))


def _theirs(encoding: str, finish: Callable[[Image.Image], object], recording: Recording) -> None:
    finish(Image.fromarray(plain_image(recording, encoding, 0)))


def _each_ms(work: Callable[[Any], object], items: list[Any], repeats: int = 2) -> float:
    """Processor time for an item, at best of the repeats."""

    def once() -> float:
        start = time.process_time()
        for item in items:
            work(item)
        return time.process_time() - start

    return 1000 * min(once() for _ in range(repeats)) / len(items)


def _row(task: str, peer: str, ours: float, theirs: float, target: str) -> None:
    print(f"| {task} | {ours:.2f} | {peer} | {theirs:.1f} | {theirs / ours:.1f}x | {target} |", flush=True)


def main() -> None:
    if not ADSERP.is_dir():
        print("Skipped: the representations benchmark needs ../shared/data/adserp.")
        return
    recordings = list(read_recordings(ADSERP))
    print("| task | Heedlab, ms | peer | peer, ms | ratio | target |\n|---|--:|---|--:|--:|--:|")
    drawings: list[tuple[str, str, Callable[[Image.Image], object], str]] = [
        *(("drawn with its placeholder", encoding, Image.Image.load, "10x") for encoding in images.ENCODINGS),
        ("drawn and saved as PNG", "trajectory", lambda image: image.save(io.BytesIO(), "PNG"), ""),
        ("drawn and shrunk for a network", "trajectory", partial(images.shrink, size=224), ""),
    ]
    for task, encoding, finish, target in drawings:
        ours, theirs = (_each_ms(partial(way, encoding, finish), recordings[::8]) for way in (_ours, _theirs))
        _row(f"One {encoding} image, {task}", "Matplotlib", ours, theirs, target)
    for task, examples in {
        "one recording alone, one slot": [Example(recordings[0], np.arange(1))],
        "each of 41 recordings, one slot": [Example(each, np.arange(1)) for each in recordings[::3]],
        "each of 11 recordings, every slot": [
            Example(each, np.arange(len(each.slots))) for each in recordings[::12]
        ],
    }.items():
        ours, theirs = (_each_ms(table, [examples]) / len(examples) for table in (features, plain_features))
        _row(f"Table 2 features: {task}", "pandas loop", ours, theirs, "5x")


if __name__ == "__main__":
    main()
