"""Marking regions in a study's texts, and comparing their reading times between conditions."""

import pandas as pd
import streamlit as st

from core.base.errors import HeedlabError
from core.base.p_values import p_value
from core.base.plurals import counted
from core.base.statistics import ALPHA
from core.keywords.region_comparison import compare_regions
from core.keywords.study import StudyText
from core.recordings.reading_times import Thresholds
from core.results.privacy import MIN_PEOPLE
from core.workflows.regions import measure_regions, save_marks, saved_marks
from dashboard import context, state, widgets
from dashboard.context import Role
from dashboard.filters import Selection
from dashboard.views.keywords.times import SHARES, TITLES, in_words, measure_and_thresholds
from dashboard.widgets import plain

MOST_SENTENCES = 6
HOW_TO_MARK = (
    "One region a line: a name, a colon, and its words as the text has them. If they stand in a text twice, "
    "put them in [square brackets] among the words around them. Use the same name for the same region in "
    "other texts or conditions."
)
TEST_HELP = (
    "A region is measured as if it were one word. Each participant counts once in a condition, by their own "
    "mean. A paired test takes only those who have the measure in both conditions. "
    "The range is a 95% interval, and p is corrected for the number of regions and of pairs. The test "
    "is over participants, so it speaks of these texts and not of others like them."
)


def show_regions(selection: Selection, texts: list[StudyText]) -> None:
    written = _marks(selection)
    if not written.strip():
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measure, thresholds = measure_and_thresholds()
    try:
        table = measure_regions(texts, written, thresholds, lambda note: st.warning(plain(note)))
    except HeedlabError as error:
        st.error(plain(str(error)))
        return
    if table.empty:
        st.info("Nobody has read a text with these regions.")
    else:
        _comparison(selection, table, measure, thresholds)


def _marks(selection: Selection) -> str:
    """The marks that were last compared. A researcher's are kept with the study."""
    store, study = selection.store, selection.study
    saved, last_compared = saved_marks(store, study), state.kept_key(f"compared-regions-{study.id}")
    with st.container(border=True):
        written = st.text_area(
            "Regions",
            saved,
            placeholder="verb: the horse [raced] past\nending: the barn fell",
            height="content",
            key=f"regions-{study.id}",
            persist_state="session",
        )
        st.caption(HOW_TO_MARK)
        is_submitted = st.button("Compare regions", type="primary")
    if not is_submitted:
        return str(st.session_state.get(last_compared, saved))
    if context.role() is Role.RESEARCHER:
        try:
            save_marks(store, study, written)
        except HeedlabError as error:
            st.error(plain(str(error)))
            return ""
        state.announce(
            "The regions are saved with the study." if written.strip() else "No regions are marked."
        )
    st.session_state[last_compared] = written
    return written


def _comparison(selection: Selection, table: pd.DataFrame, measure: str, thresholds: Thresholds) -> None:
    study = selection.study
    means, tests = compare_regions(table, measure)
    with st.card(f"{TITLES[measure]} by condition", help=TEST_HELP, height="content"):
        for test in tests.sort_values("p").head(MOST_SENTENCES).to_dict("records"):
            st.markdown(plain(_sentence(pd.Series(test), measure)))
        if tests.empty:
            st.markdown("No region has this measure in two conditions, so there is nothing to compare.")
        titles = {name: name.capitalize() for name in [*means.columns, *tests.columns] if name != "p"}
        titles["mean"] = "Mean (ms)" if measure.endswith("_ms") else "Mean"
        decimals = 0 if measure.endswith("_ms") else 3
        widgets.table(means.round(decimals), f"{study.name}-regions-{measure}", titles, study.simulated)
        if len(tests):
            shown = tests.round(dict.fromkeys(["difference", "low", "high"], decimals))
            widgets.table(shown, f"{study.name}-region-differences-{measure}", titles, study.simulated)
        st.caption(str(thresholds))
    fold = st.expander("Each region in each recording", type="compact", key="fold-regions", on_change="rerun")
    if fold.open:
        with fold:
            widgets.table(table, f"{study.name}-regions", TITLES, study.simulated)


def _sentence(test: pd.Series, measure: str) -> str:
    conditions = f"“{test.higher}” and “{test.lower}”"
    if test.participants < MIN_PEOPLE:
        few = counted(test.participants, "participant")
        return f"{test.region}: with {few} in a condition, it is too early to compare {conditions}."

    def amount(value: float) -> str:
        return f"{100 * value:z.0f} points" if measure in SHARES else in_words(measure, value)

    if pd.isna(test.p):
        same = f"The gap is {amount(test.difference)} for everyone"
        return f"{test.region}: {conditions} cannot be tested. {same}, and a t-test needs people to differ."
    gap = f"{amount(test.difference)} ({amount(test.low)} to {amount(test.high)}, {p_value(test.p)})"
    if test.p < ALPHA:
        return f"{test.region}: “{test.higher}” is clearly above “{test.lower}”, by {gap}."
    return f"{test.region}: {conditions} do not differ clearly. The gap is {gap}."
