"""Which groups of people noticed most, such as women and men, once their conditions are allowed for."""

from functools import partial
from typing import NamedTuple

import pandas as pd

from core.base.adjusted_gaps import adjusted_gaps
from core.base.columns import is_among, places_among
from core.base.intervals import differences_of, rates_of
from core.base.statistics import ALPHA
from core.results.cautions import small_sample
from core.results.comparisons import INTERVALS, pair_sentence, with_conditions_joined
from core.results.correction import correcting_labels
from core.results.data import Data
from core.results.estimates import SMALL_GAP_PROVES_LITTLE, is_corrected
from core.results.evidence import noticed_bars, uncorrected_means
from core.results.gaps import is_clear, verdict
from core.results.measures import ESTIMATE, Measure, focus
from core.results.privacy import MIN_PEOPLE, trait_column
from core.results.rate_tables import pair_table, rate_table
from core.results.section import MOST_BARS, Chart, Section, TableMakers, Tables, rate_chart
from core.results.traits import NOT_STATED, trait_title
from core.results.withholding import may_show, with_shareable_traits, withheld
from core.results.words import listed

HELP = (
    f"Groups come from participants' devices, and their own answers about themselves. {INTERVALS} "
    "Groups are compared within conditions, so that none looks better for having met more of an easy one. "
    "p allows for the number of traits, and for the number of pairs in each. People were not assigned to "
    "these groups, so a difference does not show its cause."
)
GAPS_TABLE, BY_CONDITION_TABLE = "Differences between groups", "By condition and group"


class _Trait(NamedTuple):
    title: str
    charts: list[Chart]
    tables: TableMakers
    gaps: pd.DataFrame | None  # within conditions; None if a share link may not show them
    finding: str = ""
    false_lead: str = ""  # about a gap that looks clear in the chart, and is not within conditions


def breakdowns(data: Data, measure: Measure) -> Section | None:
    """The rate for each group of each trait that may be shown, in all and in each condition."""
    rows, noun = focus(data)
    rows = rows[rows[measure.column].notna()]
    shown = with_shareable_traits(data, measure).traits
    if shown.columns.empty or rows.empty:
        return None
    person = places_among(rows.participant, shown.index)
    compared = count_compared(data.traits, rows)
    traits = []
    for name, groups in shown.items():
        grouped = rows.assign(**{trait_column(str(name)): groups.array.take(person)})
        traits.append(_trait(data, grouped, str(name), measure, compared))
    titles = dict.fromkeys(title for trait in traits for title in trait.tables)
    tables = Tables({title: partial(_of_all_traits, traits, title) for title in titles})
    caution = small_sample(pd.concat([trait.charts[0].bars for trait in traits], ignore_index=True))
    charts = [chart for trait in traits for chart in trait.charts]
    sentences = _sentences(traits, measure, noun)
    if compared > 1 and any(trait.finding or trait.false_lead for trait in traits):
        sentences.append(f"Each p allows for comparing people by {compared} traits.")
    return Section("breakdowns", f"Who noticed the {noun}s", HELP, sentences, charts, tables, caution)


def count_compared(traits: pd.DataFrame, rows: pd.DataFrame) -> int:
    """How many traits put the people of these rows into two groups or more.

    Those that a share link withholds count too, so that it calls no gap clear which the researcher's page
    does not.
    """
    of_people = traits[is_among(traits.index.to_series(), rows.participant)]
    return sum(groups[groups != NOT_STATED].nunique() > 1 for _, groups in of_people.items())


def _allowing_for(traits: int, pairs: pd.DataFrame) -> pd.DataFrame:
    """One trait's pairs after Bonferroni's correction for the number of traits.

    Each trait gets an equal share of the risk, so one with many groups cannot drown one with two.
    """
    return pairs.assign(p=(pairs.p * traits).clip(upper=1))


def _sentences(traits: list[_Trait], measure: Measure, noun: str) -> list[str]:
    compared = {trait.title.lower(): trait.gaps for trait in traits if trait.gaps is not None}
    testable = [title for title, gaps in compared.items() if (gaps.people >= MIN_PEOPLE).any()]
    sentences = [trait.finding for trait in traits if trait.finding]
    if not sentences and testable:
        sentences = [f"No group stands out clearly by {listed(testable)}."]
        if measure is ESTIMATE:
            sentences.append(SMALL_GAP_PROVES_LITTLE)
    elif not sentences and compared:
        sentences = ["The groups are too small to compare yet."]
    sentences += [trait.false_lead for trait in traits if trait.false_lead]
    if unshared := [trait.title.lower() for trait in traits if trait.gaps is None]:
        sentences.append(
            f"By {listed(unshared)}, the bars take all conditions together, so a gap may come from the "
            f"{noun}s that each group met."
        )
        sentences.append(withheld([f"the comparison within conditions by {listed(unshared)}"]))
    return sentences


