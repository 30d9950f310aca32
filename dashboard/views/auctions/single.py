"""One auction, with bidders to edit."""

from dataclasses import asdict

import pandas as pd
import streamlit as st

from core.auctions.scenario import SETTINGS
from core.auctions.scheme import TINY
from core.auctions.schemes import SCHEMES
from core.auctions.single import Bidder, SingleSale, run_auction
from core.base.errors import HeedlabError
from core.base.money import money
from dashboard import state
from dashboard.views.auctions.controls import Chosen
from dashboard.views.money import money_column
from dashboard.widgets import plain, table

EXAMPLE = (
    Bidder("Bikes", 0.3, 0.8, 0.4, 90.0),
    Bidder("Books", 0.9, 0.5, 0.5, 70.0),
    Bidder("Boots", 0.6, 0.4, 0.8, 80.0, framed=True),
)
NUMBERS = {  # label, meaning, most
    "attention": ("Chance noticed", "The chance that this advertiser's ad is noticed (p).", 1.0),
    "sale_if_clicked": ("Sale after a click", "The chance of a sale once the ad is clicked (gamma).", 1.0),
    "sale_if_noticed": (
        "Sale with no click",
        "The chance of a sale if it is noticed but not clicked (q).",
        1.0,
    ),
    "sale_value": ("Value of a sale", "What a sale is worth to the advertiser (v).", None),
}


def show(chosen: Chosen) -> None:
    st.markdown("Edit, add or remove advertisers. The click rate, reserve, slots and predictor are as above.")
    columns = {
        name: st.column_config.NumberColumn(label, help=meaning, min_value=0.0, max_value=most, default=0.5)
        for name, (label, meaning, most) in NUMBERS.items()
    }
    columns["name"] = st.column_config.TextColumn("Advertiser", max_chars=40)
    columns["framed"] = st.column_config.CheckboxColumn(
        "Framed", help=SETTINGS["alpha"].meaning, default=False
    )
    edited = state.table(
        pd.DataFrame(map(asdict, EXAMPLE)),
        "editor",
        column_config=columns,
        num_rows="dynamic",
        hide_index=True,
    )
    bidders = _bidders(edited)
    results = run_auction(bidders, chosen.scenario, chosen.seed)
    for column, (name, result) in zip(st.columns(len(results)), results.items(), strict=True):
        with column.container(border=True, height="stretch"):
            st.markdown(f"**{SCHEMES[name].short}**", help=SCHEMES[name].meaning)
            st.markdown(_verdict(result, bidders, SCHEMES[name].unit))
    bids = {f"{SCHEMES[name].short} bid": result.bids for name, result in results.items()}
    formats = {
        heading: money_column(heading, pd.Series(bids[heading]), f"The most that it will pay {scheme.unit}.")
        for heading, scheme in zip(bids, SCHEMES.values(), strict=True)
    }
    table(pd.DataFrame({"Advertiser": [bidder.name for bidder in bidders]} | bids), "auction-bids", formats)


def _bidders(edited: pd.DataFrame) -> list[Bidder]:
    bidders = []
    for number, row in enumerate(edited.to_dict("records"), 1):
        name = (row["name"].strip() if isinstance(row["name"], str) else "") or f"Advertiser {number}"
        if empty := [label for key, (label, _, _) in NUMBERS.items() if pd.isna(row[key])]:
            raise HeedlabError(f"Fill in '{empty[0]}' for {name}.")
        bidders.append(Bidder(name, **{key: row[key] for key in NUMBERS}, framed=row["framed"] is True))
    return bidders


def _verdict(result: SingleSale, bidders: list[Bidder], unit: str) -> str:
    lines = []
    for slot, win in enumerate(result.wins, 1):
        prize = f" slot {slot}" if len(result.wins) > 1 else ""
        lot = " (a tie, drawn by lot)" if win.tied else ""
        lines.append(
            f"**{plain(bidders[win.bidder].name)}** wins{prize}{lot} at {money(win.price)} {unit}. "
            f"On average it pays **{money(win.payment)}** an impression and "
            f"{'keeps' if win.surplus > -TINY else 'loses'} {money(abs(win.surplus))}."
        )
    return "\n\n".join(lines) or "No bid reaches the reserve."
