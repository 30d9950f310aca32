"""What the network reads of one box in one step: a pair.

Heights are in viewports and x is measured from the cursor, so that no feature holds the size of the training
window or the place of its results. A slot's features depend on no other slot, and not on its kind.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.attention.models.default.context import context_of
from core.attention.models.default.steps import Steps, steps_of
from core.attention.models.family import Example, Feeds

BANDS = np.array([0.1, 0.3, 0.5, 0.7, 0.9], np.float32)[:, None]  # down the viewport
MAX_READ = 2400  # steps, which make ten minutes; a longer recording has every second step read, or third
COLUMN_PX = 600  # a box wider than a column of results draws no more looks for it
WINDOW_PX = 1400  # in a narrower window, a box counts by its share of the width


@dataclass(frozen=True, eq=False)
class Pairs:
    """A column for each step in which some of a box is in view, in order of box and then of step."""

    features: np.ndarray  # float32 [features, pairs]; the first is the log of the area in view
    box: np.ndarray
    step: np.ndarray
    edges: np.ndarray  # [4, pairs], the whole box on the page
    seconds: float  # that each pair stands for
    boxes: int  # with those never in view


def feeds_of(parts: Sequence[Pairs]) -> Feeds:
    """The graph's inputs. It gives a row for each box of each part."""
    counts = [len(part.box) for part in parts]
    starts = np.cumsum([0] + [part.boxes for part in parts])
    return {
        "features": np.concatenate([part.features for part in parts], axis=1),
        "seconds": np.array([part.seconds for part in parts], np.float32).repeat(counts),
        "slot": np.concatenate([part.box + start for part, start in zip(parts, starts, strict=False)]),
        "zeros": np.zeros(starts[-1], np.float32),
    }


def slot_pairs(example: Example) -> Pairs:
    steps = steps_of(example.recording, example.timeline)
    return pairs_of(steps, example.recording.slots.boxes[:, example.slots], every=steps.stride(MAX_READ))


def pairs_of(steps: Steps, boxes: np.ndarray, covered: np.ndarray | None = None, every: int = 1) -> Pairs:
    """Of `boxes` [layouts, boxes, 4] in `every` step, or second step, and so on.

    They are slots, or else tiles of a map, and `covered` is then the share of each that is under a slot.
    """
    used = np.arange(min(every // 2, len(steps) - 1), len(steps), every)
    view = np.concatenate([steps.scroll, steps.scroll + steps.viewport])
    moving = len(boxes) > 1
    sides, window = (boxes[steps.layout[used]] if moving else boxes).T, view[:, None, used]
    shown = np.minimum(sides[2:], window[2:]) - np.maximum(sides[:2], window[:2]) > 1
    box, column = np.nonzero(shown[0] & shown[1])
    step = used[column]
    edges = boxes.reshape(-1, 4).T.take(steps.layout[step] * boxes.shape[1] + box if moving else box, 1)

    seconds = steps.seconds * len(steps) / len(used)
    context = context_of(steps)
    places = (rows.take(step, 1) for rows in (view, context.xs, context.ys, context.middles))
    geometry, exposure = _geometry(edges, *places)
    tile = np.zeros((2, len(box)), np.float32)
    if covered is not None:
        tile[0], tile[1] = 1, covered[box]
    rows = [*geometry, _spent(exposure, box, seconds), tile, context.features.take(step, 1)]
    return Pairs(np.concatenate(rows, dtype=np.float32), box, step, edges, seconds, boxes.shape[1])


def _geometry(
    edges: np.ndarray, view: np.ndarray, xs: np.ndarray, ys: np.ndarray, middles: np.ndarray
) -> tuple[list[np.ndarray], np.ndarray]:
    """Blocks of features on where each box is, and four ways of being exposed that add up over time."""
    near, far = np.maximum(edges[:2], view[:2]), np.minimum(edges[2:], view[2:])
    unit = 1 / (view[3] - view[1])
    width, height = far - near
    width = width * np.maximum(WINDOW_PX / (view[2] - view[0]), 1)
    whole = edges[3] - edges[1]
    top, bottom = (near[1] - view[1]) * unit, (far[1] - view[1]) * unit
    centre = (near[1] + far[1]) / 2
    dx = np.minimum(np.maximum(xs, near[0]), far[0]) - xs
    dy = (np.minimum(np.maximum(ys, near[1]), far[1]) - ys) * unit
    gaps = np.abs(dy)
    closeness = np.exp(gaps[:-1] * -19)
    central = np.exp(np.square((centre - middles) * unit) * -16)
    hover = (dx[0] == 0) & (dy[0] == 0)
    clicked = (dx[1] == 0) & (ys[-2] >= edges[1]) & (ys[-2] <= edges[3])
    exposure = np.array([height / whole, np.sqrt(closeness[0]), hover, central[0] * central[0]])
    sizes = [height * unit * np.minimum(width / COLUMN_PX, 1), width, whole * unit]
    blocks = [
        np.log([*sizes, np.maximum(edges[1], 0) * unit + 0.1]),
        np.array([top, bottom, exposure[0], hover, clicked]),
        np.exp(np.square((top + bottom) / 2 - BANDS) * -44),
        np.tanh([(centre - ys[0]) * unit * 3, (centre - ys[-2]) * unit * 2]),
        dx / (np.abs(dx) + 200),
        dy / (gaps + 0.2),
        closeness,
        central[1:],
    ]
    return blocks, exposure


def _spent(exposure: np.ndarray, box: np.ndarray, seconds: float) -> np.ndarray:
    """Log seconds of each exposure of a pair's box: so far, still to come and in all; and of the cursor's
    nearness in the few seconds around."""
    running = np.zeros((len(exposure), len(box) + 1))
    np.cumsum(exposure, axis=1, dtype=float, out=running[:, 1:])
    counts = np.bincount(box)
    ends = np.cumsum(counts)
    first, last, now = (ends - counts)[box], ends[box], np.arange(len(box))
    start, end = running.take(first, 1), running.take(last, 1)
    reach = np.array([[round(0.75 / seconds)], [round(3 / seconds)]]) if seconds else np.zeros((2, 1), int)
    around = running[1].take(np.minimum(now + 1 + reach, last)) - running[1].take(
        np.maximum(now - reach, first)
    )
    spent = np.concatenate(
        [running[:, 1:] - start, end - running[:, 1:], end - start, around], dtype=np.float32
    )
    return np.log(spent * seconds + 0.3)
