"""Importing recordings from uploads or a folder, and following the import until it ends."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.base.errors import HeedlabError
from core.base.tables import MAX_TABLE_BYTES
from core.simulation import logs
from core.store.studies import find_study
from core.workflows.background_imports import RunningImport, dismiss, latest_import, start_import
from dashboard import context, navigation, state
from dashboard.widgets import plain

UPLOAD, ON_DISK = "Upload files", "Name a folder"
REFRESH_S = 0.5
STARTED = state.kept_key("started-import")
WHAT_IMPORTS = """
| You have | Bring |
|---|---|
| **evtrack logs** | The folder or a zip of it, with each log's `.xml` beside its `.csv` |
| **The Attentive Cursor Dataset** or **AdSERP** | The dataset's folder, or a zip of it |
| **Mouse Tracking for Reading** (MoTR) | Its table of results, or a folder with a table for each reader |
| **A table of events** | CSV, Excel or Parquet, with `t_ms`, `x`, `y`, and a `trial` if it holds several |
| **A study archive** | The zip that this page or `heedlab export` wrote |

A **table of labels** has a column `recording` with each log's name, and `noticed` (1 or 0) or `attention`
(1 to 5). It may also give `participant`, `condition`, `gender`, `age`, and the ad's box as `left`, `top`,
`right` and `bottom`. Bring it alone to add labels to a study that you have.
"""


def show() -> None:
    st.subheader("Import", anchor=False)
    running = latest_import(context.store())
    if running and not running.ended.is_set():
        _show_progress(running)
        st.caption("You can leave this page. The study changes only when all is imported and scored.")
        st.button("Stop the import", key=f"stop-import-{running.study}", on_click=running.stop.set)
        return
    if running and running.report and not find_study(context.store(), running.study):
        dismiss(context.store())  # its study has been deleted since
    elif running:
        _show_outcome(running)
    _form()
    _sample()
    with st.expander("What can be imported"):
        st.markdown(WHAT_IMPORTS)


def _form() -> None:
    way = state.choice(
        st.segmented_control,
        "Where the files are",
        [UPLOAD, ON_DISK],
        "files",
        any_study=True,
        label_visibility="collapsed",
    )
    with st.container(border=True):
        left, right = st.columns(2)
        uploads, typed = [], ""
        if way == UPLOAD:
            with left:
                uploads = state.uploads("Recordings: a zip, a table, or logs", "import-files")
        else:
            typed = left.text_input(
                "Folder or file",
                placeholder="~/Downloads/adserp",
                help="On the computer where Heedlab runs. Best for a large dataset: nothing is uploaded.",
                key="import-path",
                persist_state="session",
            )
        with right:
            labels = state.upload(
                "Table of labels (optional)",
                "import-labels",
                max_upload_size=MAX_TABLE_BYTES >> 20,
                help="A label says whether a participant noticed an ad. A labels.csv among the recordings is "
                "used without being named here. Bring labels alone to add them to a study.",
            )
        name = left.text_input(
            "Into the study",
            placeholder="A new name, such as pilot-2",
            help="Letters, digits, - and _. Name a study that you imported before to add to it: recordings "
            "that it has are not added twice. Left empty, a new study is named after the file.",
            key="import-name",
            persist_state="session",
        )
        submitted = st.button("Import", type="primary", icon=":material/upload:")
    if not submitted:
        return
    typed = typed.strip().strip("\"'")  # Windows copies a path with quotes
    try:
        source = Path(typed) if typed else _by_name(uploads)
        _follow(start_import(context.store(), source, _by_name([labels] if labels else []), name.strip()))
    except HeedlabError as error:
        st.error(plain(str(error)))


def _sample() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        is_asked = st.button("Try with simulated logs", icon=":material/science:")
        st.download_button(
            "Download them, to see the columns",
            logs.sample_logs,
            logs.FILE_NAME,
            "text/csv",
            icon=":material/download:",
            type="tertiary",
            on_click="ignore",
        )
    if is_asked:
        files = {logs.FILE_NAME: logs.sample_logs()}
        _follow(start_import(context.store(), files, {}, logs.STUDY), is_from_form=False)


def _follow(running: RunningImport, is_from_form: bool = True) -> None:
    """Show an import that has just begun. When it ends well, its study is chosen."""
    st.session_state[STARTED] = running, is_from_form
    running.ended.wait(REFRESH_S)  # most mistakes show at once
    st.rerun()


def _empty_the_form() -> None:
    state.forget("import-files", "import-labels")
    st.session_state.update({"import-path": "", "import-name": ""})


def _by_name(uploads: Sequence[UploadedFile]) -> dict[str, memoryview]:
    files = {}
    for upload in uploads:
        if upload.name in files:
            raise HeedlabError(f"Two of the files are called {upload.name}. Upload a zip of their folder.")
        files[upload.name] = upload.getbuffer()
    return files


@st.fragment(run_every=REFRESH_S)
def _show_progress(running: RunningImport) -> None:
    if running.ended.is_set():
        st.rerun()
    step = "Stopping" if running.stop.is_set() else running.step
    st.progress(running.share, plain(f"Importing into '{running.study}': {step.lower()}"))


def _show_outcome(running: RunningImport) -> None:
    if running.report is None:
        st.error(plain(f"The import into '{running.study}' did not go through. {running.failure}"))
    else:
        started, is_from_form = st.session_state.pop(STARTED, (None, False))
        if started is running:
            if is_from_form:
                _empty_the_form()
            context.select_study(running.study)
            st.rerun()
        outcome, *details = map(plain, running.report.sentences())
        st.success("\n".join([f"**{outcome}**", *(f"- {line}" for line in details)]), icon=":material/check:")
    with st.container(horizontal=True, vertical_alignment="center"):
        if running.report:
            st.page_link(
                navigation.page("results"),
                label="See the results",
                icon=":material/insights:",
                query_params={"study": running.study},
            )
            st.page_link(
                navigation.page("recordings"),
                label="Browse the recordings",
                icon=":material/play_circle:",
                query_params={"study": running.study},
            )
        st.button("Dismiss", type="tertiary", on_click=dismiss, args=(context.store(),))
