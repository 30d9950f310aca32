"""One of a study's texts: where its readers' pointers went, and the keywords that follow."""

import re
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from core.base.plurals import counted
from core.keywords.document import Unit
from core.keywords.lists import times_listed
from core.keywords.methods import METHODS
from core.keywords.ranking import Keyword
from core.keywords.reading_ranking import rank
from core.keywords.study import StudyText
from core.results.data import Data
from core.results.privacy import MIN_PEOPLE, WITHHELD
from core.results.words import listed
from core.workflows.sharing.keywords import may_show_lists, may_show_reading, shared_shades, shown_methods
from dashboard import context, state, widgets
from dashboard.charts import keywords as charts
from dashboard.charts.results import BARS_STYLE, bars_html
from dashboard.context import Role
from dashboard.filters import Selection, until_changed
from dashboard.links import posted_link
from dashboard.views.keywords.folds import chart_fold
from dashboard.views.keywords.rankings import (
    METHODS_HELP,
    NO_LISTS,
    NO_TERMS,
    Listing,
    show_capped,
    show_rankings,
    unit_and_top,
)
from dashboard.views.keywords.times import measure_and_thresholds, show_times
from dashboard.widgets import plain

HEADLINE_KEYWORDS = 3
ALL_READERS = "All readers"
MANY_READERS = 1000  # of a text; a longer list would slow every click, so it is sent only when it is opened
PARKED = "Count a parked pointer"
TIMES = "Reading times"
SHADES = {
    "Dwell": ("dwell_s", "seconds"),
    "Passes": ("passes", "passes"),
    "Selections": ("selections", "selections"),
}
MEASURES_HELP = (
    "**Dwell** is the time that the pointer spent on a word, **passes** how often it came onto it, and "
    "**selections** how often the word was selected. Moving backwards along a line and time in another "
    "window are not counted, and one stay counts for five seconds at most."
)
PARKED_HELP = (
    "A pointer that stays on one spot for over five seconds has probably been put aside, so the rest of that "
    "stay is left out. The paper had no such rule. This counts it, in the shading and in the rankings."
)
PARTS_HELP = (
    "**Heedlab:** the text gives a term up to 1 point, and readers add to that where they lingered, went "
    "back or selected. Under a spotlight, lingering is time beyond what a word’s length and frequency "
    "predict.\n\n**Paper:** seconds of dwell per character, plus passes divided by the text’s "
    "number of terms, plus 0.6 for each selection. Its multi-reader form adds the number of readers who have"
    " the term in their top 20, if at least half do."
)


def show_reading(selection: Selection, texts: list[StudyText]) -> None:
    study, data = selection.study, selection.data
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = _text_picker(texts)
        reader = _reader_picker(text)
        unit, top = unit_and_top()
    shown = text.name if reader is None else f"{text.name}, {text.readers.participant[reader]}"
    name = re.sub(r"[^\w-]+", "-", f"{study.name}-{shown}")
    parked = not data.shared and state.chosen(PARKED, [False, True], "count_parked")
    every = _ranked(selection, text, unit, top, reader, parked)
    ranked = {method: every[method] for method in shown_methods(data, text) if method in every}
    has_terms = bool(text.readings.document.first)

    with st.container(border=True, key="answer"):
        if may_show_reading(data, text):
            st.header(plain(_headline(ranked["heedlab"])), anchor=False)
            st.markdown(_evidence(selection, text, reader) if has_terms else NO_TERMS)
            _shaded(data, text, reader, name, parked)
        else:
            st.header("How this text was read cannot be shared yet", anchor=False)
            st.markdown(f"{WITHHELD} The methods below use the text alone.")

    with st.card("Keywords by each method", help=METHODS_HELP, height="content"):
        terms = frozenset(keyword.term for keywords in ranked.values() for keyword in keywords)
        listing = _listing(selection, text, reader, terms) if may_show_lists(data, [text]) else NO_LISTS
        show_rankings(ranked, f"{name}-keywords", listing, study.simulated, weights=not data.shared)
    if has_terms and not data.shared:  # a term's weight can be one reader's dwell on it
        with st.card("What each weight is made of", help=PARTS_HELP, height="content"):
            _parts(selection, ranked, name, shown)


def _headline(keywords: list[Keyword]) -> str:
    best = [f"“{keyword.text}”" for keyword in keywords[:HEADLINE_KEYWORDS]]
    if not best:
        return "No keywords"
    return f"The top {'keyword is' if len(best) == 1 else 'keywords are'} {listed(best)}"


def _text_picker(texts: list[StudyText]) -> StudyText:
    named = {text.name: text for text in texts}
    titles = [text.page.title for text in texts]
    labels = {
        t.name: t.page.title + (f" · {t.name}" if titles.count(t.page.title) > 1 else "") for t in texts
    }
    most_read = max(texts, key=lambda text: len(text.readings)).name
    name = state.choice(st.selectbox, "Text", named, "text", most_read, labels.__getitem__, resets=["reader"])
    if len(texts) > 1 and state.address.get("text") is None:
        state.put(text=name)  # another may be the most read by the time that a copied link is opened
    return named[name]


def _reader_picker(text: StudyText) -> int | None:
    """The row of the chosen reading, or None for all readers."""
    if context.role() is Role.STAKEHOLDER or not len(text.readings):
        state.chosen("Reader", [ALL_READERS], "reader")
        return None
    rows = {name: row for row, name in enumerate(text.readers.participant.tolist())}
    moved = text.readings.moved.tolist()

    def label(name: str) -> str:
        return f"{name} (still)" if name in rows and not moved[rows[name]] else name

    options = [ALL_READERS, *rows]
    pick = partial(state.choice, st.selectbox, "Reader", options, "reader", format_func=label, width=220)
    if len(rows) <= MANY_READERS:
        return rows.get(pick())
    chosen = state.chosen("Reader", options, "reader", format_func=label)
    menu = st.popover(plain(label(chosen)), icon=":material/person:", key="readers-menu", on_change="rerun")
    if menu.open:
        with menu:
            pick()
    return rows.get(chosen)


