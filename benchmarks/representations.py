"""The papers' images against Matplotlib, and their features against a pandas loop, on AdSERP."""

import io
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PIL import Image

from core.attention.models.family import Example
from core.attention.representations import images
from core.attention.representations.features import features
from core.recordings.measures import main_boxes
from core.recordings.polling import poll
from core.recordings.recording import Recording
from harness.files import read_recordings
from harness.plain_features import plain_features
from harness.shared_data import ADSERP

SIZE = np.array([images.WIDTH, images.HEIGHT])


def plain_image(recording: Recording, encoding: str, slot: int) -> np.ndarray:
    """The same picture by SciPy and Matplotlib, as pixels in memory."""
    scale, path = SIZE / images.frame(recording), poll(recording)
    points, placeholder = path.xy * scale, main_boxes(recording)[slot] * np.tile(scale, 2)
    if encoding == "heatmap":
        return _plain_heatmap(points, placeholder)
    return _plain_trajectory(points, path.t, encoding, placeholder)


def _plain_heatmap(points: np.ndarray, placeholder: np.ndarray) -> np.ndarray:
    """A grid of pixels needs no figure, which would take several times as long."""
    from matplotlib import colormaps
    from scipy.ndimage import gaussian_filter

    x, y = points[((points >= 0) & (points < SIZE)).all(axis=1)].astype(int).T
    counts = np.zeros(SIZE[::-1], np.float32)
    np.add.at(counts, (y, x), 1)
    heat = gaussian_filter(counts, images.KERNEL_PX / 3, truncate=3)
    pixels = np.full((*heat.shape, 3), 255, np.uint8)
    left, top, right, bottom = placeholder.clip(min=0).astype(int)
    pixels[top:bottom, left:right] = 204
    is_warm = heat > 0
    pixels[is_warm] = colormaps["jet"](heat[is_warm] / heat.max(), bytes=True)[:, :3]
    return pixels


def _plain_trajectory(
    points: np.ndarray, t: np.ndarray, encoding: str, placeholder: np.ndarray
) -> np.ndarray:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.collections import LineCollection
    from matplotlib.figure import Figure

    canvas = FigureCanvasAgg(Figure(SIZE / 72, dpi=72))
    axes = canvas.figure.add_axes((0, 0, 1, 1), xlim=(0, SIZE[0]), ylim=(SIZE[1], 0))
    axes.set_axis_off()
    left, top, right, bottom = placeholder
    axes.fill([left, right, right, left], [top, top, bottom, bottom], "0.8", zorder=-1)
    gone = (t[:-1] - t[0]) / np.ptp(t)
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


def _rgb_pixels(image: Image.Image) -> np.ndarray:
    return np.asarray(image.convert("RGB"))


def _save_png(image: Image.Image) -> None:
    image.save(io.BytesIO(), "PNG")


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
    # Heedlab draws with a palette, a byte a pixel. Both sides end at the colours that a user would get.
    drawings: list[tuple[str, str, Callable[[Image.Image], object], str]] = [
        *(("drawn as RGB pixels", encoding, _rgb_pixels, "2x") for encoding in images.ENCODINGS),
        *(("drawn and saved as PNG", encoding, _save_png, "2x") for encoding in ("trajectory", "heatmap")),
        *(
            ("drawn and shrunk for a network", encoding, partial(images.shrink, size=224), "2x")
            for encoding in ("trajectory", "heatmap")
        ),
    ]
    for task, encoding, finish, target in drawings:
        ours, theirs = (_each_ms(partial(way, encoding, finish), recordings[::8]) for way in (_ours, _theirs))
        peer = "SciPy, Matplotlib's colours" if encoding == "heatmap" else "Matplotlib"
        _row(f"One {encoding} image, {task}", peer, ours, theirs, target)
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
