"""What a study's recorded impressions would have been billed. Each is a second-price auction of its own."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from core.auctions.bids import OWN_BIDS, TARGETS
from core.auctions.clearing import estimate_attention
from core.auctions.scenario import Scenario, check_range
from core.auctions.scheme import TINY, Impression
from core.auctions.schemes import SCHEMES
from core.auctions.study import click_rate
from core.base.errors import HeedlabError

MAX_OFFERS = 2_000_000


@dataclass(frozen=True)
class Replay:
    bills: pd.DataFrame  # a row an impression, with each scheme's advertiser, price and bill
    totals: pd.DataFrame  # a row an advertiser, with each scheme's impressions and bill
    notes: list[str]
    has_ties: bool  # equal best bids shared some slot's impressions by lot


def replay(ads: pd.DataFrame, bids: pd.DataFrame, scenario: Scenario, seed: int = 0) -> Replay:
    """`ads` is from `impressions` and `bids` from `read_bids`. The scenario gives ctr, reserve and bias."""
    check_range("seed", seed, 0, 2**64)
    known = ads.p_noticed.notna().to_numpy()
    # A market is the impressions that no bid tells apart.
    keys = [target for target in TARGETS if target == "slot" or (bids[target] != "").any()]
    market = ads.groupby(keys, sort=False).ngroup().to_numpy()
    markets = ads.drop_duplicates(keys)[[*TARGETS, "kind"]].reset_index(drop=True)
    typical = ads.groupby("slot").p_noticed.mean().fillna(0).clip(lower=TINY)[markets.slot].to_numpy()
    offers = _offers(markets, bids)
    at = offers.market.to_numpy()
    attention = np.where(offers.attention.isna(), typical[at], offers.attention)
    lots = np.random.default_rng(seed).random(len(ads))
    estimates = estimate_attention(ads.p_noticed.fillna(0).to_numpy(), scenario.bias)
    seen = Impression(estimates, ads.clicked.fillna(0).to_numpy())
    names = pd.Index(bids.advertiser.unique())
    advertiser = names.get_indexer(offers.advertiser)

    bills: dict[str, Any] = {}
    totals, has_ties = {}, False
    for name, scheme in SCHEMES.items():
        derived = scheme.bid(offers.bid.to_numpy(), attention, scenario.ctr)
        own = offers[OWN_BIDS[name]].to_numpy()
        scores = scheme.score(np.where(np.isnan(own), derived, own), attention)
        floor = scheme.floor(scenario.reserve, typical, scenario.ctr)
        winner, to_beat, tied = _second_price(at, scores, floor, market, lots)
        has_ties |= tied
        sold = known & (winner >= 0)
        price = scheme.price(to_beat, attention[winner]) * sold
        bill = price * scheme.units(seen)
        owner = np.where(sold, advertiser[winner], -1)
        bills[f"{name}_advertiser"] = pd.Categorical.from_codes(owner, names)
        bills |= {f"{name}_price": np.where(sold, price, np.nan), f"{name}_bill": bill}
        totals[f"{name}_impressions"] = np.bincount(owner[sold], minlength=len(names))
        totals[f"{name}_bill"] = np.bincount(owner[sold], bill[sold], len(names)).astype(float)

    rivals = np.bincount(at, minlength=len(markets))[market]
    notes = _notes(ads, rivals[known], bids.index.difference(offers.line.tolist()).tolist(), scenario)
    # Scripts may count columns, so these stand after the ones that were released before them.
    last = ads.filter(["basis", "impression", "sticky"])
    return Replay(
        ads.drop(columns=["kind", *last]).assign(**bills).join(last),
        pd.DataFrame({"advertiser": names} | totals),
        notes,
        has_ties,
    )


def _offers(markets: pd.DataFrame, bids: pd.DataFrame) -> pd.DataFrame:
    """A row for each advertiser in each market: its bid that names most of the market."""
    numbered = markets.reset_index(names="market")
    by_kind = numbered.assign(slot=numbered.kind)
    lines = bids.reset_index(names="line").assign(any="", exact=bids.slot.str.contains(":").to_numpy())
    parts, count = [], 0
    for _, alike in lines.groupby([*(lines[target] != "" for target in TARGETS), "exact"]):
        first = alike.iloc[0]
        named = [target for target in TARGETS if first[target]]
        on = ["any", *named]
        places = (numbered if first.exact else by_kind).assign(any="")[["market", *on]]
        count += int((alike.groupby(on).size() * places.groupby(on).size()).sum())
        if count > MAX_OFFERS:
            raise HeedlabError(
                f"These bids make over {MAX_OFFERS:,} pairs of a bid and a place to show it. "
                "Give the bids that are for any stimulus a stimulus, or keep only the highest of them."
            )
        parts.append(alike.merge(places, on=on).assign(detail=len(named) + first.exact / 2))
    offers = (
        pd.concat(parts)
        .sort_values(["detail", "line"])
        .drop_duplicates(["market", "advertiser"], keep="last")
    )
    if offers.empty:
        raise HeedlabError(
            "No bid is for an ad in this study: check each one's stimulus, condition and slot. "
            f"The study's slots are {', '.join(sorted(markets.slot.unique()))[:300]}."
        )
    return offers


def _second_price(
    at: np.ndarray, scores: np.ndarray, floor: np.ndarray, market: np.ndarray, lots: np.ndarray
) -> tuple[np.ndarray, np.ndarray, bool]:
    """Each impression's winning offer (-1 for none), the score that it beat, and whether any bids tied."""
    order = np.lexsort((-scores, at))
    ranked = np.append(scores[order], [0, 0])
    offers = np.bincount(at, minlength=len(floor))
    first = offers.cumsum() - offers
    best, second = ranked[first], ranked[first + 1] * (offers > 1)
    tied = np.bincount(at, scores >= best[at] * (1 - TINY), len(floor))
    winner = order.take(first[market] + (lots * tied[market]).astype(int), mode="clip")
    sold = (offers > 0) & (best >= floor * (1 - TINY))
    return np.where(sold[market], winner, -1), np.maximum(second, floor)[market], bool((tied[sold] > 1).any())


def _notes(ads: pd.DataFrame, rivals: np.ndarray, unused: list[int], scenario: Scenario) -> list[str]:
    counts = {
        "no estimate, so never billed": len(ads) - len(rivals),
        "no record of clicks, so never billed per click": (ads.clicked.isna() & ads.p_noticed.notna()).sum(),
        "no bid": (rivals == 0).sum(),
        f"one bidder, who pays only the reserve ({scenario.reserve:g})": (rivals == 1).sum(),
    }
    notes = [f"Impressions with {why}: {count:,} of {len(ads):,}." for why, count in counts.items() if count]
    if unused:
        lines = ", ".join(map(str, unused[:10])) + (", …" if len(unused) > 10 else "")
        notes.append(f"Lines of the bids that were not used for any impression: {lines}.")
    own = click_rate(ads)
    whose = (
        "the study's own"
        if own == scenario.ctr
        else f"the study's own is {own:.2g}"
        if own
        else "the study has no clicks"
    )
    notes.append(
        "Where the table has no bid for a scheme, it is worked out from each slot's mean attention and a "
        f"click rate once noticed of {scenario.ctr:.2g} ({whose}). Such bids cost about the same in total "
        "when both are right: the schemes then differ in which impressions are paid for."
    )
    return notes
