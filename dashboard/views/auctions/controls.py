"""The settings of the Auctions page. Each is a parameter of its URL."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.auctions.attention import BETA_LIMITS, Attention, beta, parse_attention
from core.auctions.paper import FIGURES
from core.auctions.scenario import FALL_OFF, MAX_SLOTS, RULES, SETTINGS, Scenario, falling_positions
from core.auctions.study import is_measured, slot_attention, study_attention, study_estimates, study_positions
from core.base.errors import HeedlabError
from core.base.plurals import counted
from core.results.words import percent, slot_title
from core.workflows.sharing.auctions import require_estimates, require_single_estimates
from dashboard import state
from dashboard.charts.auctions import spread
from dashboard.views.auctions.source import AuctionSource, choose_source
from dashboard.widgets import chart, plain

CURVES_TAB = "Revenue curves"
SLIDERS: dict[str, tuple[Any, Any, Any]] = {  # least, most, step
    "bidders": (2, 20, 1),
    "ctr": (0.01, 1.0, 0.01),
    "rho": (-1.0, 1.0, 0.05),
    "alpha": (0.0, 1.0, 0.05),
    "reserve": (0.0, 60.0, 0.5),
    "noise": (0.0, 1.0, 0.05),
    "bias": (-1.0, 1.0, 0.05),
}
PAPERS = {"Uniform": 3, "The paper's Beta": 4}  # by the figure that uses each
ANY_BETA, FITTED, ESTIMATES = "Any Beta", "Study: fitted Beta", "Study: its own figures"
FROM_STUDY = (FITTED, ESTIMATES)
STEADY, MEASURED = "A steady fall", "The study"


@dataclass(frozen=True)
class Chosen:
    scenario: Scenario
    seed: int
    source: AuctionSource | None  # if the scenario draws on a study

    @property
    def simulated(self) -> bool:
        return self.source is not None and self.source.study.simulated


def presets() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("The paper's presets", width="content")
        for name, number in PAPERS.items():
            meaning = f"Attention: {name}. One slot, no reserve and an exact predictor."
            st.button(f"Figure {number}", help=meaning, on_click=_preset, args=(name,))


def choose(main: DeltaGenerator) -> Chosen:
    """Draw the paper's settings in `main`, and the others below."""
    with main:
        numbers = {name: _slider(name) for name in ("bidders", "ctr", "rho", "alpha")}
        kind = state.choice(
            st.selectbox,
            "How attention varies between ads",
            [*PAPERS, ANY_BETA, *FROM_STUDY],
            "attention",
            any_study=True,
            help="Each ad has its own chance of being noticed. **Uniform**: any chance from 0 to 100% is as "
            "likely. A **Beta** is a bell-like curve between the two; the paper's centres on 69%. From the "
            "chosen **study**, take the Beta that fits its estimates best, or the estimates themselves.",
        )
    details = st.container()
    with st.expander("Reserve price, several slots and a faulty predictor"):
        market, page, predictor = st.columns(3, gap="medium")
        with market:
            numbers["reserve"] = _slider("reserve")
            meaning = "Another seed draws other auctions. Figures then move within their intervals."
            seed = state.number(st.number_input, "Seed", "seed", 0, 0, 2**32, any_study=True, help=meaning)
        with predictor:
            numbers |= {name: _slider(name) for name in ("noise", "bias")}
        with page:
            slots, rule, fall_off = _slots()

    with details:
        source = choose_source() if kind in FROM_STUDY or fall_off is None else None
        means, positions = None, falling_positions(slots, fall_off or FALL_OFF)
        if source and fall_off is None:
            require_estimates(source.data, by_slot=True)
            means = slot_attention(source.ads, slots)
            positions = study_positions(means)
        attention = _from_study(source, means, kind) if source and kind in FROM_STUDY else _from_formula(kind)
        if slots > 1:
            _describe_slots(positions, rule, source, means)
    return Chosen(Scenario(**numbers, attention=attention, positions=positions, rule=rule), seed, source)


def _slider(name: str) -> Any:
    least, most, step = SLIDERS[name]
    setting, default = SETTINGS[name], getattr(Scenario, name)
    return state.number(
        st.slider, setting.label, name, default, least, most, step=step, any_study=True, help=setting.meaning
    )


