"""Trying the search task: your path, the ads that you probably noticed, and what they would have cost."""

import pandas as pd
import streamlit as st

from core.attention.inference.estimates import estimate
from core.attention.inference.model import shipped_model
from core.auctions.schemes import SCHEMES
from core.auctions.single import charges
from core.recordings.basis import EXPOSURE, FROM_EXPOSURE
from core.recordings.recording import Recording, is_ad
from core.results.one_recording import finding
from core.results.words import percent, slot_title
from core.studies.samples import SEARCH, sample_design
from core.studies.stimuli import render
from core.studies.stimuli.results import ResultPage
from dashboard import widgets
from dashboard.views.recording_display import show_estimates, show_replay
from dashboard.views.try_it.task import launcher

# A made-up example: what a noticed ad is worth, the share of ads noticed, and the share of those clicked.
PRICES = {"price": 1.0, "attention": 0.5, "ctr": 0.2}


def show_search() -> None:
    pages = [page for page in sample_design(SEARCH).stimuli if isinstance(page, ResultPage)]
    turn, recording, seen = st.session_state.get("tried-search", (0, None, ""))
    page = pages[turn % len(pages)]
    html = render(page, None, lambda name: None)

    def keep(made: Recording) -> None:
        st.session_state["tried-search"] = turn + 1, made, html

    with st.container(border=True):
        query = f"**{widgets.plain(page.query)}**"
        st.markdown(
            f"Your result is below. For another go, imagine that you have searched for {query}."
            if recording
            else f"Imagine that you want to buy something and have searched for {query}. "
            "Look through the page as you normally would, and click on what you would choose."
        )
        launcher("Search again" if recording else "Start the search", html, "search-task", keep)
    if recording:
        _show_outcome(recording, seen)


def _show_outcome(recording: Recording, html: str) -> None:
    estimates = estimate(shipped_model(), [recording])
    ads = estimates[estimates.slot.map(is_ad).astype(bool)]
    if recording.spotlight:
        lead, *more = finding(recording, estimates)
        st.header(lead, anchor=False)
        st.write(" ".join([*more, "This is measured, so no model makes an estimate."]))
    elif ads.p_noticed.notna().any():
        best = ads.sort_values("p_noticed").dropna(subset="p_noticed").iloc[-1]
        lead = "You probably noticed an ad" if best.p_noticed > 0.5 else "You probably noticed no ad"
        st.header(lead, anchor=False)
        for tile, ad in zip(st.columns(len(ads), border=True), ads.to_dict("records"), strict=True):
            tile.metric(
                f"{slot_title(ad['slot'])}: estimated chance",
                percent(ad["p_noticed"]),
                help="A model's estimate of the chance that you looked at it for half a second.",
            )
        if best.basis == EXPOSURE:
            st.caption(f"The estimates are {FROM_EXPOSURE}")
        _show_charges(ads)
    else:
        reason = next(iter(ads.reason), "empty")
        st.info(f"There is no estimate, and nothing would be billed. The reason: {reason}.")
    st.subheader("Your path", anchor=False)
    show_replay(recording, estimates, html)
    st.subheader("Every slot", anchor=False, help="A slot is a named box on the page: an ad or a result.")
    show_estimates(recording, estimates)


def _show_charges(ads: pd.DataFrame) -> None:
    st.subheader("What your visit would have cost the advertisers", anchor=False)
    st.caption(
        f"Suppose that a noticed ad is worth {PRICES['price']:.2f}, that {PRICES['attention']:.0%} of ads "
        f"are noticed, and that {PRICES['ctr']:.0%} of those are clicked. On average all schemes then cost "
        "the same; on your visit they differ."
    )
    rows = [
        {"Ad": slot_title(slot)}
        | {
            f"Pay {SCHEMES[name].title}": charge.bill
            for name, charge in charges(p, clicked == 1, **PRICES).items()
        }
        for slot, p, clicked in zip(ads.slot, ads.p_noticed, ads.clicked, strict=True)
    ]
    columns = {
        f"Pay {s.title}": st.column_config.NumberColumn(format="%.2f", help=s.meaning)
        for s in SCHEMES.values()
    }
    widgets.table(pd.DataFrame(rows), "charges", columns)
