"""What a researcher can add under a map: names for the slots, and screenshots of live pages."""

import pandas as pd
import streamlit as st

from core.base.errors import HeedlabError
from core.base.names import slot_place
from core.results.data import NO_CONDITION, Data
from core.results.screenshots import MAX_SCREENSHOT_MB, open_screenshot
from core.results.words import slot_title
from core.store.database import Store
from core.store.screenshots import Screenshot, list_screenshots, remove_screenshot
from core.studies.study import Study
from core.workflows.screenshots import add_screenshot, common_widths, live_pages, visits_to
from core.workflows.slot_names import MAX_NAME_LETTERS, name_slots
from dashboard import state
from dashboard.widgets import plain

WIDTH_HELP = (
    "In CSS pixels, as the browser's `innerWidth` gives it. Leave it empty, and it is worked out from the "
    "picture and from people's windows."
)


def show_page_details(store: Store, data: Data) -> None:
    """`data` is the whole study, as its researcher sees it."""
    if pages := live_pages(store, data):
        fold = st.expander(
            "Add a screenshot of a page", icon=":material/image:", key="screenshots", on_change="rerun"
        )
        if fold.open:
            with fold:
                _add_screenshot(store, data, pages)
                for screenshot in list_screenshots(store, data.study):
                    _list_screenshot(store, data.study, screenshot)
    if len(data.slots):
        fold = st.expander("Name the slots", icon=":material/label:", key="slot-names", on_change="rerun")
        if fold.open:
            with fold:
                _name_slots(store, data)


def screenshot_title(screenshot: Screenshot) -> str:
    return " · ".join(filter(None, [screenshot.page, screenshot.condition, f"{screenshot.width} px"]))


def _add_screenshot(store: Store, data: Data, pages: list[str]) -> None:
    key = f"screenshot-{data.study.id}"
    st.markdown(
        "Maps and replays are drawn over it, **also on share links and in reports**. Take it of the whole "
        "page, or at least from its top, without the browser's own bars. Add one for each layout, such as a "
        "phone's and a laptop's."
    )
    with st.container(horizontal=True):
        page = st.selectbox("Page of the screenshot", pages, key=f"{key}-page", persist_state="session")
        condition = ""
        conditions = sorted(set(visits_to(data.recordings, page).condition) - {"", NO_CONDITION})
        if conditions:
            condition = st.selectbox(
                "Its condition",
                ["", *conditions],
                format_func=lambda name: name or "Any",
                key=f"{key}-condition",
                persist_state="session",
            )
        width = st.number_input(
            "Width of its window",
            min_value=1,
            max_value=10_000,
            value=None,
            placeholder="Automatic",
            help=WIDTH_HELP,
            key=f"{key}-width",
            persist_state="session",
        )
    visits = visits_to(data.recordings, page, condition)
    st.caption(f"Take it at a width that people had: {common_widths(visits)}.")
    file = state.upload(
        "Screenshot", key, type=["png", "jpg", "jpeg", "webp"], max_upload_size=MAX_SCREENSHOT_MB
    )
    if st.button("Add the screenshot", type="primary", disabled=file is None) and file:
        try:
            picture = open_screenshot(file.getvalue(), file.name)
            state.announce(add_screenshot(store, data, page, picture, width, condition))
        except HeedlabError as error:
            st.error(plain(str(error)))
        else:
            state.forget(key)
            del st.session_state[f"{key}-width"]  # the next picture is probably of another layout
            st.rerun()


def _list_screenshot(store: Store, study: Study, screenshot: Screenshot) -> None:
    def remove() -> None:
        remove_screenshot(store, study, screenshot)
        state.announce(f"Removed the screenshot of {screenshot_title(screenshot)}.")

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(plain(screenshot_title(screenshot)), width="content")
        st.button("Remove", key=f"remove-{screenshot.file}", type="tertiary", on_click=remove)


def _name_slots(store: Store, data: Data) -> None:
    study, key = data.study, f"slot-names-{data.study.id}"
    st.markdown("A name shows wherever its slot does, on every page that has the slot, and on share links.")
    in_order = data.slots.drop_duplicates("slot").sort_values(["is_ad", "title"], ascending=[False, True])
    slots = list(dict.fromkeys(in_order.slot.map(slot_place)))
    table = pd.DataFrame(
        {
            "Slot": [slot_title(slot) for slot in slots],
            "Name": [study.slot_names.get(slot, "") for slot in slots],
            "Code": slots,
        }
    )
    columns = {"Name": st.column_config.TextColumn(max_chars=MAX_NAME_LETTERS, width="large")}
    edited = state.table(table, key, column_config=columns, disabled=["Slot", "Code"], hide_index=True)
    if st.button("Save the names", type="primary"):
        try:
            name_slots(store, study, dict(zip(edited["Code"], edited["Name"].fillna(""), strict=True)))
        except HeedlabError as error:
            st.error(plain(str(error)))
        else:
            state.announce("Saved the slots' names.")
            state.forget(key)
            st.rerun()