def _trait(data: Data, rows: pd.DataFrame, name: str, measure: Measure, compared: int) -> _Trait:
    by, title, noun = trait_column(name), trait_title(name), focus(data)[1]
    bars, groups = noticed_bars(data, rows, by, measure.column)
    stated = set(bars.group) - {NOT_STATED}
    plain = _allowing_for(compared, differences_of(groups.only(stated)))
    charts = [rate_chart(title, bars, measure, noun)]
    tables: TableMakers = {"By group": partial(rate_table, bars, "Group", measure, noun)}
    if rows.condition.nunique() < 2:
        clear = _clear(plain)
        finding = f"{title}: {pair_sentence(clear[0], measure)}" if clear else ""
        return _Trait(title, charts, tables | _gaps_table(plain), plain, finding)
    if not may_show(data, [measure.column], by, "condition") or (data.shared and is_corrected(bars)):
        return _Trait(title, charts, tables, None)

    column, within = measure.column, "Within conditions"
    if is_corrected(bars):  # too few have labels to correct each condition, so the labels speak alone
        rows, column = rows.assign(label=correcting_labels(data, rows)), "label"
        within = "Within conditions, by the labels alone"
    gaps = _allowing_for(compared, adjusted_gaps(rows, by, column, groups.only(stated)))
    crossed = _by_condition(data, rows, by, measure)
    if len(crossed) <= MOST_BARS:
        named = crossed.assign(group=crossed.condition + " · " + crossed.group)
        charts.append(rate_chart(f"{title}, in each condition", named, measure, noun))
    tables |= _gaps_table(gaps) | {BY_CONDITION_TABLE: partial(_by_condition_table, crossed, measure, noun)}
    if clear := _clear(gaps):
        finding = f"{title}: {within.lower()}, {_adjusted(clear[0], measure)}. {_in_chart(clear[0], bars)}"
        return _Trait(title, charts, tables, gaps, finding)
    return _Trait(
        title, charts, tables, gaps, false_lead=_false_lead(title, within, plain, gaps, bars, measure)
    )


def _false_lead(
    title: str, within: str, plain: pd.DataFrame, gaps: pd.DataFrame, bars: pd.DataFrame, measure: Measure
) -> str:
    if not (clear := _clear(plain)):
        return ""
    names = [clear[0].higher, clear[0].lower]
    same = gaps[gaps.higher.isin(names) & gaps.lower.isin(names) & (gaps.people >= MIN_PEOPLE)].dropna()
    in_chart = _in_chart(clear[0], bars)
    if same.empty:
        return f"{title}: too few of them met the same conditions for a fair comparison. {in_chart}"
    return f"{title}: {within.lower()}, {_adjusted(same.iloc[0], measure)}. {in_chart}"


def _clear(pairs: pd.DataFrame) -> list[pd.Series]:
    """The pairs that differ clearly, the clearest first."""
    p = pairs.p.to_numpy()
    pairs_by_p = (pairs.iloc[row] for row in p.argsort(kind="stable") if p[row] < ALPHA)
    return [pair for pair in pairs_by_p if is_clear(pair)]


def _adjusted(pair: pd.Series, measure: Measure) -> str:
    points = f"{round(100 * pair.difference, 1):.1f} percentage points"
    return f"“{pair.higher}” is {points} above “{pair.lower}”, {verdict(pair, measure.doubt)}"


def _in_chart(pair: pd.Series, bars: pd.DataFrame) -> str:
    """The pair's gap as the bars show it, which is over whatever conditions each group happened to meet."""
    rates = bars.set_index("group").rate[[pair.higher, pair.lower]].sort_values(ascending=False)
    points = round(100 * (rates.iloc[0] - rates.iloc[1]), 1)
    return (
        f"With all conditions taken together, as in the chart, “{rates.index[0]}” is {points:.1f} points "
        f"above “{rates.index[1]}”."
    )


def _by_condition(data: Data, rows: pd.DataFrame, by: str, measure: Measure) -> pd.DataFrame:
    """Bars for each `group` in each `condition`. An estimate is the model's own."""
    rows = with_conditions_joined(data, rows, "condition", measure)
    grouped = rows.groupby(["condition", by], observed=True)
    names = grouped.size().index.to_frame(index=False).astype("str")
    bars = rates_of(uncorrected_means(data, rows.assign(cell=grouped.ngroup()), "cell", measure.column))
    return bars.assign(condition=names.condition, group=names[by])


def _by_condition_table(crossed: pd.DataFrame, measure: Measure, noun: str) -> pd.DataFrame:
    table = rate_table(crossed, "Group", measure, noun)
    table.insert(0, "Condition", crossed.condition)
    return table


def _of_all_traits(traits: list[_Trait], title: str) -> pd.DataFrame:
    """The traits' tables of this title, one below the other, with a first column that names the trait."""
    tables = {trait.title: trait.tables[title]() for trait in traits if title in trait.tables}
    return pd.concat(tables, names=["Trait"]).reset_index("Trait").reset_index(drop=True)


def _gaps_table(pairs: pd.DataFrame) -> TableMakers:
    return {GAPS_TABLE: partial(pair_table, pairs)} if len(pairs) else {}
