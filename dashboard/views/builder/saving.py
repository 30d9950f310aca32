"""The foot of the Build page, which says whether every change is in the study."""

import streamlit as st

from core.base.plurals import counted
from dashboard.views.builder.draft import Draft, attempt
from dashboard.widgets import plain, run_script


def show(draft: Draft) -> None:
    run_script("typing.js")
    with st.bottom, st.container(horizontal=True, vertical_alignment="center"):
        if error := st.session_state.pop("builder_error", ""):
            st.error(_brief(error))
        elif draft.waiting:
            st.warning(f"**Kept, but not in the study yet.** {_brief(draft.waiting[-1].reason)}")
        else:
            _all_saved(draft)
        if draft.waiting:
            _waiting(draft)
        if draft.earlier:
            st.button("Undo", icon=":material/undo:", type="tertiary", on_click=attempt, args=(draft.undo,))


def _all_saved(draft: Draft) -> None:
    """The styles show one of these two lines, by whether typing.js has seen typing that is not sent yet."""
    saved = "All changes are saved."
    if draft.study.state == "open":
        saved += " The study is open, so each applies at once to those who begin after it."
    st.container(key="all-saved").caption(f":material/check: {saved}")
    st.container(key="still-typing").caption(
        ":material/edit: What you type is saved when you leave its field."
    )


def _waiting(draft: Draft) -> None:
    with st.popover(f"{counted(len(draft.waiting), 'change')} to complete", type="tertiary"):
        st.caption("Participants get the study without these. Every other change is saved.")
        for number, change in enumerate(draft.waiting):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(_brief(change.reason), width=420)
                st.button(
                    "Drop", f"drop-{number}", on_click=attempt, args=(lambda own=change: draft.drop(own),)
                )


def _brief(message: str) -> str:
    """Shorten a list of problems to its opening line and its first problem."""
    lines = message.splitlines()
    return plain(" ".join(lines[:2])) + (" There is more after that." if len(lines) > 2 else "")
