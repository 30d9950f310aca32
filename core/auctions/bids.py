"""The table of bids that a replay takes."""

from pathlib import Path

import numpy as np
import pandas as pd

from core.auctions.schemes import SCHEMES
from core.auctions.single import MAX_MONEY
from core.base.errors import HeedlabError
from core.base.names import loosely
from core.base.tables import Column, read_table

MAX_BIDS = 20_000
TARGETS = ("stimulus", "condition", "slot")  # an empty cell means any; `slot` may be a kind of slot
OWN_BIDS = {name: f"bid_{name}" for name in SCHEMES}
COLUMNS = (
    Column("advertiser", ("bidder", "name")),
    Column("bid", ("value", "bid_per_attention"), required=False, number=True),
    *(Column(own, (f"{name}_bid", name), required=False, number=True) for name, own in OWN_BIDS.items()),
    Column("attention", required=False, number=True),
    *(Column(target, required=False) for target in TARGETS),
)


def read_bids(source: Path | bytes, name: str) -> pd.DataFrame:
    """Every one of `COLUMNS`, indexed by line. `bid` is the most that a noticed impression is worth."""
    table = read_table(source, name, COLUMNS)
    if table.empty:
        raise HeedlabError(f"{name} has no bids.")
    if len(table) > MAX_BIDS:
        raise HeedlabError(f"{name} has {len(table):,} bids, over the limit of {MAX_BIDS:,}.")
    if not {"bid", OWN_BIDS["ppa"]} & set(table):
        raise HeedlabError(f"{name} has no column called 'bid'. It has: {', '.join(table.columns)[:200]}.")
    lacking = {column.name: np.nan if column.number else "" for column in COLUMNS if column.name not in table}
    bids = table.assign(**lacking)[[column.name for column in COLUMNS]]

    def refuse(bad: pd.Series, cause: str) -> None:
        if bad.any():
            raise HeedlabError(f"{name}, line {bad.idxmax()}: {cause}.")

    for column in ("bid", *OWN_BIDS.values()):
        refuse(bids[column] < 0, f"'{column}' is below 0")
        refuse(bids[column] > MAX_MONEY, f"'{column}' is over the limit of {MAX_MONEY:,.0f}")
    bids = bids.assign(bid=bids.bid.fillna(bids[OWN_BIDS["ppa"]]), slot=bids.slot.str.lower())
    # Spelled two ways, an advertiser would bid against itself.
    bids["advertiser"] = bids.advertiser.groupby(bids.advertiser.map(loosely)).transform("first")
    refuse(bids.bid.isna(), "'bid' has no value")
    refuse((bids.attention <= 0) | (bids.attention > 1), "'attention' must be above 0 and at most 1")
    refuse(
        bids.duplicated(["advertiser", *TARGETS]),
        "this advertiser already has a bid for the same stimulus, condition and slot",
    )
    return bids


def example_bids(ads: pd.DataFrame) -> pd.DataFrame:
    """Three made-up advertisers, who take turns to bid most for a slot."""
    slots = sorted(slot for slot in ads.slot.unique() if slot.partition(":")[2].isdigit())[:6]
    names = ["Advertiser A", "Advertiser B", "Advertiser C"]
    rows = [(name, bid, "") for name, bid in zip(names, (40.0, 32.0, 25.0), strict=True)]
    rows += [(names[place % 3], 50.0, slot) for place, slot in enumerate(slots) if place % 3]
    return pd.DataFrame(rows, columns=["advertiser", "bid", "slot"])
