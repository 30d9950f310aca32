"""Uploads and edited tables that outlast a change of tab, page or study.

Streamlit forgets an input that it does not draw, and has no `persist_state` for these two.
"""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.results.words import listed
from dashboard.widgets import plain

MOST_NAMED_FILES = 3
KEPT_SUFFIX = "-kept"


@dataclass
class _Files:
    files: list[UploadedFile] = field(default_factory=list)
    are_in_widget: bool = False


@dataclass
class _Table:
    drawn: pd.DataFrame  # what the editor was given. Streamlit keeps the edits as changes to it
    edited: pd.DataFrame | None = None


def upload(label: str, key: str, **more: Any) -> UploadedFile | None:
    """As `st.file_uploader`. The file is kept until it is removed or replaced."""
    files = _uploader(label, key, **more)
    return files[0] if files else None


def uploads(label: str, key: str, **more: Any) -> list[UploadedFile]:
    """As `upload`, for any number of files."""
    return _uploader(label, key, accept_multiple_files=True, **more)


def table(first: pd.DataFrame, key: str, **more: Any) -> pd.DataFrame:
    """As `st.data_editor`. It shows `first` until someone edits it, and keeps their table from then on."""
    kept: _Table = st.session_state.setdefault(kept_key(key), _Table(first))
    widget_key = _widget_key(key)
    if kept.edited is None:
        kept.drawn = first
    elif widget_key not in st.session_state:  # the editor was away, and starts with no edits
        kept.drawn = kept.edited

    def keep() -> None:
        """An edit counts even if the editor is not drawn after it, as when a tab is clicked at once."""
        if any(st.session_state[widget_key].values()) or kept.edited is not None:
            rows = with_edits(kept.drawn.to_dict("records"), st.session_state[widget_key])
            kept.edited = pd.DataFrame(rows, columns=kept.drawn.columns)

    shown: pd.DataFrame = st.data_editor(kept.drawn, key=widget_key, on_change=keep, **more)
    if kept.edited is not None:
        kept.edited = shown.reset_index(drop=True)
    return shown


def with_edits(rows: Sequence[Mapping[Any, Any]], edits: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The rows that a `st.data_editor` was given, after the edits that it reports in the session's state."""
    edited_cells = {int(number): cells for number, cells in edits["edited_rows"].items()}
    remaining = [
        {**row, **edited_cells.get(number, {})}
        for number, row in enumerate(rows)
        if number not in edits["deleted_rows"]
    ]
    return [*remaining, *edits["added_rows"]]


def forget(*keys: str) -> None:
    """Empty uploads and tables, in a callback or before `st.rerun`."""
    for key in keys:
        st.session_state.pop(kept_key(key), None)
        st.session_state[f"{key}-widget"] = f"{key}-{secrets.token_hex(4)}"  # only a new widget is empty


def kept_key(name: str) -> str:
    """A key for `st.session_state`, whose value also outlasts a reload."""
    return name + KEPT_SUFFIX


def _widget_key(key: str) -> str:
    return str(st.session_state.get(f"{key}-widget", key))


def _uploader(label: str, key: str, **more: Any) -> list[UploadedFile]:
    kept: _Files = st.session_state.setdefault(kept_key(key), _Files())
    widget_key = _widget_key(key)

    def keep() -> None:
        files = st.session_state[widget_key] or []
        if files or kept.are_in_widget:
            kept.files = files if isinstance(files, list) else [files]

    with st.container(gap="xsmall"):
        kept.are_in_widget = bool(st.file_uploader(label, key=widget_key, on_change=keep, **more))
        if kept.files and not kept.are_in_widget:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f":material/attach_file: Using {plain(_names(kept.files))}", width="content")
                st.button("Remove", key=f"remove-{key}", type="tertiary", on_click=forget, args=(key,))
    return kept.files


def _names(files: list[UploadedFile]) -> str:
    if len(files) > MOST_NAMED_FILES:
        return f"{files[0].name} and {len(files) - 1:,} other files"
    return listed([file.name for file in files])
