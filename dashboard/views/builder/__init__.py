"""The Build page: make a study, change it, try it and open it."""

import streamlit as st

from dashboard import context, state
from dashboard.state import address
from dashboard.views.builder import (
    conditions,
    creatives,
    keeping,
    language,
    launch,
    new,
    recruiting,
    saving,
    steps,
    stimuli,
)
from dashboard.views.builder.draft import draft_of
from dashboard.widgets import heading, plain

SECTIONS = {
    "Launch": launch.show,
    "Pages": stimuli.show,
    "Creatives": creatives.show,
    "Conditions": conditions.show,
    "Steps": steps.show,
    "Language": language.show,
    "Recruiting": recruiting.show,
}


def show() -> None:
    study, is_new = context.chosen_study(), address.get("new")
    with heading("Build", "Make a study, try it yourself, then post its one link."):
        if study and not is_new:
            st.button("New study", icon=":material/add:", on_click=new.set_open, args=(True,))
    if study is None or is_new:
        new.show(can_cancel=study is not None)
    elif study.design_id is None:
        st.info(
            f"**{plain(study.name)}** was imported, so it has no design to edit. "
            "Choose another study in the sidebar, or make a new one."
        )
        keeping.deleting(study)
    else:
        draft = draft_of(study)
        launch.state_bar(draft)
        saving.show(draft)
        with st.container(key="builder"):
            title, tab = state.tab(SECTIONS, any_study=False)
        with tab:
            if title in ("Launch", "Pages"):
                language.notices(draft)
            SECTIONS[title](draft)
