"""The buttons on the Results page that download its report."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.results.data import Filters
from core.results.prices import Prices
from core.results.withholding import narrow_or_withhold
from dashboard.filters import Selection, as_of_now
from dashboard.views.prices import chosen_prices


def report_buttons(selection: Selection, measure: str) -> None:
    """The report that is safe to pass on comes first. The full one is a step further, and says what it is."""
    study = selection.study
    ending = "-simulated.html" if study.simulated else ".html"
    shareable = set(selection.filters.columns) <= {"condition", "page"}
    about = (
        "What a share link shows of these results and their maps, as one file that opens offline and prints."
    )
    st.download_button(
        "Report",
        partial(_report, replace(selection, shared=True, previewed=False), measure, chosen_prices()),
        f"{study.name}-report{ending}",
        "text/html",
        help=about if shareable else "A report for sharing can be filtered by condition and page only.",
        icon=":material/download:",
        on_click="ignore",
        disabled=not shareable,
    )
    if selection.shared:
        return
    with st.popover("More", type="tertiary"):
        st.markdown(
            "The full version has everything on this page as it is now. It can show one person's answers, "
            "path and name, so keep it to yourself."
        )
        st.download_button(
            "Full version, not for sharing",
            partial(_report, selection, measure, chosen_prices()),
            f"{study.name}-private-report{ending}",
            "text/html",
            icon=":material/lock:",
            on_click="ignore",
        )


def _report(selection: Selection, measure: str, prices: Prices) -> str:
    from dashboard.report.document import report

    if not selection.shared:
        return report(selection.store, as_of_now(selection), measure, prices)
    everything = replace(selection, filters=Filters()).data
    return report(selection.store, narrow_or_withhold(everything, selection.filters), measure, prices)
