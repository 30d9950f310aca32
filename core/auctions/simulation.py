"""Averages over simulated auctions, as in section 6 of the pay-per-attention paper.

Only the bidders are drawn. Whether an ad is then noticed, clicked and bought from is averaged exactly.
One coin decides whether an auction's values follow attention, so every average is linear in rho on each
side of 0, and only rho = -1, 0 and 1 are ever simulated.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core.auctions.attention import Attention
from core.auctions.clearing import Sale, estimate_attention, highest, place_bids, sell
from core.auctions.draws import GROUPS, Draws, batches, plan
from core.auctions.scenario import TOP_VALUE, Scenario
from core.auctions.scheme import Bidders, Scheme
from core.auctions.schemes import SCHEMES


class Moments(NamedTuple):
    """The means from which every result is worked out. Each is per impression, over all of its slots."""

    revenue: np.ndarray
    revenue_squared: np.ndarray
    surplus: np.ndarray
    surplus_squared: np.ndarray
    unnoticed_spend: np.ndarray
    value: np.ndarray  # to the winners
    best_value: np.ndarray  # had the slots gone to those who gain most


class _Market(NamedTuple):
    """The settings that decide who the bidders are."""

    bidders: int
    ctr: float
    attention: Attention
    link: int  # rho, for auctions whose coin has been tossed


def averages(
    scenarios: Sequence[Scenario], auctions: int, seed: int, revenue_only: bool = False
) -> np.ndarray:
    """Simulate the scenarios, and give the mean of each of the `Moments`, or of the revenue alone.

    The result's axes are scenario, scheme, moment and group of draws.
    """
    runs: dict[_Market, dict[tuple[str, Scenario], int]] = defaultdict(dict)
    count, mixes = 0, []
    for row, scenario in enumerate(scenarios):
        links = {0: 1 - abs(scenario.rho), 1: scenario.rho, -1: -scenario.rho}
        independent = replace(scenario, rho=0)
        for link, share in ((link, share) for link, share in links.items() if share > 0):
            known = runs[_Market(int(scenario.bidders), scenario.ctr, scenario.attention, link)]
            for column, name in enumerate(SCHEMES):
                run = known.setdefault((name, _as_felt_by(name, independent)), count)
                count += run == count
                mixes.append((row, column, run, share))

    sums = np.zeros((count, 1 if revenue_only else len(Moments._fields), GROUPS))
    for batch in batches(max(market.bidders for market in runs), auctions, seed):
        for market, known in runs.items():
            bidders = _draw_bidders(batch, market)
            best: dict[tuple[float, ...], np.ndarray] = {}
            for (name, scenario), run in known.items():
                sale = _run(SCHEMES[name], scenario, bidders, batch)
                if revenue_only:
                    sums[run, 0, batch.groups] += batch.sums(sale.payment).sum(axis=0)
                    continue
                if scenario.positions not in best:
                    best[scenario.positions] = _best_value(bidders, scenario.positions)
                for index, values in enumerate(_moments(sale, bidders, best[scenario.positions])):
                    sums[run, index, batch.groups] += batch.sums(values)

    mixed = np.zeros((len(scenarios), len(SCHEMES), *sums.shape[1:]))
    for row, column, run, share in mixes:
        mixed[row, column] += share * sums[run]
    return mixed / np.prod(plan(auctions))


@lru_cache(maxsize=256)
def _as_felt_by(name: str, scenario: Scenario) -> Scenario:
    """Reset the settings that a scheme ignores, so that scenarios which differ only in those share a run."""
    scheme = SCHEMES[name]
    felt = scenario if scheme.framed_bid else replace(scenario, alpha=0)
    return felt if scheme.uses_estimates else replace(felt, noise=0, bias=0)


def _draw_bidders(batch: Draws, market: _Market) -> Bidders:
    rows = slice(market.bidders)
    attention = batch.attention(market.attention)[rows]
    if market.link:
        value = attention if market.link > 0 else 1 - attention
    else:
        value = batch.uniform("sale_value")[rows]
    chances = batch.uniform("sale_if_clicked")[rows], batch.uniform("sale_if_noticed")[rows]
    return Bidders(attention, *chances, TOP_VALUE * value, market.ctr)


def _run(scheme: Scheme, scenario: Scenario, bidders: Bidders, batch: Draws) -> Sale:
    """Run a batch of auctions under one scheme.

    All bidders are drawn alike, so they are already in the random order that breaks ties.
    """
    rows = slice(len(bidders.attention))
    framed = batch.uniform("framed")[rows] <= scenario.alpha if scenario.alpha else None
    error = scenario.noise * (2 * batch.uniform("error")[rows] - 1) if scenario.noise else None
    estimates = estimate_attention(bidders.attention, scenario.bias, error)
    return sell(scheme, scenario, place_bids(scheme, bidders, framed), bidders.attention, estimates)


def _best_value(bidders: Bidders, positions: tuple[float, ...]) -> np.ndarray:
    values = bidders.attention * bidders.value_per_attention
    best = values.take(highest(values, len(positions)))
    return _total(best * np.array(positions[: len(best)])[:, None])


def _moments(sale: Sale, bidders: Bidders, best_value: np.ndarray) -> Moments:
    """Work out each auction's `Moments` exactly.

    Once the bidders are known, slots are noticed independently, so their variances add up.
    """
    value = sale.notice * bidders.value_per_attention.take(sale.winner)
    value_variance = value * (bidders.sale_value.take(sale.winner) - value)  # a sale is all or nothing
    on_clicks = sale.click * sale.click_bill
    bill_variance = on_clicks * (sale.click_bill - on_clicks)
    covariance = on_clicks * (bidders.value_per_click.take(sale.winner) - value)
    revenue, total_value = _total(sale.payment), _total(value)
    surplus = total_value - revenue
    return Moments(
        revenue=revenue,
        revenue_squared=revenue * revenue + _total(bill_variance),
        surplus=surplus,
        surplus_squared=surplus * surplus + _total(value_variance + bill_variance - 2 * covariance),
        unnoticed_spend=_total(sale.bill * (1 - sale.notice)),
        value=total_value,
        best_value=best_value,
    )


def _total(by_slot: np.ndarray) -> np.ndarray:
    return by_slot[0] if len(by_slot) == 1 else by_slot.sum(axis=0)
