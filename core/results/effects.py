"""The design that was run: which of its factors made a difference, alone and together."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from core.base.factorial import Effect, FTest, factorial_effects, level_scores
from core.base.intervals import Means
from core.base.p_values import p_value
from core.base.plurals import counted
from core.base.statistics import ALPHA
from core.results.cautions import small_sample
from core.results.comparisons import BLIND_TO_CREATIVES, TAKEN_TOGETHER, with_conditions_joined
from core.results.data import NO_CONDITION, Data
from core.results.estimates import SMALL_GAP_PROVES_LITTLE
from core.results.evidence import group_means, with_labelled
from core.results.measures import ESTIMATE, Measure, focus
from core.results.privacy import MIN_PEOPLE
from core.results.section import MOST_BARS, MOST_CHARTS, Chart, Section, rate_chart
from core.results.traits import trait_title
from core.results.withholding import may_show, withheld
from core.results.words import listed
from core.studies.factors import CONDITION, FACTOR_PREFIX

NAME, TITLE, TABLE = "effects", "What made a difference", "Main effects and interactions"
MOST_CONDITIONS = 200
FEW_PAGES = 8  # with fewer, only a large and steady effect can be shown to hold for pages in general
CELL = f"{FACTOR_PREFIX} all"  # a column that numbers the conditions; no factor's name has a space
HELP = (
    "A main effect is what one factor does, with every condition counting equally. An interaction means "
    "that what one factor does depends on another. Each is tested twice: whether it would hold for other "
    "people on these pages, and whether it would also hold on other pages like them. p is the chance of an "
    "effect this large if there were none; below 0.05 is called clear. Each effect has its own 5%, so "
    "among many, one may be clear by chance."
)


@dataclass(frozen=True, eq=False)
class Analysis:
    levels: pd.DataFrame  # a row for each condition with data, and a column for each factor that varies
    rows: pd.DataFrame  # the slots, each with the number of its condition in CELL
    cells: Means  # of those conditions
    effects: list[Effect]  # none if there are over MOST_CONDITIONS
    pages: int  # 0 if they are not allowed for
    is_joined: bool  # some levels differ only in a creative, and count as one

    @property
    def is_tested(self) -> bool:
        """Whether there are effects, with enough people in each condition to report them."""
        return bool(self.effects) and bool(self.cells.people.min() >= MIN_PEOPLE)

    @property
    def missing(self) -> int:
        """How many combinations of the levels have no data."""
        return int(np.prod(self.levels.nunique().to_numpy(float))) - len(self.levels)


def analyse(data: Data, measure: Measure) -> Analysis | None:
    """None unless the study has several factors, or several pages: else its conditions say it all."""
    columns = {factor: f"{FACTOR_PREFIX}{factor}" for factor in data.factors} or {CONDITION: "condition"}
    rows = focus(data)[0]
    assigned = (rows[list(columns.values())] != "").all(axis=1) & (rows.condition != NO_CONDITION)
    rows = as_run = rows[assigned & rows[measure.column].notna()]
    for column in columns.values():
        rows = with_conditions_joined(data, rows, column, measure)
    is_joined = any(rows[column].nunique() < as_run[column].nunique() for column in columns.values())
    columns = {factor: column for factor, column in columns.items() if rows[column].nunique() > 1}
    pages = rows.page.nunique() if may_show(data, [measure.column], "condition", "page") else 0
    if not columns or (len(columns) == 1 and pages < 2):
        return None
    grouped = rows.groupby(list(columns.values()), observed=True)
    levels = grouped.size().index.to_frame(index=False).set_axis(list(columns), axis="columns")
    rows = rows.assign(**{CELL: grouped.ngroup()})
    cells = group_means(data, rows, CELL, measure.column)
    if pages < 2 or (cells.witnesses < cells.people).any():  # labels correct a condition, and not each page
        pages = 0
    if len(columns) == 1 and not pages:
        return None
    if len(levels) > MOST_CONDITIONS:
        return Analysis(levels, rows, cells, [], pages, is_joined)
    values = rows[[CELL, "participant", "page", measure.column]]
    values = values.set_axis(["cell", "participant", "stimulus", "value"], axis="columns")
    return Analysis(
        levels, rows, cells, factorial_effects(levels, cells, values, pages > 0), pages, is_joined
    )


def design_effects(data: Data, analysis: Analysis, measure: Measure) -> Section:
    if not analysis.effects:
        too_many = f"Effects are tested for up to {MOST_CONDITIONS} conditions. Filter by a factor's level."
        return Section(NAME, TITLE, HELP, [too_many], [], {})
    bars = with_labelled(analysis.cells).assign(group=analysis.levels.agg(" / ".join, axis="columns"))
    if not analysis.is_tested:
        fewest = bars.iloc[bars.people.argmin()]
        sentences = [
            "There are too few participants to test the effects yet.",
            f"That takes {MIN_PEOPLE} in each condition, and “{fewest.group}” has {fewest.people}.",
        ]
        return Section(NAME, TITLE, HELP, sentences, [], {})
    sentences = _sentences(analysis, measure)
    if len(data.pages) > 1 and not may_show(data, [measure.column], "condition", "page"):
        sentences.append(withheld(["the tests for pages in general"]))
    charts = _charts(analysis, bars, measure, focus(data)[1])
    return Section(NAME, TITLE, HELP, sentences, charts, {TABLE: _table(analysis)}, small_sample(bars))


def _sentences(analysis: Analysis, measure: Measure) -> list[str]:
    tested = [effect for effect in analysis.effects if effect.contrasts]
    clear = [effect for effect in tested if effect.over_participants.p < ALPHA]
    sentences = [_lead(tested, clear, measure)]
    for effect in tested:
        if len(effect.term) == 1:
            sentences.append(_main_effect(analysis, effect, measure))
        elif effect in clear:
            sentences.append(_interaction(analysis, effect))
    interactions = [effect for effect in tested if len(effect.term) > 1]
    if interactions and not any(effect in clear for effect in interactions):
        sentences.append("There is no clear sign that what one factor does depends on another.")
    sentences += _about_pages(analysis, clear)
    if analysis.missing:
        verb = "has" if analysis.missing == 1 else "have"
        sentences.append(f"{counted(analysis.missing, 'combination')} of levels {verb} no data.")
    if untestable := [effect for effect in analysis.effects if not effect.contrasts]:
        sentences.append(f"So {_names(untestable)} cannot be told apart from the other effects.")
    if analysis.is_joined:
        sentences += [BLIND_TO_CREATIVES, TAKEN_TOGETHER]
    if measure is ESTIMATE and len(clear) < len(tested):
        sentences.append(SMALL_GAP_PROVES_LITTLE)
    return sentences


def _lead(tested: list[Effect], clear: list[Effect], measure: Measure) -> str:
    if not tested:
        return "The factors always changed together, so their effects cannot be separated."
    if clear:
        names = _names(clear)
        return f"{names[0].upper()}{names[1:]} made a clear difference."
    if measure is ESTIMATE:
        return "The estimate cannot tell whether anything that was varied made a difference."
    return "Nothing that was varied made a clear difference."


def _main_effect(analysis: Analysis, effect: Effect, measure: Measure) -> str:
    [factor] = effect.term
    subject = trait_title(factor)
    scores = level_scores(analysis.levels, analysis.cells.mean, factor).sort_values(kind="stable")
    p = effect.over_participants.p
    verdict = "a clear effect" if p < ALPHA else f"which could be {measure.doubt}"
    if effect.contrasts < len(scores) - 1:
        return f"{subject}: only some of its levels can be compared, {verdict} ({p_value(p)})."
    gap = 100 * (scores.iloc[-1] - scores.iloc[0])
    points = round(gap, 1)
    if points == 0:
        return f"{subject}: the levels are the same on average ({p_value(p)})."
    highest, lowest = ("the highest, ", "the lowest, ") if len(scores) > 2 else ("", "")
    between = "" if highest else f"95% interval {_interval(gap, effect.over_participants)} points, "
    verdict += f" ({between}{p_value(p)})"
    comma = "," if highest else ""
    average = " on average" if analysis.levels.shape[1] > 1 else ""
    return (
        f"{subject}: {highest}“{scores.index[-1]}”{comma} is {points:.1f} percentage points above "
        f"{lowest}“{scores.index[0]}”{average}, {verdict}."
    )


def _interval(points: float, test: FTest) -> str:
    """The interval of a gap between two levels. It leaves out 0 exactly if their test is clear."""
    half = stdtrit(test.error_df, 1 - ALPHA / 2) * points / np.sqrt(test.f)
    return f"{max(points - half, -100):.1f} to {min(points + half, 100):.1f}".replace("-", "−")


def _interaction(analysis: Analysis, effect: Effect) -> str:
    first, *others = effect.term
    p = p_value(effect.over_participants.p)
    if len(others) > 1:
        return f"How “{first}” and “{others[0]}” work together depends on “{others[1]}” ({p})."
    depends = f"What “{first}” does depends on “{others[0]}” ({p})"
    if analysis.missing:
        return f"{depends}."
    grid = _pair_means(analysis, first, others[0])
    # The two levels of the first factor whose gap changes most from one level of the second to another.
    gaps = grid.to_numpy()[:, None] - grid.to_numpy()[None]
    a, b = np.unravel_index(np.ptp(gaps, axis=2).argmax(), gaps.shape[:2])
    if gaps[a, b].max() < -gaps[a, b].min():
        a, b = b, a
    most, least = gaps[a, b].argmax(), gaps[a, b].argmin()
    largest, smallest = (round(100 * gaps[a, b, level], 1) for level in (most, least))
    side = "below" if smallest < 0 else "above"
    return (
        f"{depends}: “{grid.index[a]}” is {largest:.1f} points above “{grid.index[b]}” "
        f"with “{grid.columns[most]}”, and {abs(smallest):.1f} {side} it with "
        f"“{grid.columns[least]}”."
    )


def _pair_means(analysis: Analysis, first: str, second: str) -> pd.DataFrame:
    """The mean of the conditions for each level of one factor, in rows, and of another, in columns."""
    cell_means = pd.Series(analysis.cells.mean, pd.MultiIndex.from_frame(analysis.levels))
    return cell_means.groupby([first, second]).mean().unstack()


def _about_pages(analysis: Analysis, clear: list[Effect]) -> list[str]:
    """Whether the clear effects would also hold on other pages."""
    if not clear or not analysis.pages:
        return []
    if np.isnan(clear[0].over_both.p):
        return ["Some condition was met on only one page, so an effect may be that page's and not its own."]
    pages = counted(analysis.pages, "page")
    sentences = []
    general = [effect for effect in clear if effect.over_both.p < ALPHA]
    which = "The clear effect" if len(clear) == 1 else "Each clear effect"
    if len(general) == len(clear):
        return [f"{which} should also hold on other pages like these {analysis.pages:,}."]
    if general:
        sentences.append(f"On other pages like these, expect the same of {_names(general)}.")
        which = "The other clear effect" if len(clear) - len(general) == 1 else "Each other clear effect"
    advice = " More pages would tell." if analysis.pages < FEW_PAGES else ""
    return [*sentences, f"{which} holds for these {pages}, but is not shown for pages in general.{advice}"]


def _name(effect: Effect) -> str:
    if effect.term == (CONDITION,):
        return "the condition"
    quoted = listed([f"“{factor}”" for factor in effect.term])
    return quoted if len(effect.term) == 1 else f"the combination of {quoted}"


def _names(effects: list[Effect]) -> str:
    return listed([_name(effect) for effect in effects])


def _charts(analysis: Analysis, bars: pd.DataFrame, measure: Measure, noun: str) -> list[Chart]:
    """The first factor's levels side by side, for each combination of the other factors' levels."""
    first, *others = (str(name) for name in analysis.levels)
    if not others or analysis.levels[first].nunique() > MOST_BARS:
        return []
    titles = analysis.levels[others].apply(lambda row: ", ".join(f"{k}: {v}" for k, v in row.items()), axis=1)
    if titles.nunique() > MOST_CHARTS:
        return []
    panels = bars.assign(group=analysis.levels[first]).groupby(titles)
    return [rate_chart(str(title), panel, measure, noun) for title, panel in panels]


def _table(analysis: Analysis) -> pd.DataFrame:
    rows = []
    for effect in analysis.effects:
        row: dict[str, str | float] = {"Effect": " × ".join(effect.term), "Verdict": _verdict(effect)}
        tests = {"these pages": effect.over_participants, "pages in general": effect.over_both}
        for scope, test in list(tests.items())[: 2 if analysis.pages else 1]:
            row |= {
                f"F ({scope})": round(test.f, 2),
                f"df ({scope})": round(test.df, 2),
                f"Error df ({scope})": round(test.error_df, 1),
                f"p ({scope})": test.p,
            }
        rows.append(row)
    return pd.DataFrame(rows)


def _verdict(effect: Effect) -> str:
    if not effect.contrasts:
        return "Cannot be tested"
    if not effect.over_participants.p < ALPHA:
        return "Could be chance"
    return "Clear, for pages in general" if effect.over_both.p < ALPHA else "Clear, for these pages"
