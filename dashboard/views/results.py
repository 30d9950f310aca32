"""The Results page: the answer first, then what supports it."""

import re
import time
from collections.abc import Callable
from functools import partial

import streamlit as st

from core.results.cautions import small_sample
from core.results.measures import MEASURES, known_measures
from core.results.prices import Prices
from core.results.seconds import NAME as SECONDS
from core.results.seconds import attentive_seconds
from core.results.section import Section
from core.results.summary import Summary, summarise
from core.results.withholding import withheld_note
from core.store.snapshots import read_snapshot
from dashboard import context, navigation, state, widgets
from dashboard.charts.results import BARS_STYLE, bars_html
from dashboard.filter_menu import filter_menu, show_scope
from dashboard.filters import Selection, as_of_now, is_live, unfiltered, until_changed
from dashboard.views.maps import show_maps
from dashboard.views.paper import chart_downloads, for_a_paper
from dashboard.views.prices import chosen_prices, price_menu
from dashboard.views.report_buttons import report_buttons
from dashboard.widgets import plain

# The sections that show one of their charts at a time: the label of the choice, and its name in the address.
CHART_CHOICES = {"breakdowns": ("Break down by", "breakdown"), SECONDS: ("Show the seconds", "seconds_by")}


def show() -> None:
    study = context.study()
    with widgets.heading("Results"):
        selection = filter_menu(study)
        data = selection.data
        measure = _measure_picker(known_measures(data))
        report_buttons(selection, measure)
    show_scope(selection)
    if not selection.shared and _has_moved_on(unfiltered(study), read_snapshot(selection.store, study)):
        st.caption(
            "These results have changed since they were last shared, so links and the report may be behind. "
            "**Share links** says by how much."
        )
    view, tab = state.tab(["Overview", "Maps"])
    with tab:
        if view == "Maps":
            show_maps(selection)
        else:
            with st.spinner("Working out the results…"):
                summary = _summary(selection, measure, int(time.time() // 60) if is_live(data) else 0)
            _overview(summary, selection, measure, has_slots=len(data.slots) > 0)
            if len(data.scored) and not selection.shared:
                for_a_paper(selection, measure)
    widgets.credit(study)


def _measure_picker(known: list[str]) -> str:
    titles = {MEASURES[name].title: name for name in known}
    label = "Noticed according to"
    if len(known) < 2:
        state.chosen(label, list(titles) or ["no measure"], "noticed")
        return ""
    return titles[state.choice(st.segmented_control, label, titles, "noticed", label_visibility="collapsed")]


def _overview(summary: Summary, selection: Selection, measure: str, has_slots: bool) -> None:
    st.html(BARS_STYLE)
    answer, *rest = summary.sections
    with st.container(border=True, key="answer"):
        st.header(plain(answer.sentences[0]), anchor=False, help=answer.help or None)
        _body(answer, selection)
        if not has_slots:
            _next_step(selection, has_recordings=bool(summary.figures))
    with st.grid(4, min_column_width=140):
        for figure in summary.figures:
            st.metric(figure.title, figure.value, help=figure.help, border=True)
    for section in rest:
        if section.withheld:
            continue
        with st.card(section.title, help=section.help, key=f"section-{section.name}", height="content"):
            if section.name == SECONDS:
                prices = chosen_prices()
                priced = _priced(selection, measure, prices) if prices else None
                menu = partial(price_menu, unfiltered(selection.study).data)
                _body(priced or section, selection, menu, answer.caution)
            else:
                _body(section, selection, cautioned=answer.caution)
    if note := withheld_note(rest):
        st.info(plain(note), icon=":material/lock:")


def _body(
    section: Section, selection: Selection, controls: Callable[[], None] = lambda: None, cautioned: str = ""
) -> None:
    """One chart stands beside the words, and several below them. `controls` draws above the words.

    `cautioned` is the answer's caution, which is not given again.
    """
    charts, caution = section.charts, section.caution
    lead, *more = map(plain, section.sentences)
    paragraphs = more if section.name == "answer" else [f"**{lead}**", *more]
    beside = len(charts) == 1 or (charts and section.name in CHART_CHOICES)
    words, pictures = st.columns([2, 3], gap="medium") if beside else (st.container(), st.container())
    with pictures:
        if beside:
            titles = {chart.title: chart for chart in charts}
            chosen = ""
            if section.name in CHART_CHOICES:
                label, key = CHART_CHOICES[section.name]
                chosen = state.choice(st.selectbox, label, titles, key)
            chart = titles.get(chosen, charts[0])
            caution = small_sample(chart.bars) if chosen else caution
            st.html(bars_html(chart))
        elif charts:
            grid = st.grid(min(len(charts), 3), min_column_width=240, gap="medium")
            for chart in charts:
                with grid.container(gap="xsmall"):
                    st.markdown(f"**{plain(chart.title)}**")
                    st.html(bars_html(chart))
        if section.notes:
            st.caption(plain(" ".join(section.notes)))
    with words:  # above what they change, or an open menu would be pushed down, and out of the window
        controls()
    words.markdown(("\n\n" if beside else " ").join(paragraphs))
    if caution not in cautioned:
        words.warning(plain(caution), icon=":material/group:")
    if not section.tables:
        return
    tables = st.expander(
        "Tables and downloads", key=f"tables-{section.name}", type="compact", on_change="rerun"
    )
    if tables.open:
        with tables:
            for title, table in section.tables.items():
                st.caption(title)
                name = re.sub(r"\W+", "-", f"{section.name} {title}".lower())
                widgets.table(table, f"{selection.study.name}-{name}", simulated=selection.study.simulated)
            chart_downloads(section, selection)


def _next_step(selection: Selection, has_recordings: bool) -> None:
    if has_recordings:
        st.page_link(navigation.page("keywords"), label="See the keywords")
    elif not selection.shared and not selection.filters:
        st.page_link(navigation.page("study"), label="See the study's link and its participants")


@until_changed(most=8)  # each holds on to its data, for the tables that have not been opened
def _summary(selection: Selection, measure: str, minute: int) -> Summary:
    return summarise(as_of_now(selection), measure)


@until_changed(most=16)
def _priced(selection: Selection, measure: str, prices: Prices) -> Section | None:
    """Only this section depends on the prices, so a new price need not work out the others again."""
    return attentive_seconds(selection.data, measure, prices)


@until_changed(most=1)
def _has_moved_on(selection: Selection, published: bytes | None) -> bool:
    """Publishing is no change to the study, so what is `published` is part of the key."""
    if published is None:
        return False
    from core.workflows.sharing.snapshots import has_moved_on  # slow to import

    return has_moved_on(selection.store, selection.data)
