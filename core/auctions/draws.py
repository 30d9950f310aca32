"""Quasi-random draws, in batches of a fixed size so that memory stays flat.

They are a rank-1 lattice, shifted at random and folded (Hickernell's baker's transform). Each shift gives
an unbiased estimate, and independent groups of shifts give its error. SciPy's Sobol' points would serve, but
importing them takes longer than a whole simulation.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from core.auctions.attention import Attention
from core.auctions.scenario import MAX_BIDDERS, check_range

GROUPS = 16
MAX_AUCTIONS = 10**9
BATCH_DRAWS = 2**15  # of one variable: small enough to stay in the processor's cache
VARIABLES = ("sale_value", "attention", "sale_if_clicked", "sale_if_noticed", "framed", "error")
_PRIMITIVE_ROOTS = {67: 2, 131: 2, 257: 3, 521: 3, 1031: 14, 2053: 2, 4099: 2, 8209: 7}  # by lattice size
_WEIGHT = 0.05  # how much pairs and triples of variables count against single ones


@dataclass
class Draws:
    """Draws that every scheme and scenario shares: a row a bidder, a column an auction, group after group."""

    groups: slice
    lattice: np.ndarray  # variable, bidder, point
    shifts: np.ndarray  # variable, bidder, group
    made: dict[str | Attention, np.ndarray] = field(default_factory=dict)

    def uniform(self, variable: str) -> np.ndarray:
        if variable not in self.made:
            index = VARIABLES.index(variable)
            moved = self.lattice[index, :, None, :] + self.shifts[index, :, :, None]
            self.made[variable] = np.abs(np.abs(moved) - 1).reshape(len(moved), -1)
        return self.made[variable]

    def attention(self, distribution: Attention) -> np.ndarray:
        if distribution not in self.made:
            self.made[distribution] = distribution.quantile(self.uniform("attention"))
        return self.made[distribution]

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Each group's total, along the last axis."""
        return values.reshape(*values.shape[:-1], self.shifts.shape[2], -1).sum(axis=-1)


def plan(auctions: int) -> tuple[int, int]:
    """The lattice's size, and how many shifts each group takes to make at least so many auctions."""
    check_range("auctions", auctions, 1000, MAX_AUCTIONS)
    size = next((size for size in _PRIMITIVE_ROOTS if size * GROUPS >= auctions), max(_PRIMITIVE_ROOTS))
    return size, -(-auctions // (size * GROUPS))


def batches(bidders: int, auctions: int, seed: int) -> Iterator[Draws]:
    """A bidder's draws are the same however many others there are."""
    check_range("seed", seed, 0, 2**64)
    size, rounds = plan(auctions)
    steps = _generator(size, bidders * len(VARIABLES)).reshape(bidders, -1).T
    lattice = steps[:, :, None] * np.arange(size) % size * (2 / size)
    together = max(1, BATCH_DRAWS // (size * bidders))
    random = np.random.default_rng(seed)
    for _ in range(rounds):
        shifts = random.uniform(-2, 0, (len(VARIABLES), MAX_BIDDERS, GROUPS))[:, :bidders]
        for first in range(0, GROUPS, together):
            groups = slice(first, first + together)
            yield Draws(groups, lattice, shifts[:, :, groups])


@lru_cache(maxsize=32)
def _generator(size: int, dimensions: int) -> np.ndarray:
    """The lattice's step in each dimension, by Nuyens and Cools's fast component-by-component search."""
    half = size // 2  # a step and its negative are equally good
    powers = np.array([pow(_PRIMITIVE_ROOTS[size], exponent, size) for exponent in range(half)])
    share = powers / size
    kernel = 2 * np.pi**2 * (share * share - share + 1 / 6)
    spectrum = np.fft.rfft(kernel)
    product, chosen = np.ones(half), []
    for _ in range(dimensions):
        errors = np.fft.irfft(spectrum * np.fft.rfft(product).conj(), half)
        best = int(np.argmax(errors <= errors.min() + 1e-7))  # the first of equals, on any machine
        chosen.append(powers[best])
        product *= 1 + _WEIGHT * np.roll(kernel, -best)
        product /= product.mean()
    return np.array(chosen)
