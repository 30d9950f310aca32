"""The schemes side by side: every measure, the revenue curves, the map, and the paper's own figures."""

import pandas as pd
import streamlit as st

from core.auctions.outcome import MEASURES, TIE, simulate
from core.auctions.paper import check_claims
from core.auctions.scenario import SETTINGS, TOP_VALUE
from core.auctions.schemes import SCHEMES
from core.auctions.sweeps import RHOS, SIGNED_RHOS, Sweep, revenue_curves, winner_map
from dashboard import state
from dashboard.charts import auctions as charts
from dashboard.views.auctions.controls import Chosen
from dashboard.widgets import chart, download, small_table, table

PANELS = ("No bidder is framed", "Half are framed", "All are framed")


def measures(chosen: Chosen) -> None:
    outcome = simulate(chosen.scenario, seed=chosen.seed)
    shown = [
        [measure.label, *map(measure.with_margin, outcome.measures[key].values())]
        for key, measure in MEASURES.items()
    ]
    with st.container(key="measures"):
        small_table(pd.DataFrame(shown, columns=["", *(scheme.short for scheme in SCHEMES.values())]))
    st.caption(
        f"From {outcome.auctions:,} simulated auctions. ± is the 95% interval of the simulation's own error. "
        f"Money is per impression, where the best sale is worth {TOP_VALUE}."
    )
    download(pd.DataFrame(outcome.records()), "auction-measures", chosen.simulated)
    left, right = st.columns(2, gap="large")
    left.markdown("\n\n".join(f"**{s.short}, pay {s.title}.** {s.meaning}" for s in SCHEMES.values()))
    left.markdown("In each, the winner's price is set by the runner-up's bid.")
    right.markdown("\n\n".join(f"**{measure.label}.** {measure.meaning}" for measure in MEASURES.values()))


def curves(chosen: Chosen) -> None:
    meaning = "Where the advertisers with most to gain have the least noticed ads. The paper leaves this out."
    negative = state.switch(st.toggle, "Show negative links too", "negative", any_study=True, help=meaning)
    sweep = revenue_curves(chosen.scenario, SIGNED_RHOS if negative else RHOS, seed=chosen.seed)
    for row, (column, title) in enumerate(zip(st.columns(len(PANELS)), PANELS, strict=True)):
        with column:
            st.markdown(f"**{title}** (alpha = {sweep.rows[row]:g})")
            chart(charts.curves(sweep, row), f"curves-{row}")
    st.caption(
        "What the publisher earns. Where a dashed line lies on a solid one, the two schemes earn the same. "
        f"{SETTINGS['alpha'].meaning}"
    )
    download(_tidy(sweep), "revenue-curves", chosen.simulated)


def winners(chosen: Chosen) -> None:
    across, down = (
        state.choice(
            column.selectbox, label, SETTINGS, key, default, lambda name: SETTINGS[name].label, any_study=True
        )
        for column, label, key, default in zip(
            st.columns(2), ("Across", "Up"), ("across", "up"), ("rho", "bidders"), strict=True
        )
    )
    with st.spinner("Simulating each cell…"):
        sweep = winner_map(chosen.scenario, across, down, chosen.seed)
    chart(charts.winners(sweep), "winners")
    st.caption(
        f"The scheme that earns the publisher most, with the other settings as above. Pale cells are ties: "
        f"within {TIE:.1%}, or too close for the simulation to tell apart."
    )
    leaders = [" = ".join(group) for group in sweep.revenues.leaders()]
    download(_tidy(sweep).assign(earns_most=leaders), "who-earns-most", chosen.simulated)


def paper(chosen: Chosen) -> None:
    bidders, ctr = chosen.scenario.bidders, chosen.scenario.ctr
    st.markdown(
        "How much more PPA earns, as the pay-per-attention paper quotes it and as its model gives it with "
        f"**{bidders} bidders** and a **click rate once noticed of {ctr:g}**. The paper states neither "
        "number, and nothing here is tuned to match it."
    )
    rows = [
        {
            "Figure": claim.figure,
            "alpha": f"{claim.alpha:g}",
            "rho": "0 to 1" if claim.rho is None else f"{claim.rho:g}",
            "PPA against": SCHEMES[claim.rival].short,
            "The paper says": claim.quoted,
            "The model gives": " to ".join(dict.fromkeys(f"{lead:+z.1%}" for lead in (least, most))),
        }
        for claim, least, most in check_claims(bidders, ctr, chosen.seed)
    ]
    table(pd.DataFrame(rows), "paper-against-model")
    st.markdown(
        "The paper also says that PPA never earns less than PPI. That does not follow from its model once "
        "ads differ in attention, because PPA ranks bids without regard to attention: move **Bidders** to 10 "
        "and watch the second row. Ranking by bid times attention (Ranked PPA) closes the gap."
    )


def _tidy(sweep: Sweep) -> pd.DataFrame:
    columns = {name: sweep.revenues.of(name) for name in SCHEMES}
    margins = {f"{name}_margin": sweep.revenues.margin(name) for name in SCHEMES}
    return pd.DataFrame(sweep.points(), columns=[sweep.across, sweep.down]).assign(**columns, **margins)
