"""Which format, slot or condition was noticed most, and how sure that is."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from core.base.intervals import Means, differences_of
from core.base.statistics import ALPHA
from core.recordings.labels.recognised import RECOGNISED
from core.results.cautions import small_sample
from core.results.data import Data
from core.results.estimates import SMALL_GAP_PROVES_LITTLE, about_correction, about_model, about_parts
from core.results.evidence import noticed_bars
from core.results.gaps import gap, is_clear, verdict
from core.results.measures import ESTIMATE, MEASURES, Measure, focus
from core.results.privacy import MIN_PEOPLE
from core.results.ranking import ranking
from core.results.rate_tables import pair_table, rate_table
from core.results.section import MOST_BARS, Section, TableMakers, Tables, rate_chart
from core.results.words import ROUNDING, any_of
from core.studies.factors import FACTOR_PREFIX

INTERVALS = (
    "The thin line under each bar is a 95% interval: the range in which the figure would probably fall with "
    "many more participants like these. A person who saw many pages still counts as one person."
)
BLIND_TO_CREATIVES = "The estimate cannot compare creatives, because it never sees what a slot shows."
TAKEN_TOGETHER = "Those that differ only in a creative are taken together."
WHAT_COMPARES_CREATIVES = "A spotlight, recognition, self-reports or an eye tracker can."
HITS_INCLUDE_GUESSES = "These are hit rates, which include guesses. Compare creatives by d′, which does not."
EVERY_SLOT_TABLE = "Every slot"
HEADINGS = {"format": "Format", "condition": "Condition", "title": "Slot"}
NAMES: dict[str, Callable[[str], str]] = {
    "format": lambda title: f"the {title.lower()}",
    "condition": lambda name: f"the condition “{name}”",
    "title": str.lower,
}

Bars = tuple[pd.DataFrame, Means]  # as `noticed_bars` gives


def compared_by(data: Data, measure: Measure) -> str:
    """The column that the answer compares: formats if there are several, else conditions, else slots.

    Where nothing but the creative varies, the conditions come first.
    """
    rows = focus(data)[0]
    known = rows[measure.column].notna()
    columns = ["condition", *HEADINGS] if data.only_creatives_vary else HEADINGS
    return next((column for column in columns if rows[column][known].nunique() > 1), "format")


def answer(data: Data, measure: Measure) -> Section:
    rows, noun = focus(data)
    rows = rows[rows[measure.column].notna()]
    by = compared_by(data, measure)
    together = _taken_together(data, by, measure)
    rows = _joined(rows, by, together)
    bars, pairs = _compare(*noticed_bars(data, rows, by, measure.column))
    by_what = f"By {HEADINGS[by].lower()}"
    tables: TableMakers = {by_what: partial(rate_table, bars, HEADINGS[by], measure, noun)}
    if len(pairs):
        tables["Differences"] = partial(pair_table, pairs)
    if by != "title" or data.slots.title.nunique() > len(bars):
        tables[EVERY_SLOT_TABLE] = partial(_every_slot_table, data, measure)
    chart = rate_chart(by_what, bars, measure, noun)
    name = partial(_in_a_sentence, data, by)
    sentences = ranking(bars, pairs, measure, HEADINGS[by].lower(), name)
    if together and len(bars) == 1:
        sentences = [BLIND_TO_CREATIVES, WHAT_COMPARES_CREATIVES, *sentences]
    elif len(bars) > 1:
        sentences += _about_creatives(data, by, measure)
    else:
        if (known := bars.people.iloc[0]) < data.people:
            sentences.append(f"That is known for {known:,} of the {data.people:,} participants.")
        sentences.append("There is no other format or condition to compare it with.")
    sentences += about_small_gaps(measure, pairs)
    notes: list[str] = []
    if measure is ESTIMATE:
        sentences += about_correction(data, rows, by, bars)
        notes = about_parts(bars, rows, name) + about_model(data, bars)
    about = f"{measure.meaning} {INTERVALS}"
    title, caution = "What was noticed most", small_sample(bars)
    return Section("answer", title, about, sentences, [chart], Tables(tables), caution, notes=tuple(notes))


def _every_slot_table(data: Data, measure: Measure) -> pd.DataFrame:
    bars, _ = noticed_bars(data, data.slots, "title", measure.column)
    return rate_table(bars, "Slot", measure, "slot")


def conditions(data: Data, measure: Measure) -> Section | None:
    return _versions(data, measure, "condition", "Condition", "A condition is one version of the page.")


def factors(data: Data, measure: Measure) -> Iterator[Section]:
    """The levels of each factor, where several factors are crossed."""
    meaning = "A level's figure takes all of its conditions together, whatever the other factors were."
    for factor in data.factors:
        if section := levels_compared(data, measure, factor, meaning):
            yield section


def levels_compared(
    data: Data, measure: Measure, factor: str, meaning: str, found: Bars | None = None
) -> Section | None:
    """`found` are the levels' figures, if they are not simply those of all their rows."""
    column = f"{FACTOR_PREFIX}{factor}"
    section = _versions(data, measure, column, "Level", meaning, found)
    return section and replace(section, name=column, title=f"Levels of “{factor}” compared")


