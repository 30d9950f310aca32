"""A text shaded by its reading times, and the controls for them. Share links show none of it."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from core.base.errors import HeedlabError
from core.base.plurals import counted
from core.keywords.study import StudyText
from core.recordings.reading_times import DEFAULT_THRESHOLDS, MEASURES, Thresholds, mean_times
from dashboard import state, widgets
from dashboard.charts import keywords as charts

TITLES = {
    "total_ms": "Total time",
    "first_ms": "First stay",
    "first_pass_ms": "First-pass time",
    "go_past_ms": "Go-past time",
    "skipped": "Skipped",
    "first_pass_regression": "First-pass regression",
    "regressions_in": "Regressions in",
    "regressions_out": "Regressions out",
}
SHARES = ("skipped", "first_pass_regression")  # the measures whose mean is a share of the readers
HELP = (
    "A **stay** is an unbroken stretch with the pointer on a word. **First-pass time** runs from first coming"
    " to a word until leaving it, and a word that is reached only after a later one is **skipped**. "
    "**Go-past time** adds all rereading before the reader moves on to a later word. **Total time** is all "
    "stays. A **regression** is a move back to an earlier word. Means of first, first-pass and go-past times "
    "are over the readers who have one."
)


def measure_and_thresholds() -> tuple[str, Thresholds]:
    """The controls, for a horizontal container."""
    measure = state.choice(
        st.selectbox, "Measure", TITLES, "measure", format_func=TITLES.__getitem__, width=210, help=HELP
    )
    usual, whole_number = DEFAULT_THRESHOLDS, partial(state.number, st.number_input, in_menu=True)
    with st.popover("Thresholds", icon=":material/tune:"):
        shortest_ms = whole_number("Stays over (ms)", "shortest", int(usual.shortest_ms), 0, step=20)
        longest_ms = whole_number("Stays under (ms)", "longest", int(usual.longest_ms), 1, step=500)
        opening_words = whole_number(
            "Opening words",
            "opening",
            usual.opening_words,
            0,
            help="Reading begins when the pointer is first on one of these. With 0, it begins at once.",
        )
    try:
        return measure, Thresholds(shortest_ms, longest_ms, opening_words)
    except HeedlabError as error:
        st.error(f"{error} The usual thresholds are used.")
        return measure, usual


def in_words(measure: str, value: float) -> str:
    """A mean of the measure, with its unit."""
    if np.isnan(value):
        return "–"
    if measure in SHARES:
        return f"{value:.0%}"
    return f"{value:z,.0f} ms" if measure.endswith("_ms") else f"{round(value, 2):zg}"


def show_times(
    text: StudyText, reader: int | None, measure: str, thresholds: Thresholds, name: str, simulated: bool
) -> None:
    """The text, shaded by one reader's measure or by the mean of all."""
    readings = text.readings if reader is None else text.readings.only([reader])
    times = readings.times(thresholds)
    means = mean_times(times)
    tips = [
        ", ".join(f"{title} {in_words(one, means[one][word])}" for one, title in TITLES.items())
        for word in range(len(text.text.words))
    ]
    shade, unit = np.nan_to_num(means[measure]), "ms" if measure.endswith("_ms") else "moves"
    if measure in SHARES:
        shade, unit = 100 * shade, "% of readers"
    st.html(charts.shaded_text(text.text.html, shade, tips, unit))

    has_stays = ~np.isnan(times.total_ms[:, 0])
    notes = [f"{thresholds}"]
    if reader is None and has_stays.any():
        notes.insert(0, f"The mean of {counted(has_stays.sum(), 'reading')}.")
    if not has_stays.all():
        notes.append(f"Left out: {counted((~has_stays).sum(), 'reading')} in which no stay counts.")
    if not readings.under_spotlight.all():
        notes.append("Without a spotlight these are the pointer’s times, and the eyes may be elsewhere.")
    st.caption(" ".join(notes))
    table = st.expander("Each word’s reading times", type="compact", key="times", on_change="rerun")
    if table.open:
        with table:
            words = pd.DataFrame({"word_index": range(len(tips)), "word": text.text.words})
            words = words.assign(**{one: means[one].round(3) for one in MEASURES})
            titles = {"word_index": "Place", "word": "Word"} | TITLES
            widgets.table(words, f"{name}-reading-times", titles, simulated)
