"""A recording as another set-up would have made it. Training mixes these in, and the benchmark tests them."""

from dataclasses import replace

import numpy as np

from core.recordings.polling import POLL_MS
from core.recordings.recording import Events, Kind, Recording

# How `with_other_boxes` changes a box. Lengths are shares of the box's own width or height.
NUDGE_SPREADS, MAX_NUDGE = (0.04, 0.12, 0.04, 0.12), 0.3  # for its left, top, right and bottom
NARROWED_SHARE, MAX_NARROWING = 0.06, 0.7
STRETCHED_SHARE, STRETCH_RANGE = 0.1, (-0.3, 2.5)


def polled(recording: Recording) -> Recording:
    """The recording with its cursor read by a timer every 150 ms: late, and only if it has moved."""
    events = recording.events
    moves = np.flatnonzero(events.kind == Kind.MOVE.value)
    t, kept = events.t.copy(), np.ones(len(events), bool)
    next_ticks = np.ceil(t[moves] / POLL_MS) * POLL_MS
    t[moves] = np.minimum(next_ticks, recording.duration)
    kept[moves[:-1]] = np.diff(t[moves]) > 0
    columns = (column[kept] for column in (t, events.kind, events.x, events.y, events.target))
    return replace(recording, events=Events.of(*columns, targets=events.targets))  # type: ignore[misc]


def scaled(recording: Recording, wide: float, tall: float) -> Recording:
    """The recording with the window, the page and everything on it stretched by these factors."""
    events, slots, fixations = recording.events, recording.slots, recording.fixations
    return replace(
        recording,
        events=replace(events, x=events.x * wide, y=events.y * tall),
        viewport=(recording.viewport[0] * wide, recording.viewport[1] * tall),
        page=(recording.page[0] * wide, recording.page[1] * tall),
        slots=replace(slots, boxes=slots.boxes * np.array([wide, tall, wide, tall], np.float32)),
        fixations=fixations and replace(fixations, x=fixations.x * wide, y=fixations.y * tall),
    )


def without_offsets(recording: Recording) -> Recording:
    """The recording as from a log that says when the page scrolled, but not to where."""
    events = recording.events
    x, y = (np.where(events.kind == Kind.SCROLL.value, np.nan, axis) for axis in (events.x, events.y))
    return replace(recording, events=replace(events, x=x, y=y))


def without_cursor(recording: Recording) -> Recording:
    """The recording with no pointer at all: no moves, and no clicks. It lasts as long as it did."""
    events = recording.events
    kept = ~events.is_pointer
    ending = {"t": recording.duration, "kind": Kind.END, "x": 0, "y": 0}
    columns = {name: np.append(getattr(events, name)[kept], last) for name, last in ending.items()}
    return replace(recording, events=Events.of(**columns))


def with_other_boxes(recording: Recording, rng: np.random.Generator) -> Recording:
    """The recording with every slot's edges nudged, and some slots narrowed or made longer."""
    count = len(recording.slots)
    shifts = rng.normal(0, NUDGE_SPREADS, (count, 4)).clip(-MAX_NUDGE, MAX_NUDGE)
    left, right = np.sort(rng.uniform(0, MAX_NARROWING, (2, count)), axis=0)
    narrowed = rng.random((count, 1)) < NARROWED_SHARE
    shifts[:, ::2] = np.where(narrowed, np.column_stack([left, right - MAX_NARROWING]), shifts[:, ::2])
    stretched = rng.random(count) < STRETCHED_SHARE
    shifts[:, 3] += np.where(stretched, rng.uniform(*STRETCH_RANGE, count), 0)
    boxes = recording.slots.boxes
    boxes = boxes + np.tile(boxes[..., 2:] - boxes[..., :2], 2) * shifts.astype(np.float32)
    return replace(recording, slots=replace(recording.slots, boxes=boxes))
