"""The dashboard's pages, grouped by what people come to do, and who may open each."""

from dataclasses import dataclass
from functools import partial
from importlib import import_module

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from core.base.errors import HeedlabError
from core.base.paths import ASSETS
from dashboard import context
from dashboard.actions import act_once, drop_actions_on_a_lost_study
from dashboard.context import Role
from dashboard.state import address, outcomes, reloading
from dashboard.state.inputs import make_room_for_notices
from dashboard.widgets import heading, plain, run_script, simulated_notice

EVERYONE = frozenset(Role)
NOT_SHARED = EVERYONE - {Role.STAKEHOLDER}
RESEARCHER = frozenset({Role.RESEARCHER})


@dataclass(frozen=True)
class View:
    group: str
    title: str
    icon: str
    module: str  # in dashboard.views, with a function `show`
    roles: frozenset[Role]
    about_study: bool = True  # all of it is the chosen study's; other pages label simulated data themselves


# By path in the URL. The first that a visitor may open is their front page.
VIEWS = {
    "home": View("", "Home", "home", "home", NOT_SHARED, about_study=False),
    "try": View("", "Try it", "mouse", "try_it", NOT_SHARED, about_study=False),
    "build": View("Collect", "Build", "edit_note", "builder", RESEARCHER, about_study=False),
    "study": View("Collect", "Participants", "groups", "study", NOT_SHARED),
    "connect": View("Collect", "Site and API", "api", "connect", RESEARCHER, about_study=False),
    "data": View("Collect", "Import and export", "swap_vert", "data", NOT_SHARED, about_study=False),
    "eyes": View("Collect", "Eye tracker", "visibility", "eye_tracking", RESEARCHER),
    "results": View("See what was noticed", "Results", "insights", "results", EVERYONE),
    "recordings": View("See what was noticed", "Recordings", "play_circle", "recording", NOT_SHARED),
    "keywords": View(
        "See what was noticed", "Keywords", "ink_highlighter", "keywords", EVERYONE, about_study=False
    ),
    "sharing": View("See what was noticed", "Share links", "share", "share", RESEARCHER),
    "auctions": View("Price and predict", "Auctions", "gavel", "auctions", EVERYONE, about_study=False),
    "models": View("Price and predict", "Models", "model_training", "models", NOT_SHARED, about_study=False),
}
FILTERED = {VIEWS[path].title for path in ("results", "recordings", "keywords", "auctions")}  # share filters


def page(path: str) -> StreamlitPage:
    """Give the page at this path, as `st.page_link` and `st.switch_page` take it."""
    view = VIEWS[path]
    return st.Page(
        partial(_show, view),
        title=view.title,
        icon=f":material/{view.icon}:",
        url_path=path,
    )


def run() -> None:
    st.set_page_config(page_title="Heedlab", page_icon=str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"), icon_image=str(ASSETS / "icon.svg"), size="large")
    st.html(ASSETS / "dashboard.css")
    act_once()
    run_script("history.js")
    context.follow_preview()
    role = context.role()
    shared = {study.id for study in context.studies()} if role is Role.STAKEHOLDER else set()
    reloading.carry_work(viewer=(role, frozenset(shared)))
    groups: dict[str, list[StreamlitPage]] = {}
    for path, view in VIEWS.items():
        if role in view.roles:
            groups.setdefault(view.group, []).append(page(path))
    if role is Role.STAKEHOLDER:
        # Streamlit gives the front page no path, so Results needs a stand-in there to keep its own address.
        front = st.Page(
            partial(_show, VIEWS["results"]),
            title="Results",
            url_path="front",
            default=True,
            visibility="hidden",
        )
        groups[VIEWS["results"].group].append(front)
    chosen = st.navigation(groups, expanded=True)
    drop_actions_on_a_lost_study()
    study = context.chosen_study()
    address.arrive(chosen.title, chosen.title in FILTERED, study.name if study else None)
    if context.previewed_study():
        _preview_notice()
    elif role is Role.STAKEHOLDER:
        run_script("revoked.js")
    context.study_picker()
    make_room_for_notices()
    with outcomes.carried_over(chosen.title):
        chosen.run()


def _preview_notice() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info("This is exactly what a share link to this study shows now.", icon=":material/visibility:")
        st.button("Back to your own view", on_click=context.end_preview)


def _no_study_yet(view: View) -> None:
    heading(view.title)
    st.info("There is no study yet.")
    if context.role() is Role.RESEARCHER:
        with st.container(horizontal=True):
            st.page_link(page("build"), label="Build a study")
            st.page_link(page("data"), label="Import recordings")


def _show(view: View) -> None:
    if view.about_study:
        study = context.chosen_study()
        if study is None:
            _no_study_yet(view)
            return
        simulated_notice(study)
    try:
        import_module(f"dashboard.views.{view.module}").show()
    except HeedlabError as error:
        st.error(plain(str(error)))
