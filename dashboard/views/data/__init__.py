"""The Import and export page."""

import streamlit as st

from dashboard import context, widgets
from dashboard.views.data import exporting, importing


def show() -> None:
    widgets.heading("Import and export", "Take a study's data to other programs, or bring recordings in.")
    if context.role() is context.Role.RESEARCHER:
        importing.show()
    elif context.role() is context.Role.VISITOR:
        st.info("The demo imports nothing. Install Heedlab to bring in your own recordings.")
    else:
        st.stop()
    exporting.show(context.study())
