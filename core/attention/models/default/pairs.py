"""Pairs of a box and a step in which some of it could be seen. The networks read one pair at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.attention.models.default.context import context_of
from core.attention.models.default.features import OF_THE_BOX, ROW_NAMES, stacked
from core.attention.models.default.placement import Sightings, placement_of
from core.attention.models.default.steps import Steps, steps_of
from core.attention.models.family import Example, Feeds
from core.recordings.exposure import clear_boxes, distance_to_slots, page_boxes, visible_share
from core.recordings.recording import slot_kind

MAX_READ_STEPS = 2400  # ten minutes; of a longer recording, every second step is read, or every third
SLIVER_PX = 1  # a box that shows no more than this is not in view
# The kinds of slot whose seconds have a correction of their own. Number 0 stands for every other kind.
FORMATS = {"native_ad": 1, "dd_top": 2, "dd_right": 3}


@dataclass(frozen=True, eq=False)
class Pairs:
    """A column for each pair, in order of box and then of step."""

    features: np.ndarray  # float32, with a row for each of ROW_NAMES
    box: np.ndarray
    step: np.ndarray
    edges: np.ndarray  # [4, pairs] on the page: the box, less what the page hid of it
    seconds: float  # that each pair stands for
    formats: np.ndarray  # for each box, even one that was never in view, its number in FORMATS

    @property
    def boxes(self) -> int:
        return len(self.formats)


def feeds_of(parts: Sequence[Pairs]) -> Feeds:
    """The graph's inputs. Its outputs then have a number for each box of each part."""
    counts = [len(part.box) for part in parts]
    starts = np.cumsum([0] + [part.boxes for part in parts])
    return {
        "features": np.concatenate([part.features for part in parts], axis=1),
        "seconds": np.array([part.seconds for part in parts], np.float32).repeat(counts),
        "slot": np.concatenate([part.box + start for part, start in zip(parts, starts, strict=False)]),
        "zeros": np.zeros(starts[-1], np.float32),
        "format": np.concatenate([part.formats for part in parts]),
    }


def slot_pairs(example: Example, steps: Steps | None = None, most_steps: int = MAX_READ_STEPS) -> Pairs:
    """The pairs of an example's slots. Pass `steps` to read other steps than the usual ones."""
    recording, line, slots = example.recording, example.timeline, example.slots
    steps = steps or steps_of(recording, line)
    read = steps.spread(most_steps)
    rows = steps.row[read]
    whole, clear = (boxes(recording, line, rows)[slots] for boxes in (page_boxes, clear_boxes))
    box, column, window, area = _in_window(clear, steps, read)
    whole, clear = (_of_pairs(boxes, box, column) for boxes in (whole, clear))

    filled, under_cursor = np.ones(len(box), np.float32), np.ones(len(box), bool)
    if recording.slots.sight:  # then a slot can have holes, such as a dialog over its middle
        whole_area = (whole[2] - whole[0]) * (whole[3] - whole[1])
        visible_area = visible_share(recording, line, rows)[slots[box], column] * whole_area
        filled = np.minimum(visible_area / area, 1)
        x, y = (steps.cursor + steps.scroll)[:, read]
        under_cursor = distance_to_slots(recording, line, x, y, rows)[slots[box], column] == 0
    columns, shown = (box, whole, clear, window, filled, under_cursor), filled > 0
    seen = Sightings(*(columns if shown.all() else (values[..., shown] for values in columns)))
    formats = np.array([FORMATS.get(slot_kind(recording.slots.names[slot]), 0) for slot in slots], np.int64)
    return _pairs(seen, steps, read[column[shown]], len(read), formats, {"is_tile": 0, "under_slots": 0})


def tile_pairs(tiles: np.ndarray, under_slots: np.ndarray, steps: Steps, most_steps: int) -> Pairs:
    """The pairs of a map's tiles, [tiles, 4]. `under_slots` is the share of each that slots lie over."""
    read = steps.spread(most_steps)
    box, column, window, _ = _in_window(tiles[:, None], steps, read)
    edges = tiles.T.take(box, axis=1)
    seen = Sightings(box, edges, edges, window, np.ones(len(box), np.float32), np.ones(len(box), bool))
    of_tiles = {"is_tile": 1, "under_slots": under_slots[box]}
    return _pairs(seen, steps, read[column], len(read), np.zeros(len(tiles), np.int64), of_tiles)


def _in_window(boxes: np.ndarray, steps: Steps, read: np.ndarray) -> tuple[np.ndarray, ...]:
    """Find where `boxes`, [boxes, steps read or 1, 4], reach into the window.

    For each such pair this returns the box, the index into `read`, the window and the area in the window.
    """
    windows = np.concatenate([steps.scroll, steps.scroll + steps.viewport]).take(read, axis=1)
    width = np.minimum(boxes[..., 2], windows[2]) - np.maximum(boxes[..., 0], windows[0])
    height = np.minimum(boxes[..., 3], windows[3]) - np.maximum(boxes[..., 1], windows[1])
    inside = (width > SLIVER_PX) & (height > SLIVER_PX)
    box, column = np.nonzero(inside)
    return box, column, windows.take(column, axis=1), (width * height)[inside]


def _of_pairs(boxes: np.ndarray, box: np.ndarray, column: np.ndarray) -> np.ndarray:
    """Each pair's box as [4, pairs], from [boxes, steps read, 4], or [boxes, 1, 4] if they never move."""
    places = boxes.shape[1]
    return boxes.reshape(-1, 4).T.take(box * places + column if places > 1 else box, axis=1)


def _pairs(
    seen: Sightings, steps: Steps, step: np.ndarray, steps_read: int, formats: np.ndarray, of_tiles: dict
) -> Pairs:
    seconds = steps.seconds * len(steps) / steps_read
    of_steps, landmarks = context_of(steps)
    features = np.empty((len(ROW_NAMES), len(step)), np.float32)
    stacked(OF_THE_BOX, placement_of(seen, landmarks.at(step), seconds) | of_tiles, features)
    of_steps.take(step, axis=1, out=features[-len(of_steps) :], mode="clip")
    return Pairs(features, seen.box, step, seen.clear, seconds, formats)
