"""The five images of a cursor's path (mouse-representations paper, section 4.2), drawn with Pillow."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw

from core.base.errors import HeedlabError
from core.recordings.measures import main_boxes
from core.recordings.polling import Polling, poll
from core.recordings.recording import Recording

WIDTH, HEIGHT = 1280, 900
KERNEL_PX = 25  # the radius of the heat around one position
FURTHEST_PX = 20 * WIDTH  # a position beyond this is pulled in, so that it costs no time to draw
ENCODINGS = {
    "heatmap": "Heatmap",
    "trajectory": "Trajectory",
    "coloured": "Coloured trajectory",
    "thickness": "Trajectory of varying thickness",
    "coloured-thickness": "Coloured trajectory of varying thickness",
}

WHITE, BLACK, GREEN, RED, PLACEHOLDER = (255, 255, 255), (0, 0, 0), (0, 170, 0), (220, 0, 0), (200, 200, 200)
LINE_PX, THICKEST_PX, THINNEST_PX = 4, 14, 2
_ARROW = np.array([(0, 0), (0, 32), (8, 25), (13, 36), (19, 33), (14, 23), (24, 23)])  # a cursor's outline
_BELL = np.exp(-0.5 * (np.arange(-KERNEL_PX, KERNEL_PX + 1) / (KERNEL_PX / 3)) ** 2)
_KERNEL = np.outer(_BELL, _BELL).astype(np.float32)
_KERNEL[_BELL[0] * 0.999 > _KERNEL] = 0  # round, and three standard deviations in radius

# Images hold one byte a pixel, an index into a palette, which is what makes them quick to draw.
# Half of the palette is ink on the page; the other half is the same ink on the placeholder.
_SHADES = 128
_FAINT_SHADES = 16  # the coolest of a heatmap, over which it fades into the page
_BLACK, _GREEN, _RED = 1, 2, _SHADES - 1  # indexes into the palette of lines


def _gradient(stops: list[tuple[int, ...]], shades: int) -> np.ndarray:
    at = np.linspace(0, len(stops) - 1, shades)
    return np.stack([np.interp(at, range(len(stops)), channel) for channel in np.transpose(stops)], 1)


def _palette(ink: np.ndarray, opacity: np.ndarray) -> bytes:
    halves = [ink * opacity[:, None] + np.outer(1 - opacity, ground) for ground in (WHITE, PLACEHOLDER)]
    return np.rint(halves).astype(np.uint8).tobytes()


_HEAT_PALETTE = _palette(
    _gradient([(0, 0, 255), (0, 200, 255), (0, 200, 0), (255, 220, 0), RED], _SHADES),
    np.minimum(np.arange(_SHADES) / _FAINT_SHADES, 1),
)
_LINE_PALETTE = _palette(
    np.vstack([WHITE, BLACK, _gradient([GREEN, (255, 200, 0), RED], _SHADES - 2)]),
    np.minimum(np.arange(_SHADES), 1.0),
)


def frame(recording: Recording) -> tuple[float, float]:
    """The width and height of the part of the page that fills the image.

    That is the first viewport, as in the paper, for a page whose one slot begins there. Any other page is
    fitted in whole.
    """
    boxes = main_boxes(recording)
    size = np.fmax(recording.viewport, 1.0)
    if len(boxes) != 1 or (boxes[0, :2] >= size).any():
        size = np.fmax.reduce(np.vstack([size, recording.page, boxes[:, 2:]]))
    return float(size[0]), float(size[1])


def draw(recording: Recording, encoding: str, slot: int | None = None) -> Image.Image:
    """One 1280x900 image, with the slot of this index as the placeholder, or with none."""
    return next(draw_each(recording, encoding, [slot]))


def draw_each(
    recording: Recording, encoding: str, slots: Iterable[int | None], polling: Polling = poll
) -> Iterator[Image.Image]:
    """An image for each slot, from one drawing of the path. A slot with no box has no placeholder."""
    if encoding not in ENCODINGS:
        raise HeedlabError(f"There is no image encoding {encoding!r}. Choose from: {', '.join(ENCODINGS)}.")
    scale = np.divide((WIDTH, HEIGHT), frame(recording))
    path = polling(recording)
    points = _pixels(path.xy * scale)
    plain = _heatmap(points) if encoding == "heatmap" else _trajectory(points, path.t, encoding)
    boxes = main_boxes(recording) * np.tile(scale, 2)
    for slot in slots:
        if slot is None or np.isnan(boxes[slot]).any():
            yield plain
        else:
            yield _with_placeholder(plain, boxes[slot])


def shrink(image: Image.Image, size: int) -> np.ndarray:
    """The image at the size that a network sees, as uint8 [size, size, 3]."""
    return np.asarray(image.convert("RGB").resize((size, size), Image.Resampling.BOX))


def _pixels(points: np.ndarray) -> np.ndarray:
    """Round positions to whole pixels."""
    return np.rint(points.clip(-FURTHEST_PX, FURTHEST_PX)).astype(np.int64)


def _blank(palette: bytes) -> Image.Image:
    image = Image.new("P", (WIDTH, HEIGHT))
    image.putpalette(palette)
    return image


def _heatmap(points: np.ndarray) -> Image.Image:
    """Gaussian kernels added together, from blue to red at the hottest point."""
    image = _blank(_HEAT_PALETTE)
    points = points[((points >= -KERNEL_PX) & (points < (WIDTH + KERNEL_PX, HEIGHT + KERNEL_PX))).all(1)]
    if len(points):
        side = len(_KERNEL)
        corner = points.min(axis=0)
        width, height = points.max(axis=0) - corner + side
        heat = np.zeros((height, width), np.float32)
        for x, y in (points - corner).tolist():
            heat[y : y + side, x : x + side] += _KERNEL
        heat *= (_SHADES - 0.5) / heat.max()
        left, top = (corner - KERNEL_PX).tolist()
        image.paste(
            Image.frombuffer("P", (width, height), heat.astype(np.uint8), "raw", "P", 0, 1), (left, top)
        )
    return image


def _trajectory(points: np.ndarray, t: np.ndarray, encoding: str) -> Image.Image:
    """Straight lines from a green cursor to a red one. Colour and thickness follow the share of time gone."""
    image = _blank(_LINE_PALETTE)
    if not len(points):
        return image
    starts = t[:-1] - t[0]  # of each line
    gone = starts / max(starts.max(initial=0), 1)
    inks = np.rint(_GREEN + gone * (_RED - _GREEN) if "coloured" in encoding else np.full_like(gone, _BLACK))
    widths = np.rint(
        THICKEST_PX + gone * (THINNEST_PX - THICKEST_PX)
        if "thickness" in encoding
        else np.full_like(gone, LINE_PX)
    )
    pen = ImageDraw.Draw(image)
    ends = pairwise(points.tolist())
    for ((x, y), end), ink, width in zip(
        ends, inks.astype(int).tolist(), widths.astype(int).tolist(), strict=True
    ):
        pen.line([x, y, *end], ink, width)
        if width > LINE_PX:  # a round joint, where two thick lines would leave a notch
            radius = (width - 1) // 2
            pen.ellipse([x - radius, y - radius, x + radius, y + radius], ink)
    for point, ink in ((points[0], _GREEN), (points[-1], _RED)):
        pen.polygon((_ARROW + point).ravel().tolist(), ink)
    return image


def _with_placeholder(plain: Image.Image, box: np.ndarray) -> Image.Image:
    left, top, right, bottom = _pixels(box).clip(0, [WIDTH, HEIGHT, WIDTH, HEIGHT]).tolist()
    area = (left, top, max(right, left + 1), max(bottom, top + 1))
    under = plain.crop(area)
    image = plain.copy()
    image.paste(Image.frombuffer("P", under.size, np.asarray(under) + _SHADES, "raw", "P", 0, 1), area)
    return image
