"""The base, meta and aggregate features of Table 2 in the pay-per-attention paper.

The paper names them without formulas; docs/paper-settings.md gives the definitions used here.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.attention.models.family import Example
from core.attention.representations.aggregates import AGGREGATES, PAIRWISE_POSITIONS, aggregate_each
from core.attention.representations.interactions import INTERACTIONS, interactions
from core.base.chunks import chunks_by_weight
from core.recordings.exposure import distance_to
from core.recordings.measures import main_boxes

NEAR_PX = 150  # the table's distance d
_CHUNK = 200_000  # positions times slots aggregated at once, which bounds the memory
_SLOT_OVERHEAD = 100  # the memory that a slot takes besides its signals, counted in positions

BASE = ("viewport_width", "viewport_height", "positions", "unique_positions", "unique_normalised_positions")
META = (
    *("moves_towards", "moves_away", "near_moves_towards", "near_moves_away", "near_positions"),
    *("travel_px", "travel_inside_px", "travel_outside_px"),
    *INTERACTIONS,
)
SPREAD = (
    *("intra_distance_inside_px", "intra_distance_outside_px"),
    *("kl_divergence", "symmetric_kl_divergence", "earth_movers_px", "hausdorff_px"),
)
CURSOR_SIGNALS = (
    *("x", "y", "time", "normalised_x", "normalised_y"),
    *("step", "step_duration", "speed", "normalised_speed", "angle"),
    *("acceleration", "normalised_acceleration"),
)
SLOT_SIGNALS = (
    *("distance", "inside", "centre_distance"),
    *("top_left_distance", "top_right_distance", "bottom_left_distance", "bottom_right_distance"),
)
NAMES = (
    *BASE,
    *META,
    *SPREAD,
    *(f"{signal}.{function}" for signal in CURSOR_SIGNALS + SLOT_SIGNALS for function in AGGREGATES),
)
_CORNER_X, _CORNER_Y = [0, 2, 0, 2], [1, 1, 3, 3]


class _Measured(NamedTuple):
    """One example's features, before its signals are aggregated."""

    plain: np.ndarray  # [slots, features]: those that are single numbers
    # Each is [signals, values]. They are of the cursor's positions, of its steps, of the changes between
    # steps, and last of each slot in turn.
    signals: list[np.ndarray]


def features(examples: Sequence[Example]) -> np.ndarray:
    """The features in NAMES for each slot, as float32 rows. A slot with no box has NaN throughout."""
    table = np.empty((sum(len(example.slots) for example in examples), len(NAMES)), np.float32)
    measured = (_measure(example) for example in examples if len(example.slots))
    of_slots_from = len(NAMES) - len(SLOT_SIGNALS) * len(AGGREGATES)  # the first column of those aggregates
    at = 0
    for chunk in chunks_by_weight(measured, _size, _CHUNK):
        aggregated = iter(aggregate_each([group for one in chunk for group in one.signals]))
        for plain, signals in chunk:
            *of_cursor, of_slots = (next(aggregated) for _ in signals)
            rows = table[at : at + len(plain)]
            rows[:, : plain.shape[1]] = plain
            rows[:, plain.shape[1] : of_slots_from] = np.concatenate(of_cursor).ravel()
            rows[:, of_slots_from:] = of_slots.reshape(len(plain), -1)
            at += len(plain)
    table[np.isnan(table[:, 0])] = np.nan
    return table


def _size(measured: _Measured) -> int:
    return len(measured.plain) * (measured.signals[0].shape[1] + _SLOT_OVERHEAD)


