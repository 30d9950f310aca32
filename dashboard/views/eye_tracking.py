"""The Eye tracker page: attach an export to a participant, see how it lines up, and detach it."""

import tempfile
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.base.columns import is_among
from core.base.errors import HeedlabError
from core.recordings.eye_trackers.lining_up import Given
from core.store.tables import participants_table
from core.studies.study import Study
from core.workflows.eye_tracking import (
    Attachment,
    Attachments,
    attach,
    attach_to_all,
    detach,
    fits_in,
    pages_of,
)
from dashboard import context, state, widgets
from dashboard.widgets import plain

EVERYONE = " everyone"  # no participant's name begins with a space
MOST_LISTED = 2000  # participants; a longer list is slow to draw
WHAT_TO_BRING = """
| From | Bring |
|---|---|
| **Gazepoint** | The participant's `all_gaze.csv`, or else their `fixations.csv` |
| **Tobii Pro Lab** | The data export, with the columns on eye movements, fixation points and the mouse |
| **Tobii Studio** | The export with fixations and mouse events. Before version 3 these are two files |
| **Any other** | A table of `start_ms`, `duration_ms`, `x`, `y` and perhaps `cursor_x` and `cursor_y` |

One export may span the whole session, with consent and questions between the pages.
"""
HELP = {
    "Lined up by": "The clock means the time since another page. Only the cursor and clicks are checked.",
    "Matched": "Moves or clicks that both sides logged in the same place at the same time.",
    "Error (px)": "The median distance between the two sides' positions of those moves or clicks.",
    "Start (s)": "The eye tracker's time when the page appeared.",
    "Left": "From the screen's left edge to the page's, in the unit of the file.",
    "Top": "From the screen's top edge to the page's, in the unit of the file.",
    "Zoom": "Screen pixels for each of the page's. A file with shares of the screen needs the screen's size.",
    "Fixations": "Those on the page. Looks beside the window or at another tab are left out.",
    "Tracked (%)": "The share of the recording's time that is in fixations.",
}


def show() -> None:
    if context.role() is not context.Role.RESEARCHER:
        st.stop()
    study = context.study()
    widgets.heading("Eye tracker", "Label slots from the fixations of people who took the study in your lab.")
    people = _people(study)
    if people.empty:
        st.info("Nobody has a recording in this study yet. Come back after the first session.")
    else:
        _form(study, people)
    with st.expander("Which files to bring"):
        st.markdown(WHAT_TO_BRING)
    _attached(study, people)


def _people(study: Study) -> pd.DataFrame:
    """Those who have a recording, the latest first."""
    people = participants_table(context.store(), study)
    return people[is_among(people.participant, context.recordings_table(study).participant)][::-1]


def _described(people: pd.DataFrame) -> dict[str, str]:
    """By name, each person with what helps to tell who they were."""
    described = {}
    for name, platform_id, started_at in people[["participant", "external_id", "started_at"]].to_numpy():
        parts = [name]
        if pd.notna(platform_id) and platform_id:
            parts.append(f"ID {platform_id}")
        if pd.notna(started_at):
            parts.append(f"began {datetime.fromtimestamp(started_at, UTC):%d %B %Y at %H:%M} UTC")
        described[name] = ", ".join(parts)
    return described


def _choose_participant(people: pd.DataFrame, key: str) -> str | None:
    """A participant's name, EVERYONE, or whatever was typed for someone who is not listed."""
    titles = {EVERYONE: "Everyone: find each person in the files"} | _described(people.head(MOST_LISTED))
    is_cut = len(people) > MOST_LISTED
    return st.selectbox(
        "Participant",
        titles,
        None,
        lambda name: titles.get(name, name),
        key=key,
        placeholder=f"Choose from the latest {MOST_LISTED:,}, or type a name or ID" if is_cut else None,
        accept_new_options=is_cut,
        persist_state="session",
    )


