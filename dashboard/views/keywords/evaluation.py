"""The paper's evaluation on a study: how well each method finds the words that readers listed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.base.intervals import ALPHA
from core.base.p_values import p_value
from core.base.plurals import counted
from core.keywords.anova import Anova, compare
from core.keywords.evaluation import evaluate
from core.keywords.methods import METHODS
from core.keywords.scores import CUTS, FEATURES, MEASURES, TITLES, Scores, correlation, summary
from core.keywords.study import StudyTexts
from core.results.privacy import WITHHELD
from core.results.section import Chart, Section
from core.results.words import listed, percent
from core.studies.study import Study
from core.workflows.sharing.keywords import may_show_habits, may_show_lists
from dashboard import state, widgets
from dashboard.charts import keywords as charts
from dashboard.charts.results import BARS_STYLE
from dashboard.filters import Selection, until_changed

EVERYONE, MOVERS = "With still readers", "Without still readers"
CHARTED = [name for name in TITLES if name not in FEATURES]
BY_FEATURE = ("paper", *FEATURES)
BY_HABIT = ["heedlab", "paper"]
MEASURE_TITLES = dict(zip(MEASURES, ("Precision", "Recall", "F"), strict=True))
FEW = 10  # participants
MEASURE_HELP = (
    "**Precision** is the share of the method’s words that the reader listed, **recall** the share of the "
    "reader’s words that the method found, and **F** a balance of the two (their harmonic mean)."
)
STILL_HELP = "A **still reader** selected nothing and hardly moved the pointer. The paper left those out."
HELP = (
    "Each reader listed a text’s important words, and each method’s top words are compared with that list. "
    "Lines are 95% intervals. **Heedlab** blends the text with the reader’s own pointer; its two variants "
    "use every reader’s pointer, or none. **Paper** is the mouse-tracking paper’s method."
)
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
        st.info(
            "No reader has listed important words yet. Each method is compared with the answers "
            "to a text question with the id `keywords`, asked after each text."
        )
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
        _answer(methods[methods.readers == readers], compare(scores, CHARTED, k, measure), measure, k)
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
        _movement(study, scores, k, selection.shared)
    with st.card("Do the methods really differ?", help=ANOVA_HELP, height="content"):
        _anova(study, scores, measure, k)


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
    drawn = charts.mean_bars(_titled(means), label, series, measure, axis)
    st.html(charts.side_by_side(drawn))
    return drawn


def _answer(methods: pd.DataFrame, anova: Anova | None, measure: str, k: int) -> None:
    """Name a best method only if the test puts it above every other. `methods` has the highest first."""
    best = methods.iloc[0]
    beaten = anova.clearly_below(best.method) if anova else []
    level = [TITLES[name] for name in methods.method[1:] if name not in beaten]
    headline = "No method clearly matches" if level else f"{TITLES[best.method]} matches"
    st.header(f"{headline} readers’ own lists best", anchor=False, help=HELP)

    interval = f" (95% interval {percent(best[f'{measure}_low'])} to {percent(best[f'{measure}_high'])})"
    if anova is None:
        tested = "There are too few readings to test the gaps against chance."
    elif not level:
        tested = "Its lead over each other method is more than chance."
    elif not beaten:
        tested = "Its lead over any other method could be chance."
    else:
        behind = listed([TITLES[name] for name in beaten])
        tested = f"It is clearly ahead of {behind}, but not of {listed(level)}."
    st.markdown(
        f"For the top {counted(k, 'word')}, the highest match ({MEASURE_TITLES[measure]}) is "
        f"{percent(best[measure])}{interval if best.participants > 1 else ''}, by {TITLES[best.method]}, "
        f"over {counted(best.readings, 'reading')} by {counted(best.participants, 'participant')}. {tested}"
    )
    if best.participants < FEW:
        st.warning(
            "With so few readers, the order of the methods can easily change.", icon=":material/group:"
        )


def _movement(study: Study, scores: Scores, k: int, shared: bool) -> None:
    reading = [name for name, method in METHODS.items() if method.reading]
    name = state.choice(st.segmented_control, "Method", reading, "method", "paper", TITLES.__getitem__)
    rows = scores.readings.assign(f=scores.of(name, k, "f"))
    if found := correlation(rows.movement.to_numpy(float), rows.f.to_numpy(float)):
        way = "higher" if found["r"] > 0 else "lower"
        verdict = f"Readers who moved more got a {way} F" if found["p"] < ALPHA else "No clear link"
        st.markdown(
            f"**{verdict}:** r = {found['r']:.2f} (95% interval {found['low']:.2f} to {found['high']:.2f}, "
            f"{p_value(found['p'])}, {counted(len(rows), 'reading')}).",
            help="Pearson’s correlation r runs from −1 to 1, and 0 is no link. The paper found 0.42.",
        )
    else:
        st.markdown("A correlation needs three readings that differ in movement and in F.")
    if not shared:
        widgets.chart(charts.movement_figure(rows, f"F at {k} (%)"), "movement")
        st.caption("Larger dots hold more readings.")
        points = rows[["recording", "participant", "text", "habit", "device", "movement", "f"]]
        widgets.download(points, f"{study.name}-movement", study.simulated)


def _anova(study: Study, scores: Scores, measure: str, k: int) -> None:
    names = state.choices(
        st.multiselect, "Methods to compare", TITLES, "compared", CHARTED, TITLES.__getitem__
    )
    anova = compare(scores, names, k, measure)
    if anova is None:
        st.info("The test needs two methods, and a text with two readings whose scores differ.")
        return
    effect = anova.effects.iloc[0]
    differ = f"The methods differ in {MEASURE_TITLES[measure]} at {k}"
    verdict = differ if effect.p < ALPHA else "No clear difference between the methods"
    st.markdown(f"**{verdict}:** F({effect.df}, {effect.error_df}) = {effect.F:.2f}, {p_value(effect.p)}.")
    beaten = {
        name: [TITLES[lower] for lower in anova.clearly_below(name)] for name in anova.pairs.higher.unique()
    }
    st.markdown(
        "\n".join(f"- {TITLES[name]} beats {listed(lower)}." for name, lower in beaten.items() if lower)
    )
    _table(study, anova.effects, "anova")
    _table(study, anova.pairs.replace({"higher": TITLES, "lower": TITLES}), "pairs")


def _fold(
    selection: Selection, drawn: list[Chart], make_table: Callable[[], pd.DataFrame], name: str
) -> DeltaGenerator | None:
    """A fold with the table and the files of some charts, which is filled and returned only if it is open."""
    fold = st.expander("Table and downloads", type="compact", key=f"fold-{name}", on_change="rerun")
    if not fold.open:
        return None
    from dashboard.views.paper import chart_downloads  # it brings every export, which is slow to import

    with fold:
        _table(selection.study, make_table(), name)
        chart_downloads(Section(name, title="", help="", sentences=[], charts=drawn, tables={}), selection)
    return fold


def _titled(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(method=table.method.map(TITLES)) if "method" in table else table


def _table(study: Study, table: pd.DataFrame, name: str) -> None:
    number = st.column_config.NumberColumn
    shares = {"difference": "Difference", "low": "95% from", "high": "95% to"}
    for measure, title in MEASURE_TITLES.items():
        shares |= {measure: title, f"{measure}_low": f"{title} from", f"{measure}_high": f"{title} to"}
    statistics = {"F": "F ratio", "partial_eta_squared": "Partial η²"}
    columns: dict[str, Any] = {column: column.capitalize() for column in table.columns}
    columns |= {"p": "p", "p_holm": "Holm’s p"}
    columns |= {"k": "Top", "df": "Degrees of freedom", "error_df": "Error degrees of freedom"}
    columns |= {column: number(title, format="percent") for column, title in shares.items()}
    columns |= {column: number(title, format="%.3g") for column, title in statistics.items()}
    widgets.table(_titled(table), f"{study.name}-{name}", columns, study.simulated)
