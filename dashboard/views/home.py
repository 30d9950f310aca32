"""The front page: what people come to do, and the studies that there are."""

from dataclasses import dataclass

import streamlit as st

from core.base.plurals import counted
from core.store.studies import recording_counts
from core.studies.samples import READING, SEARCH
from core.studies.study import Study
from core.workflows.standing import standing_of
from dashboard import context
from dashboard.context import Role
from dashboard.links import own_link, results_page
from dashboard.navigation import page
from dashboard.standing import REFRESH_S, badge
from dashboard.widgets import heading, plain

CARD_WIDTH_PX = 200  # the least in which a card's title fits on a line
INVITATIONS = {SEARCH: "Take the sample study", READING: "Take the reading study"}


@dataclass(frozen=True)
class Link:
    path: str
    query: dict[str, str]


@dataclass(frozen=True)
class Goal:
    title: str
    about: str
    button: str
    start: Link  # where a researcher begins
    example: Link  # the same kind of result, on a simulated study


GOALS = (
    Goal(
        "Compare ads",
        "Find out which ad, format or place people notice most.",
        "Start an ad study",
        Link("build", {"new": "1"}),
        Link("results", {"study": "simulated-serp"}),
    ),
    Goal(
        "Study reading",
        "See which words of a text readers dwell on.",
        "Start a reading study",
        Link("build", {"new": "1", "goal": "reading"}),
        Link("keywords", {"study": "simulated-reading"}),
    ),
    Goal(
        "Measure my site",
        "Measure the ads on your own pages, with one script tag.",
        "Get the tag",
        Link("build", {"new": "1", "goal": "site"}),
        Link("results", {"study": "simulated-serp", "view": "Maps"}),
    ),
    Goal(
        "Analyse logs",
        "Score and replay cursor logs that you already have.",
        "Import logs",
        Link("data", {}),
        Link("recordings", {"study": "simulated-serp"}),
    ),
)


def show() -> None:
    heading("See what people notice, with an ordinary mouse")
    st.markdown(
        "Heedlab records the cursor while people search or read in their own browsers, estimates which ads "
        "they noticed and which words mattered, and shows what paying for attention would cost."
    )
    is_researcher = context.role() is Role.RESEARCHER
    names = {study.name for study in context.studies() if study.simulated}
    grid = st.grid(len(GOALS), min_column_width=CARD_WIDTH_PX)
    for goal in GOALS:
        with grid.container(border=True, height="stretch"):
            _card(goal, is_researcher, has_example=goal.example.query["study"] in names)
    if is_researcher:
        st.fragment(_what_changes, run_every=REFRESH_S)()
    else:
        st.caption("This is a demo with simulated studies. Install Heedlab to run or import your own.")
        _what_changes()


def _card(goal: Goal, can_start: bool, has_example: bool) -> None:
    st.subheader(goal.title, anchor=False)
    st.container(height="stretch").write(goal.about)
    if can_start and st.button(goal.button, type="primary", width="stretch"):
        st.switch_page(page(goal.start.path), query_params=goal.start.query)
    if has_example:
        st.page_link(page(goal.example.path), label="Simulated example", query_params=goal.example.query)


def _what_changes() -> None:
    """The invitations and the studies, whose counts and states change as people take part in other tabs."""
    studies, counts = context.studies(), recording_counts(context.store())
    st.subheader("Be a participant", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        for study in studies:
            if study.name in INVITATIONS and study.state == "open" and context.role() is Role.RESEARCHER:
                _invitation(study, counts.get(study.name, 0))
        st.page_link(page("try"), label="Try it here, storing nothing")
    if studies:
        st.subheader("Studies", anchor=False)
    for study in sorted(studies, key=lambda study: (study.simulated, -study.id)):
        _study_row(study, counts.get(study.name, 0))


def _invitation(sample: Study, recordings: int) -> None:
    st.link_button(INVITATIONS[sample.name], own_link(sample))
    if recordings and sample.name == READING:
        st.page_link(page("keywords"), label="**See the keywords**", query_params={"study": sample.name})
    elif recordings:
        label = "**See your recording**" if recordings == 1 else "**See the newest recording**"
        if names := context.recordings_table(sample).recording.tolist():
            query = {"study": sample.name, "recording": names[-1]}
            st.page_link(page("recordings"), label=label, query_params=query)


def _study_row(study: Study, recordings: int) -> None:
    standing = standing_of(context.store(), study)
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        count = counted(recordings, "recording") if recordings else "No recordings yet"
        st.markdown(
            f"**{plain(study.name)}** &nbsp; {badge(standing)} &nbsp; :small[{count}]", width="stretch"
        )
        can_edit = context.role() is Role.RESEARCHER and standing.word not in ("simulated", "imported")
        for path in ("build" if can_edit else "recordings", "study", results_page(study)):
            st.page_link(page(path), query_params={"study": study.name})
