"""A part of the results, in a form that the dashboard and the report both draw. All text is plain text."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from core.base.p_values import p_value
from core.base.plurals import counted
from core.base.statistics import ALPHA
from core.recordings.basis import EXPOSURE, NOTES, SPOTLIGHT, count_estimates, limit_notes
from core.recordings.labels import SOURCES
from core.recordings.labels.source import LabelSource
from core.results.data import Data
from core.results.privacy import MIN_PEOPLE
from core.results.words import percent

SMALL_SAMPLE = 30
MOST_BARS = 24


@dataclass(frozen=True)
class Measure:
    """One way to know that a slot was noticed."""

    column: str
    title: str
    figure: str  # a percentage in a sentence
    axis: str
    meaning: str
    doubt: str = "chance"  # what a gap that is not clear could be


def _measure_of(source: LabelSource) -> Measure:
    article = "an" if source.adjective[0] in "aeiou" else "a"
    return Measure(
        source.name,
        source.title,
        f"{article} {source.adjective} {{}}",
        f"{source.adjective.capitalize()} as noticed",
        f"{source.adjective.capitalize()} as noticed means that {source.rule}.",
    )


MEASURES = {
    "estimate": Measure(
        "p_noticed",
        "Estimate",
        "an estimated {}",
        "Estimated as noticed",
        "The estimate is a model's chance that something was looked at, from where it was on screen and from "
        "the cursor. A visit with no moving cursor is estimated from exposure alone, unchecked on phones. "
        "Its intervals allow for the model's own error, unless labels correct it.",
        "chance or the model's error",
    ),
    **{name: _measure_of(source) for name, source in SOURCES.items()},
}
ESTIMATE = MEASURES["estimate"]


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    axis: str  # with its unit
    bars: pd.DataFrame  # as `rates` gives, and a short `note` for each
    end: float = 1.0  # the value at the end of the axis, which begins at 0
    write: Callable[[float], str] = percent  # puts a bar's value into words

    @cached_property
    def parts(self) -> dict[str, str]:
        """The names of the parts of an estimate: `exposure`, what is `added`, and what is `taken` off.

        It is empty if the bars are drawn whole.
        """
        if "exposure" not in self.bars or np.allclose(self.bars.exposure, self.bars.rate):
            return {}
        added, taken = "The cursor adds", "The cursor takes off"
        if "labelled" in self.bars:
            added, taken = "Cursor and labels add", "Cursor and labels take off"
        return {"exposure": "Exposure alone", "added": added, "taken": taken}

    def spans(self, bar: Any) -> dict[str, tuple[float, float]]:
        """Where each of the `parts` that this row of `bars` has begins and ends, or else the `whole` bar."""
        if not self.parts:
            return {"whole": (0, bar.rate)}
        common = min(bar.exposure, bar.rate)
        spans = {"exposure": (0, common), "added": (common, bar.rate), "taken": (common, bar.exposure)}
        return {part: (start, end) for part, (start, end) in spans.items() if end > start}


TableMakers = dict[str, Callable[[], pd.DataFrame]]


class Tables(Mapping[str, pd.DataFrame]):
    """Tables by title, each of which is made when it is first read. Most are never opened."""

    def __init__(self, makers: TableMakers) -> None:
        self._makers = {title: cache(make) for title, make in makers.items()}

    def __getitem__(self, title: str) -> pd.DataFrame:
        return self._makers[title]()

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)


@dataclass(frozen=True, eq=False)
class Section:
    name: str
    title: str
    help: str
    sentences: list[str]  # the first is the finding
    charts: list[Chart]
    tables: Mapping[str, pd.DataFrame]  # by title
    caution: str = ""
    withheld: bool = False  # on a share link: its sentences only say so
    notes: tuple[str, ...] = ()  # sentences on how to read the chart, which stand under it


def focus(data: Data) -> tuple[pd.DataFrame, str]:
    """The slots that the results are about, and a word for one: the ads, if there are any."""
    return (data.ads, "ad") if len(data.ads) else (data.slots, "slot")


def about_basis(data: Data, rows: pd.DataFrame) -> list[str]:
    """Sentences on those estimates in these rows that are from exposure alone, or of sticky ads.

    A share link gets no count, and no sentence at all if it would be about a few people.
    """
    if not data.shared or (rows.basis == SPOTLIGHT).any():
        return limit_notes(count_estimates(rows))
    concerned = {EXPOSURE: rows.basis == EXPOSURE, "sticky": rows.sticky == 1}
    return [
        f"This includes estimates {NOTES[part]}"
        for part, chosen in concerned.items()
        if rows.participant[chosen].nunique() >= MIN_PEOPLE
    ]


def known_measures(data: Data) -> list[str]:
    """The measures that these results have, with the one to lead with first.

    That is the estimate, with three exceptions. Where creatives are compared, it is the source that labels
    the most people. Where everyone has the labels that the model tries to predict, it is those. A spotlight
    comes before them all if creatives are compared or there is no estimate.
    """
    rows, _ = focus(data)
    known = {name: rows[measure.column].notna() for name, measure in MEASURES.items()}
    known[SPOTLIGHT] = data.slots[SPOTLIGHT].notna()  # its pages may have no ads, though others do
    names = [name for name in MEASURES if known[name].any()]
    compares_creatives = data.same_but_for_creatives("condition")
    if compares_creatives:
        names.sort(key=lambda name: (name == "estimate", -rows.participant[known[name]].nunique()))
    elif data.estimator and (predicted := data.estimator.label) in names:
        everyone = rows.groupby(["participant", "kind"], observed=True)[predicted].count().all()
        names.sort(key=lambda name: not (everyone and name == predicted))
    if compares_creatives or "estimate" not in names:
        names.sort(key=lambda name: name != SPOTLIGHT)
    return names


def rate_chart(title: str, bars: pd.DataFrame, measure: Measure, noun: str) -> Chart:
    return Chart(title, f"{measure.axis} (% of {noun}s served)", with_people(bars.head(MOST_BARS)))


def with_people(bars: pd.DataFrame) -> pd.DataFrame:
    notes = [counted(people, "person", "people") for people in bars.people]
    if "labelled" in bars:
        notes = [
            f"{note}, {labelled:,} with labels" for note, labelled in zip(notes, bars.labelled, strict=True)
        ]
    return bars.assign(note=notes)


def rate_table(bars: pd.DataFrame, heading: str, measure: Measure, noun: str) -> pd.DataFrame:
    return pd.DataFrame(
        {
            heading: bars.group,
            f"{measure.axis} (%)": in_percent(bars.rate),
            "95% interval, low (%)": in_percent(bars.low),
            "95% interval, high (%)": in_percent(bars.high),
            "Participants": bars.people,
            f"{noun.capitalize()}s": bars.rows,
            "Sample": np.where(bars.people < SMALL_SAMPLE, "Small", ""),
            **_parts(bars),
        }
    ).reset_index(drop=True)


def _parts(bars: pd.DataFrame) -> dict[str, pd.Series]:
    """Columns that add up to an estimate as it is rounded, and the number of people who correct it."""
    parts = {}
    if "exposure" in bars:
        exposure, uncorrected = in_percent(bars.exposure), in_percent(bars.uncorrected)
        parts = {
            "Exposure alone (%)": exposure,
            "The cursor adds (points)": (uncorrected - exposure).round(1),
        }
        if "labelled" in bars:
            parts["Labels add (points)"] = (in_percent(bars.rate) - uncorrected).round(1)
    return parts | ({"Participants with labels": bars.labelled} if "labelled" in bars else {})


def pair_table(pairs: pd.DataFrame) -> pd.DataFrame:
    verdicts = np.where(pairs.p < ALPHA, "Clear difference", "Could be chance")
    return pd.DataFrame(
        {
            "Higher": pairs.higher,
            "Lower": pairs.lower,
            "Difference (points)": in_percent(pairs.difference),
            "95% interval, low (points)": in_percent(pairs.low),
            "95% interval, high (points)": in_percent(pairs.high),
            "p (Holm)": pairs.p,
            "Verdict": np.where(pairs.people < MIN_PEOPLE, "Too few participants", verdicts),
        }
    )


def in_percent(shares: pd.Series) -> pd.Series:
    return (shares * 100).round(1)


def is_clear(pair: pd.Series) -> bool:
    return bool(pair.people >= MIN_PEOPLE and pair.p < ALPHA)


def how_sure(pair: pd.Series, comparisons: int, doubt: str = "chance") -> str:
    """Say in words how sure a difference is, given its row of `differences_of`."""
    if pair.people < MIN_PEOPLE:
        fewest = counted(pair.people, "participant")
        return f"With only {fewest} on one side, that is too few to tell from chance."
    low, high = (f"{round(end * 100):d}".replace("-", "−") for end in (pair.low, pair.high))
    allowing = f", allowing for {comparisons} comparisons" if comparisons > 1 else ""
    if pair.low > 0 and not is_clear(pair):  # p allows for the other comparisons, and the interval does not
        return (
            f"Among {comparisons} comparisons, that gap could be {doubt} ({p_value(pair.p)}), although its "
            f"own 95% interval is {low} to {high} points."
        )
    verdict = "is unlikely to be chance" if is_clear(pair) else f"could be {doubt}"
    return f"That gap {verdict}: its 95% interval is {low} to {high} points ({p_value(pair.p)}{allowing})."


def gap(pair: pd.Series) -> str:
    """A difference in words that agree with its table, and with the two rates as they are rounded."""
    points = round(100 * pair.difference, 1)
    if points < 1:
        return "under one percentage point"
    if abs(points - pair.points) <= 0.5:
        return f"about {counted(pair.points, 'percentage point')}"
    return f"{points:.1f} percentage points"


def interval(bar: pd.Series) -> str:
    return "" if np.isnan(bar.low) else f" (95% interval {percent(bar.low)} to {percent(bar.high)})"


class _Sample(NamedTuple):
    people: int  # those with labels, if labels correct the group's rate
    group: str
    is_corrected: bool


def small_sample(bars: pd.DataFrame) -> str:
    """A caution if any of the rates rests on few people, or on the labels of few, else nothing."""
    labelled = bars.labelled.tolist() if "labelled" in bars else [np.nan] * len(bars)
    groups = zip(bars.group.tolist(), bars.people.tolist(), labelled, strict=True)
    samples = [
        _Sample(int(people), group, False) if pd.isna(with_labels) else _Sample(int(with_labels), group, True)
        for group, people, with_labels in groups
    ]
    small = [sample for sample in samples if sample.people < SMALL_SAMPLE]
    if not small:
        return ""
    least = min(small)  # the same one, whatever the bars' order
    subject = "rests on the labels of" if least.is_corrected else "rests on"
    if len(bars) == 1:
        return few_people(least.people, f"this {subject}")
    whom = "labelled people" if all(sample.is_corrected for sample in small) else "people"
    others = f"{len(small)} groups have under {SMALL_SAMPLE} {whom}, and " if len(small) > 1 else ""
    return few_people(least.people, f"{others}“{least.group}” {subject}")


def few_people(people: int, subject: str = "this rests on") -> str:
    if people >= SMALL_SAMPLE:
        return ""
    return f"Small sample: {subject} {counted(people, 'participant')}. Read the figures as rough."
