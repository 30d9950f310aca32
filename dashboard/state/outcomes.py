"""Telling a person how an action ended."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from dashboard.widgets import plain

ANNOUNCED, PAGE = "outcomes_of_this_run", "page_of_outcomes"


def announce(outcome: str, failed: bool = False) -> None:
    """Show a sentence of plain text, which outlasts `st.rerun` and `st.switch_page`.

    It works in a callback too. The message of a failure stays until it is closed.
    """
    st.session_state.setdefault(ANNOUNCED, []).append((outcome, failed))
    if failed:
        st.toast(plain(outcome), icon=":material/error:", duration="infinite")
    else:
        st.toast(plain(outcome), icon=":material/check:", duration="long")


@contextmanager
def carried_over(page: str) -> Iterator[None]:
    """Draw a page inside this. A change of page clears messages, so those that led here are shown again."""
    if st.session_state.get(PAGE, page) != page:
        for outcome, failed in st.session_state.pop(ANNOUNCED, []):
            announce(outcome, failed)
    st.session_state[PAGE] = page
    yield
    st.session_state.pop(ANNOUNCED, None)  # not reached if the page sends the person on
