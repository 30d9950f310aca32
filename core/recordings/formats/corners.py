"""A target's box from the cursor's distances to its corners, which is all that some logs hold of it.

Leiva and Arapakis, "The Attentive Cursor Dataset" (2020), log these distances with each pointer event.
"""

import numpy as np

CORNERS = ("topLeft", "topRight", "bottomLeft", "bottomRight")
TOLERANCE_PX = 2.5  # positions and distances are rounded to whole pixels
MIN_SPREAD_PX = 3  # along a level or upright line, a box and its mirror image fit alike
MAX_ERROR_PX = 3  # the standard error of a side, above which the box counts as not found
ROUNDING_PX = 0.4  # the standard deviation that rounding gives a distance
FURTHEST_GUESS_PX = 1e6  # a first guess from positions along one line can be anywhere
REFINEMENTS = 4  # steps of Gauss-Newton
LEAST_LENGTH_PX, DAMPING = 1e-9, 1e-6  # keep a step from dividing by 0
_SIDE_X, _SIDE_Y = [0, 2, 0, 2], [1, 1, 3, 3]  # each corner's place in (left, top, right, bottom)

NO_DISTANCES = "the log holds no distances to its target's corners"
NO_FIT = "the distances to the target's corners fit no single box"
TOO_FEW = "the cursor moved too little for the distances to the target's corners to fix one"


def fit_boxes(
    log: np.ndarray, x: np.ndarray, y: np.ndarray, distances: np.ndarray, count: int
) -> tuple[np.ndarray, list[str]]:
    """For each of `count` logs, its box and "", or NaN and the reason.

    Rows are grouped by `log`, and `distances` is [corners, rows].
    """
    boxes, reasons = np.full((count, 4), np.nan), np.full(count, NO_DISTANCES, object)
    if not len(log):
        return boxes, reasons.tolist()
    present, starts, sizes = np.unique(log, return_index=True, return_counts=True)

    def total(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, starts, axis=-1)

    def sides(along: np.ndarray, gap: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A first guess at two opposite sides, and the cursor's spread in that direction.

        The squared distances to the two sides' corners differ by `gap` = 2 * size * (position - centre),
        so a straight line through the gaps gives the size and the centre.
        """
        mean = total(along) / sizes
        centred = along - np.repeat(mean, sizes)
        size = total(centred * gap) / total(centred**2) / 2
        centre = mean - total(gap) / sizes / size / 2
        return centre - size / 2, centre + size / 2, np.sqrt(total(centred**2) / sizes)

    with np.errstate(all="ignore"):
        top_left, top_right, bottom_left, bottom_right = distances**2
        left, right, spread_x = sides(x, (top_left - top_right + bottom_left - bottom_right) / 2)
        top, bottom, spread_y = sides(y, (top_left - bottom_left + top_right - bottom_right) / 2)
        box = np.nan_to_num(np.array([left, top, right, bottom])).clip(-FURTHEST_GUESS_PX, FURTHEST_GUESS_PX)
        for _ in range(REFINEMENTS):  # these fit the distances themselves, and not their squares
            at = np.repeat(box, sizes, axis=1)
            dx, dy = at[_SIDE_X] - x, at[_SIDE_Y] - y
            length = np.sqrt(dx * dx + dy * dy) + LEAST_LENGTH_PX
            miss, dx, dy = distances - length, dx / length, dy / length
            jacobian = np.zeros((2, 4, 4))
            jacobian[0, range(4), _SIDE_X] = jacobian[1, range(4), _SIDE_Y] = 1
            products = total(np.array([[dx * dx, dx * dy], [dx * dy, dy * dy]]))
            normal = np.tensordot(products, np.einsum("aci,bcj->abcij", jacobian, jacobian), ([0, 1, 2],) * 2)
            inverse = np.linalg.inv(normal + DAMPING * np.eye(4))
            gradient = np.tensordot(total(np.array([dx * miss, dy * miss])), jacobian, ([0, 1],) * 2)
            box += np.einsum("lij,lj->il", inverse, gradient)
        fits = np.maximum.reduceat(np.abs(miss).max(axis=0), starts) <= TOLERANCE_PX
        error = ROUNDING_PX * np.sqrt(inverse.diagonal(axis1=1, axis2=2).max(axis=1))
    fits &= (box[2] - box[0] >= 1) & (box[3] - box[1] >= 1)
    moved = np.minimum(spread_x, spread_y) >= MIN_SPREAD_PX
    found = fits & moved & (error <= MAX_ERROR_PX)
    boxes[present[found]] = np.rint(box.T[found]) + 0.0  # adding 0 turns -0 into 0
    reasons[present] = np.where(found, "", np.where(moved & ~fits, NO_FIT, TOO_FEW))
    return boxes, reasons.tolist()
