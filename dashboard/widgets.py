"""Pieces that every page uses."""

import html
import re
import secrets
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.base.p_values import with_p_as_text
from core.base.paths import ASSETS
from core.base.tables import to_csv
from core.studies.study import Study


def plain(text: str) -> str:
    """Users' text, made safe for anything that Streamlit reads as Markdown."""
    # An invisible joiner also breaks up addresses and :codes:, which are expanded after unescaping.
    text = re.sub(r"(?<=:)(?=\S)|(?<=@)|(?<=www)(?=\.)", "\u2060", " ".join(text.split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def run_script(name: str, given: str = "") -> None:
    """Run one of the scripts in assets/ in the browser, each time that the page is drawn.

    The script can read `given` from the element whose `data-script` is its name.
    """
    this_run = secrets.token_hex(4)  # the browser runs a script again only if its element has changed
    data = f'data-script="{name}" data-given="{html.escape(given)}"'
    marker = f'<span class="heed-script" title="{this_run}" {data}></span>'
    st.html(f"{marker}<script>{(ASSETS / name).read_text('utf-8')}</script>", unsafe_allow_javascript=True)


def heading(title: str, lead: str = "") -> DeltaGenerator:
    """A page's title and lead. Returns the title's row, for the controls of the whole page."""
    row = st.container(horizontal=True, vertical_alignment="center", key="heading")
    row.title(title, anchor=False, width="stretch")
    if lead:
        st.caption(lead)
    return row


def simulated_notice(study: Study | None) -> None:
    if study and study.simulated:
        st.container(key="simulated").warning(
            "**Simulated data.** A program made these participants. They say nothing about real people or "
            "about accuracy.",
            icon=":material/science:",
        )


def credit(study: Study) -> None:
    if study.credit:
        st.caption(plain(f"Data: {study.credit}"))


def chart(figure: go.Figure, key: str | None = None) -> None:
    """A chart, with a button that appears under the pointer and saves it as SVG."""
    saving = {"modeBarButtons": [["toImage"]], "toImageButtonOptions": {"format": "svg", "filename": "chart"}}
    st.plotly_chart(figure, key=key, config={**saving, "displaylogo": False})


def table(
    frame: pd.DataFrame, name: str, columns: Mapping[str, Any] | None = None, simulated: bool = False
) -> None:
    """A table, and a button that downloads it as `name`.csv. `columns` is Streamlit's `column_config`."""
    shown = with_p_as_text(frame)
    st.dataframe(shown, hide_index=True, column_config=columns, placeholder="–", key=f"table-{name}")
    download(frame, name, simulated)


def small_table(texts: pd.DataFrame) -> None:
    """A few rows of text, named by their first column. It is drawn in a fraction of the time of `table`."""
    st.html(texts.to_html(index=False, border=0, classes="heed-table"))


def download(frame: pd.DataFrame | Callable[[], pd.DataFrame], name: str, simulated: bool = False) -> None:
    """A button that downloads a table as `name`.csv. For a large table, pass a function that makes it."""

    def as_csv() -> bytes:
        rows = frame if isinstance(frame, pd.DataFrame) else frame()
        return to_csv(rows.assign(simulated=True) if simulated else rows)

    st.download_button(
        "Download CSV",
        as_csv,
        f"{name}-simulated.csv" if simulated else f"{name}.csv",
        "text/csv",
        key=f"download-{name}",
        icon=":material/download:",
        type="tertiary",
        on_click="ignore",
    )
