"""The Maps tab of the Results page."""

from dataclasses import replace
from functools import lru_cache

import streamlit as st

from core.results.layers import LAYERS
from core.results.maps import Map, known_layers, pictures
from core.workflows.maps import make_map
from dashboard.charts.stage import bundle
from dashboard.filters import Selection
from dashboard.widgets import plain

EVERY = "(all)"


def show_maps(selection: Selection) -> None:
    data = selection.data
    if data.recordings.empty:
        st.info("There are no recordings to map yet. The Overview says why.")
        return
    titles = {LAYERS[name].title: name for name in known_layers(data)}
    with st.container(horizontal=True, vertical_alignment="center"):
        title = st.segmented_control(
            "Map",
            list(titles),
            default="Cursor",
            required=True,
            key="map",
            label_visibility="collapsed",
            bind="query-params",
            wrap=True,
        )
        all_conditions = data.conditions if data.may_filter("condition") else []
        all_pages = data.pages if data.may_filter("page") else []
        comparable = len(all_conditions) > 1 or len(all_pages) > 1
        two = comparable and st.toggle("Side by side", value=len(all_conditions) > 1)
    layer = titles.get(title or "", "cursor")
    st.caption(LAYERS[layer].about + (" Both maps use the same scale of colours." if two else ""))

    columns, maps = st.columns(2 if two else 1), []
    for side, column in enumerate(columns):
        with column:
            with st.container(horizontal=True):
                conditions = _pick("Condition", all_conditions, side, side + 1 if two else 0)
                only_pages = two and len(all_conditions) < 2
                pages = _pick("Page", all_pages, side, side + 1 if only_pages else 0)
            filters = selection.filters
            filters = replace(
                filters, conditions=conditions or filters.conditions, pages=pages or filters.pages
            )
            with st.spinner("Drawing the map…"):
                maps.append(_map(replace(selection, filters=filters), layer))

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


def _pick(title: str, options: list[str], side: int, first: int) -> tuple[str, ...]:
    if len(options) < 2:
        return ()
    chosen = st.selectbox(title, [EVERY, *options], first, key=f"map-{title}-{side}-{first}")
    return (chosen,) if chosen in options else ()


@lru_cache(maxsize=12)
def _map(selection: Selection, layer: str) -> Map:
    return make_map(selection.store, selection.data, layer)
