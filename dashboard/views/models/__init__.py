"""The Models page: what scores a study, how well, and how to fit something else."""

import streamlit as st

from core.workflows.jobs import list_jobs
from dashboard import context, state
from dashboard.context import Role
from dashboard.views.models.agreement import show_agreement
from dashboard.views.models.card import show_library
from dashboard.views.models.grid import show_grid
from dashboard.views.models.jobs import show_running
from dashboard.views.models.train import show_training
from dashboard.widgets import heading

TABS = {
    "Models": show_library,
    "Check against your labels": show_agreement,
    "Train": show_training,
    "Compare the papers' models": show_grid,
}


def show() -> None:
    heading("Models", "A model turns cursor movement into an estimate of which ads and results were noticed.")
    if context.role() is not Role.RESEARCHER:
        show_library()
        st.caption(
            "Run Heedlab on your own machine to train models and recalibrate them on your own studies."
        )
        return
    with st.container():  # always there, so that the tabs keep their place and their state
        for job in list_jobs(context.store()):
            if job.status.state == "running":
                show_running(job)
    label, tab = state.tab(TABS)
    with tab:
        TABS[label]()
