"""Who wins and at what price, for many auctions at once: a row a bidder, a column an auction."""

from typing import NamedTuple

import numpy as np

from core.auctions.scenario import MAX_BIDDERS, Scenario
from core.auctions.scheme import Bidders, Impression, Scheme

_ROW_BITS = (1 << MAX_BIDDERS.bit_length()) - 1


class Sale(NamedTuple):
    """How auctions ended: a row for each slot, the best first, and a column for each auction."""

    winner: np.ndarray  # indices into a flattened array of bidders, for `take`
    sold: np.ndarray
    price: np.ndarray  # in the scheme's unit; 0 where unsold
    notice: np.ndarray  # the chance that the winner's ad is noticed there; 0 where unsold
    click: np.ndarray  # and that it is clicked
    bill: np.ndarray  # without a click
    click_bill: np.ndarray  # what a click adds to it

    @property
    def payment(self) -> np.ndarray:
        """The expected bill."""
        return self.bill + self.click * self.click_bill


def place_bids(scheme: Scheme, bidders: Bidders, framed: np.ndarray | None) -> np.ndarray:
    """Give each bidder the bid that seems best to it (Propositions 3.3 and 3.5 of the paper).

    `framed` marks the bidders who count only the sales that they are billed for.
    """
    bids = scheme.bid(bidders.value_per_attention, bidders.attention, bidders.ctr)
    if framed is None or scheme.framed_bid is None:
        return bids
    return scheme.framed_bid(bidders) * framed + bids * ~framed  # twice as fast as `where`


def estimate_attention(attention: np.ndarray, bias: float, error: np.ndarray | None = None) -> np.ndarray:
    """Give what a predictor with this bias would estimate, where the true attention is `attention`.

    `error`, from -1 to 1, scatters the estimates. If its mean is 0, their mean stays as it is.
    """
    centre = np.minimum(attention * (1 + bias), 1) if bias else attention
    return centre if error is None else centre + error * np.minimum(centre, 1 - centre)


def sell(
    scheme: Scheme, scenario: Scenario, bids: np.ndarray, attention: np.ndarray, estimates: np.ndarray
) -> Sale:
    """Run the auctions. A tie goes to the earlier row, so bidders must come in random order."""
    positions = np.array(scenario.positions[: len(bids)])[:, None]
    slots = len(positions)
    scores = scheme.score(bids, estimates)
    order = highest(scores, slots + 1)
    ranked = np.zeros((slots + 1, bids.shape[1]))
    ranked[: len(order)] = scores.take(order)
    floor = scheme.floor(scenario.reserve, scenario.attention.mean, scenario.ctr)
    winner, sold, to_beat = order[:slots], ranked[:-1] >= floor, np.maximum(ranked[1:], floor)
    if scenario.rule == "vcg" and slots > 1:
        # Each step up in attention is paid for at the score that it took to make that step.
        steps = -np.diff(positions, axis=0, append=0)
        to_beat = np.cumsum((steps * to_beat)[::-1], axis=0)[::-1] / positions
    estimate = estimates.take(winner)
    price = scheme.price(to_beat, estimate) * sold
    notice = attention.take(winner) * positions * sold
    without, with_click = (scheme.units(Impression(estimate * positions, c, positions)) for c in (0.0, 1.0))
    return Sale(
        winner, sold, price, notice, notice * scenario.ctr, price * without, price * (with_click - without)
    )


def highest(scores: np.ndarray, count: int) -> np.ndarray:
    """Find the `count` highest scores in each column, the best first, as indices for `scores.take`.

    Scores must not be negative. Such floats sort in the order of their bits, so the last bits of each can
    carry its row number through a running maximum and minimum. On so many short columns, that is several
    times faster than `argsort`.
    """
    rows, columns = scores.shape
    keys = (np.ascontiguousarray(scores, float).view(np.int64) | _ROW_BITS) - np.arange(rows)[:, None]
    best: list[np.ndarray] = []
    for key in keys:
        for place, held in enumerate(best):
            best[place] = np.maximum(held, key)
            if place + 1 < count:
                key = np.minimum(held, key)
        if len(best) < count:
            best.append(key)
    return (~np.array(best) & _ROW_BITS) * columns + np.arange(columns)
