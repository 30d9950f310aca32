"""The Auctions page: who earns what under each way of pricing ads."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.auctions.outcome import simulate
from core.auctions.summary import who_earns_what
from core.base.errors import HeedlabError
from core.workflows.sharing.auctions import WithheldError
from dashboard import state
from dashboard.charts.auctions import earnings
from dashboard.views.auctions import compare, controls, replay, single
from dashboard.views.auctions.source import NoAdsError
from dashboard.widgets import chart, heading, plain

TABS = {
    "Measures": compare.measures,
    controls.CURVES_TAB: compare.curves,
    "Who earns most": compare.winners,
    "One auction": single.show,
    "Replay a study": replay.show,
    "The paper": compare.paper,
}


def show() -> None:
    heading(
        "Auctions",
        "Who earns what if ads are sold per attention, per click or per impression (one showing of an ad). "
        "The advertisers are simulated.",
    )
    card = st.container(border=True)
    sentence = card.container(key="answer")
    picture, sliders = card.columns([3, 2], gap="large")
    bars = picture.container()
    with picture:
        controls.presets()
    try:
        chosen = controls.choose(sliders)
    except HeedlabError as error:
        _explain(sentence, error)
        return
    outcome = simulate(chosen.scenario, seed=chosen.seed)
    sentence.subheader(who_earns_what(outcome), anchor=False)
    with bars:
        chart(earnings(outcome), "earnings")
    name, tab = state.tab(TABS)
    with tab:
        try:
            TABS[name](chosen)
        except HeedlabError as error:
            _explain(tab, error)


def _explain(where: DeltaGenerator, error: HeedlabError) -> None:
    say, message = where.info if isinstance(error, NoAdsError | WithheldError) else where.error, str(error)
    say(plain(message[:1].upper() + message[1:]))
