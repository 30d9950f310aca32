"""What a study's recorded impressions would have been billed. Each is a second-price auction of its own."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from core.auctions.bids import OWN_BIDS, TARGETS
from core.auctions.clearing import estimate_attention
from core.auctions.scenario import Scenario, check_range
from core.auctions.scheme import TINY, Impression
from core.auctions.schemes import SCHEMES
from core.auctions.study import click_rate
from core.auctions.targets import slot_titles, why_unmatched, with_study_names
from core.base.errors import HeedlabError
from core.base.money import money
from core.base.plurals import counted

MAX_OFFERS = 2_000_000
MOST_LINES_NAMED = 10  # of the bids that were not used


class Revenue(NamedTuple):
    """What one scheme billed in all."""

    sold: int  # impressions
    unknown: int  # those of them whose bill is not known, because their clicks are not
    known_bills: float  # the sum of the others

    @property
    def total(self) -> float | None:
        return None if self.unknown else self.known_bills

    def __str__(self) -> str:
        if not self.unknown:
            return money(self.known_bills)
        return f"at least {money(self.known_bills)}" if self.known_bills else "not known"


@dataclass(frozen=True)
class Replay:
    bills: pd.DataFrame  # a row an impression, with each scheme's advertiser, price and bill
    totals: pd.DataFrame  # a row an advertiser, with each scheme's impressions and bill; NaN if not known
    notes: list[str]
    has_ties: bool  # equal best bids shared some slot's impressions by lot
    impressions: int  # how many were on sale
    revenue: dict[str, Revenue]  # by scheme
    bids: pd.DataFrame  # as they were read, with the `impressions` that each was for, or else `why_unused`

    @property
    def headline(self) -> str:
        """How many of the impressions were sold, which may depend on the scheme."""
        sold = [revenue.sold for revenue in self.revenue.values()]
        on_sale = counted(self.impressions, "impression")
        if max(sold) == 0:
            return f"Nothing was sold, of {on_sale}"
        if min(sold) < max(sold):
            return f"Billed for {min(sold):,} to {max(sold):,} of {on_sale}, depending on the scheme"
        return (
            f"Billed for {on_sale}" if sold[0] == self.impressions else f"Billed for {sold[0]:,} of {on_sale}"
        )


def replay(ads: pd.DataFrame, bids: pd.DataFrame, scenario: Scenario, seed: int = 0) -> Replay:
    """`ads` is from `impressions` and `bids` from `read_bids`. The scenario gives ctr, reserve and bias."""
    check_range("seed", seed, 0, 2**64)
    bids = with_study_names(bids, ads)
    known = ads.p_noticed.notna().to_numpy()
    # A market is the impressions that no bid tells apart.
    keys = [target for target in TARGETS if target == "slot" or (bids[target] != "").any()]
    market = ads.groupby(keys, sort=False).ngroup().to_numpy()
    markets = ads.drop_duplicates(keys)[[*TARGETS, "kind"]].reset_index(drop=True)
    typical = ads.groupby("slot").p_noticed.mean().fillna(0).clip(lower=TINY)[markets.slot].to_numpy()
    offers = _offers(markets, bids)
    if offers.empty:
        raise HeedlabError(_why_no_offers(bids, ads))
    at = offers.market.to_numpy()
    attention = np.where(offers.attention.isna(), typical[at], offers.attention)
    lots = np.random.default_rng(seed).random(len(ads))
    estimates = estimate_attention(ads.p_noticed.fillna(0).to_numpy(), scenario.bias)
    seen = Impression(estimates, ads.clicked.to_numpy(float))
    names = pd.Index(bids.advertiser.unique())
    advertiser = names.get_indexer(offers.advertiser)

    bills: dict[str, Any] = {}
    totals, revenue, has_ties = {}, {}, False
    for name, scheme in SCHEMES.items():
        derived = scheme.bid(offers.bid.to_numpy(), attention, scenario.ctr)
        own = offers[OWN_BIDS[name]].to_numpy()
        scores = scheme.score(np.where(np.isnan(own), derived, own), attention)
        floor = scheme.floor(scenario.reserve, typical, scenario.ctr)
        winner, to_beat, tied = _second_price(at, scores, floor, market, lots)
        has_ties |= tied
        sold = known & (winner >= 0)
        price = scheme.price(to_beat, attention[winner]) * sold
        bill = np.where(price > 0, price * scheme.units(seen), 0)
        owner = np.where(sold, advertiser[winner], -1)
        bills[f"{name}_advertiser"] = pd.Categorical.from_codes(owner, names)
        bills |= {f"{name}_price": np.where(sold, price, np.nan), f"{name}_bill": bill}
        totals[f"{name}_impressions"] = np.bincount(owner[sold], minlength=len(names))
        totals[f"{name}_bill"] = np.bincount(owner[sold], bill[sold], len(names)).astype(float)
        revenue[name] = Revenue(int(sold.sum()), int(np.isnan(bill).sum()), float(np.nansum(bill)))

    rivals = np.bincount(at, minlength=len(markets))[market]
    as_read = _as_read(
        bids, ads, offers.assign(impressions=np.bincount(market[known], minlength=len(markets))[at])
    )
    notes = [*_unused_bids(as_read), *_notes(ads, rivals[known], revenue, scenario)]
    # Scripts may count columns, so these stand after the ones that were released before them.
    last = ads.filter(["basis", "impression", "sticky", "slot_name"])
    return Replay(
        ads.drop(columns=["kind", "format", *last]).assign(**bills).join(last),
        pd.DataFrame({"advertiser": names} | totals),
        notes,
        has_ties,
        len(ads),
        revenue,
        as_read,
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
                "Give a page to the bids that have none, or keep only the highest of them."
            )
        parts.append(alike.merge(places, on=on).assign(detail=len(named) + first.exact / 2))
    return (
        pd.concat(parts)
        .sort_values(["detail", "line"])
        .drop_duplicates(["market", "advertiser"], keep="last")
    )


def _why_no_offers(bids: pd.DataFrame, ads: pd.DataFrame) -> str:
    cause = why_unmatched(bids, ads).iloc[0] or "no ad has its page, condition and slot all at once"
    return (
        f"No bid is for an ad in this study. On line {bids.index[0]}, {cause}. "
        f"The slots are {', '.join(sorted(ads.slot_name.unique()))[:300]}."
    )


def _as_read(bids: pd.DataFrame, ads: pd.DataFrame, offers: pd.DataFrame) -> pd.DataFrame:
    """The bids with their slots in the screen's words, and what became of each."""
    impressions = offers.groupby("line").impressions.sum().reindex(bids.index)
    why_unused = why_unmatched(bids, ads).replace(
        "",
        "no ad has its page, condition and slot, or the advertiser has a more exact bid for each that does",
    )
    return bids.assign(
        slot=bids.slot.replace(slot_titles(ads)),
        impressions=impressions.fillna(0).astype(int),
        why_unused=why_unused.where(impressions.isna(), ""),
    ).reset_index(names="line")


