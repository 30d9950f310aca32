"""The Try it page. A visitor's recording stays in their own session's memory."""

import streamlit as st

from dashboard import state, widgets
from dashboard.views.try_it.reading import show_reading
from dashboard.views.try_it.search import show_search

TASKS = {"Search": show_search, "Read a text": show_reading}


def show() -> None:
    widgets.heading(
        "Try it", "Do a task with your mouse and see what Heedlab makes of it. Nothing is stored."
    )
    task = state.choice(
        st.segmented_control, "Task", TASKS, "task", any_study=True, label_visibility="collapsed"
    )
    TASKS[task]()
