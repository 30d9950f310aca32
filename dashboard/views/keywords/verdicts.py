"""What the tests of the keyword methods' evaluation say, in words."""

import pandas as pd
import streamlit as st

from core.base.intervals import ALPHA
from core.base.p_values import p_value
from core.base.plurals import counted
from core.keywords.anova import Anova, compare
from core.keywords.methods import METHODS
from core.keywords.scores import FEATURES, TITLES, Scores, movement_correlation
from core.results.words import listed, percent
from core.studies.study import Study
from dashboard import state, widgets
from dashboard.charts import keywords as charts
from dashboard.views.keywords.score_tables import MEASURE_TITLES, show_table

CHARTED = [name for name in TITLES if name not in FEATURES]
FEW = 10  # participants
HELP = (
    "Each reader listed a text’s important words, and each method’s top words are compared with that list. "
    "Lines are 95% intervals. **Heedlab** blends the text with the reader’s own pointer; its two variants "
    "use every reader’s pointer, or none. **Paper** is the mouse-tracking paper’s method."
)
CORRELATION_HELP = (
    "Pearson’s correlation r runs from −1 to 1, and 0 is no link. Readers are compared with the others who "
    "read the same text, and each counts once. The paper found 0.42."
)


def show_answer(methods: pd.DataFrame, anova: Anova | None, measure: str, k: int) -> None:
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


def show_movement(study: Study, scores: Scores, k: int, shared: bool) -> None:
    """Whether a method does better for readers who moved more. A share link gets no single reading."""
    reading = [name for name, method in METHODS.items() if method.reading]
    name = state.choice(st.segmented_control, "Method", reading, "method", "paper", TITLES.__getitem__)
    rows = scores.readings.assign(f=scores.of(name, k, "f"))
    if found := movement_correlation(rows):
        way = "higher" if found["r"] > 0 else "lower"
        verdict = f"Readers who moved more got a {way} F" if found["p"] < ALPHA else "No clear link"
        interval = f"95% interval {found['low']:z.2f} to {found['high']:z.2f}"
        people = counted(int(found["participants"]), "participant")
        st.markdown(
            f"**{verdict}:** r = {found['r']:z.2f} ({interval}, {p_value(found['p'])}, {people}).",
            help=CORRELATION_HELP,
        )
    else:
        st.markdown("A correlation needs three readers of one text who differ in movement and in F.")
    if not shared:
        widgets.chart(charts.movement_figure(rows, f"F at {k} (%)"), "movement")
        st.caption("Larger dots hold more readings.")
        points = rows[["recording", "participant", "text", "habit", "device", "movement", "f"]]
        widgets.download(points, f"{study.name}-movement", study.simulated)


def show_anova(study: Study, scores: Scores, measure: str, k: int) -> None:
    """The paper's test, on the methods that the user picks."""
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
    fold = st.expander("The test’s tables", type="compact", key="fold-anova", on_change="rerun")
    if fold.open:
        with fold:
            show_table(study, anova.effects, "anova")
            show_table(study, anova.pairs.replace({"higher": TITLES, "lower": TITLES}), "pairs")
