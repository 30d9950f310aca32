"""The design that is being edited. Each change is saved as soon as the whole is valid."""

import secrets
from collections import deque
from collections.abc import Callable
from typing import Any

import streamlit as st

from core.base.errors import HeedlabError
from core.store.studies import get_study
from core.studies.design import Design
from core.studies.design_data import data_of, design_from
from core.studies.design_file import Package
from core.studies.factors import CONDITION
from core.studies.readiness import problems
from core.studies.study import Study
from core.workflows import building
from dashboard import context
from dashboard.views.builder.references import follow_names

Data = dict[str, Any]  # a part of the design, as `data_of` gives it, and notes whose names begin with _


class Draft:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.design = building.design_of(context.store(), study)  # as last saved
        self.data: Data = _editable(self.design)
        self.files: dict[str, bytes] = {}  # not stored yet
        self.unsaved = ""  # why the last change could not be saved
        self.earlier: deque[Design] = deque(maxlen=20)  # to go back to
        self._problems: list[str] | None = None

    def read_file(self, name: str) -> bytes | None:
        return self.files.get(name) or building.files_of(context.store(), self.study)(name)

    def problems(self) -> list[str]:
        if self._problems is None:
            self._problems = problems(self.design, self.read_file)
        return self._problems

    def change(self, edit: Callable[..., object], *arguments: Any) -> None:
        """Make a change and save it. An edit that raises HeedlabError is reported and changes nothing."""
        store = context.store()
        try:
            if get_study(store, self.study.name).design_id != self.study.design_id:
                raise HeedlabError(
                    "The design was changed elsewhere and is shown afresh. Make your change again."
                )
            edit(*arguments)
        except HeedlabError as error:
            st.session_state["builder_error"] = str(error)
            return
        follow_names(self.data)
        try:
            design = _design_of(self.data)
            building.revise(store, self.study, Package(design, self.files))
        except HeedlabError as error:
            self.unsaved = str(error)
        else:
            if design != self.design:
                self.earlier.append(self.design)
            self.study, self.design = get_study(store, self.study.name), design
            self.files, self.unsaved, self._problems = {}, "", None

    def take(self, design: Design) -> None:
        """An edit that puts this design in place of what is being edited."""
        self.data, self.files = _editable(design), {}

    def undo(self) -> None:
        """Drop what is not saved, or else take back the last saved change."""
        before = list(self.earlier)

        def go_back() -> None:
            self.take(before.pop() if before and not self.unsaved else self.design)

        self.change(go_back)
        self.earlier = deque(before, self.earlier.maxlen)


def _editable(design: Design) -> Data:
    """The design as the builder holds it, where a plain list of conditions is a factor like any other."""
    data = data_of(design, defaults=True)
    data |= {"conditions": [], "factors": data_of(design.all_factors, defaults=True)}
    follow_names(data)
    return data


def _design_of(draft: Data) -> Design:
    data = without_notes(draft)
    factors = data["factors"]
    if len(factors) == 1 and factors[0]["name"] == CONDITION and not factors[0]["within"]:
        data["conditions"] = factors.pop()["levels"]
    return design_from(data)


def draft_of(study: Study) -> Draft:
    draft = st.session_state.get("builder_draft")
    if draft is None or (draft.study.id, draft.study.design_id) != (study.id, study.design_id):
        draft = st.session_state["builder_draft"] = Draft(study)
    paused = draft.study.state == "open" and study.state != "open"
    draft.study = study
    if paused and draft.unsaved:  # a change that an open study refused may now be saved
        draft.change(lambda: None)
    return draft


def discard() -> None:
    st.session_state.pop("builder_draft", None)


def identity(part: Data) -> str:
    """Stays with a part as it is moved or renamed, so its widgets do too."""
    return part.setdefault("_identity", secrets.token_hex(4))


def key_of(part: Data, name: str) -> str:
    return f"{name}-{identity(part)}-{part.get('_version', 0)}"


def redraw(part: Data) -> None:
    """Have a part's widgets take their values from it again."""
    part["_version"] = part.get("_version", 0) + 1


def without_notes(data: Any) -> Any:
    if isinstance(data, dict):
        return {name: without_notes(item) for name, item in data.items() if not name.startswith("_")}
    return [without_notes(item) for item in data] if isinstance(data, list) else data
