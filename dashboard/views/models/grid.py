"""Rerunning the papers' experiments on the chosen study."""

import streamlit as st

from core.attention.models.families import MODULES, get_family
from core.attention.models.settings import parse_axes
from core.attention.training.papers import PAPERS, GridPlan, entries
from core.base.errors import HeedlabError
from core.base.plurals import counted
from core.studies.study import Study
from core.workflows.jobs import Request
from dashboard import state
from dashboard.views.models.comparison import comparison_title, show_comparison
from dashboard.views.models.jobs import ended_jobs, start
from dashboard.views.models.labelled import (
    can_train,
    conditions_of,
    kept,
    labelled_study,
    pick_label,
    pick_slots,
    pick_split,
)
from dashboard.widgets import plain


def show_grid() -> None:
    study, kinds = labelled_study()
    ended = {job.folder.name: job for job in ended_jobs(study, grids=True)}
    with st.expander("New comparison", expanded=not ended):
        _form(study, kinds)
    if ended:
        chosen = state.choice(
            st.selectbox,
            "Comparison",
            ended,
            "comparison",
            format_func=lambda name: comparison_title(ended[name]),
            resets=["comparison-group"],
            width=560,
        )
        show_comparison(study, ended[chosen])


def _form(study: Study, kinds: list[str]) -> None:
    paper = st.selectbox(
        "Paper", list(PAPERS)[::-1], format_func=lambda key: PAPERS[key].title, **kept(study, "grid-paper")
    )
    families = st.multiselect(
        "Models",
        list(MODULES),
        PAPERS[paper].families,
        format_func=lambda name: get_family(name).title,
        **kept(study, f"grid-models-{paper}"),
    )
    first, second, third = st.columns([1, 1, 2])
    with first:
        label = pick_label(study, kinds, "grid-label")
    with second:
        slots = pick_slots(study, "grid-slots")
    with third:
        split = pick_split(study, f"grid-split-{paper}", PAPERS[paper].split)
    conditions = conditions_of(study)
    apart = len(conditions) > 1 and st.toggle(
        "Each ad condition on its own, as in the papers", True, **kept(study, "grid-apart")
    )
    typed = st.text_input(
        "Changes to the paper's settings",
        placeholder="epochs=5 box=false,true encoding=heatmap",
        help="Put spaces between settings, and commas between values. `lstm.epochs=5` changes one model.",
        **kept(study, "grid-changes"),
    )
    if not families:
        st.caption("Choose at least one model.")
        return
    plan = None
    with st.container():  # always there, so that the button keeps its place and a click on it
        try:
            changes = parse_axes(typed.split())
            plan = GridPlan(
                papers=[paper],
                families=families,
                changes=changes,
                label=label,
                slots=slots,
                pooled=not apart,
                split=split,
            )
            _show_size(plan, len(conditions) if apart else 1)
        except HeedlabError as error:
            plan = None
            st.error(plain(str(error)))
        is_possible = can_train(families)
    if st.button("Start comparing", type="primary", disabled=not is_possible) and plan:
        state.put(comparison=None, **{"comparison-group": None})  # the newest shows when it ends
        start(Request(study.name, plan=plan))


def _show_size(plan: GridPlan, conditions: int) -> None:
    models = counted(len(entries(plan)) * conditions, "model")
    st.caption(f"{models} to fit in each split. You can cancel, and resume later.")
    if any("weights" in preset for name in plan.families for preset in get_family(name).presets.values()):
        st.caption(
            "The image models download ImageNet weights the first time, and can take days without a GPU."
        )
