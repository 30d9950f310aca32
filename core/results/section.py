"""A part of the results, in a form that the dashboard and the report both draw. All text is plain text."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd

from core.base.plurals import counted
from core.results.measures import Measure
from core.results.words import percent

MOST_BARS = 24  # in a chart
MOST_CHARTS = 6  # side by side in a section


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

    def about_parts(self, bar: Any) -> str:
        """The values of a bar's `parts`, in words."""
        return f"exposure alone: {self.write(bar.exposure)}"


@dataclass(frozen=True, eq=False)
class StackedChart(Chart):
    """Each bar is the sum of up to five columns of `bars`, which are laid end to end."""

    summands: Mapping[str, str] = field(default_factory=dict)  # the name of each column

    @cached_property
    def _columns(self) -> dict[str, str]:
        """The column of each part that adds anything. A column's place among them all gives its colour."""
        return {
            f"summand-{place}": column
            for place, column in enumerate(self.summands, 1)
            if self.bars[column].any()
        }

    @cached_property
    def parts(self) -> dict[str, str]:
        return {part: self.summands[column] for part, column in self._columns.items()}

    def spans(self, bar: Any) -> dict[str, tuple[float, float]]:
        spans, start = {}, 0.0
        for part, column in self._columns.items():
            if length := getattr(bar, column):
                spans[part] = (start, start + length)
                start += length
        return spans

    def about_parts(self, bar: Any) -> str:
        values = {self.summands[column]: getattr(bar, column) for column in self._columns.values()}
        return ", ".join(f"{name}: {self.write(value)}" for name, value in values.items())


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


def rate_chart(title: str, bars: pd.DataFrame, measure: Measure, noun: str) -> Chart:
    return Chart(title, f"{measure.axis} (% of {noun}s served)", with_people(bars.head(MOST_BARS)))


def chart_for_each(bars: pd.DataFrame, column: str, axis: str) -> list[Chart]:
    """A chart for each value of a column, with that value as its title."""
    return [Chart(str(title), axis, part) for title, part in bars.groupby(column)][:MOST_CHARTS]


def with_people(bars: pd.DataFrame) -> pd.DataFrame:
    """The bars with a `note` that says how many people each rests on."""
    notes = [counted(people, "person", "people") for people in bars.people]
    if "labelled" in bars:
        notes = [
            f"{note}, {labelled:,} with labels" for note, labelled in zip(notes, bars.labelled, strict=True)
        ]
    return bars.assign(note=notes)
