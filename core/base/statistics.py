"""What every significance test in Heedlab shares."""

import numpy as np

ALPHA = 0.05


def holm(p: np.ndarray) -> np.ndarray:
    """The p values after Holm's (1979) correction for making that many tests."""
    order = np.argsort(p)
    tests_left = np.arange(len(p), 0, -1)
    corrected = np.empty(len(p))
    corrected[order] = np.minimum(np.maximum.accumulate(p[order] * tests_left), 1)
    return corrected
