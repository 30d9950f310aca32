"""The base, meta and aggregate features of Table 2 in the pay-per-attention paper.

The paper names them without formulas; docs/paper-settings.md gives the definitions used here.
"""

from collections.abc import Sequence

import numpy as np

from core.attention.models.family import Example
from core.attention.representations.aggregates import AGGREGATES, PAIRWISE_POSITIONS, aggregate_each
from core.attention.representations.interactions import INTERACTIONS, interactions
from core.recordings.exposure import distance_to
from core.recordings.measures import main_boxes

NEAR_PX = 150  # the table's distance d
_CHUNK = 200_000  # positions times slots aggregated at once, which bounds the memory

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


def features(examples: Sequence[Example]) -> np.ndarray:
    """The features in NAMES for each slot, as float32 rows. A slot with no box has NaN throughout."""
    table = np.empty((sum(len(example.slots) for example in examples), len(NAMES)), np.float32)
    waiting: list[tuple[np.ndarray, list[np.ndarray]]] = []
    at = size = 0
    for index, example in enumerate(examples):
        if len(example.slots):
            waiting.append(_measure(example))
            size += len(example.slots) * (waiting[-1][1][0].shape[1] + 100)
        if size > _CHUNK or index + 1 == len(examples):
            aggregated = iter(aggregate_each([group for _, signals in waiting for group in signals]))
            for plain, _ in waiting:
                *cursor, slot = (next(aggregated) for _ in range(4))
                rows, of_slots = table[at : at + len(plain)], len(SLOT_SIGNALS) * len(AGGREGATES)
                rows[:, : plain.shape[1]] = plain
                rows[:, plain.shape[1] : -of_slots] = np.concatenate(cursor).ravel()
                rows[:, -of_slots:] = slot.reshape(len(plain), -1)
                at += len(plain)
            waiting, size = [], 0
    table[np.isnan(table[:, 0])] = np.nan
    return table


def _measure(example: Example) -> tuple[np.ndarray, list[np.ndarray]]:
    """The features that are single numbers, and the signals to aggregate, in four groups by length."""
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
    marks_x = np.column_stack([(boxes[:, 0] + boxes[:, 2]) / 2, boxes[:, _CORNER_X]])
    marks_y = np.column_stack([(boxes[:, 1] + boxes[:, 3]) / 2, boxes[:, _CORNER_Y]])
    to_marks = np.sqrt((marks_x[..., None] - x) ** 2 + (marks_y[..., None] - y) ** 2)
    gain = np.diff(to_marks[:, 0])
    towards, away = gain < 0, gain > 0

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
    return plain, [
        np.vstack([xy, path.t / 1000, normalised]),
        np.vstack([step, seconds, speeds, np.arctan2(move[1], move[0])]),
        np.diff(speeds) / seconds[1:],
        of_slots.reshape(len(boxes) * len(SLOT_SIGNALS), len(path)),
    ]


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
    cursor, box = centred @ centred.T / count + np.eye(2), size**2 / 12 + 1
    inverse, gap = np.linalg.inv(cursor), corner + size / 2 - mean
    ratio = np.log(box.prod(axis=1) / np.linalg.det(cursor))
    forward = (((cursor.diagonal() + gap**2) / box).sum(axis=1) - 2 + ratio) / 2
    backward = (box @ inverse.diagonal() + ((gap @ inverse) * gap).sum(axis=1) - 2 - ratio) / 2

    even = corner[..., None] + size[..., None] * (np.arange(count) + 0.5) / count
    earth_movers = np.abs(np.sort(xy, axis=1) - even).mean(axis=2).sum(axis=1)
    hausdorff = np.maximum(to_marks.min(axis=1).max(axis=1), to_marks.min(axis=2).max(axis=1))
    return np.column_stack([*intra, forward, forward + backward, earth_movers, hausdorff])
