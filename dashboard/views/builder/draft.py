"""The design that is being edited in this tab, and the keys that tie widgets to its parts."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from core.base.errors import HeedlabError
from core.studies.changes import Data as Data
from core.studies.changes import identity as identity
from core.studies.changes import parts_of
from core.studies.changes import without_notes as without_notes
from core.studies.study import Study
from core.workflows.editing import Editor
from dashboard import context


class Draft(Editor):
    def change(self, edit: Callable[..., object], *arguments: Any) -> None:
        """A widget's callback that makes a change. An edit that raises HeedlabError is reported."""
        attempt(partial(self.edit, partial(edit, *arguments)))

    def shown_afresh(self) -> None:
        for part in parts_of(self.data):
            redraw(part)


def attempt(act: Callable[[], object]) -> None:
    """Do something, and have the foot of the page say why if it is refused."""
    try:
        act()
    except HeedlabError as error:
        st.session_state["builder_error"] = str(error)


def draft_of(study: Study) -> Draft:
    """This tab's draft of the study, read from the store if it was last changed elsewhere."""
    draft: Draft | None = st.session_state.get("builder_draft")
    if draft is None or not draft.is_current(study):
        draft = st.session_state["builder_draft"] = Draft(context.store(), study)
        draft.shown_afresh()
    elif draft.study.state == study.state:
        draft.study = study
        return draft
    draft.study = study
    draft.retry()  # a paused study takes changes that an open one refused
    return draft


def key_of(part: Data, name: str) -> str:
    return f"{name}-{identity(part)}-{part.get('_version', 0)}"


def redraw(part: Data) -> None:
    """Have a part's widgets take their values from it again."""
    part["_version"] = secrets.token_hex(4)
