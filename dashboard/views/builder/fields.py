"""Widgets that edit one part of the draft."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.base.errors import HeedlabError
from dashboard.state import address, chosen, put
from dashboard.state.work import with_edits
from dashboard.views.builder.draft import Data, Draft, identity, key_of
from dashboard.widgets import plain

MOST_LISTED = 14  # a longer list of parts scrolls
LIST_HEIGHT_PX = 420
TITLE_CHARACTERS = 60  # of a part in such a list

Rows = list[dict[str, str]]


@dataclass(frozen=True)
class Fields:
    """Each method draws a widget for the field `name` of the part, and saves the draft when it changes."""

    draft: Draft
    part: Data

    def text(self, name: str, label: str, **options: Any) -> None:
        st.text_input(label, self.part[name], **self._bound(name, str.strip, options))

    def paragraphs(self, name: str, label: str, height: int = 150, **options: Any) -> None:
        st.text_area(label, self.part[name], height, **self._bound(name, str, options))

    def lines(self, name: str, label: str, **options: Any) -> None:
        def split(text: str) -> list[str]:
            return [line.strip() for line in text.splitlines() if line.strip()]

        st.text_area(label, "\n".join(self.part[name]), "content", **self._bound(name, split, options))

    def whole(self, name: str, label: str, least: int = 1, **options: Any) -> None:
        """A whole number. With a placeholder, it may be left empty."""
        least = min(least, self.part[name] or least)  # Streamlit refuses to draw a value below its minimum
        self._number(name, label, self.part[name], {"min_value": least} | options)

    def number(self, name: str, label: str, **options: Any) -> None:
        value = None if self.part[name] is None else float(self.part[name])
        self._number(name, label, value, {"format": "%g", "step": 1.0} | options)

    def tick(self, name: str, label: str, **options: Any) -> None:
        st.checkbox(label, self.part[name], **self._bound(name, bool, options))

    def choice(
        self, name: str, label: str, titles: Mapping[str, str], blank: str | None = "", **options: Any
    ) -> None:
        """One of the titles' keys, where the key "" stands for `blank`."""
        value = self.part[name] or ""
        titles = dict(titles)
        titles.setdefault(value, value)  # a design file may hold a value that is not on offer
        bound = self._bound(name, lambda picked: picked or blank, options)
        st.selectbox(label, list(titles), list(titles).index(value), titles.__getitem__, **bound)

    def several(self, name: str, label: str, choices: Sequence[str], **options: Any) -> None:
        """Any of the choices. The widget follows the part, whose list may change when a page is renamed."""
        picked, bound = self.part[name], self._bound(name, list, options)
        st.session_state[bound["key"]] = picked
        st.multiselect(label, list(dict.fromkeys([*choices, *picked])), **bound)

    def table(
        self, name: str, rows: Rows, columns: Mapping[str, Any], keep: Callable[[Rows], object]
    ) -> None:
        """Rows to edit, add and delete. The editor reports changes against the rows that it began with."""
        key = key_of(self.part, name)
        if key not in st.session_state:
            self.part[f"_{name}"] = rows
        first = self.part[f"_{name}"]

        def apply(edits: Mapping[str, Any]) -> None:
            edited = with_edits(first, edits)
            tidied = ({column: (row.get(column) or "").strip() for column in columns} for row in edited)
            keep([row for row in tidied if any(row.values())])

        st.data_editor(
            pd.DataFrame(first, columns=list(columns), dtype="str"),
            column_config=columns,
            num_rows="dynamic",
            hide_index=True,
            placeholder="",
            key=key,
            on_change=lambda: self.draft.change(apply, st.session_state[key]),
        )

    def button(self, label: str, icon: str, edit: Callable[[], object], **options: Any) -> None:
        key = f"{label}-{identity(self.part)}"
        st.button(label, key, icon=f":material/{icon}:", on_click=self.draft.change, args=(edit,), **options)

    def arrange(self, among: list[Data], what: str, on_move: Callable[[int], None] | None = None) -> None:
        """Buttons that move the part in its list, or remove it. `on_move` is given its new number."""
        index = [identity(part) for part in among].index(identity(self.part))

        def move(by: int) -> None:
            place = among.index(self.part)
            among.insert(max(place + by, 0), among.pop(place))
            if on_move:
                on_move(among.index(self.part) + 1)

        is_first, is_last = index == 0, index == len(among) - 1
        with st.container(horizontal=True):
            self.button("Earlier", "arrow_upward", partial(move, -1), type="tertiary", disabled=is_first)
            self.button("Later", "arrow_downward", partial(move, 1), type="tertiary", disabled=is_last)
            self.button(f"Remove {what}", "delete", partial(among.remove, self.part), type="tertiary")

    def _number(self, name: str, label: str, value: float | None, options: Data) -> None:
        bound = self._bound(name, lambda number: number, options)
        if "placeholder" in options:  # Streamlit lets a number be cleared only if it has no default
            st.session_state.setdefault(bound["key"], value)
            value = None
        st.number_input(label, value=value, **bound)

    def _bound(self, name: str, convert: Callable[[Any], Any], options: Data) -> Data:
        """A widget's arguments. The option `then` is called after a change, with the value before it."""
        key, then = key_of(self.part, name), options.pop("then", None)

        def edit() -> None:
            before, self.part[name] = self.part[name], convert(st.session_state[key])
            if then:
                then(before)

        return {"key": key, "on_change": self.draft.change, "args": (edit,)} | options


def by_slot(rows: Rows) -> dict[str, dict[str, str]]:
    """The rows of a table of slots, by the name in their column `slot`."""
    named = {row["slot"]: row for row in rows}
    if len(named) < len(rows):
        raise HeedlabError("Two slots have the same name. Rename one of them.")
    return named


def pick(label: str, parts: list[Data], titles: list[str], first: int = 1) -> Data:
    """One of the parts, from a list. Its number is in the address, and counts from `first`."""
    name, numbers = label.lower(), range(first, first + len(parts))
    asked = address.get(name) or ""
    if re.fullmatch("[0-9]{1,6}", asked) and int(asked) > numbers[-1]:  # the last one was removed
        choose(label, numbers[-1])
    key = f"pick-{name}"
    st.session_state[key] = number = chosen(label, numbers, name)
    with st.container(height=LIST_HEIGHT_PX if len(parts) > MOST_LISTED else "content", border=False):
        st.radio(
            label,
            numbers,
            format_func=lambda option: plain(titles[option - first][:TITLE_CHARACTERS]),
            key=key,
            on_change=lambda: choose(label, st.session_state[key]),
        )
    return parts[number - first]


def choose(label: str, number: int) -> None:
    """Have `pick` show the part of this number."""
    put(**{label.lower(): str(number)})
