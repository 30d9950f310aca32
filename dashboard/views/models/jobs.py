"""Jobs: the one that is running, and those that have ended."""

from pathlib import Path

import streamlit as st

from core.studies.study import Study
from core.workflows import jobs
from core.workflows.jobs import Job, Request
from dashboard import context, state
from dashboard.charts.models import curves_chart
from dashboard.widgets import chart, plain


def title(request: Request) -> str:
    what = f"Training {request.name}" if request.recipe else "Comparing models"
    return f"{what} on {request.study}"


def start(request: Request) -> None:
    """Start a job, and say so: its progress is at the top of the page, which may be out of sight."""
    jobs.start_job(context.store(), request)
    state.announce(f"{title(request)} has started.")
    st.rerun()


def jobs_of(study: Study) -> list[Job]:
    """The study's jobs, the newest first."""
    return [job for job in jobs.list_jobs(context.store()) if job.is_about(study)]


def ended_jobs(study: Study, grids: bool) -> list[Job]:
    """The study's comparisons, or else its trainings, that are no longer running."""
    return [
        job for job in jobs_of(study) if job.status.state != "running" and bool(job.request.plan) == grids
    ]


def show_running(job: Job) -> None:
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            st.markdown(f"**{plain(title(job.request))}**. It goes on if you close this page.")
            # Not in the fragment, where a click is lost if the page reruns first.
            st.button("Cancel", key=f"cancel-{job.folder.name}", on_click=jobs.cancel_job, args=(job,))
        _progress(job.folder)


@st.fragment(run_every=1)
def _progress(folder: Path) -> None:
    if not folder.exists():
        st.rerun()
    job = jobs.read_job(folder)
    if job.status.state != "running":
        state.announce(_ending(job), failed=job.status.state == "failed")
        st.rerun()
    share = min(max(job.status.share, 0.0), 1.0)
    st.progress(share, f"{share:.0%} · {plain(job.status.step)}")
    show_curves(job, "running")


def _ending(job: Job) -> str:
    """How a job ended, in a sentence."""
    what, status = title(job.request), job.status
    if status.state == "failed":
        return f"{what} failed. {status.step}"
    if status.state == "cancelled":
        return f"{what} was cancelled at {status.share:.0%}."
    return f"{what} has finished."


def show_curves(job: Job, key: str) -> None:
    if len(job.status.curves) > 1:
        st.caption(f"{plain(job.status.curves_of)}. Loss should fall as the model learns.")
        chart(curves_chart(job.status.curves), key=f"curves-{key}")


def show_outcome(job: Job) -> None:
    """What became of the model that an ended job trained, or why the job has no result."""
    if job.status.state == "failed":
        st.error(plain(_ending(job)))
    elif job.status.state == "cancelled":
        st.info(plain(_ending(job)))
    elif job.model_name and jobs.model_is_kept(context.store(), job):
        st.success(f"Kept as {plain(job.model_name)}. Its card is under Models, where you can put it to use.")
    elif job.model_name:
        st.info(f"This trained {plain(job.model_name)}, which has since been deleted.")


def show_actions(job: Job) -> None:
    """Offer to run an ended job again if it has no result, and to clear it."""
    with st.container(horizontal=True, vertical_alignment="center"):
        if job.status.state != "done":
            offer_again(job, "Resume" if job.request.plan else "Start again")
        with st.popover("Clear from this list", key=f"clear-{job.folder.name}", type="tertiary"):
            if job.request.plan:
                thing, loss = (
                    "comparison",
                    "Its figures and all its fits go, and cannot be brought back.",
                )
            else:
                thing, loss = "entry", "Its training curves go. A model that it made stays."
            st.markdown(loss)
            if st.button(f"Delete this {thing} for good", key=f"really-clear-{job.folder.name}"):
                jobs.remove_job(job)
                state.put(comparison=None)
                state.announce(f"The {thing} has been deleted.")
                st.rerun()


def offer_again(job: Job, label: str, hint: str | None = None) -> None:
    """A button that runs the job again."""
    if st.button(label, key=f"again-{job.folder.name}", help=hint):
        jobs.resume_job(context.store(), job)
        state.announce(f"{title(job.request)} has started again.")
        st.rerun()
