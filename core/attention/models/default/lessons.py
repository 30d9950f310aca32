"""What one update learns from: a few recordings, each varied afresh."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from core.attention.models.default.features import Pairs, pairs_of
from core.attention.models.default.steps import Steps, fixated_share, steps_of
from core.attention.models.default.tiles import MAP_STEPS, covered, tiles_of
from core.attention.models.default.variations import polled, scaled, with_other_boxes, without_offsets
from core.attention.models.family import Example
from core.recordings.labels.eye import NOTICED_MS, fixation_seconds
from core.recordings.measures import main_boxes
from core.recordings.recording import Recording
from core.recordings.timeline import timeline

MAX_READ = 400  # steps of one recording
TILES = 30


@dataclass(frozen=True, eq=False)
class Lesson:
    features: np.ndarray  # [features, pairs]
    seconds: np.ndarray  # for each pair
    looked: np.ndarray  # for each pair, the share of its step that was fixated; 0 with no eye tracker
    box: np.ndarray  # for each pair
    noticed: np.ndarray  # for each box, from 0 to 1; NaN for a tile
    source: np.ndarray  # for each box, the index of its example


def lessons_of(
    example: Example, source: int, labels: np.ndarray | None, rng: np.random.Generator
) -> list[Lesson]:
    """With no `labels` the fixations teach, and they can label boxes that were never on the page."""
    recording = _varied(example.recording, rng)
    steps = steps_of(recording, timeline(recording), rng.random())
    if rng.random() < 0.1:
        steps = replace(steps, click=None)
    every = steps.stride(MAX_READ)
    if labels is not None:
        return [
            _lesson(pairs_of(steps, recording.slots.boxes[:, example.slots], every=every), labels, source)
        ]

    other = with_other_boxes(recording, rng)
    slots = pairs_of(steps, other.slots.boxes[:, example.slots], every=every)
    # A label softened near the threshold says more than its one bit.
    ratio = (NOTICED_MS / 1000 + 0.05) / (fixation_seconds(other)[example.slots] + 0.05)
    tiles = _some_tiles(recording, steps, rng)
    return [
        _lesson(pairs, noticed, source, fixated_share(recording.fixations, steps, pairs.step, pairs.edges))
        for pairs, noticed in ((slots, 1 / (1 + ratio**2.5)), (tiles, np.full(tiles.boxes, np.nan)))
        if recording.fixations
    ]


def joined(lessons: Sequence[Lesson]) -> Lesson:
    starts = np.cumsum([0] + [len(lesson.noticed) for lesson in lessons[:-1]])
    lessons = [replace(one, box=one.box + start) for one, start in zip(lessons, starts, strict=True)]
    return Lesson(
        *(np.concatenate([getattr(one, f.name) for one in lessons], axis=-1) for f in fields(Lesson))
    )


def _varied(recording: Recording, rng: np.random.Generator) -> Recording:
    if rng.random() < 0.2:
        recording = polled(recording)
    if rng.random() < 0.06:
        recording = without_offsets(recording)
    zoom = float(np.exp(rng.uniform(-0.2, 0.2)))
    return scaled(recording, zoom, zoom)


def _some_tiles(recording: Recording, steps: Steps, rng: np.random.Generator) -> Pairs:
    """Often with most slots unmarked, as on a page that marks only its ad."""
    tiles = rng.permutation(tiles_of(steps, rng.random(2)))[:TILES]
    marked = rng.random(len(recording.slots)) < rng.choice([1, 1, 0.15])
    return pairs_of(
        steps, tiles[None], covered(tiles, main_boxes(recording)[marked]), steps.stride(MAP_STEPS)
    )


def _lesson(pairs: Pairs, noticed: np.ndarray, source: int, looked: np.ndarray | None = None) -> Lesson:
    seconds = np.full(len(pairs.box), pairs.seconds, np.float32)
    looked = np.zeros_like(seconds) if looked is None else looked
    return Lesson(
        pairs.features, seconds, looked, pairs.box, noticed.astype(np.float32), np.full(pairs.boxes, source)
    )
