"""What Results offers for a paper: the methods, the charts as SVG, and scripts that redo its figures."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.results.data import Filters
from core.results.paper.svg import chart_files
from core.results.section import Section
from core.workflows.paper import chart_footnote, study_methods
from dashboard.filters import Selection
from dashboard.widgets import plain


def for_a_paper(selection: Selection, measure: str) -> None:
    fold = st.expander("For a paper: methods, charts and scripts", key="for-a-paper", on_change="rerun")
    if not fold.open:
        return
    from core.workflows.exports import EXPORTS, export_bytes, file_name  # slow to import

    with fold:
        st.caption("These cover the whole study, whatever the filters. Read the methods before you use them.")
        whole = replace(selection, filters=Filters()).data
        st.code(study_methods(selection.store, whole, measure), language=None, wrap_lines=True)
        st.download_button(
            "Download all",
            partial(export_bytes, selection.store, selection.study, "paper", measure),
            file_name(selection.study, "paper"),
            "application/zip",
            help=EXPORTS["paper"].about,
            icon=":material/download:",
            on_click="ignore",
        )


def chart_downloads(section: Section, selection: Selection) -> None:
    """A button for each of the section's charts, which saves it as SVG."""
    files = chart_files([section], chart_footnote(selection.data))
    with st.container(horizontal=True):
        for chart, (name, svg) in zip(section.charts, files.items(), strict=True):
            st.download_button(
                f"{plain(chart.title)} as SVG",
                svg,
                f"{selection.study.name}-{name}",
                "image/svg+xml",
                key=f"download-{name}",
                icon=":material/download:",
                type="tertiary",
                on_click="ignore",
            )