def _measure(example: Example) -> _Measured:
    recording = example.recording
    path, line = example.polling(recording), example.timeline
    boxes = main_boxes(recording)[example.slots].astype(np.float64)
    boxless = np.isnan(boxes).any(axis=1)
    boxes[boxless] = 0
    x, y = xy = path.xy.T
    rows = line.rows_at(path.t)
    viewport = np.fmax(line.viewport[rows], 1).T
    normalised = (xy - line.scroll[rows].T) / viewport

    move, seconds = np.diff(xy), np.maximum(np.diff(path.t), 1) / 1000
    step = np.hypot(*move)
    speeds = np.array([step, np.hypot(*move / viewport[:, 1:])]) / seconds

    distance = distance_to(boxes[:, None], x, y)
    inside, near = distance == 0, distance <= NEAR_PX
    # A slot's marks are its centre and its four corners.
    marks_x = np.column_stack([(boxes[:, 0] + boxes[:, 2]) / 2, boxes[:, _CORNER_X]])
    marks_y = np.column_stack([(boxes[:, 1] + boxes[:, 3]) / 2, boxes[:, _CORNER_Y]])
    to_marks = np.sqrt((marks_x[..., None] - x) ** 2 + (marks_y[..., None] - y) ** 2)
    gain = np.diff(to_marks[:, 0])
    towards, away = gain < 0, gain > 0

    # A position as a complex number is one value, which `unique` sorts quickly.
    hundredths = np.floor(normalised * 100)
    unique = [len(np.unique(across + 1j * down)) for across, down in (xy, hundredths)]
    plain = np.column_stack(
        [
            np.tile([*recording.viewport, len(path), *unique], (len(boxes), 1)),
            *(
                counted.sum(axis=1)
                for counted in (towards, away, towards & near[:, 1:], away & near[:, 1:], near)
            ),
            np.full(len(boxes), step.sum()),
            inside[:, 1:] @ step,
            ~inside[:, 1:] @ step,
            interactions(recording, line)[example.slots],
            _spread(xy, boxes, inside, to_marks),
        ]
    )
    plain[boxless] = np.nan
    of_slots = np.concatenate([distance[:, None], inside[:, None], to_marks], axis=1)
    signals = [
        np.vstack([xy, path.t / 1000, normalised]),
        np.vstack([step, seconds, speeds, np.arctan2(move[1], move[0])]),
        np.diff(speeds) / seconds[1:],
        of_slots.reshape(len(boxes) * len(SLOT_SIGNALS), len(path)),
    ]
    return _Measured(plain, signals)


def _spread(xy: np.ndarray, boxes: np.ndarray, inside: np.ndarray, to_marks: np.ndarray) -> np.ndarray:
    """For each slot, how the positions lie against each other and against an evenly filled box."""
    count = xy.shape[1]
    if not count:
        return np.zeros((len(boxes), len(SPREAD)))
    x, y = xy[:, :PAIRWISE_POSITIONS]
    apart = np.sqrt((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2)
    within = inside[:, :PAIRWISE_POSITIONS].astype(np.float64)
    intra = [((side @ apart) * side).sum(axis=1) / 2 for side in (within, 1 - within)]

    # Normal distributions with each one's mean and covariance. A pixel more keeps them from being flat.
    corner, size = boxes[:, :2], boxes[:, 2:] - boxes[:, :2]
    mean = xy.mean(axis=1)
    centred = xy - mean[:, None]
    cursor = centred @ centred.T / count + np.eye(2)
    box = size**2 / 12 + 1  # the variance of a uniform distribution is a twelfth of its width squared
    inverse, gap = np.linalg.inv(cursor), corner + size / 2 - mean
    ratio = np.log(box.prod(axis=1) / np.linalg.det(cursor))
    forward = (((cursor.diagonal() + gap**2) / box).sum(axis=1) - 2 + ratio) / 2
    backward = (box @ inverse.diagonal() + ((gap @ inverse) * gap).sum(axis=1) - 2 - ratio) / 2

    even = corner[..., None] + size[..., None] * (np.arange(count) + 0.5) / count
    earth_movers = np.abs(np.sort(xy, axis=1) - even).mean(axis=2).sum(axis=1)
    hausdorff = np.maximum(to_marks.min(axis=1).max(axis=1), to_marks.min(axis=2).max(axis=1))
    return np.column_stack([*intra, forward, forward + backward, earth_movers, hausdorff])
