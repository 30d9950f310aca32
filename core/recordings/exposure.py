"""How much of each slot could be seen, and where, in each row of a timeline.

Every measure, estimate, map and bill takes what was visible from here. A slot's pixels can be seen if they
are inside the window and the page neither clips, fades nor covers them. Whether anyone was there to look is
another question, which the timeline answers.

`rows` always picks rows of the timeline, and may repeat them. Left out, it means all of them.
"""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from core.recordings.recording import Recording
from core.recordings.timeline import Timeline

Rows = np.ndarray | slice
EVERY_ROW = slice(None)
LEAST_AREA_PX = 1e-6  # avoids dividing by 0 for a slot with no area

# The reasons for which a slot is no impression, and so has no estimate.
NOT_SERVED = "not served: the slot was empty"
CARRIED_OVER = "counted in an earlier page view"
NO_IMPRESSION = (NOT_SERVED, CARRIED_OVER)


def visible_share(recording: Recording, line: Timeline, rows: Rows = EVERY_ROW) -> np.ndarray:
    """[slots, rows]: the share of each slot's pixels that could be seen, from 0 to 1."""
    boxes = page_boxes(recording, line, rows)
    near = line.scroll.T[:, rows].copy()
    far = near + line.viewport.T[:, rows]
    areas = (_area_within(part, near, far) for part in _clear_parts(recording, boxes, line.layout[rows]))
    whole = (boxes[..., 2] - boxes[..., 0]) * (boxes[..., 3] - boxes[..., 1])
    return reduce(np.add, areas) / np.fmax(whole, LEAST_AREA_PX)


def page_boxes(recording: Recording, line: Timeline, rows: Rows = EVERY_ROW) -> np.ndarray:
    """[slots, rows, 4]: each slot's whole box on the page, visible or not; NaN while it had none.

    Where no slot ever moved, the second axis has a length of one, which broadcasts.
    """
    slots = recording.slots
    if len(slots.t) == 1 and slots.sight is None:
        return slots.boxes.swapaxes(0, 1)
    layouts = line.layout[rows]
    boxes = slots.boxes.swapaxes(0, 1)[:, layouts]
    if slots.sight is not None and slots.sight.pinned.any():
        boxes += slots.sight.pinned.T[:, layouts, None] * np.tile(line.scroll[rows], 2)
    return boxes


def clear_boxes(recording: Recording, line: Timeline, rows: Rows = EVERY_ROW) -> np.ndarray:
    """[slots, rows, 4]: a box round the parts of each slot that the page left clear; NaN if it left none.

    These boxes are not cut to the window.
    """
    parts = _clear_parts(recording, page_boxes(recording, line, rows), line.layout[rows])
    around = next(parts)
    for part in parts:
        corners = np.fmin(around[..., :2], part[..., :2]), np.fmax(around[..., 2:], part[..., 2:])
        around = np.concatenate(corners, axis=-1)
    return around


def distance_to_slots(
    recording: Recording, line: Timeline, x: np.ndarray, y: np.ndarray, rows: Rows = EVERY_ROW
) -> np.ndarray:
    """[slots, rows]: how far each row's point on the page was from the nearest clear part of each slot.

    It is 0 for a point on the slot, and NaN while none of the slot was clear.
    """
    parts = _clear_parts(recording, page_boxes(recording, line, rows), line.layout[rows])
    return reduce(np.fmin, (distance_to(part, x, y) for part in parts))


def distance_to(boxes: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Distance from points to boxes, 0 inside. The arguments broadcast."""
    dx = np.minimum(np.maximum(x, boxes[..., 0]), boxes[..., 2]) - x
    dy = np.minimum(np.maximum(y, boxes[..., 1]), boxes[..., 3]) - y
    return np.sqrt(dx * dx + dy * dy)


def _area_within(boxes: np.ndarray, near: np.ndarray, far: np.ndarray) -> np.ndarray:
    """The area of each box that lies between the corners `near` and `far`; 0 where there is no box."""
    width = np.minimum(boxes[..., 2], far[0]) - np.maximum(boxes[..., 0], near[0])
    height = np.minimum(boxes[..., 3], far[1]) - np.maximum(boxes[..., 1], near[1])
    return np.fmax(width, 0) * np.fmax(height, 0)


def _clear_parts(recording: Recording, boxes: np.ndarray, layouts: np.ndarray) -> Iterator[np.ndarray]:
    """The first clear part of each of the boxes, then the second, and so on; NaN for a box with fewer."""
    sight = recording.slots.sight
    if sight is None:
        yield boxes
        return
    shape = sight.shape.T[:, layouts]
    corner = np.tile(boxes[..., :2], 2)
    size = np.tile(boxes[..., 2:], 2) - corner
    for part in sight.shapes.swapaxes(0, 1):
        yield corner + size * part[shape]
