"""Boxes that cover the page, which the network scores like slots to make a map."""

import numpy as np

from core.attention.models.default.steps import Steps

COLUMNS, ROWS = 10, 12  # tiles across and down one window
MAX_COLUMNS, MAX_ROWS = 30, 600  # on a page that would need more, the tiles grow
ROUNDING_PX = 1e-3  # no tile begins this near the far edge
MAP_STEPS = 40  # the most steps that a map reads, evenly spread


def tiles_of(steps: Steps, offset: np.ndarray) -> np.ndarray:
    """Boxes, [tiles, 4], that cover all that came into view. `offset` shifts them by a share of a tile."""
    near, far = steps.scroll.min(axis=1), (steps.scroll + steps.viewport).max(axis=1)
    size = np.maximum(steps.viewport.max(axis=1) / (COLUMNS, ROWS), (far - near) / (MAX_COLUMNS, MAX_ROWS))
    start = near - offset * size
    x, y = (np.arange(start[axis], far[axis] - ROUNDING_PX, size[axis]) for axis in (0, 1))
    corners = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    return np.concatenate([corners, corners + size], axis=1, dtype=np.float32)


def covered(tiles: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """The share of each tile that lies under `boxes`."""
    sides = np.minimum(tiles[:, None, 2:], boxes[:, 2:]) - np.maximum(tiles[:, None, :2], boxes[:, :2])
    areas = np.fmax(sides, 0).prod(axis=2).sum(axis=1)
    return np.minimum(areas / (tiles[:, 2:] - tiles[:, :2]).prod(axis=1), 1)
