"""The paper's evaluation on a study: how well each method finds the words that readers listed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.keywords.anova import compare
from core.keywords.evaluation import evaluate
from core.keywords.scores import CUTS, FEATURES, MEASURES, Scores, summary
from core.keywords.study import StudyTexts
from core.results.privacy import WITHHELD
from core.results.section import Chart
from core.workflows.sharing.keywords import may_show_habits, may_show_lists
from dashboard import state, widgets
from dashboard.charts import keywords as charts
from dashboard.charts.results import BARS_STYLE
from dashboard.filters import Selection, until_changed
from dashboard.views.keywords.folds import chart_fold
from dashboard.views.keywords.score_tables import MEASURE_TITLES, show_table, titled
from dashboard.views.keywords.verdicts import CHARTED, show_anova, show_answer, show_movement

EVERYONE, MOVERS = "With still readers", "Without still readers"
BY_FEATURE = ("paper", *FEATURES)
BY_HABIT = ["heedlab", "paper"]
MEASURE_HELP = (
    "**Precision** is the share of the method’s words that the reader listed, **recall** the share of the "
    "reader’s words that the method found, and **F** a balance of the two (their harmonic mean)."
)
STILL_HELP = "A **still reader** selected nothing and hardly moved the pointer. The paper left those out."
ANOVA_HELP = (
    "As in the paper: a two-factor analysis of variance, by method and by text, then each pair of "
    "methods by Fisher’s least significant difference (LSD). A **p** below 0.05 is unlikely to be chance. "
    "**Holm’s p** also allows for the number of pairs, and decides what the page calls clear. Like the "
    "paper, the test treats one person’s readings as independent."
)


def show_evaluation(selection: Selection, loaded: StudyTexts) -> None:
    study = selection.study
    with st.spinner("Scoring each method against the readers’ lists…"):
        groups = _scores(selection, loaded)
    if not groups:
        st.info(_why_no_lists(selection))
        st.caption("A list of only stop words and numbers does not count.")
        return
    allowed = tuple(name for name in groups if may_show_lists(selection.data, loaded.texts, name == EVERYONE))
    if not allowed:
        st.info(WITHHELD, icon=":material/lock:")
        return
    st.html(BARS_STYLE)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        k = state.choice(st.segmented_control, "Keywords from each method", CUTS, "cut", 10)
        measure = state.choice(
            st.segmented_control,
            "Measure",
            MEASURES,
            "score",
            "f",
            MEASURE_TITLES.__getitem__,
            help=MEASURE_HELP,
        )
        readers = state.choice(st.segmented_control, "Readers", allowed, "readers", help=STILL_HELP)
    scores, means = groups[readers], partial(_means, selection, loaded, allowed)
    at_k = means(cuts=(k,), measures=(measure,))

    with st.container(border=True, key="answer"):
        methods = at_k[at_k.method.isin(CHARTED)].sort_values(["readers", measure], ascending=[True, False])
        show_answer(methods[methods.readers == readers], compare(scores, CHARTED, k, measure), measure, k)
        if study.simulated:
            st.caption(
                "A program wrote these readers’ lists, so this says nothing about which method is better."
            )
        drawn = _bars(methods, "method", "readers", measure, k)
        fold = _fold(selection, drawn, means, "evaluation")
        if fold and not selection.shared:
            with fold:
                st.caption("Each reading’s own scores")
                name = f"{study.name}-evaluation-readings"
                widgets.download(partial(_every_score, groups), name, study.simulated)
    left, right = st.columns(2)
    with left, st.card("Each mouse feature alone", help="The paper’s weight, with one of its three parts."):
        drawn = _bars(at_k[at_k.method.isin(BY_FEATURE)], "method", "readers", measure, k)
        _fold(selection, drawn, partial(means, methods=BY_FEATURE, cuts=(k,)), "features")
    with (
        right,
        st.card("By pointer habit", help="By readers’ own answer on following text with the pointer."),
    ):
        answered = scores.only((scores.readings.habit != "").to_numpy())
        if not answered:
            st.info("No reader has answered a question with the id `habit`.")
        elif not may_show_habits(selection.data, loaded.texts, readers == EVERYONE):
            st.info(WITHHELD, icon=":material/lock:")
        else:
            habits = summary(answered, BY_HABIT, [k], by="habit").drop(columns="k")
            drawn = _bars(habits, "habit", "method", measure, k)
            _fold(selection, drawn, lambda: habits, "habits")
    with st.card("Does more movement give better keywords?", height="content"):
        show_movement(study, scores, k, selection.shared)
    with st.card("Do the methods really differ?", help=ANOVA_HELP, height="content"):
        show_anova(study, scores, measure, k)


def _why_no_lists(selection: Selection) -> str:
    if selection.filters:
        return "No reader who passes these filters has listed important words."
    if selection.shared:
        return "No reader in the shared results has listed important words yet."
    return (
        "No reader has listed important words yet. Each method is compared with the answers "
        "to a text question with the id `keywords`, asked after each text."
    )


@until_changed(most=3)
def _scores(selection: Selection, loaded: StudyTexts) -> dict[str, Scores]:
    """The scores of each group of readers in which someone has listed words."""
    evaluation = evaluate(loaded.texts)
    groups = {EVERYONE: evaluation.with_still, MOVERS: evaluation.without_still}
    return {name: scores for name, scores in groups.items() if scores}


@until_changed(most=32)
def _means(selection: Selection, loaded: StudyTexts, groups: tuple[str, ...], **which: Any) -> pd.DataFrame:
    """The `summary` of each of these groups of readers, one below the other."""
    tables = {name: summary(_scores(selection, loaded)[name], **which) for name in groups}
    return pd.concat(tables, names=["readers"]).reset_index("readers").reset_index(drop=True)


def _every_score(groups: dict[str, Scores]) -> pd.DataFrame:
    return pd.concat([scores.table().assign(readers=name) for name, scores in groups.items()])


def _bars(means: pd.DataFrame, label: str, series: str, measure: str, k: int) -> list[Chart]:
    """Draw a chart for each value of the column `series`, side by side, and return them."""
    axis = f"{MEASURE_TITLES[measure]} at {k} (% match with readers’ lists)"
    drawn = charts.mean_bars(titled(means), label, series, measure, axis)
    st.html(charts.side_by_side(drawn))
    return drawn


def _fold(
    selection: Selection, drawn: list[Chart], make_table: Callable[[], pd.DataFrame], name: str
) -> DeltaGenerator | None:
    return chart_fold(selection, drawn, name, lambda: show_table(selection.study, make_table(), name))
