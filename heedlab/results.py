"""What `Study.results` gives."""

from dataclasses import dataclass
from typing import Self

import pandas as pd

from core.results.data import Data
from core.results.paper.svg import chart_files
from core.results.prices import NO_PRICES, Prices
from core.results.scope import scope
from core.results.section import Section
from core.results.summary import summarise
from core.workflows.paper import chart_footnote


@dataclass(frozen=True, eq=False)
class Results:
    """The sentences, tables and charts of the dashboard's Results page."""

    scope: str  # whom the results are about
    sentences: dict[str, list[str]]  # by the title of their section
    tables: dict[str, pd.DataFrame]  # by their title; a title that recurs follows its section's
    charts: dict[str, str]  # as SVG, by a name for the file

    @classmethod
    def of(cls, data: Data, noticed: str, prices: Prices = NO_PRICES) -> Self:
        sections = summarise(data, noticed, prices).sections
        return cls(
            f"Simulated data: {scope(data)}" if data.study.simulated else scope(data),
            {
                section.title: [*section.sentences, *section.notes, *filter(None, [section.caution])]
                for section in sections
            },
            _tables(sections),
            chart_files(sections, chart_footnote(data)),
        )

    def __repr__(self) -> str:
        sections = (f"{title}\n  {' '.join(sentences)}" for title, sentences in self.sentences.items())
        return "\n\n".join([self.scope, *sections, f"Tables: {', '.join(self.tables)}"])


def _tables(sections: list[Section]) -> dict[str, pd.DataFrame]:
    tables: dict[str, pd.DataFrame] = {}
    for section in sections:
        for title, table in section.tables.items():
            tables[f"{section.title}: {title}" if title in tables else title] = table
    return tables
