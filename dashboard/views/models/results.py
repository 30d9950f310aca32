"""Figures of predictors, as every tab of the page shows them."""

from collections.abc import Iterable, Sequence

import pandas as pd
import streamlit as st

from core.attention.evaluation.checks import PLACEBO_TITLE, placebo_method, placebo_table, seconds_table
from core.attention.evaluation.metrics import GAIN, METRICS, POOLED_AUC, SECONDS, TITLES
from core.attention.evaluation.published import PUBLISHED_NOTE, published_table
from core.attention.evaluation.tables import by_group, has_figures, readable_table, remarks, results_table
from core.attention.inference.cards import Placebo, Result
from dashboard import state
from dashboard.charts.models import auc_chart, calibration_chart, ranked, roc_chart
from dashboard.widgets import chart, download, plain, small_table, table

MEANINGS = {name: metric.meaning for name, metric in METRICS.items()} | {
    GAIN: "The model's AUC less that of the time the cursor spent on the slot, on the same people."
}
VIEWABLE = (
    "A slot is an ad or a result. It is viewable if half of it was in the window for one unbroken second."
)


def pick_group(results: Sequence[Result], key: str) -> list[Result]:
    """The results on the group of slots that the reader picks."""
    groups = by_group(results)
    if len(groups) == 1:
        return list(results)
    return groups[state.choice(st.selectbox, "Measured on", groups, f"{key}-group", help=VIEWABLE, width=420)]


def show_figures(result: Result) -> None:
    """One predictor's leading figures, each with its interval."""
    names = [name for name in ("auc", GAIN, "ece", "spearman") if name in result.figures]
    for column, name in zip(st.columns(4), names, strict=False):
        figure = result.figures[name]
        column.metric(
            TITLES[name],
            f"{figure.value:{'+' if name == GAIN else ''}.3f}",
            f"95% interval {figure.low:.3f} to {figure.high:.3f}",
            delta_color="off",
            delta_arrow="off",
            help=MEANINGS[name],
            border=True,
        )


def show_results(
    results: Sequence[Result],
    own: str,
    key: str,
    simulated: bool,
    metrics: Iterable[str] = ("auc", "ece", "mean", "spearman", POOLED_AUC),
) -> None:
    """Predictors of one group of slots. `own` stands out."""
    if len(ranked(results)) > 1:
        chart(auc_chart(results, own), key=f"{key}-auc")
    show_table(results, key, metrics, simulated)
    if ranked(results):
        left, right = st.columns(2)
        with left:
            st.subheader(
                "Finding noticed slots", anchor=False, help="The ROC curve. The area under it is the AUC."
            )
            st.caption("The nearer the top left corner, the better. The dotted line is chance.")
            chart(roc_chart(results), key=f"{key}-roc")
        with right:
            st.subheader(
                "Do the estimates come true?", anchor=False, help="Calibration. Larger dots hold more slots."
            )
            st.caption("On the dotted line, slots given 70% are noticed 70% of the time.")
            chart(calibration_chart(results), key=f"{key}-calibration")
            if unshown := [result.predictor for result in ranked(results) if not result.reliability]:
                st.caption(plain(f"No curve here for what gives no chances: {', '.join(unshown)}."))
    if len(seconds := seconds_table(results)):
        st.subheader("Are the seconds right?", anchor=False)
        st.caption(MEANINGS[SECONDS])
        small_table(seconds)
        download(seconds, f"{key}-seconds", simulated)


def show_placebo(placebo: Sequence[Placebo], simulated: bool, recalibrated: bool) -> None:
    """What the model and the eye tracker say of blank margin and of real ads, if that was tested."""
    if not placebo:
        return
    blank = placebo[0]
    st.subheader(PLACEBO_TITLE, anchor=False)
    st.markdown(
        f"Of slots over blank margin, the model says that **{blank.estimate.value:.0%}** were noticed, and "
        f"the eye tracker **{blank.eye.value:.0%}**. No model here sees what is in a slot, so to compare two "
        "creatives in one place, use a spotlight, ask people or use an eye tracker."
    )
    st.caption(placebo_method(recalibrated))
    shares = placebo_table(placebo)
    small_table(shares)
    download(shares, "placebo-test", simulated)


def show_table(
    results: Sequence[Result], key: str, metrics: Iterable[str], simulated: bool, rows: Sequence[str] = ()
) -> None:
    """Show a table of results. `rows` gives the rows' names, which are otherwise the predictors'."""
    if not has_figures(results):
        reasons = "\n\n".join(map(plain, remarks(results, rows)))
        st.info(f"**There are no figures to show.**\n\n{reasons}")
        return
    frame = readable_table(results, metrics)
    if rows:
        frame = pd.concat([pd.Series(rows, name="Group"), frame.drop(columns="Predictor")], axis=1)
    columns = {TITLES[name]: st.column_config.Column(help=meaning) for name, meaning in MEANINGS.items()}
    st.dataframe(
        frame,
        hide_index=True,
        column_config=columns | {frame.columns[0]: st.column_config.Column(pinned=True)},
    )
    st.caption("In brackets: 95% bootstrap intervals over participants. The download has every figure.")
    for remark in remarks(results, rows):
        st.caption(plain(remark))
    download(results_table(results), f"{key}-figures", simulated)


def show_published(key: str) -> None:
    fold = st.expander("The papers' best figures", key=f"fold-{key}-published", on_change="rerun")
    if fold.open:
        with fold:
            st.caption(PUBLISHED_NOTE)
            table(published_table(), f"{key}-published")