@until_changed(most=64)
def _ranked(
    selection: Selection, text: StudyText, unit: Unit, top: int, reader: int | None, parked: bool
) -> dict[str, list[Keyword]]:
    readings = text.readings.with_parked() if parked else text.readings
    return {
        name: rank(readings, name, unit, top, reader)
        for name, method in METHODS.items()
        if method.text or len(text.readings)
    }


@until_changed(most=64)
def _listing(selection: Selection, text: StudyText, reader: int | None, terms: frozenset[str]) -> Listing:
    lists = [listed for listed in (text.lists if reader is None else [text.lists[reader]]) if listed]
    return Listing(len(lists), times_listed(terms, lists))


def _evidence(selection: Selection, text: StudyText, reader: int | None) -> str:
    moved = text.readings.moved
    if reader is not None and moved[reader]:
        return "Ranked from the text and from this reader’s pointer."
    if reader is not None:
        return "This reader hardly moved the pointer, so Heedlab ranks from the text alone."
    if moved.any():
        still = len(moved) - moved.sum()
        rest = f" {counted(still, 'other')} hardly moved, which changes nothing." if still else ""
        return f"Ranked from the text and from {counted(moved.sum(), 'reader')} who moved the pointer.{rest}"
    if len(moved):
        return f"Ranked from the text alone: its {counted(len(moved), 'reader')} hardly moved the pointer."
    if selection.filters:
        return "Ranked from the text alone: none of its readers passes these filters."
    if selection.shared:
        return "Ranked from the text alone: none of its readers is in the shared results yet."
    if selection.study.state != "open":
        return "Ranked from the text alone: nobody has read it."
    return f"Ranked from the text alone so far. Send readers to `{posted_link(selection.study)}`."


def _shaded(data: Data, text: StudyText, reader: int | None, name: str, parked: bool) -> None:
    readings = text.readings.with_parked() if parked else text.readings
    if not len(readings):
        count = len(text.text.words)
        st.html(charts.shaded_text(text.text.html, np.zeros(count), [""] * count, ""))
        return
    shades = list(SHADES) if data.shared else [*SHADES, TIMES]
    usual = TIMES if TIMES in shades and readings.under_spotlight.any() else "Dwell"
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    about = MEASURES_HELP if data.shared else f"{MEASURES_HELP} Hover over a word to see them."
    shade = state.choice(controls.segmented_control, "Shade by", shades, "shade", usual, help=about)
    if shade == TIMES:
        with controls:
            measure, thresholds = measure_and_thresholds()
        show_times(text, reader, measure, thresholds, name, data.study.simulated)
        return
    column, unit = SHADES[shade]
    if data.shared:
        steps = shared_shades(getattr(readings, column))
        st.html(charts.shaded_text(text.text.html, steps, [""] * len(steps), "steps, all readers together"))
        st.caption(f"A word is shaded only if {MIN_PEOPLE} or more readers add to it.")
        return
    state.switch(controls.toggle, PARKED, "count_parked", help=PARKED_HELP)
    rows = slice(None) if reader is None else [reader]
    totals = {each: getattr(readings, each)[rows].sum(axis=0, dtype=float) for each, _ in SHADES.values()}
    words = pd.DataFrame({"word_index": range(len(text.text.words)), "word": text.text.words} | totals)
    words = words.round(3).astype({"passes": "Int64", "selections": "Int64"})
    tips = list(map(_tip, words.dwell_s, words.passes, words.selections))
    legend = f"{unit}, all readers together" if reader is None else unit
    st.html(charts.shaded_text(text.text.html, totals[column], tips, legend))
    if not parked:
        show_capped(text.text.words, readings.parked_s[rows].sum(axis=0))
    measures = st.expander("Each word’s measures", type="compact", key="measures", on_change="rerun")
    if measures.open:
        with measures:
            titles = {"word_index": "Place", "word": "Word", "dwell_s": "Dwell (s)"}
            titles |= {"passes": "Passes", "selections": "Selections"}
            widgets.table(words, f"{name}-words", titles, data.study.simulated)


def _tip(dwell_s: float, passes: int, selections: int) -> str:
    return f"Dwell {dwell_s:.2f} s, passes {passes}, selections {selections}"


def _parts(selection: Selection, ranked: dict[str, list[Keyword]], name: str, shown: str) -> None:
    """`name` begins the name of the table's file, and `shown` names the text and the reader in the chart."""
    titles = {METHODS[method].title: method for method in ranked if METHODS[method].reading}
    chosen = state.choice(st.segmented_control, "Method", titles, "weights", label_visibility="collapsed")
    keywords = ranked[titles[chosen]]
    if not keywords:
        st.info("This method has nothing to rank: the pointer met no term.")
        return
    chart = charts.weight_bars(keywords, f"Weights by {chosen} for {shown}")
    st.html(BARS_STYLE)
    st.html(bars_html(chart))

    def show_table() -> None:
        table = pd.DataFrame([{"keyword": k.text, "weight": k.weight} | k.parts for k in keywords])
        columns = {"keyword": "Keyword", "weight": "Weight"} | charts.PART_TITLES
        widgets.table(table, f"{name}-{titles[chosen]}-weights", columns, selection.study.simulated)

    chart_fold(selection, [chart], "parts", show_table)
