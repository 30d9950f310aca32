"""The fold under a chart of the Keywords page."""

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.results.section import Chart, Section
from dashboard.filters import Selection


def chart_fold(
    selection: Selection, charts: list[Chart], name: str, show_table: Callable[[], None]
) -> DeltaGenerator | None:
    """A fold with the table and the files of some charts, which is filled and returned only if it is open."""
    fold = st.expander("Table and downloads", type="compact", key=f"fold-{name}", on_change="rerun")
    if not fold.open:
        return None
    from dashboard.views.paper import chart_downloads  # slow to import

    with fold:
        show_table()
        chart_downloads(Section(name, title="", help="", sentences=[], charts=charts, tables={}), selection)
    return fold
