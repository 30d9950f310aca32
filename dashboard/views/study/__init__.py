"""The Participants page: who has arrived, the quality of what they left, and erasing someone."""

import streamlit as st

from core.store.erasure import erase_participant
from core.store.tables import participants_table
from core.studies.study import Study
from dashboard import context, widgets
from dashboard.context import Role
from dashboard.standing import REFRESH_S, as_it_is_now
from dashboard.views.study.arrivals import show_arrivals
from dashboard.views.study.quality import show_quality


def show() -> None:
    study = context.study()
    widgets.heading("Participants", "Who has taken part, and which recordings count in the results.")
    live = study.design_id is not None and not study.simulated
    counts = st.container()  # filled last, so that someone just erased is not among them
    if context.role() is Role.RESEARCHER:
        _erase(study)
    with counts:
        st.fragment(_follow, run_every=REFRESH_S if live else None)(study)


def _follow(shown: Study) -> None:
    study = as_it_is_now(shown)
    people = participants_table(context.store(), study)
    show_arrivals(study, people)
    if len(people):
        show_quality(study)


def _erase(study: Study) -> None:
    with st.expander("Erase a participant"), st.form(f"erase-{study.id}", border=False, clear_on_submit=True):
        st.write("This deletes one person's recordings, answers and identifiers. It cannot be undone.")
        name = st.text_input("Participant, or their ID on the recruiting platform").strip()
        if st.form_submit_button("Erase for good") and name:
            if erase_participant(context.store(), study, name):
                st.success(f"{widgets.plain(name)} has been erased.")
            else:
                st.error(f"This study has no participant called {widgets.plain(name)}.")
