"""A recording as another set-up would have made it. Training mixes these in, and the benchmark tests them."""

from dataclasses import replace

import numpy as np

from core.recordings.recording import Events, Kind, Recording

POLL_MS = 150


def polled(recording: Recording) -> Recording:
    """With the cursor read every 150 ms, as the papers' tracker reads it: late, and only if it moved."""
    events = recording.events
    moves = np.flatnonzero(events.kind == Kind.MOVE.value)
    t, kept = events.t.copy(), np.ones(len(events), bool)
    t[moves] = np.minimum(-(-t[moves] // POLL_MS) * POLL_MS, recording.duration)
    kept[moves[:-1]] = np.diff(t[moves]) > 0
    columns = (column[kept] for column in (t, events.kind, events.x, events.y, events.target))
    return replace(recording, events=Events.of(*columns, targets=events.targets))  # type: ignore[misc]


def scaled(recording: Recording, wide: float, tall: float) -> Recording:
    """With the window, the page and all on it stretched."""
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
    """From a log that says when the page scrolled, but not to where."""
    events = recording.events
    x, y = (np.where(events.kind == Kind.SCROLL.value, np.nan, axis) for axis in (events.x, events.y))
    return replace(recording, events=replace(events, x=x, y=y))


def with_other_boxes(recording: Recording, rng: np.random.Generator) -> Recording:
    """With every slot's edges nudged, and some slots narrowed or stretched over their neighbours."""
    count = len(recording.slots)
    shifts = rng.normal(0, (0.04, 0.12, 0.04, 0.12), (count, 4)).clip(-0.3, 0.3)  # in widths and heights
    left, right = np.sort(rng.uniform(0, 0.7, (2, count)), axis=0)
    shifts[:, ::2] = np.where(rng.random((count, 1)) < 0.06, np.c_[left, right - 0.7], shifts[:, ::2])
    shifts[:, 3] += np.where(rng.random(count) < 0.1, rng.uniform(-0.3, 2.5, count), 0)
    boxes = recording.slots.boxes
    boxes = boxes + np.tile(boxes[..., 2:] - boxes[..., :2], 2) * shifts.astype(np.float32)
    return replace(recording, slots=replace(recording.slots, boxes=boxes))
