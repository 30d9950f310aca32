"""An ad that is clear, hidden or partly covered at given times."""

import numpy as np

from core.recordings.recording import Sight, Slots

BOX = (160, 300, 760, 500)
UNUSED = (np.nan,) * 4
CLEAR, HIDDEN, HOLED = range(3)
SHAPES = np.array([[(0, 0, 1, 1), UNUSED], [UNUSED, UNUSED], [(0, 0, 0.1, 1), (0.9, 0, 1, 1)]], np.float32)


def ad(shapes_from, box=BOX, pinned=False, served=True):
    """One slot, which takes each shape from the time that is its key."""
    count = len(shapes_from)
    shape = np.array(list(shapes_from.values()), np.int32)[:, None]
    sight = Sight(np.full((count, 1), pinned), shape, SHAPES, np.array([served]))
    return Slots(
        ("ad:0",), np.array(list(shapes_from), np.int32), np.tile(np.float32(box), (count, 1, 1)), sight
    )
