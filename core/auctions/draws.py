"""Quasi-random draws, in batches of a fixed size so that memory stays flat.

They are SciPy's Sobol' points, shifted at random and folded (Hickernell's baker's transform). Each shift
gives an unbiased estimate, and independent groups of shifts give its error.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from scipy.stats import qmc

from core.auctions.attention import Attention
from core.auctions.scenario import MAX_BIDDERS, check_range

GROUPS = 16  # independent estimates, whose spread gives the error
MAX_AUCTIONS = 10**9
BATCH_DRAWS = 2**15  # of one variable: small enough to stay in the processor's cache
VARIABLES = ("sale_value", "attention", "sale_if_clicked", "sale_if_noticed", "framed", "error")
POINT_COUNTS = [2**power for power in range(6, 14)]  # Sobol' points are balanced only in powers of two


@dataclass
class Draws:
    """A batch of random numbers that every scheme and scenario shares, so that they are compared fairly.

    Each variable has a row for each bidder and a column for each auction, one group after another.
    """

    groups: slice
    points: np.ndarray  # variable, bidder, point
    shifts: np.ndarray  # variable, bidder, group
    made: dict[str | Attention, np.ndarray] = field(default_factory=dict)

    def uniform(self, variable: str) -> np.ndarray:
        if variable not in self.made:
            index = VARIABLES.index(variable)
            moved = self.points[index, :, None, :] + self.shifts[index, :, :, None]
            self.made[variable] = np.abs(np.abs(moved) - 1).reshape(len(moved), -1)
        return self.made[variable]

    def attention(self, distribution: Attention) -> np.ndarray:
        if distribution not in self.made:
            self.made[distribution] = distribution.quantile(self.uniform("attention"))
        return self.made[distribution]

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Add up the values of each group of auctions. The auctions are along the last axis."""
        return values.reshape(*values.shape[:-1], self.shifts.shape[2], -1).sum(axis=-1)


def plan(auctions: int) -> tuple[int, int]:
    """How many points there are, and how many shifts each group takes to make at least so many auctions."""
    check_range("auctions", auctions, 1000, MAX_AUCTIONS)
    size = next((size for size in POINT_COUNTS if size * GROUPS >= auctions), max(POINT_COUNTS))
    return size, -(-auctions // (size * GROUPS))


def batches(bidders: int, auctions: int, seed: int) -> Iterator[Draws]:
    """Give the draws for so many auctions, a batch at a time.

    A bidder's draws are the same however many other bidders there are.
    """
    check_range("seed", seed, 0, 2**64)
    size, rounds = plan(auctions)
    points = _points(size, bidders)
    together = max(1, BATCH_DRAWS // (size * bidders))
    random = np.random.default_rng(seed)
    for _ in range(rounds):
        shifts = random.uniform(-2, 0, (len(VARIABLES), MAX_BIDDERS, GROUPS))[:, :bidders]
        for first in range(0, GROUPS, together):
            groups = slice(first, first + together)
            yield Draws(groups, points, shifts[:, :, groups])


@lru_cache(maxsize=4)
def _points(size: int, bidders: int) -> np.ndarray:
    """Points from 0 to 2, ready to be folded, by variable, bidder and point."""
    # Unscrambled, a dimension's points do not depend on how many dimensions there are.
    points = qmc.Sobol(bidders * len(VARIABLES), scramble=False).random(size)
    return np.ascontiguousarray(2 * points.reshape(size, bidders, len(VARIABLES)).T)
