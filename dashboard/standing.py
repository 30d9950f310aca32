"""A study's state, as every page words it."""

import streamlit as st

from core.store.studies import find_study
from core.studies.study import Study
from core.workflows.standing import Standing
from dashboard import context

REFRESH_S = 3
COLOURS = {
    "open": "green",
    "recording": "green",
    "paused": "orange",
    "simulated": "orange",
    "full": "blue",
    "imported": "violet",
}


def badge(standing: Standing) -> str:
    """The state's word, as Markdown."""
    return f":{COLOURS.get(standing.word, 'gray')}-badge[{standing.word.capitalize()}]"


def as_it_is_now(shown: Study) -> Study:
    """Read the study again, in a fragment. If it was deleted, opened or closed, the whole page is redrawn."""
    study = find_study(context.store(), shown.name)
    if study is None or (study.id, study.state) != (shown.id, shown.state):
        st.rerun()
    return study
