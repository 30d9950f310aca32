"""What one update of the networks learns from: a few recordings, each varied afresh."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from core.attention.models.default.pairs import Pairs, slot_pairs, tile_pairs
from core.attention.models.default.steps import Steps, fixated_share, steps_of
from core.attention.models.default.tiles import MAP_STEPS, covered, tiles_of
from core.attention.models.default.variations import polled, scaled, with_other_boxes, without_offsets
from core.attention.models.family import Example
from core.recordings.labels.eye import fixation_seconds
from core.recordings.labels.source import NOTICED_S
from core.recordings.measures import main_boxes
from core.recordings.recording import Recording
from core.recordings.timeline import timeline

MAX_TAUGHT_STEPS = 400  # of one recording
TILES = 30  # of one recording
# How often a recording is shown with its cursor polled, with no scroll offsets, and with no clicks.
POLLED_SHARE, NO_OFFSETS_SHARE, NO_CLICKS_SHARE = 0.2, 0.06, 0.1
MAX_LOG_ZOOM = 0.2
# The share of slots that a map's tiles are told of. One is drawn at random, as some pages mark only the ad.
MARKED_SHARES = (1, 1, 0.15)
# A label is softened near its threshold, where it then says more than its one bit.
LABEL_SHARPNESS, LABEL_FLOOR_S = 2.5, 0.05


@dataclass(frozen=True, eq=False)
class Lesson:
    """Pairs of a box and a step, with the answers that the networks should give."""

    features: np.ndarray  # [features, pairs]
    seconds: np.ndarray  # for each pair
    looked: np.ndarray  # for each pair, the share of its step that was fixated; 0 with no eye tracker
    box: np.ndarray  # for each pair
    noticed: np.ndarray  # for each box, from 0 to 1; NaN for a tile
    source: np.ndarray  # for each box, the index of its example


def lessons_of(
    example: Example, source: int, labels: np.ndarray | None, rng: np.random.Generator
) -> list[Lesson]:
    """A lesson on the example's slots and then, if the fixations teach, one on some tiles of its map.

    The fixations teach when there are no `labels`. They can label boxes that were never on the page.
    """
    recording = _varied(example.recording, rng)
    line = timeline(recording)
    steps = steps_of(recording, line, rng.random())
    if rng.random() < NO_CLICKS_SHARE:
        steps = replace(steps, click=None)
    if labels is not None:
        pairs = slot_pairs(Example(recording, example.slots, line), steps, MAX_TAUGHT_STEPS)
        return [_lesson(pairs, labels, source, np.zeros(len(pairs.box), np.float32))]

    fixations = recording.fixations
    assert fixations is not None
    other = with_other_boxes(recording, rng)
    slots = slot_pairs(Example(other, example.slots, line), steps, MAX_TAUGHT_STEPS)
    shortfall = (NOTICED_S + LABEL_FLOOR_S) / (fixation_seconds(other)[example.slots] + LABEL_FLOOR_S)
    tiles = _some_tiles(recording, steps, rng)
    taught = ((slots, 1 / (1 + shortfall**LABEL_SHARPNESS)), (tiles, np.full(tiles.boxes, np.nan)))
    return [
        _lesson(pairs, noticed, source, fixated_share(fixations, steps, pairs.step, pairs.edges))
        for pairs, noticed in taught
    ]


def joined(lessons: Sequence[Lesson]) -> Lesson:
    """Several lessons as one, with their boxes numbered through."""
    starts = np.cumsum([0] + [len(lesson.noticed) for lesson in lessons[:-1]])
    lessons = [replace(one, box=one.box + start) for one, start in zip(lessons, starts, strict=True)]
    return Lesson(
        *(np.concatenate([getattr(one, field.name) for one in lessons], axis=-1) for field in fields(Lesson))
    )


def _varied(recording: Recording, rng: np.random.Generator) -> Recording:
    """The recording at a random zoom, and sometimes as a poorer logger would have made it."""
    if rng.random() < POLLED_SHARE:
        recording = polled(recording)
    if rng.random() < NO_OFFSETS_SHARE:
        recording = without_offsets(recording)
    zoom = float(np.exp(rng.uniform(-MAX_LOG_ZOOM, MAX_LOG_ZOOM)))
    return scaled(recording, zoom, zoom)


def _some_tiles(recording: Recording, steps: Steps, rng: np.random.Generator) -> Pairs:
    tiles = rng.permutation(tiles_of(steps, rng.random(2)))[:TILES]
    marked = rng.random(len(recording.slots)) < rng.choice(MARKED_SHARES)
    return tile_pairs(tiles, covered(tiles, main_boxes(recording)[marked]), steps, MAP_STEPS)


def _lesson(pairs: Pairs, noticed: np.ndarray, source: int, looked: np.ndarray) -> Lesson:
    sources = np.full(pairs.boxes, source)
    return Lesson(pairs.features, pairs.seconds, looked, pairs.box, noticed.astype(np.float32), sources)
