"""A study's impressions, billed under each scheme."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.auctions.bids import OWN_BIDS, TARGETS, example_bids, read_bids
from core.auctions.replay import Replay
from core.auctions.schemes import SCHEMES
from core.auctions.study import click_rate, is_measured
from core.base.plurals import counted
from core.base.tables import to_csv
from core.results.estimates import model_columns
from core.workflows.sharing.auctions import require_clicks, shown_replay
from dashboard import state
from dashboard.views.auctions.controls import Chosen
from dashboard.views.auctions.source import AuctionSource, choose_source
from dashboard.views.money import money_column
from dashboard.widgets import download, plain, table

SHOWN_ROWS = 500
COLUMNS = (
    "A CSV file with the columns `advertiser` and `bid`: what a noticed impression is worth to it. Optional: "
    "`slot`, `page` and `condition`, to bid only there; `attention`, the chance that it expects its ad "
    f"to be noticed; and its own bid under a scheme, as `{'`, `'.join(OWN_BIDS.values())}`."
)
SLOT_HELP = "A slot such as “Native ad 1”, or a format such as “Native ad”. Leave it empty to bid for any ad."
HEADINGS: dict[str, Any] = {
    **{name: name.title() for name in ("advertiser", "recording", "participant", "condition", "slot")},
    **{name: name.title() for name in ("clicked", "basis", "impression", "sticky", "line", "attention")},
    "stimulus": "Page",
    "impressions": "Impressions bid for",
    "why_unused": "Not used, because",
}
BID_LABELS = {"bid": "Bid", **{column: f"{SCHEMES[name].short} bid" for name, column in OWN_BIDS.items()}}


def show(chosen: Chosen) -> None:
    st.markdown(
        "What each ad in the study would have been billed, from its attention and whether it was "
        "clicked. Each impression goes to the best bid, at the runner-up's price. The reserve and the "
        "predictor's bias are as above."
    )
    source = chosen.source or choose_source()
    require_clicks(source.data)
    scenario, own = chosen.scenario, click_rate(source.ads)
    meaning = "Bids per click are worked out from a click rate. Turn this off to use the one set above."
    label = "Bidders know the study's click rate"
    if own and state.switch(st.toggle, label, "own_ctr", True, any_study=True, help=meaning):
        scenario = replace(scenario, ctr=own)
    answer = st.container(key="replay")
    st.subheader("Bids", anchor=False)
    bids, whose = _bids(source)
    result = shown_replay(source.data, source.ads, bids, scenario, chosen.seed)
    simulated = source.study.simulated
    with answer:
        _totals(result, whose, simulated)
    _bids_as_read(result.bids)
    if not source.data.shared:
        st.subheader("Each impression", anchor=False)
        shown = result.bills[:SHOWN_ROWS]
        shown = shown.assign(slot=shown.slot_name).drop(columns="slot_name")
        st.dataframe(shown, hide_index=True, column_config=_columns(shown), placeholder="–")
        if len(result.bills) > SHOWN_ROWS:
            st.caption(f"The first {SHOWN_ROWS}. The download has them all.")
        download(partial(result.bills.assign, **model_columns(source.data)), "replay-impressions", simulated)


def _totals(result: Replay, whose: str, simulated: bool) -> None:
    st.subheader(result.headline, anchor=False)
    with st.grid(len(SCHEMES), min_column_width=200):
        for name, scheme in SCHEMES.items():
            total = str(result.revenue[name]).capitalize()
            label = f"{scheme.short}, {scheme.title.removesuffix(' (ranked)')}"
            st.metric(label, total, help=scheme.meaning, border=True)
    st.caption(plain(f"From {whose}, and in the same money."))
    table(result.totals, "replay-totals", _columns(result.totals), simulated)
    for note in result.notes:
        st.caption(plain(note))


def _bids(source: AuctionSource) -> tuple[pd.DataFrame, str]:
    """The bids that were uploaded or typed for this study, and a few words on which those are."""
    editor = st.container()
    upload = state.upload(
        "Or upload your own bids",
        f"bids-file-{source.study.id}",
        type=["csv", "tsv", "txt", "xlsx"],
        help=COLUMNS,
        max_upload_size=2,
    )
    if upload:
        return read_bids(upload.getvalue(), upload.name), f"the bids in {upload.name}"
    column, made_up = st.column_config, example_bids(source.ads)
    columns = {
        "advertiser": column.TextColumn("Advertiser", required=True),
        "bid": column.NumberColumn(
            "Bid per noticed impression", min_value=0.0, required=True, format="plain"
        ),
        "slot": column.TextColumn("Only for the slot", help=SLOT_HELP),
    }
    with editor:
        st.caption(
            "The advertisers that this table starts with are made up. Edit it, or download a template."
        )
        key = f"bids-{source.study.id}"
        edited = state.table(made_up, key, column_config=columns, num_rows="dynamic", hide_index=True)
        download(edited, "bids")
    whose = "the made-up bids below" if edited.equals(made_up) else "the bids that you typed below"
    return read_bids(to_csv(edited), "The table of bids"), whose


def _bids_as_read(bids: pd.DataFrame) -> None:
    st.subheader("The bids as they were read", anchor=False)
    if unused := int((bids.why_unused != "").sum()):
        st.warning(f"Not used: {counted(unused, 'bid')} of {len(bids):,}. The last column says why.")
    anywhere = {target: bids[target].replace("", "Any") for target in TARGETS}
    given = bids.assign(**anywhere).replace("", None).dropna(axis="columns", how="all")
    columns = {
        name: st.column_config.NumberColumn(label, format="plain") for name, label in BID_LABELS.items()
    }
    st.dataframe(
        given, hide_index=True, column_config=HEADINGS | columns, placeholder="–", key="bids-as-read"
    )


def _columns(frame: pd.DataFrame) -> dict[str, Any]:
    """How to show the columns of the bills or of their totals."""
    number = st.column_config.NumberColumn
    evidence = "Measured" if "basis" in frame and is_measured(frame) else "Estimated"
    columns = HEADINGS | {"p_noticed": number(f"{evidence} attention", format="percent")}
    for name, scheme in SCHEMES.items():
        columns[f"{name}_advertiser"] = f"{scheme.short} winner"
        columns[f"{name}_impressions"] = number(f"{scheme.short} wins", help="Impressions won.")
        for part, meaning in (("price", f"The price {scheme.unit}."), ("bill", "A dash: not known.")):
            if (sums := frame.get(f"{name}_{part}")) is not None:
                columns[f"{name}_{part}"] = money_column(f"{scheme.short} {part}", sums, meaning)
    return columns
