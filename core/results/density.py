"""Weighted points as a smooth grid."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

REACH_SIGMAS = 4  # the blur is cut off this many standard deviations from its centre
BLOCK_ROWS = 32


def gridded(points: np.ndarray, size: np.ndarray, shape: np.ndarray) -> np.ndarray:
    """Add up rows of x, y and weight in the cells of a page. `size` and `shape` give the height first.

    Points off the page are left out.
    """
    x, y, weight = points.T
    inside = (x >= 0) & (x <= size[1]) & (y >= 0) & (y <= size[0])
    row, column = (
        np.minimum((along[inside] * (cells / length)).astype(int), cells - 1)
        for along, length, cells in zip((y, x), size, shape, strict=True)
    )
    return np.bincount(row * shape[1] + column, weight[inside], shape.prod()).reshape(shape)


def blurred(grid: np.ndarray, sigmas: np.ndarray) -> np.ndarray:
    """A Gaussian blur, with zeros beyond the edges. `sigmas` are in cells, down and across."""
    across = _blurred_down(grid.T.astype(np.float32), sigmas[1]).T
    return _blurred_down(across, sigmas[0])


def _blurred_down(grid: np.ndarray, sigma: float) -> np.ndarray:
    """Each block of rows is one product of matrices, which is several times as fast as a convolution."""
    reach = round(REACH_SIGMAS * sigma)
    bell = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    span = BLOCK_ROWS + 2 * reach  # the rows that one block draws on
    weights = sliding_window_view(np.pad(bell / bell.sum(), BLOCK_ROWS - 1), span)[::-1].astype(np.float32)
    padded = np.zeros((len(grid) + -len(grid) % BLOCK_ROWS + 2 * reach, grid.shape[1]), np.float32)
    padded[reach : reach + len(grid)] = grid
    blocks = sliding_window_view(padded, span, axis=0)[::BLOCK_ROWS].swapaxes(1, 2)
    return (weights @ blocks).reshape(-1, grid.shape[1])[: len(grid)]
