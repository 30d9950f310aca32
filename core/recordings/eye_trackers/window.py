"""Where the browser showed the page on the screen, and how large."""

import msgspec
import numpy as np

ZOOMS = (0.2, 6.0)  # the fewest and the most screen pixels that a CSS pixel can take
SCREEN_SHARES = (0.1, 1.5)  # how much of the screen's width or height the page can take
# An error in the points grows towards the window's far corner. Points that let it grow more times than this
# lie too close together to give the zoom.
MOST_ERROR_GROWTH = 25


class Window(msgspec.Struct, frozen=True):
    """The part of the screen that showed the page, in the units of the eye tracker's file."""

    left: float
    top: float
    scale_x: float  # the size of one CSS pixel
    scale_y: float

    def from_screen(self, points: np.ndarray) -> np.ndarray:
        """Points on the screen, as CSS pixels from the window's top left."""
        return (points - (self.left, self.top)) / (self.scale_x, self.scale_y)


def fit_window(
    on_screen: np.ndarray, in_window: np.ndarray, in_pixels: bool, weights: np.ndarray | None = None
) -> Window | None:
    """The window that best takes each point on the screen to its twin, by least squares, if any can.

    Pixels are square, so a file that is `in_pixels` has one scale for both directions.
    """
    weights = np.ones(len(on_screen)) if weights is None else weights
    shares = weights / weights.sum()
    screen_middle, window_middle = shares @ on_screen, shares @ in_window
    together = shares @ ((on_screen - screen_middle) * (in_window - window_middle))
    spread = shares @ (on_screen - screen_middle) ** 2
    if in_pixels:
        together, spread = np.full(2, together.sum()), np.full(2, spread.sum())
    if (together <= np.finfo(float).eps).any():
        return None
    scale = spread / together
    return Window(*(screen_middle - scale * window_middle).tolist(), *scale.tolist())


def is_possible(window: Window, viewport: tuple[float, float], in_pixels: bool) -> bool:
    """Whether a browser could have shown a page of this size at the window's scale."""
    if in_pixels:
        return ZOOMS[0] <= window.scale_x <= ZOOMS[1]
    shares = (window.scale_x * viewport[0], window.scale_y * viewport[1])
    return all(SCREEN_SHARES[0] <= share <= SCREEN_SHARES[1] for share in shares)


def are_spread_out(in_window: np.ndarray, viewport: tuple[float, float], in_pixels: bool) -> bool:
    """Whether these points lie far enough apart to place the whole window by."""
    middle = in_window.mean(axis=0)
    reach = np.maximum(middle, viewport - middle) ** 2
    spread = ((in_window - middle) ** 2).sum(axis=0)
    if in_pixels:
        reach, spread = reach.sum(), spread.sum()
    return bool(np.all(reach <= MOST_ERROR_GROWTH**2 * spread))
