"""Before anyone takes part: who will see what, and how many people it takes."""

from typing import Any

import streamlit as st

from core.base.errors import HeedlabError
from core.base.plurals import counted
from core.results.measures import MEASURES
from core.store.studies import get_study, recording_counts
from core.studies import plan
from core.studies.design import Design
from core.studies.layouts import advice
from core.studies.sample_size import Assumptions, describe, sample_size
from core.workflows.planning import pilot_assumptions
from dashboard import context, state, widgets
from dashboard.views.builder.draft import Draft, redraw
from dashboard.views.builder.fields import Fields
from dashboard.widgets import plain

NO_PILOT = "My own assumptions"


def show(draft: Draft) -> None:
    if not draft.design.tasks:
        return
    st.subheader("The plan", anchor=False)
    if problems := list(dict.fromkeys(plan.plan_problems(draft.design))):
        st.warning(f"{plain(problems[0])} Tasks are set under **Steps**.")
        return
    _plan(draft.design)
    if any(len(factor.levels) > 1 for factor in draft.design.all_factors):
        sizing = st.expander("How many people do I need?", key="sample-size", on_change="rerun")
        if sizing.open:
            with sizing:
                _sample_size(draft)


def show_advice(design: Design) -> None:
    for suggestion in advice(design):
        st.info(plain(suggestion), icon=":material/lightbulb:")


def _plan(design: Design) -> None:
    places = plan.planned_places(design)
    st.caption(plan.describe(design))
    by_person, by_page = st.tabs(["Who sees what", "Pages in each condition"])
    with by_person:
        widgets.table(plan.plan_table(places), "plan")
    with by_page:
        st.dataframe(plan.balance_table(places))
        st.caption(
            f"How often each page is shown in each condition, to {counted(len(places), 'participant')}."
        )


def _sample_size(draft: Draft) -> None:
    factors = {factor.name: factor for factor in draft.design.all_factors if len(factor.levels) > 1}
    with st.container(horizontal=True):
        name = state.choice(st.selectbox, "Between two levels of", factors, "between", width=200)
        points = _whole_number("Difference to find (points)", "difference", 10, least=1, most=90)
        power = _whole_number("Chance of finding it (%)", "power", 80, least=50, most=99, step=5)
        pilot = state.choice(
            st.selectbox, "Based on", [NO_PILOT, *recording_counts(context.store())], "pilot", width=240
        )
    try:
        assumed = _own_assumptions() if pilot == NO_PILOT else _from_pilot(pilot, name)
        size = sample_size(draft.design, factors[name], points / 100, assumed, power / 100)
    except HeedlabError as error:
        st.warning(plain(str(error)))
        return

    quota = plan.balanced_quota(draft.design, size.people)

    def set_quota() -> None:
        draft.data["quota"] = quota
        redraw(draft.data)

    st.markdown(f"**{size.people:,} participants** must finish and be kept.")
    st.caption(describe(size, assumed))
    if quota > size.people:
        st.markdown(f"The next number that keeps the plan balanced is **{quota:,}**.")
    if draft.design.quota == quota:
        st.caption(f":material/check: The quota is {quota:,}.")
    else:
        Fields(draft, draft.data).button("Make that the quota", "check", set_quota)


def _own_assumptions() -> Assumptions:
    usual = Assumptions()
    with st.container(horizontal=True):
        rate = _whole_number(
            "Noticed, on average (%)", "rate", round(usual.rate * 100), least=1, most=99, step=5
        )
        share = _whole_number(
            "Due to the person (%)",
            "person",
            round(usual.person_share * 100),
            least=0,
            most=95,
            step=5,
            help="How much of the variation from trial to trial comes from who the participant is. "
            "The more it is, the less a further page adds.",
        )
    return Assumptions(rate=rate / 100, person_share=share / 100)


def _from_pilot(name: str, factor: str) -> Assumptions:
    pilot = get_study(context.store(), name)
    measure = state.choice(
        st.selectbox, "Measure", MEASURES, "measure", format_func=lambda key: MEASURES[key].title, width=200
    )
    widgets.simulated_notice(pilot)
    return pilot_assumptions(context.store(), pilot, factor, measure)


def _whole_number(label: str, key: str, default: int, least: int, most: int, **more: Any) -> int:
    return state.number(st.number_input, label, key, default, least, most, width=200, **more)
