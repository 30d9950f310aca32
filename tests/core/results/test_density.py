import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter

from core.results.density import blurred, gridded

SIDES, SIGMAS = st.integers(1, 150), st.floats(0.3, 14)


@given(st.integers(0, 100), SIDES, SIDES, SIGMAS, SIGMAS)
def test_a_map_equals_numpys_histogram_under_scipys_blur(seed, rows, columns, down, across):
    size, shape = np.array([1800.0, 1280.0]), np.array([rows, columns])
    points = np.random.default_rng(seed).uniform((-50, -50, 0), (1400, 1900, 1), (300, 3))
    points[:2, :2] = (0, 0), (1280, 1800)
    x, y, weight = points.T
    counted = np.histogram2d(y, x, [rows, columns], [(0, 1800), (0, 1280)], weights=weight)[0]
    np.testing.assert_allclose(gridded(points, size, shape), counted)
    expected = gaussian_filter(counted, (down, across), mode="constant")
    np.testing.assert_allclose(
        blurred(counted, np.array([down, across])), expected, atol=1e-3 * expected.max()
    )
