"""A saved page's slots, picked by clicking or by selector."""

from functools import partial

import streamlit as st

from core.base.errors import HeedlabError
from core.studies.stimuli.sanitise import SafePage
from core.studies.stimuli.saved import SavedPage, locate, marked, open_page
from core.studies.stimuli.slots import suggestions, with_elements, with_selector
from dashboard.views.builder import preview, viewer
from dashboard.views.builder.draft import Data, identity, key_of, redraw
from dashboard.views.builder.fields import Fields, Rows, by_slot
from dashboard.widgets import plain

COLUMNS = {
    "slot": st.column_config.TextColumn("Slot", help="A kind and a number, such as native_ad:0."),
    "selector": st.column_config.TextColumn("CSS selector", width="large"),
}


def show(fields: Fields) -> None:
    part = fields.part
    page = open_page(SavedPage(name=part["name"], file=part["file"]), fields.draft.read_file)
    suggested = suggestions(page)
    offer = " Google's ads and results are suggested as slots: check them." if suggested else ""
    st.caption(f"{page.report()} It runs no script and loads nothing from elsewhere.{offer}")
    numbers: dict[str, int] = {}
    try:
        numbers = locate(page, part["slots"])
    except HeedlabError as error:
        st.error(plain(str(error)))

    def add(kinds: dict[int, str]) -> None:
        _set_slots(part, with_elements(page, part["slots"], kinds))

    def picked(action: dict[str, str]) -> None:
        if "remove" in action:
            _set_slots(part, {slot: css for slot, css in part["slots"].items() if slot != action["remove"]})
        else:
            add({int(action["element"]): action["kind"]})

    viewer.show(
        marked(page, {number: f'data-heed-element="{number}"' for number in page.spans}),
        identity(part),
        picking=viewer.Picking(numbers, suggested, lambda action: fields.draft.change(picked, action)),
    )
    if missing := {n: kind for n, kind in suggested.items() if n not in numbers.values()}:
        fields.button(
            f"Add the suggested slots ({len(missing)})",
            "auto_awesome",
            partial(add, missing),
            help="Google's ads and results, shown with a dashed line.",
        )
    _selector_form(fields, page)
    _table(fields)
    preview.folded(fields)


def _set_slots(part: Data, slots: dict[str, str]) -> None:
    part["slots"] = slots
    redraw(part)


def _selector_form(fields: Fields, page: SafePage) -> None:
    part = fields.part
    selector, kind = key_of(part, "selector"), key_of(part, "kind")

    def add() -> None:
        typed = st.session_state[selector].strip()
        _set_slots(part, with_selector(page, part["slots"], typed, st.session_state[kind]))

    with st.form("by-selector", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "Or add by CSS selector", placeholder="#banner", key=selector, help="Each match becomes a slot."
        )
        st.selectbox("Kind", list(viewer.KINDS), format_func=viewer.KINDS.__getitem__, key=kind, width=220)
        st.form_submit_button("Add slots", on_click=fields.draft.change, args=(add,))


def _table(fields: Fields) -> None:
    part = fields.part

    def keep(rows: Rows) -> None:
        part["slots"] = {slot: row["selector"] for slot, row in by_slot(rows).items()}

    fields.table("slots", [{"slot": s, "selector": css} for s, css in part["slots"].items()], COLUMNS, keep)
