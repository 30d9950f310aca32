"""Two guards that hold for every button and form: it acts once, and on the study that was on screen.

`navigation.run` applies both before any page is drawn, so a page has nothing to remember.
"""

import streamlit as st

from dashboard import context
from dashboard.widgets import plain, run_script


def act_once() -> None:
    """Load the script that keeps a double click, or a second press while waiting, from being sent."""
    run_script("once.js")


def drop_actions_on_a_lost_study() -> None:
    """Start the run afresh if the study on screen has been deleted, or replaced by one of the same name.

    A button that was pressed is then forgotten. It would otherwise act on the study that is shown next.
    """
    shown = st.session_state.pop("study_on_screen", None)
    if shown and all(study.id != shown.id for study in context.studies()):
        st.session_state["lost_study"] = shown.name
        st.rerun()
    st.session_state["study_on_screen"] = context.chosen_study()
    if name := st.session_state.pop("lost_study", None):
        st.toast(f"The study “{plain(name)}” that was on this page has been deleted.", duration="long")
