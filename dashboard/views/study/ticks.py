"""A table in which a tick stays with its recording while others arrive and leave.

Streamlit reports ticks as row numbers. So a row never changes its number: newcomers join at the end, the list
stands still while anything is ticked, and if a row has to go, a new table with no ticks takes its place.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

import pandas as pd
import streamlit as st


@dataclass
class _Table:
    subject: object  # what is listed, such as a study and a search in it
    key: str = field(default_factory=lambda: f"ticks-{secrets.token_hex(4)}")
    names: list[str] = field(default_factory=list)  # by row number


def ticked_in(
    rows: pd.DataFrame, subject: object, most: int, in_words: Callable[[pd.DataFrame], pd.DataFrame]
) -> list[str]:
    """Draw up to `most` of the rows, which are indexed by name, and return the names that are ticked.

    `in_words` turns the rows that are drawn into the table that is seen.
    """
    table = st.session_state.get("ticks")
    if table is None or table.subject != subject or (rows.index.get_indexer(table.names) < 0).any():
        table = st.session_state["ticks"] = _Table(subject)
    if not st.session_state.get(table.key, {}).get("selection", {}).get("rows"):
        table.names = list(dict.fromkeys([*table.names, *rows.index[:most]]))[:most]
    state = st.dataframe(in_words(rows.loc[table.names]), hide_index=True, on_select="rerun", key=table.key)
    return [table.names[row] for row in state["selection"]["rows"]]


def clear_ticks() -> None:
    st.session_state.pop("ticks", None)
