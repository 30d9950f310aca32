"""A download of the study in each format."""

from functools import partial

import streamlit as st

from core.studies.study import Study
from core.workflows.exports import EXPORTS, export_bytes, file_name
from dashboard import context, widgets
from dashboard.widgets import plain


def show(study: Study) -> None:
    st.subheader(f"Export {plain(study.name)}", anchor=False)
    widgets.simulated_notice(study)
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
            partial(export_bytes, context.store(), study, kind),
            file_name(study, kind),
            key=f"export-{kind}",
            icon=":material/download:",
            on_click="ignore",
        )
    widgets.credit(study)
