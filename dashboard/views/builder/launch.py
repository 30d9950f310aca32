"""Trying a study, opening and closing it, and its link."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import streamlit as st

from core.base.plurals import counted
from core.store.studies import recording_counts, set_state
from core.studies.origins import is_on_this_computer
from core.studies.study import Study
from core.workflows.standing import standing_of
from dashboard import context
from dashboard.links import own_link, posted_link, results_page
from dashboard.navigation import page
from dashboard.standing import REFRESH_S, as_it_is_now, badge
from dashboard.views.builder import keeping, planning
from dashboard.views.builder.draft import Draft, attempt
from dashboard.widgets import plain

MOST_PROBLEMS = 8


def state_bar(draft: Draft) -> None:
    """The bar above every tab, with the study's state and the buttons that change it."""
    study, store = draft.study, context.store()
    with st.container(horizontal=True, vertical_alignment="center", border=True, key="standing"):
        st.fragment(_standing, run_every=REFRESH_S if study.state in ("open", "paused") else None)(study)
        if draft.design.tasks or not draft.design.origins:
            st.link_button("Preview", context.preview_link(study), icon=":material/visibility:")
        if study.state == "open":
            _action("Pause", "pause", partial(set_state, store, study, "paused"))
        elif not _is_showcase(study):
            _action("Open", "play_arrow", draft.open, primary=not draft.obstacles())
        if study.state in ("open", "paused"):
            _action("Close", "stop", partial(set_state, store, study, "closed"))


def show(draft: Draft) -> None:
    if _is_showcase(draft.study):
        st.info(
            "Real participants would be mixed with the simulated ones, so this study stays closed. "
            "Press **New study**, or **Copy** below to run this design with real people."
        )
    else:
        _readiness(draft)
        if draft.design.origins:
            st.page_link(page("connect"), label="Get the script tag for your site")
        if draft.design.tasks:
            _link(draft)
    if draft.design.tasks:
        _preview(draft)
    keeping.show(draft)


def _standing(shown: Study) -> None:
    """It follows by itself, because participants fill the quota while the page is on screen."""
    study = as_it_is_now(shown)
    standing = standing_of(context.store(), study)
    progress = standing.progress if standing.finished else ""
    with st.container(horizontal=True, vertical_alignment="center", width="stretch"):
        words = f"**{plain(study.name)}** &nbsp; {badge(standing)} &nbsp; {standing.meaning} {progress}"
        st.markdown(words, width="content")
        if recordings := recording_counts(context.store()).get(study.name):
            label = f"See the results of {counted(recordings, 'recording')}"
            st.page_link(page(results_page(study)), label=label, query_params={"study": study.name})


def _readiness(draft: Draft) -> None:
    is_open = draft.study.state == "open"
    if found := draft.obstacles():
        more = [f"And {len(found) - MOST_PROBLEMS} more."] if len(found) > MOST_PROBLEMS else []
        lines = "".join(f"\n- {plain(line)}" for line in found[:MOST_PROBLEMS] + more)
        st.warning(f"**{'To put right' if is_open else 'Before the study can open'}**\n{lines}")
    elif not is_open:
        st.success("The study can run. Try it, then press **Open**.")
    planning.show_advice(draft.design)


def _is_showcase(study: Study) -> bool:
    """Whether it is a simulated example, which must stay closed."""
    return study.simulated and study.state == "closed"


def _link(draft: Draft) -> None:
    design, link = draft.design, posted_link(draft.study)
    st.subheader("The link to post", anchor=False)
    elsewhere = "put each person's ID in its place" if design.recruitment.required else "it works as it is"
    st.caption(
        f"On Prolific, paste this as the study's URL, and the braces are filled in. Elsewhere, {elsewhere}."
    )
    st.code(link, None, wrap_lines=True)
    if draft.study.state == "open":
        st.link_button(
            "Take part yourself",
            own_link(draft.study),
            help="Unlike a preview, this counts. You can exclude or erase it under Participants.",
        )
    if is_on_this_computer(link):
        st.caption(
            ":material/info: This address works only on this computer. For other people, put a tunnel or "
            "a server's public address in place of its first part."
        )
    if not design.finished.code and not design.finished.redirect:
        st.caption(":material/info: There is no completion code yet. Set Prolific's under **Recruiting**.")


def _preview(draft: Draft) -> None:
    design = draft.design
    st.subheader("Try it", anchor=False)
    st.caption("A preview runs the whole study as a participant sees it, and never counts.")
    tasks = sorted(design.tasks, key=lambda task: task.practice)  # so that practice pages come last
    used = list(dict.fromkeys(name for task in tasks for name in design.pool(task)))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        conditions = list(filter(None, design.cells))
        condition = st.selectbox("Condition", conditions, width=240) if conditions else ""
        stimulus = st.selectbox("Page", used, width=240, placeholder="None")
        st.link_button("Preview this", context.preview_link(draft.study, condition, stimulus or ""))


def _action(label: str, icon: str, act: Callable[[], None], primary: bool = False) -> None:
    kind: Literal["primary", "secondary"] = "primary" if primary else "secondary"
    st.button(label, icon=f":material/{icon}:", type=kind, on_click=attempt, args=(act,))