def _unused_bids(as_read: pd.DataFrame) -> list[str]:
    unused = as_read[as_read.why_unused != ""]
    named = unused.head(MOST_LINES_NAMED)
    notes = [
        f"The bid on line {line} was not used: {why}."
        for line, why in zip(named.line, named.why_unused, strict=True)
    ]
    if len(unused) > len(named):
        notes.append(f"In all, {len(unused):,} bids were not used.")
    return notes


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


def _notes(
    ads: pd.DataFrame, rivals: np.ndarray, revenue: dict[str, Revenue], scenario: Scenario
) -> list[str]:
    least_sold = min(one.sold for one in revenue.values())
    under_some = "" if all(one.sold == least_sold for one in revenue.values()) else " under some scheme"
    counts = {
        "no estimate, so never billed": len(ads) - len(rivals),
        "clicks that could not be seen, as inside an ad's frame, so their bill per click is not known": max(
            one.unknown for one in revenue.values()
        ),
        "no bid": (rivals == 0).sum(),
        f"no bid that reached the reserve{under_some}, so unsold": (rivals > 0).sum() - least_sold,
        f"one bidder, who pays no more than the reserve ({scenario.reserve:g})": (rivals == 1).sum(),
    }
    notes = [f"Impressions with {why}: {count:,} of {len(ads):,}." for why, count in counts.items() if count]
    own = click_rate(ads)
    whose = (
        "the study's own"
        if own == scenario.ctr
        else f"the study's own is {own:.2g}"
        if own
        else "the study saw no clicks"
    )
    notes.append(
        "Where the table has no bid for a scheme, it is worked out from each slot's mean attention and a "
        f"click rate once noticed of {scenario.ctr:.2g} ({whose}). Such bids cost about the same in total "
        "when both are right: the schemes then differ in which impressions are paid for."
    )
    return notes