def _form(study: Study, people: pd.DataFrame) -> None:
    # The window is often the same for everyone, so only the person, the files and the start are emptied.
    attached_so_far, outcome = state.kept_key(f"gaze-attached-{study.id}"), f"gaze-outcome-{study.id}"
    turn = f"{study.id}-{st.session_state.get(attached_so_far, 0)}"
    with st.container(border=True):
        left, right = st.columns(2)
        with left:
            who = _choose_participant(people, f"gaze-who-{turn}")
        with right:
            uploads = state.uploads("The eye tracker's export", f"gaze-{study.id}")
        with st.expander("If it cannot be lined up by the cursor or the clicks"):
            figures, starts_s = _figures(), _starts(study, who, turn)
        submitted = st.button("Line up and attach", type="primary", icon=":material/visibility:")
    if submitted:
        st.session_state.pop(outcome, None)
        try:
            with st.spinner("Lining up"):
                st.session_state[outcome] = _attach(study, who, uploads, Given(**figures, starts_s=starts_s))
        except HeedlabError as error:
            st.error(plain(str(error)))
            return
        st.session_state[attached_so_far] = st.session_state.get(attached_so_far, 0) + 1
        state.forget(f"gaze-{study.id}")
        st.rerun()
    if attachment := st.session_state.get(outcome):
        st.success(plain(attachment.sentence), icon=":material/check:")
        for warning in attachment.warnings:
            st.warning(plain(warning))
        if isinstance(attachment, Attachments):
            whose = attachment.fits.filter(["File", "ID", "Participant"]).drop_duplicates()
            st.dataframe(whose, hide_index=True)


def _figures() -> dict[str, Any]:
    """The fields of `Given` that are about the window and the screen, as the researcher filled them in."""
    cells = iter([*st.columns(3), *st.columns(3)])

    def figure(label: str, key: str, about: str, **more: Any) -> Any:
        return next(cells).number_input(
            label, value=None, help=about, key=f"gaze-{key}", persist_state="session", **more
        )

    from_edge = "From the screen's edge to the page's."
    left = figure("Left (px)", "left", from_edge, step=1)
    top = figure("Top (px)", "top", from_edge, step=1)
    zoom = figure(
        "Zoom", "zoom", "The browser's zoom times the display's scaling, such as 1.25.", format="%.3f"
    )
    for_shares = "Only for a file that has shares of the screen, as Gazepoint's has."
    width = figure("Screen width (px)", "screen-width", for_shares, min_value=1)
    height = figure("Screen height (px)", "screen-height", for_shares, min_value=1)
    return {
        "left": left,
        "top": top,
        "zoom": zoom,
        "screen": (width or 0, height or 0) if width or height else None,
    }


def _starts(study: Study, who: str | None, turn: str) -> list[float | None]:
    """A field for the start of each of the participant's pages. Gives no starts if all are empty."""
    if who is None or who == EVERYONE:
        st.caption("If the file has no cursor or clicks, choose a participant and give each page's start.")
        return []
    st.caption(
        "Only for a file with no cursor or clicks: the eye tracker's time when each task's page appeared, "
        "after its instructions. A page that is left empty gets no fixations."
    )
    try:
        pages = pages_of(context.store(), study, who)
    except HeedlabError:  # a mistyped name, which attaching reports
        return []
    shown = context.recordings_table(study).set_index("recording").stimulus
    starts = []
    with st.container(horizontal=True):
        for number, recording in enumerate(pages, 1):
            start = st.number_input(
                f"Start of page {number} (s)",
                value=None,
                format="%.3f",
                placeholder=shown.get(recording) or recording,
                key=f"gaze-start-{turn}-{recording}",
                persist_state="session",
                width=220,
            )
            starts.append(start)
    return starts if any(start is not None for start in starts) else []


def _attach(
    study: Study, who: str | None, uploads: Sequence[UploadedFile], given: Given
) -> Attachment | Attachments:
    if who is None:
        raise HeedlabError("Choose the participant whose export this is.")
    if who == EVERYONE and given.window:
        raise HeedlabError(
            "The window's figures and the start are for one person. Empty them, or choose one."
        )
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, str(number), Path(upload.name).name) for number, upload in enumerate(uploads)]
        for file, upload in zip(files, uploads, strict=True):
            file.parent.mkdir()
            file.write_bytes(upload.getbuffer())
        if who == EVERYONE:
            return attach_to_all(context.store(), study, files, given.screen)
        return attach(context.store(), study, who, files, given)


def _attached(study: Study, people: pd.DataFrame) -> None:
    fits = fits_in(context.store(), study)
    if fits.empty:
        return
    st.subheader("Attached", anchor=False)
    columns = {name: st.column_config.Column(help=text) for name, text in HELP.items()}
    widgets.table(fits, "eye-tracker-fits", columns, study.simulated)
    titles = _described(people[is_among(people.participant, fits.Participant)])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        who = st.selectbox(
            "Take the fixations away from",
            fits.Participant.unique(),
            None,
            lambda name: titles.get(name, name),
            width=520,
            key=f"gaze-detach-{study.id}",
            persist_state="session",
        )
        if st.button("Detach", icon=":material/visibility_off:", disabled=who is None) and who:
            detach(context.store(), study, who)
            st.session_state.pop(f"gaze-outcome-{study.id}", None)
            state.announce(f"The fixations of {who} are detached.")
            st.rerun()
