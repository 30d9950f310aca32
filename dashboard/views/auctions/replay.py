"""A study's impressions, billed under each scheme."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from core.auctions.bids import OWN_BIDS, example_bids, read_bids
from core.auctions.schemes import SCHEMES
from core.auctions.study import click_rate
from core.base.plurals import counted
from core.base.tables import to_csv
from core.results.estimates import model_columns
from core.workflows.sharing.auctions import require_clicks, shown_replay
from dashboard.views.auctions.controls import Chosen
from dashboard.views.auctions.source import AuctionSource, choose_source
from dashboard.widgets import download, plain, table

SHOWN_ROWS = 500
COLUMNS = (
    "A CSV file with the columns `advertiser` and `bid`: what a noticed impression is worth to it. Optional: "
    "`slot`, `stimulus` and `condition`, to bid only there; `attention`, the chance that it expects its ad "
    f"to be noticed; and its own bid under a scheme, as `{'`, `'.join(OWN_BIDS.values())}`."
)


def show(chosen: Chosen) -> None:
    st.markdown(
        "What each ad in the study would have been billed, from its estimated attention and whether it was "
        "clicked. Each impression goes to the best bid, at the runner-up's price. The reserve and the "
        "predictor's bias are as above."
    )
    source = chosen.source or choose_source()
    require_clicks(source.data)
    scenario, own = chosen.scenario, click_rate(source.ads)
    meaning = "Bids per click are worked out from a click rate. Turn this off to use the one set above."
    if own and st.toggle(
        "Bidders know the study's click rate", True, key="own_ctr", bind="query-params", help=meaning
    ):
        scenario = replace(scenario, ctr=own)
    answer = st.container(key="replay")
    st.subheader("Bids", anchor=False)
    result = shown_replay(source.data, source.ads, _bids(source), scenario, chosen.seed)
    simulated = source.study.simulated
    with answer:
        st.subheader(f"Billed for {counted(len(source.ads), 'impression')}", anchor=False)
        for column, (name, scheme) in zip(st.columns(len(SCHEMES)), SCHEMES.items(), strict=True):
            total = f"{result.totals[f'{name}_bill'].sum():,.2f}"
            column.metric(f"{scheme.short}, {scheme.title}", total, help=scheme.meaning, border=True)
        st.caption("In the same money as the bids below.")
        table(result.totals, "replay-totals", _columns(), simulated)
        for note in result.notes:
            st.caption(plain(note))
    if not source.data.shared:
        st.subheader("Each impression", anchor=False)
        st.dataframe(result.bills[:SHOWN_ROWS], hide_index=True, column_config=_columns())
        if len(result.bills) > SHOWN_ROWS:
            st.caption(f"The first {SHOWN_ROWS}. The download has them all.")
        download(result.bills.assign(**model_columns(source.data)), "replay-impressions", simulated)


def _bids(source: AuctionSource) -> pd.DataFrame:
    editor = st.container()
    if upload := st.file_uploader(
        "Or upload your own bids", ["csv", "tsv", "txt"], help=COLUMNS, max_upload_size=2
    ):
        return read_bids(upload.getvalue(), upload.name)
    with editor:
        st.caption("These advertisers are made up. Edit them, or download the table as a template.")
        columns = {
            "advertiser": st.column_config.TextColumn("Advertiser", required=True),
            "bid": st.column_config.NumberColumn("Bid per noticed impression", min_value=0.0, required=True),
            "slot": st.column_config.TextColumn(
                "Only for the slot", help="Leave it empty to bid for any ad."
            ),
        }
        edited = st.data_editor(
            example_bids(source.ads), column_config=columns, num_rows="dynamic", hide_index=True, key="bids"
        )
        download(edited, "bids")
    return read_bids(to_csv(edited), "The table of bids")


def _columns() -> dict[str, Any]:
    number = st.column_config.NumberColumn
    columns: dict[str, Any] = {name: name.title() for name in ("advertiser", "recording", "participant")}
    columns |= {name: name.title() for name in ("condition", "slot", "clicked")}
    columns["stimulus"] = "Page"
    columns["p_noticed"] = number("Estimated attention", format="percent")
    for name, scheme in SCHEMES.items():
        columns[f"{name}_advertiser"] = f"{scheme.short} winner"
        columns[f"{name}_impressions"] = number(f"{scheme.short} wins", help="Impressions won.")
        columns[f"{name}_price"] = number(
            f"{scheme.short} price", help=f"The price {scheme.unit}.", format="%,.2f"
        )
        columns[f"{name}_bill"] = number(f"{scheme.short} bill", format="%,.2f")
    return columns
