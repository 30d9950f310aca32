"""Putting the positions and the words' boxes in MoTR's tables on the page, whichever browser logged them.

Some browsers give a position on a word from that word's own corner. They also place the first word of a line
at the end of the line above, where the space before it is, so that positions on it are negative.
"""

import numpy as np

from core.recordings.words import WRAPPED_FROM_LINES

BELOW_WORD_PX = 10  # how far under a word MoTR may still take the pointer to be on it
USUAL_LINE_STEP = 2  # in heights of a box, for a text of which only one line is known


def on_page(xy: np.ndarray, boxes: np.ndarray, word: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's position and its word's box, both from the page's corner. A box is NaN off the text."""
    if not _are_from_corners(xy, boxes):
        return xy, boxes
    shifted = xy + np.nan_to_num(boxes[:, :2])
    boxes = _on_their_lines(xy, boxes, word)
    # Just below a word the pointer is on the page itself, and its position is from the page's corner.
    is_on_page = (xy[:, 0] >= 0) & (_distance(xy, boxes) < _distance(shifted, boxes))
    return np.where(is_on_page[:, None], xy, shifted), boxes


def _are_from_corners(xy: np.ndarray, boxes: np.ndarray) -> bool:
    """Whether most positions on words lie outside their box, and within its size."""
    corner, size = boxes[:, :2], boxes[:, 2:] - boxes[:, :2]
    is_from_corner = (xy < corner - BELOW_WORD_PX).any(axis=1) & (xy <= size + BELOW_WORD_PX).all(axis=1)
    return bool(2 * np.count_nonzero(is_from_corner) > np.count_nonzero(np.isfinite(corner[:, 0])))


def _on_their_lines(xy: np.ndarray, boxes: np.ndarray, word: np.ndarray) -> np.ndarray:
    """The boxes, with those of words that were pointed at on the next line moved to its start."""
    (x, y), (left, top, right, bottom) = xy.T, boxes.T
    height = np.nanmedian(bottom - top)
    is_a_line_lower = (x < -height) | ((x < left - BELOW_WORD_PX) & (y > bottom + BELOW_WORD_PX))
    is_misplaced = np.isin(word, word[is_a_line_lower]) & (bottom - top < WRAPPED_FROM_LINES * height)
    steps = np.diff(np.unique(top))
    steps = steps[steps > height / 2]
    step = steps.min() if len(steps) else USUAL_LINE_STEP * height
    start = np.full(len(boxes), np.nanmin(left))
    moved = np.column_stack([start, top + step, start + right - left, bottom + step])
    return np.where(is_misplaced[:, None], moved, boxes).astype(np.float32)


def _distance(xy: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    return np.hypot(*(xy - np.clip(xy, boxes[:, :2], boxes[:, 2:])).T)
