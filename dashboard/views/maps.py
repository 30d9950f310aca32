"""The Maps tab of the Results page."""

from dataclasses import replace

import streamlit as st

from core.results.layers import LAYERS
from core.results.maps import Map, known_layers, pictures
from core.store.screenshots import Screenshot
from core.workflows.maps import backdrop_choices, make_map
from dashboard import state
from dashboard.charts.stage import bundle
from dashboard.filters import Selection, unfiltered, until_changed
from dashboard.views.page_details import screenshot_title, show_page_details
from dashboard.widgets import plain

# What the address calls each map's condition and page. The second map is the one beside the first.
CONDITION_KEYS = ("map_condition", "beside_condition")
PAGE_KEYS = ("map_page", "beside_page")
SCREENSHOT_KEYS = ("map_over", "beside_over")


def show_maps(selection: Selection) -> None:
    data = selection.data
    if data.recordings.empty:
        st.info("There are no recordings to map yet. The Overview says why.")
        return
    titles = {LAYERS[name].title: name for name in known_layers(data)}
    with st.container(horizontal=True, vertical_alignment="center"):
        title = state.choice(
            st.segmented_control, "Map", titles, "map", label_visibility="collapsed", wrap=True
        )
        all_conditions = data.conditions if data.may_filter("condition") else []
        all_pages = data.pages if data.may_filter("page") else []
        comparable = len(all_conditions) > 1 or len(all_pages) > 1
        two = comparable and state.switch(
            st.toggle,
            "Side by side",
            "side_by_side",
            len(all_conditions) > 1,
            resets=CONDITION_KEYS + PAGE_KEYS + SCREENSHOT_KEYS,
        )
    layer = titles[title]
    st.caption(LAYERS[layer].about + (" Both maps use the same scale of colours." if two else ""))

    columns, maps = st.columns(2 if two else 1), []
    for side, column in enumerate(columns):
        with column:
            with st.container(horizontal=True):
                conditions = _pick("Condition", all_conditions, CONDITION_KEYS[side], side if two else None)
                only_pages = two and len(all_conditions) < 2
                pages = _pick("Page", all_pages, PAGE_KEYS[side], side if only_pages else None)
            filters = selection.filters
            filters = replace(
                filters, conditions=conditions or filters.conditions, pages=pages or filters.pages
            )
            mapped = replace(selection, filters=filters)
            over = _pick_screenshot(mapped, SCREENSHOT_KEYS[side])
            with st.spinner("Drawing the map…"):
                maps.append(_map(mapped, layer, over))

    component = st.components.v2.component(
        "heedlab_map", css=bundle("css"), js=bundle("js") + "export default mount(drawMap);"
    )
    for side, (column, one, picture) in enumerate(zip(columns, maps, pictures(maps), strict=True)):
        with column:
            if picture:
                component(data=picture, key=f"map-{side}")
                st.caption(plain(("Simulated: " if data.study.simulated else "") + one.caption))
            else:
                st.info(plain(one.caption))
    if not selection.shared:
        show_page_details(selection.store, unfiltered(selection.study).data)


def _pick_screenshot(selection: Selection, key: str) -> Screenshot | None:
    """The screenshot to draw a map over, where there are several, as for a phone's layout and a laptop's."""
    titles = {screenshot_title(one): one for one in _screenshots(selection)}
    if len(titles) < 2:
        return None
    return titles[state.choice(st.selectbox, "Drawn over", titles, key)]


@until_changed(most=12)
def _screenshots(selection: Selection) -> list[Screenshot]:
    return backdrop_choices(selection.store, selection.data)


def _pick(title: str, options: list[str], key: str, first: int | None) -> tuple[str, ...]:
    """The one option to narrow a map to, or none for all. It begins at option number `first`, or at all."""

    def label(option: str) -> str:
        return option or "(all)"

    if len(options) < 2:
        state.chosen(title, ["", *options], key, format_func=label)
        return ()
    default = "" if first is None else options[first]
    chosen = state.choice(st.selectbox, title, ["", *options], key, default, label, resets=SCREENSHOT_KEYS)
    return (chosen,) if chosen else ()


@until_changed(most=12)
def _map(selection: Selection, layer: str, over: Screenshot | None) -> Map:
    return make_map(selection.store, selection.data, layer, over)