def _slots() -> tuple[int, str, float | None]:
    """How many, their rule, and how attention falls from one to the next: None for as in the study."""
    meaning = "How many ads the page shows. The best bid gets the most noticed slot."
    slots = state.number(st.slider, "Slots", "slots", 1, 1, MAX_SLOTS, any_study=True, help=meaning)
    if slots == 1:
        return slots, Scenario.rule, FALL_OFF
    rule = state.choice(
        st.radio,
        "How slots are priced",
        RULES,
        "rule",
        format_func=str.upper,
        horizontal=True,
        any_study=True,
        help="\n\n".join(RULES.values()),
    )
    meaning = "From the study, each position gets the mean estimate of one of its most noticed ad slots."
    origin = state.choice(
        st.radio,
        "Attention by position",
        [STEADY, MEASURED],
        "positions",
        horizontal=True,
        any_study=True,
        help=meaning,
    )
    if origin == MEASURED:
        return slots, rule, None
    meaning = "At 0.7, an ad in the second slot is noticed 70% as often as in the first, and so on down."
    label = "Share kept by each slot down"
    fall_off = state.number(
        st.slider, label, "fall", FALL_OFF, 0.1, 1.0, step=0.05, any_study=True, help=meaning
    )
    return slots, rule, fall_off


def _describe_slots(
    positions: tuple[float, ...], rule: str, source: AuctionSource | None, means: pd.Series | None
) -> None:
    """Say how attention falls down the page, and name the study's slots if they set that."""
    shares = ", ".join(map(percent, positions))
    where = ""
    if source and means is not None:
        titles = (slot_title(slot, source.study.slot_names) for slot in means.index)
        where = f" ({plain(', '.join(titles))})"
    st.caption(f"The {len(positions)} slots{where} get {shares} of the best one's attention. {RULES[rule]}")


def _from_formula(kind: str) -> Attention:
    if kind in PAPERS:
        return parse_attention(FIGURES[PAPERS[kind]])
    picture, inputs = st.columns([3, 2], gap="large")
    meaning = "The average chance is A / (A + B). The larger both are, the more alike ads are."
    look: dict[str, Any] = {"step": 0.5, "format": "%g", "help": meaning}
    a, b = (
        state.number(inputs.number_input, name, name.lower(), default, *BETA_LIMITS, any_study=True, **look)
        for name, default in (("A", 2.0), ("B", 5.0))
    )
    with picture:
        chart(spread(None, beta(a, b)), "spread")
    return beta(a, b)


def _from_study(source: AuctionSource, means: pd.Series | None, kind: str) -> Attention:
    if is_measured(source.ads):
        require_estimates(source.data, by_slot=True)
        attention = study_attention(study_estimates(source.ads, means), fitted=False)
        st.caption(f"On average, {percent(attention.mean)} of these ads were noticed.")
        return attention
    if kind == ESTIMATES:
        require_single_estimates(source.data)
    return _from_estimates(study_estimates(source.ads, means), kind == FITTED, source.data.shared)


def _from_estimates(estimates: np.ndarray, fitted: bool, shared: bool) -> Attention:
    try:
        curve = study_attention(estimates, fitted=True)
    except HeedlabError:
        if fitted:
            raise
        curve = None
    # A bar of the histogram can be one recording, so a share link gets only the curve.
    chart(spread(None if shared else estimates, curve), "spread")
    fit = (
        f" The line is the Beta that fits them best (by maximum likelihood): {curve.label}." if curve else ""
    )
    st.caption(f"{counted(len(estimates), 'estimate')}, with a mean of {percent(estimates.mean())}.{fit}")
    return curve if fitted and curve else study_attention(estimates, fitted=False)


def _preset(attention: str) -> None:
    """The paper gives neither bidders nor click rate, so those stay as they are."""
    back_to_default = dict.fromkeys(["reserve", "noise", "bias", "slots", "negative"])
    state.put(**back_to_default, attention=attention, view=CURVES_TAB)
    state.announce(f"Figure {PAPERS[attention]} is drawn below, under {CURVES_TAB}.")
