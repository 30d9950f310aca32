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
# The columns that say where a bid applies, and the screen's word for each. An empty cell means anywhere.
TARGET_WORDS = {"stimulus": "page", "condition": "condition", "slot": "slot"}
TARGETS = tuple(TARGET_WORDS)
REMARKS = ("note", "notes", "comment", "comments")  # columns that are for people, and are not read
OWN_BIDS = {name: f"bid_{name}" for name in SCHEMES}
COLUMNS = (
    Column("advertiser", ("bidder", "name")),
    Column("bid", ("value", "bid_per_attention"), required=False, number=True),
    *(Column(own, (f"{name}_bid", name), required=False, number=True) for name, own in OWN_BIDS.items()),
    Column("attention", required=False, number=True),
    Column("stimulus", ("page",), required=False),
    Column("condition", required=False),
    Column("slot", ("slot_name", "format", "kind"), required=False),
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
    _refuse_unknown_columns(table, name)
    lacking = {column.name: np.nan if column.number else "" for column in COLUMNS if column.name not in table}
    bids = table.assign(**lacking)[[column.name for column in COLUMNS]]

    def refuse(bad: pd.Series, cause: str) -> None:
        if bad.any():
            raise HeedlabError(f"{name}, line {bad.idxmax()}: {cause}.")

    for column in ("bid", *OWN_BIDS.values()):
        refuse(bids[column] < 0, f"'{column}' is below 0")
        refuse(bids[column] > MAX_MONEY, f"'{column}' is over the limit of {MAX_MONEY:,.0f}")
    bids = bids.assign(bid=bids.bid.fillna(bids[OWN_BIDS["ppa"]]))
    # Spelled two ways, an advertiser would bid against itself.
    bids["advertiser"] = bids.advertiser.groupby(bids.advertiser.map(loosely)).transform("first")
    refuse(bids.bid.isna(), "'bid' has no value")
    refuse((bids.attention <= 0) | (bids.attention > 1), "'attention' must be above 0 and at most 1")
    refuse_repeats(bids, name)
    return bids


def refuse_repeats(bids: pd.DataFrame, name: str) -> None:
    """Raise an error if an advertiser bids twice for the same impressions. `name` is that of the table."""
    repeated = bids.duplicated(["advertiser", *TARGETS])
    if repeated.any():
        raise HeedlabError(
            f"{name}, line {repeated.idxmax()}: this advertiser already has a bid for the same page, "
            "condition and slot."
        )


def _refuse_unknown_columns(table: pd.DataFrame, name: str) -> None:
    """A column such as `device` is meant to limit a bid, so the bills would be wrong without it."""
    known = [column.name for column in COLUMNS]
    for heading in table.columns.difference([*known, *REMARKS], sort=False):
        if (table[heading] != "").any():
            offered = ", ".join(TARGET_WORDS.get(column, column) for column in known)
            raise HeedlabError(
                f"{name} has a column '{heading[:60]}', which a replay cannot use. Remove it, or call it "
                f"'notes' if it is only for people. A table of bids may have one each of: {offered}."
            )


def example_bids(ads: pd.DataFrame) -> pd.DataFrame:
    """Three made-up advertisers, who take turns to bid most for a slot."""
    slots = ads.drop_duplicates("slot").sort_values("slot").slot_name.tolist()[:6]
    names = ["Advertiser A", "Advertiser B", "Advertiser C"]
    rows = [(name, bid, "") for name, bid in zip(names, (40.0, 32.0, 25.0), strict=True)]
    rows += [(names[place % 3], 50.0, slot) for place, slot in enumerate(slots) if place % 3]
    return pd.DataFrame(rows, columns=["advertiser", "bid", "slot"])
