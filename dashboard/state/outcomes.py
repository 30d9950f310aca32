"""Telling a person how an action ended."""

import streamlit as st

from dashboard.widgets import plain


def announce(outcome: str, failed: bool = False) -> None:
    """Show a sentence of plain text, which outlasts `st.rerun` and `st.switch_page`.

    It works in a callback too. The message of a failure stays until it is closed.
    """
    if failed:
        st.toast(plain(outcome), icon=":material/error:", duration="infinite")
    else:
        st.toast(plain(outcome), icon=":material/check:", duration="long")
