"""`heedlab.auction`, and what simulating and billing give."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self, Unpack

import pandas as pd

from core.auctions.bids import read_bids
from core.auctions.outcome import AUCTIONS, Outcome, simulate
from core.auctions.settings import AuctionSettings, plain_scenario
from core.auctions.summary import who_earns_what
from core.base.tables import to_csv
from heedlab.inputs import PathOrTable, plain_table


@dataclass(frozen=True, eq=False)
class Auction:
    """What each pricing scheme gives each side, in simulated auctions."""

    summary: str  # who earns what, in a sentence
    table: pd.DataFrame  # a row for each `measure` and `scheme`: its `value`, and its 95% interval
    leaders: tuple[str, ...]  # the schemes that earn the publisher most; several where they tie

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        return cls(who_earns_what(outcome), pd.DataFrame(outcome.records()), outcome.leaders)

    def __repr__(self) -> str:
        values = self.table.pivot_table("value", "measure", "scheme", sort=False)
        return f"{self.summary}\n\n{values.round(3)}"


@dataclass(frozen=True, eq=False)
class Bills:
    """What a study's recorded impressions would have been billed under each scheme."""

    impressions: pd.DataFrame  # a row for each impression, with each scheme's advertiser, price and bill
    totals: pd.DataFrame  # a row for each advertiser
    notes: list[str]  # what was assumed, and which impressions or bids were not used


def given_bids(bids: PathOrTable) -> pd.DataFrame:
    """Read the bids in a file or in a caller's own table."""
    if isinstance(bids, str | os.PathLike):
        return read_bids(Path(bids).expanduser(), Path(bids).name)
    return read_bids(to_csv(plain_table(bids, "bids")), "The table of bids")


def auction(*, auctions: int = AUCTIONS, seed: int = 0, **settings: Unpack[AuctionSettings]) -> Auction:
    """Compare paying per attention, per click and per impression, as `heedlab auction` does.

    Args:
        auctions: How many to simulate, at least.
        seed: The same seed gives the same figures.
        settings: The command's options, such as `bidders` and `rho`. `AuctionSettings` lists them.

    Example:
        heedlab.auction(bidders=5, rho=0.5, alpha=0.5).table.query("measure == 'revenue'")
    """
    return Auction.of(simulate(plain_scenario(settings), auctions, seed))
