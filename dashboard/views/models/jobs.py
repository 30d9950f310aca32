"""Jobs: the one that is running, and those that have ended."""

from pathlib import Path

import streamlit as st

from core.studies.study import Study
from core.workflows import jobs
from core.workflows.jobs import Job, Request
from dashboard import context
from dashboard.charts.models import curves_chart
from dashboard.widgets import chart, plain


def title(job: Job) -> str:
    request = job.request
    what = f"Training {request.name}" if request.recipe else "Comparing models"
    return f"{what} on {request.study}"


def start(request: Request) -> None:
    jobs.start_job(context.store(), request)
    st.rerun()


def ended_jobs(study: Study, grids: bool) -> list[Job]:
    return [
        job
        for job in jobs.list_jobs(context.store())
        if job.status.state != "running" and job.is_about(study) and bool(job.request.plan) == grids
    ]


def show_running(job: Job) -> None:
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            st.markdown(f"**{plain(title(job))}**. It goes on if you close this page.")
            # Not in the fragment, where a click is lost if the page reruns first.
            st.button("Cancel", key=f"cancel-{job.folder.name}", on_click=jobs.cancel_job, args=(job,))
        _progress(job.folder)


@st.fragment(run_every=1)
def _progress(folder: Path) -> None:
    job = jobs.read_job(folder) if folder.exists() else None
    if job is None or job.status.state != "running":
        st.rerun()
    share = min(max(job.status.share, 0.0), 1.0)
    st.progress(share, f"{share:.0%} · {plain(job.status.step)}")
    show_curves(job, "running")


def show_curves(job: Job, key: str) -> None:
    if len(job.status.curves) > 1:
        st.caption(f"{plain(job.status.curves_of)}. Loss should fall as the model learns.")
        chart(curves_chart(job.status.curves), key=f"curves-{key}")


def show_outcome(job: Job) -> None:
    """Why it has no result, if it has none, and what can be done with it."""
    status = job.status
    if status.state == "failed":
        st.error(f"{plain(title(job))} failed. {plain(status.step)}")
    elif status.state == "cancelled":
        st.info(f"{plain(title(job))} was cancelled at {status.share:.0%}.")
    with st.container(horizontal=True):
        again = "Resume" if job.request.plan else "Start again"
        if status.state != "done" and st.button(again, key=f"resume-{job.folder.name}"):
            jobs.resume_job(context.store(), job)
            st.rerun()
        if st.button("Clear from this list", key=f"clear-{job.folder.name}", type="tertiary"):
            jobs.remove_job(job)
            st.rerun()
