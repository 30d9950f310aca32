"""Two guards that hold for every button and form: it acts once, and on the study that was on screen.

`navigation.run` applies both before any page is drawn, so a page has nothing to remember.
"""

import streamlit as st

from dashboard import context
from dashboard.state import address, announce
from dashboard.widgets import run_script


def act_once() -> None:
    """Load the script that keeps a double click, or a second press while waiting, from being sent."""
    run_script("once.js")


def drop_actions_on_a_lost_study() -> None:
    """Start the run afresh if the study on screen has been deleted, or replaced by one of the same name.

    A button that was pressed is then forgotten. It would otherwise act on the study that is shown next.
    """
    shown = st.session_state.pop("study_on_screen", None)
    if shown and all(study.id != shown.id for study in context.studies()):
        if context.role() is context.Role.RESEARCHER:  # anyone else is told that their link has ended
            address.forget_study(shown.name)
            announce(f"The study “{shown.name}” has been deleted.")
        st.rerun()
    st.session_state["study_on_screen"] = context.chosen_study()
