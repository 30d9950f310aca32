"""Pairs of a box and a step in which some of it could be seen. The networks read one pair at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from core.attention.models.default.context import context_of
from core.attention.models.default.features import OF_THE_BOX, ROW_NAMES, write_rows
from core.attention.models.default.placement import Sightings, placement_of
from core.attention.models.default.sequence import StepSequence
from core.attention.models.default.steps import Steps, steps_of
from core.attention.models.family import Example, Feeds
from core.recordings.exposure import clear_boxes, distance_to_slots, page_boxes, visible_share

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
    seconds: np.ndarray  # that each pair stands for
    formats: np.ndarray  # for each box, even one that was never in view, its number in FORMATS

    @property
    def boxes(self) -> int:
        return len(self.formats)


@dataclass(frozen=True, eq=False)
class InView:
    """When each of one recording's boxes could be seen."""

    steps: Steps
    seen: Sightings
    step: np.ndarray  # of each sighting
    steps_read: int
    formats: np.ndarray  # as in Pairs
    under_slots: np.ndarray | None = None  # only for tiles: the share of each that slots lie over


def pairs_of(parts: Sequence[InView]) -> Pairs:
    """The pairs of all the parts, with their boxes and their steps numbered through.

    Many recordings at once take far less time than one after another.
    """
    steps = StepSequence([part.steps for part in parts])
    counts = [len(part.step) for part in parts]
    boxes = [len(part.formats) for part in parts]
    columns = ([getattr(part.seen, field.name) for part in parts] for field in fields(Sightings))
    seen = Sightings(*(np.concatenate(column, axis=-1) for column in columns))
    seen = replace(seen, box=seen.box + (np.cumsum(boxes) - boxes).repeat(counts))
    step = np.concatenate([part.step for part in parts]) + steps.starts.repeat(counts)
    per_step = [part.steps.seconds * len(part.steps) / part.steps_read for part in parts]
    seconds = np.array(per_step, np.float32).repeat(counts)
    under_slots = [
        np.zeros(len(part.formats)) if part.under_slots is None else part.under_slots for part in parts
    ]
    of_tiles = {
        "is_tile": np.array([part.under_slots is not None for part in parts]).repeat(counts),
        "under_slots": np.concatenate(under_slots)[seen.box],
    }

    of_steps, landmarks = context_of(steps)
    features = np.empty((len(ROW_NAMES), len(step)), np.float32)
    write_rows(OF_THE_BOX, placement_of(seen, landmarks.at(step), seconds) | of_tiles, features)
    of_steps.take(step, axis=1, out=features[-len(of_steps) :], mode="clip")
    formats = np.concatenate([part.formats for part in parts])
    return Pairs(features, seen.box, step, seen.clear, seconds, formats)


def feeds_of(pairs: Pairs) -> Feeds:
    """The graph's inputs. Its outputs then have a number for each box."""
    return {
        "features": pairs.features,
        "seconds": pairs.seconds,
        "slot": pairs.box,
        "zeros": np.zeros(pairs.boxes, np.float32),
        "format": pairs.formats,
    }


def slot_pairs(example: Example, steps: Steps | None = None, most_steps: int = MAX_READ_STEPS) -> Pairs:
    """The pairs of one example's slots. Pass `steps` to read other steps than the usual ones."""
    return pairs_of([slots_in_view(example, steps, most_steps)])


def slots_in_view(example: Example, steps: Steps | None = None, most_steps: int = MAX_READ_STEPS) -> InView:
    """When each of the example's slots could be seen, in at most `most_steps` evenly spread steps."""
    recording, line, slots = example.recording, example.timeline, example.slots
    steps = steps or steps_of(recording, line)
    read = steps.spread(most_steps)
    rows = steps.row[read]
    whole = page_boxes(recording, line, rows)[slots]
    clear = clear_boxes(recording, line, rows)[slots] if recording.slots.sight else whole
    seen, column, area = _in_window(whole, clear, steps, read)
    if recording.slots.sight:  # then a slot can have holes, such as a dialog over its middle
        slot, (left, top, right, bottom) = slots[seen.box], seen.whole
        visible_area = visible_share(recording, line, rows)[slot, column] * ((right - left) * (bottom - top))
        x, y = (steps.cursor + steps.scroll)[:, read]
        under_cursor = distance_to_slots(recording, line, x, y, rows)[slot, column] == 0
        seen = replace(seen, filled=np.minimum(visible_area / area, 1), under_cursor=under_cursor)
        shown = seen.filled > 0
        seen, column = Sightings(*(values[..., shown] for values in vars(seen).values())), column[shown]
    formats = np.array([FORMATS.get(kind, 0) for kind in recording.slots.kinds], np.int64)[slots]
    return InView(steps, seen, read[column], len(read), formats)


def tile_pairs(tiles: np.ndarray, under_slots: np.ndarray, steps: Steps, most_steps: int) -> Pairs:
    """The pairs of a map's tiles, [tiles, 4]. `under_slots` is the share of each that slots lie over."""
    read = steps.spread(most_steps)
    boxes = tiles[:, None]
    seen, column, _ = _in_window(boxes, boxes, steps, read)
    formats = np.zeros(len(tiles), np.int64)
    return pairs_of([InView(steps, seen, read[column], len(read), formats, under_slots)])


def _in_window(
    whole: np.ndarray, clear: np.ndarray, steps: Steps, read: np.ndarray
) -> tuple[Sightings, np.ndarray, np.ndarray]:
    """Find where the `clear` boxes, [boxes, steps read or 1, 4], reach into the window.

    This returns the sightings, as if no box had a hole, and for each its index into `read` and its area.
    """
    windows = np.concatenate([steps.scroll, steps.scroll + steps.viewport]).take(read, axis=1)
    width = np.minimum(clear[..., 2], windows[2]) - np.maximum(clear[..., 0], windows[0])
    height = np.minimum(clear[..., 3], windows[3]) - np.maximum(clear[..., 1], windows[1])
    inside = (np.minimum(width, height) > SLIVER_PX).ravel().nonzero()[0]
    box = inside // len(read)
    column = inside - box * len(read)
    whole_edges = _of_pairs(whole, box, column)
    clear_edges = whole_edges if clear is whole else _of_pairs(clear, box, column)
    yes = np.ones(len(box), bool)
    seen = Sightings(box, whole_edges, clear_edges, windows.take(column, axis=1), yes.astype(np.float32), yes)
    return seen, column, (width * height).take(inside)


def _of_pairs(boxes: np.ndarray, box: np.ndarray, column: np.ndarray) -> np.ndarray:
    """Each pair's box as [4, pairs], from [boxes, steps read, 4], or [boxes, 1, 4] if they never move."""
    places = boxes.shape[1]
    return boxes.reshape(-1, 4).T.take(box * places + column if places > 1 else box, axis=1)
