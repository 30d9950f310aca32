"""Who is looking at the dashboard, at which store and at which study."""

from difflib import get_close_matches
from enum import Enum
from urllib.parse import urlencode, urlsplit

import pandas as pd
import streamlit as st

from core.store import tables
from core.store.database import Store
from core.store.studies import busiest_study, list_studies
from core.studies.study import Study
from dashboard.server.access import Access
from dashboard.state import address
from dashboard.widgets import plain

MOST_QUOTED_CHARACTERS = 100

_access: Access | None = None


class Role(Enum):
    RESEARCHER = "researcher"
    STAKEHOLDER = "stakeholder"  # on share links: their studies, aggregates only
    VISITOR = "visitor"  # of the public demo: simulated studies, and nothing may be changed


def serve(access: Access) -> None:
    """Put this process's dashboard on a real store. Without this call it is the demo."""
    global _access
    _access = access


def store() -> Store:
    if _access:
        return _access.store
    from dashboard.demo import demo_store

    return demo_store()


def role() -> Role:
    if _access is None:
        return Role.VISITOR
    if _access.is_researcher(st.context.cookies) and previewed_study() is None:
        return Role.RESEARCHER
    return Role.STAKEHOLDER


def previewed_study() -> str | None:
    """The study that the researcher is looking at, in this tab, as a stakeholder would see it."""
    return st.session_state.get("previewed_study")


def follow_preview() -> None:
    """The address that `share_preview_link` gives turns a researcher's tab into a stakeholder's."""
    if name := address.get(address.STUDY):  # with none, the address is still to be filled in
        is_researcher = _access is not None and _access.is_researcher(st.context.cookies)
        is_asked = address.get(address.VIEWER) == "stakeholder"
        st.session_state["previewed_study"] = name if is_researcher and is_asked else None


def end_preview() -> None:
    address.put(**{address.VIEWER: None})


def studies() -> list[Study]:
    """List the studies that this person may see."""
    every = list_studies(store())
    if _access and role() is Role.STAKEHOLDER:
        previewed = previewed_study()
        shared = {previewed} if previewed else _access.shared_studies(st.context.cookies)
        return [study for study in every if study.name in shared]
    return every


def chosen_study() -> Study | None:
    """The study in the address. If that names none: the one last chosen, else the one with most to show."""
    allowed = {study.name: study for study in studies()}
    if asked := address.get(address.STUDY):
        return allowed.get(asked)
    if (last := address.last_study()) in allowed:
        return allowed[last]
    return allowed.get(busiest_study(store())) or next(iter(allowed.values()), None)


def study() -> Study:
    """The chosen study. If there is none, the page says so and stops."""
    chosen = chosen_study()
    if chosen is None:
        st.info("There is no study yet. Build one, or import recordings.")
        st.stop()
    return chosen


def select_study(name: str) -> None:
    """Choose a study for every page: as a callback, or before `st.rerun` or `st.switch_page`."""
    address.go_to_study(name)


def study_picker() -> None:
    """Draw the sidebar's list of studies. If the address names another study, say so and stop the page."""
    names, chosen = [study.name for study in studies()], chosen_study()
    if names:
        st.session_state["study_picker"] = chosen.name if chosen else None
        st.sidebar.selectbox(
            "Study",
            names,
            key="study_picker",
            on_change=_select_picked_study,
        )
    if chosen is None and (asked := address.get(address.STUDY)):
        _offer_studies(asked[:MOST_QUOTED_CHARACTERS], names)
        st.stop()


def _select_picked_study() -> None:
    # A quick second Back brings along the study that the sidebar still shows, which nobody has picked.
    if not address.is_from_history():
        select_study(st.session_state["study_picker"])


def _offer_studies(asked: str, names: list[str]) -> None:
    if role() is Role.STAKEHOLDER:  # the same words whether or not there is such a study
        problem = f"You have no link to a study called “{asked}”, or it no longer works."
    else:
        problem = f"There is no study called “{asked}”. It may be mistyped, or have been deleted."
    st.warning(plain(problem), icon=":material/link_off:")
    with st.container(horizontal=True):
        for name in get_close_matches(asked, names, cutoff=0):
            st.button(plain(f"Open {name}"), on_click=select_study, args=(name,))
        if not names:
            st.button("Go on without it", on_click=address.go_to_study, args=(None,))


def base_url() -> str:
    """The server's address as this browser reaches it."""
    url = urlsplit(st.context.url or "")
    return f"{url.scheme}://{url.netloc}"


def study_link(study: Study) -> str:
    return f"{base_url()}/s/{study.name}"


def preview_link(study: Study, condition: str = "", stimulus: str = "") -> str:
    """Runs the whole flow and never counts. It works only in a browser that holds the dashboard's token."""
    return f"{study_link(study)}?{urlencode({'preview': 1, 'condition': condition, 'stimulus': stimulus})}"


def share_preview_link(study: Study) -> str:
    return f"{base_url()}/results?{urlencode({'study': study.name, 'as': 'stakeholder'})}"


def recordings_table(study: Study) -> pd.DataFrame:
    """As in `core.store.tables`. Results come from `dashboard.filters`."""
    return tables.recordings_table(store(), study)
