"""The Build page: make a study, change it, try it and open it."""

import streamlit as st

from dashboard import context
from dashboard.views.builder import conditions, creatives, language, launch, new, recruiting, steps, stimuli
from dashboard.views.builder.draft import Draft, draft_of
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
    study = context.chosen_study()
    if st.query_params.pop("new", None):
        new.toggle(True)
    with heading("Build", "Make a study, try it yourself, then post its one link."):
        if study and not st.session_state.get("builder_new"):
            st.button("New study", icon=":material/add:", on_click=new.toggle, args=(True,))
    if study is None or st.session_state.get("builder_new"):
        new.show(can_cancel=study is not None)
    elif study.design_id is None:
        st.info(
            f"**{plain(study.name)}** was imported, so it has no design to edit. "
            "Choose another study in the sidebar, or make a new one."
        )
        launch.deleting(study)
    else:
        draft = draft_of(study)
        launch.state(draft)
        _saving(draft)
        tabs = st.tabs(list(SECTIONS), key="builder_section", on_change="rerun")
        for tab, section in zip(tabs, SECTIONS.values(), strict=True):
            if tab.open:
                with tab:
                    if section in (launch.show, stimuli.show):
                        language.notices(draft)
                    section(draft)


def _saving(draft: Draft) -> None:
    """Say whether the design is saved, at the foot of the window, where that moves nothing else."""
    with st.bottom, st.container(horizontal=True, vertical_alignment="center"):
        if error := st.session_state.pop("builder_error", ""):
            st.error(_brief(error))
        if draft.unsaved:
            st.warning(f"**Not saved yet.** {_brief(draft.unsaved)}")
        elif not error:
            live = " The study is open, so each applies at once to those who begin after it."
            st.caption(
                f":material/check: All changes are saved.{live * (draft.study.state == 'open')}",
                width="stretch",
            )
        if draft.unsaved or draft.earlier:
            st.button("Undo", icon=":material/undo:", type="tertiary", on_click=draft.undo)


def _brief(message: str) -> str:
    """Shorten a list of problems to its opening line and its first problem."""
    lines = message.splitlines()
    return plain(" ".join(lines[:2])) + (" There is more after that." if len(lines) > 2 else "")
