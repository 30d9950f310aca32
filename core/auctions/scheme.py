"""What a pricing scheme is, and the bidders and impressions that it deals with."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

Numbers = Any  # a float or an array of them: a scheme's formulas serve one impression or a million
TINY = 1e-12


@dataclass(frozen=True)
class Bidders:
    """What each bidder knows of itself, as in section 3.1 of the pay-per-attention paper.

    Each array has a row for each bidder and a column for each auction.
    """

    attention: np.ndarray  # p: the chance that the ad is noticed
    sale_if_clicked: np.ndarray  # gamma
    sale_if_noticed: np.ndarray  # q: when noticed but not clicked
    sale_value: np.ndarray  # v
    ctr: float  # x: the click rate once noticed

    @cached_property
    def value_per_click(self) -> np.ndarray:
        return self.sale_if_clicked * self.sale_value

    @cached_property
    def value_per_attention(self) -> np.ndarray:
        return (self.ctr * self.sale_if_clicked + (1 - self.ctr) * self.sale_if_noticed) * self.sale_value


class Impression(NamedTuple):
    """What the publisher knows when it bills."""

    estimate: Numbers  # p_noticed
    clicked: Numbers  # 1 or 0
    prominence: Numbers = 1.0  # of its slot, against the best one


@dataclass(frozen=True)
class Scheme:
    """A second-price auction. The bill is the price times the units."""

    short: str
    title: str
    unit: str
    meaning: str
    units: Callable[[Impression], Numbers]
    # A sophisticated bid, from the value per attention, the attention and the click rate once noticed.
    bid: Callable[[Numbers, Numbers, float], Numbers]
    framed_bid: Callable[[Bidders], np.ndarray] | None = None  # where framing changes the bid
    weight: Callable[[Numbers], Numbers] | None = None  # from the estimate; bids rank by bid times weight
    uses_estimates: bool = True

    def score(self, bid: Numbers, estimate: Numbers) -> Numbers:
        """Give the number by which a bid is ranked."""
        return bid * self.weight(estimate) if self.weight else bid

    def price(self, score: Numbers, estimate: Numbers) -> Numbers:
        """The least bid that reaches the score."""
        return score / np.maximum(self.weight(estimate), TINY) if self.weight else score

    def floor(self, reserve: float, attention: Numbers, ctr: float) -> Numbers:
        """Turn a reserve price per impression into the least score that can win.

        That is the score of a bidder with average attention, to whom an impression is worth the reserve.
        """
        typical = np.maximum(attention, TINY)
        return self.score(self.bid(reserve / typical, typical, ctr), typical)
