"""The Import and export page."""

import re
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.base.errors import HeedlabError
from core.base.tables import MAX_TABLE_BYTES
from core.store.database import Store
from core.studies.study import Study
from core.workflows.exports import EXPORTS, export_study, file_name
from core.workflows.importing import ImportReport, import_path
from dashboard import context, navigation, widgets
from dashboard.widgets import plain

UPLOAD, ON_DISK = "Upload files", "Name a folder"
WHAT_IMPORTS = """
| You have | Bring |
|---|---|
| **evtrack logs** | The folder or a zip of it, with each log's `.xml` beside its `.csv` |
| **The Attentive Cursor Dataset** or **AdSERP** | The dataset's folder, or a zip of it |
| **A table of events** | CSV or Parquet: `t_ms`, `x`, `y`, and if you have them `recording`, `event` |
| **A study archive** | The zip that this page or `heedlab export` wrote |

A **table of labels** has a column `recording` with each log's name, and `noticed` (1 or 0) or `attention`
(1 to 5). It may also give `participant`, `condition`, `gender`, `age`, and the ad's box as `left`, `top`,
`right` and `bottom`.
"""


def show() -> None:
    widgets.heading("Import and export", "Take a study's data to other programs, or bring recordings in.")
    if context.role() is context.Role.RESEARCHER:
        _import()
    elif context.role() is context.Role.VISITOR:
        st.info("The demo imports nothing. Install Heedlab to bring in your own recordings.")
    else:
        st.stop()
    _export(context.study())


def _import() -> None:
    st.subheader("Import", anchor=False)
    if report := st.session_state.get("import_report"):
        _show_report(report)
    way = st.segmented_control(
        "Where the files are", [UPLOAD, ON_DISK], default=UPLOAD, required=True, label_visibility="collapsed"
    )
    with st.form(f"import-{st.session_state.get('imports', 0)}"):
        left, right = st.columns(2)
        uploads, typed = [], ""
        if way == UPLOAD:
            uploads = left.file_uploader("Recordings: a zip, a table, or logs", accept_multiple_files=True)
        else:
            typed = left.text_input(
                "Folder or file",
                placeholder="~/Downloads/adserp",
                help="On the computer where Heedlab runs. Best for a large dataset: nothing is uploaded.",
            )
        labels = right.file_uploader(
            "Table of labels (optional)",
            max_upload_size=MAX_TABLE_BYTES >> 20,
            help="A label says whether a participant noticed an ad. A labels.csv among the recordings is "
            "used without being named here.",
        )
        name = left.text_input(
            "Into the study",
            placeholder="A new name, such as pilot-2",
            help="Letters, digits, - and _. Name a study that you imported before to add to it: recordings "
            "that it has are not added twice. Left empty, the study is named after the file.",
        )
        submitted = st.form_submit_button("Import", type="primary", icon=":material/upload:")
    if submitted:
        st.session_state.pop("import_report", None)
        bar = st.progress(0.0, "Reading")
        try:
            report = _run_import(uploads, typed, labels, name.strip(), bar)
        except HeedlabError as error:
            bar.error(plain(str(error)))
        except OSError as error:
            bar.error(plain(f"{error.filename or 'The import failed'}: {error.strerror}."))
        else:
            st.session_state.update(import_report=report, imports=st.session_state.get("imports", 0) + 1)
            context.select_study(report.study)
            st.rerun()
    with st.expander("What can be imported"):
        st.markdown(WHAT_IMPORTS)


def _run_import(
    uploads: Sequence[UploadedFile], typed: str, labels: UploadedFile | None, name: str, bar: DeltaGenerator
) -> ImportReport:
    typed = typed.strip().strip("\"'")  # Windows copies a path with quotes
    if not uploads and not typed:
        raise HeedlabError("Choose the files to import first.")
    with tempfile.TemporaryDirectory() as scratch:
        saved = [_save(upload, Path(scratch, "upload")) for upload in uploads]
        path = Path(typed) if typed else saved[0] if len(saved) == 1 else saved[0].parent
        table = _save(labels, Path(scratch, "labels")) if labels else None
        name = name or re.sub(r"[^A-Za-z0-9_]+", "-", path.stem)[:64].strip("-_") or "imported"
        return import_path(context.store(), path, name, table, bar.progress)


def _save(upload: UploadedFile, folder: Path) -> Path:
    path = folder / Path(upload.name).name
    if path.exists():
        raise HeedlabError(f"Two of the files are called {upload.name}. Upload a zip of their folder.")
    folder.mkdir(exist_ok=True)
    path.write_bytes(upload.getbuffer())
    return path


def _show_report(report: ImportReport) -> None:
    outcome, *details = map(plain, report.sentences())
    st.success("\n".join([f"**{outcome}**", *(f"- {line}" for line in details)]), icon=":material/check:")
    st.page_link(
        navigation.page("recordings"),
        label="Browse the recordings",
        icon=":material/play_circle:",
        query_params={"study": report.study},
    )


def _export(study: Study) -> None:
    st.subheader(f"Export {plain(study.name)}", anchor=False)
    st.caption(
        "Dropouts and excluded recordings are included, and marked. "
        "A large study's file takes a while to build."
    )
    cells = [cell for _ in range(0, len(EXPORTS), 2) for cell in st.columns(2, border=True)]
    for cell, (kind, export) in zip(cells, EXPORTS.items(), strict=False):
        cell.markdown(f"**{export.title}**")
        cell.caption(export.about)
        cell.download_button(
            f"Download {export.suffix}",
            partial(_build, context.store(), study, kind),
            file_name(study, kind),
            key=f"export-{kind}",
            icon=":material/download:",
            on_click="ignore",
        )
    widgets.credit(study)


def _build(store: Store, study: Study, kind: str) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        (file,) = export_study(store, study, kind, Path(scratch, file_name(study, kind)))
        return file.read_bytes()
