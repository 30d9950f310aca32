"""One auction among named bidders, and one impression's bill."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.auctions.clearing import estimate_attention, place_bids, sell
from core.auctions.scenario import MAX_BIDDERS, SETTINGS, Scenario, check_range
from core.auctions.scheme import Bidders, Impression
from core.auctions.schemes import SCHEMES

MAX_MONEY = 1e12


@dataclass(frozen=True)
class Bidder:
    name: str
    attention: float
    sale_if_clicked: float
    sale_if_noticed: float
    sale_value: float
    framed: bool = False

    def __post_init__(self) -> None:
        check_range(f"{self.name}'s chance of being noticed", self.attention, 0, 1)
        check_range(f"{self.name}'s chance of a sale after a click", self.sale_if_clicked, 0, 1)
        check_range(f"{self.name}'s chance of a sale without a click", self.sale_if_noticed, 0, 1)
        check_range(f"{self.name}'s value of a sale", self.sale_value, 0, MAX_MONEY)


class Win(NamedTuple):
    bidder: int  # its place among those given
    price: float  # in the scheme's unit
    payment: float  # expected, per impression
    surplus: float
    tied: bool  # its rank was drawn by lot


class SingleSale(NamedTuple):
    bids: list[float]
    wins: list[Win]  # one a slot that was sold, from the best down


class Charge(NamedTuple):
    price: float  # in the scheme's unit
    bill: float


def run_auction(bidders: Sequence[Bidder], scenario: Scenario, seed: int = 0) -> dict[str, SingleSale]:
    """Each scheme's result, under the scenario's click rate, reserve, slots and predictor."""
    check_range("The number of bidders", len(bidders), 1, MAX_BIDDERS)
    random = np.random.default_rng(seed)
    order = random.permutation(len(bidders))  # settles ties

    def column(name: str, kind: type = float) -> np.ndarray:
        return np.array([[getattr(bidders[place], name) + 0] for place in order], kind)

    chances = column("attention"), column("sale_if_clicked"), column("sale_if_noticed")
    types = Bidders(*chances, column("sale_value"), scenario.ctr)
    error = scenario.noise * random.uniform(-1, 1, types.attention.shape)
    estimates = estimate_attention(types.attention, scenario.bias, error)
    results = {}
    for name, scheme in SCHEMES.items():
        bids = place_bids(scheme, types, column("framed", bool))
        sale = sell(scheme, scenario, bids, types.attention, estimates)
        scores = scheme.score(bids, estimates)
        surplus = sale.notice * types.value_per_attention.take(sale.winner) - sale.payment
        tied = np.isclose(scores, scores.take(sale.winner).T, rtol=1e-13, atol=0).sum(axis=0)[:, None] > 1
        columns = order[sale.winner], sale.price, sale.payment, surplus, tied
        wins = [Win(*row) for row in zip(*(values[sale.sold].tolist() for values in columns), strict=True)]
        results[name] = SingleSale(bids[order.argsort(), 0].tolist(), wins)
    return results


def charges(
    p_noticed: float | None, clicked: bool, price: float = 1.0, attention: float = 0.5, ctr: float = 0.5
) -> dict[str, Charge]:
    """What each scheme would charge for one impression. With no estimate, nothing is billed.

    The runner-up, who sets the prices, values a noticed impression at `price` and expects this `attention`
    and click rate once noticed. At those rates every scheme costs the same on average (Proposition 3.3).
    """
    estimate = math.nan if p_noticed is None else p_noticed
    known = not math.isnan(estimate)
    check_range("p_noticed", estimate if known else 0, 0, 1)
    check_range("price", price, 0, MAX_MONEY)
    check_range("attention", attention, 0, 1)
    check_range("ctr", ctr, SETTINGS["ctr"].low, 1)
    found = {}
    for name, scheme in SCHEMES.items():
        own_price = float(scheme.bid(price, attention, ctr))
        units = float(scheme.units(Impression(estimate, float(clicked)))) if known else 0.0
        found[name] = Charge(own_price, own_price * units)
    return found