def _versions(
    data: Data, measure: Measure, column: str, heading: str, meaning: str, found: Bars | None = None
) -> Section | None:
    """Compare the versions of the page that people were assigned. `heading` is the word for one of them."""
    rows, noun = focus(data)
    together = _taken_together(data, column, measure)
    rows = _joined(rows[rows[column] != ""], column, together)
    bars, pairs = _compare(*(found or noticed_bars(data, rows, column, measure.column)))
    by, versions = f"By {heading.lower()}", f"{heading.lower()}s"
    if len(bars) < 2:
        if not together or column == compared_by(data, measure):  # the answer has said it
            return None
        sentences = [BLIND_TO_CREATIVES, WHAT_COMPARES_CREATIVES]
        return Section(versions, f"{heading}s compared", meaning, sentences, [], {})
    clear = [pair for _, pair in pairs.iterrows() if is_clear(pair)]
    if not clear and measure is ESTIMATE:
        lead = f"The estimate cannot tell whether the {versions} differ."
    elif len(pairs) == 1:
        lead = f"The two {versions} {'differ clearly' if clear else 'do not differ clearly'}."
    elif clear:
        verb = "differ" if len(clear) > 1 else "differs"
        some = "All" if len(clear) == len(pairs) else f"{len(clear)} of the"
        lead = f"{some} {len(pairs)} pairs of {versions} {verb} clearly."
    else:
        lead = f"No two {versions} differ clearly."
    tested = pairs[pairs.people >= MIN_PEOPLE].nsmallest(3, "p")
    told = [pair_sentence(pair, measure) for _, pair in tested.iterrows()]
    if not told:
        lead = f"There are too few participants to compare the {versions} yet."
    remarks = _about_creatives(data, column, measure) + about_small_gaps(measure, pairs)
    if measure is ESTIMATE:
        # Levels that are means of conditions are corrected if those are.
        remarks += about_correction(data, rows, "condition" if found else column, bars)
    return Section(
        versions,
        f"{heading}s compared",
        f"{meaning} {INTERVALS} p is the chance of a gap this large if the "
        f"{versions} did not really differ; below 0.05 is called clear.",
        [lead, *told, *remarks],
        [rate_chart(by, bars, measure, noun)],
        Tables(
            {by: partial(rate_table, bars, heading, measure, noun), "Differences": partial(pair_table, pairs)}
        ),
        small_sample(bars),
    )


def about_small_gaps(measure: Measure, pairs: pd.DataFrame) -> list[str]:
    """A warning if the estimate leaves some gap unclear that has people enough to be tested."""
    unclear = (pairs.people >= MIN_PEOPLE) & ~(pairs.p < ALPHA)
    return [SMALL_GAP_PROVES_LITTLE] if measure is ESTIMATE and unclear.any() else []


def _in_a_sentence(data: Data, by: str, group: str) -> str:
    """A group's name as a sentence has it. A name that the researcher gave a slot keeps its capitals."""
    is_given = by == "title" and data.study and group in data.study.slot_names.values()
    return f"“{group}”" if is_given else NAMES[by](group)


def pair_sentence(pair: pd.Series, measure: Measure) -> str:
    if pair.difference < ROUNDING:
        return f"“{pair.higher}” and “{pair.lower}” are level."
    return f"“{pair.higher}” is {gap(pair)} above “{pair.lower}”, {verdict(pair, measure.doubt)}."


def _about_creatives(data: Data, column: str, measure: Measure) -> list[str]:
    """What a reader must know if some of the bars differ only in a creative."""
    if not data.same_but_for_creatives(column):
        return []
    if measure is ESTIMATE:
        return [BLIND_TO_CREATIVES, TAKEN_TOGETHER]
    return [HITS_INCLUDE_GUESSES] if measure is MEASURES[RECOGNISED.name] else []


def _taken_together(data: Data, column: str, measure: Measure) -> dict[str, str]:
    """For each condition or level that the measure cannot tell from others, one name for them all."""
    if measure is not ESTIMATE:
        return {}
    together: dict[str, str] = {}
    for names in data.same_but_for_creatives(column):
        together |= dict.fromkeys(names, any_of(names))
    return together


def with_conditions_joined(data: Data, rows: pd.DataFrame, column: str, measure: Measure) -> pd.DataFrame:
    """The rows with one name for those conditions, or levels, that the measure cannot tell apart."""
    return _joined(rows, column, _taken_together(data, column, measure))


def _joined(rows: pd.DataFrame, by: str, together: dict[str, str]) -> pd.DataFrame:
    return rows.assign(**{by: rows[by].replace(together)}) if together else rows


def _compare(bars: pd.DataFrame, groups: Means) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The groups, highest first, and the differences between those that a chart has room for."""
    bars = bars.sort_values("rate", ascending=False, kind="stable")
    return bars, differences_of(groups.only(bars.group.head(MOST_BARS)))
