"""Rebuild sobol_directions.npy, which `core.auctions.draws` makes its Sobol' points from.

The numbers are those of Joe and Kuo (2008), "Constructing Sobol sequences with better two-dimensional
projections", under the BSD licence, as SciPy gives them.
"""

import numpy as np
from scipy.stats import qmc

from core.auctions.draws import DIRECTIONS_FILE, POINT_COUNTS, VARIABLES
from core.auctions.scenario import MAX_BIDDERS

most = max(POINT_COUNTS)
points = qmc.Sobol(MAX_BIDDERS * len(VARIABLES), scramble=False).random(most)
# The first 2, 4, 8 and so on of the points each end with a direction number.
np.save(DIRECTIONS_FILE, (points[2 ** np.arange(1, most.bit_length()) - 1] * most).astype("<u2"))
