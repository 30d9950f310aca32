"""Putting a recording's slots together from reports of how each of them changed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from core.recordings.recording import Sight, Slots

MAX_SLOTS = 200
MAX_LAYOUTS = 20_000
MAX_PARTS = 32  # of one slot at one time
MAX_EVENTS_TIMES_SLOTS = 20_000_000  # bounds the memory that measuring one recording takes

Box = Sequence[float]
Shape = tuple[tuple[float, ...], ...]  # a slot's clear parts, as shares of its width and height
WHOLE: Shape = ((0.0, 0.0, 1.0, 1.0),)


class SlotPlace(NamedTuple):
    """Where a slot is, and what can be seen of it."""

    box: Box  # on the page or, if it is pinned, in the window
    pinned: bool = False
    empty: bool = False
    # The boxes that the page leaves clear, in pixels from the slot's top left. None stands for all of it.
    parts: Sequence[Box] | None = None
    framed: bool = False  # it holds a frame, which keeps its clicks from the page


# At a time, the new place of each slot that changed, or None for one that has left the page.
Change = tuple[int, Mapping[str, SlotPlace | None]]


def slots_from(changes: Sequence[Change], events: int) -> tuple[Slots, tuple[str, ...]]:
    """The slots of a recording that has this many events, and notes on anything that had to be left out."""
    names = tuple(dict.fromkeys(name for _, places in changes for name, place in places.items() if place))
    if len(names) > MAX_SLOTS or len(names) * events > MAX_EVENTS_TIMES_SLOTS:
        return Slots.fixed({}), (f"{len(names):,} slots over {events:,} events are too many to measure.",)
    if not names:
        return Slots.fixed({}), ()

    all_times = np.unique([t for t, _ in changes])
    times = all_times[:: len(all_times) // MAX_LAYOUTS + 1]
    notes = (
        (f"{len(times):,} of {len(all_times):,} layouts are used.",) if len(times) < len(all_times) else ()
    )
    places, which = _in_force(changes, names, times)

    boxes = np.array([place.box for place in places], np.float32)
    boxes[(boxes[:, 2:] <= boxes[:, :2]).any(axis=1)] = np.nan
    shapes = {WHOLE: 0}
    shape = np.array([shapes.setdefault(_shape(place), len(shapes)) for place in places], np.int32)
    pinned = np.array([place.pinned for place in places])
    filled = {name for _, changed in changes for name, place in changed.items() if place and not place.empty}
    sight = None
    if len(shapes) > 1 or pinned.any():
        served = np.array([name in filled for name in names])
        sight = Sight(pinned[which], shape[which], shapes_table(list(shapes)), served)
    framed = {name for _, changed in changes for name, place in changed.items() if place and place.framed}
    return Slots(names, times.astype(np.int32), boxes[which], sight, tuple(sorted(framed))), notes


def _in_force(
    changes: Sequence[Change], names: Sequence[str], times: np.ndarray
) -> tuple[list[SlotPlace], np.ndarray]:
    """Every place that was reported, and [times, slots]: which of them each slot had at each time."""
    absent = SlotPlace((0, 0, 0, 0))
    places = [absent]
    columns = {name: column for column, name in enumerate(names)}
    which = np.zeros((len(times) + 1, len(names)), np.int32)  # the last row takes what came after `times`
    ordered = sorted(changes, key=lambda change: change[0])
    for row, (_, changed) in zip(np.searchsorted(times, [t for t, _ in ordered]), ordered, strict=True):
        for name, place in changed.items():
            if name in columns:
                which[row, columns[name]] = len(places)
                places.append(place or absent)
    return places, np.maximum.accumulate(which[:-1], axis=0)


def _shape(place: SlotPlace) -> Shape:
    """A place's clear parts, as shares of its width and height."""
    if place.empty:
        return ()
    if place.parts is None:
        return WHOLE
    size = place.box[2] - place.box[0], place.box[3] - place.box[1]
    if min(size) <= 0:
        return ()
    shares = (
        tuple(min(max(edge / length, 0.0), 1.0) for edge, length in zip(part, size * 2, strict=True))
        for part in place.parts
    )
    return tuple(part for part in shares if part[0] < part[2] and part[1] < part[3])


def shapes_table(shapes: Sequence[Shape]) -> np.ndarray:
    """The shapes as `Sight` holds them."""
    table = np.full((len(shapes), max(map(len, shapes)), 4), np.nan, np.float32)
    for row, shape in enumerate(shapes):
        if shape:
            table[row, : len(shape)] = shape
    return table
