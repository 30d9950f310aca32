"""Takes out of a summary whatever its snapshot may not show. What is left is the researcher's, unchanged."""

from dataclasses import replace

import pandas as pd

from core.recordings.labels import SOURCES
from core.results.comparisons import EVERY_SLOT_TABLE, compared_by
from core.results.data import Data, Filters, narrow
from core.results.measures import Measure, focus
from core.results.privacy import COMPARED, EVERY_SLOT, MIN_PEOPLE, RECOGNITION, WITHHELD, trait_column
from core.results.section import Section
from core.results.words import listed
from core.studies.factors import FACTOR_PREFIX


def may_show(data: Data, quantities: list[str], *columns: str) -> bool:
    """Whether these quantities may be shown, grouped so, for the slots that the results are about."""
    # A part of a study can have no ads, and its results are then about the other slots.
    others = [EVERY_SLOT] if focus(data)[1] != "ad" else []
    return all(data.may_show(quantity, *columns, *others) for quantity in quantities)


def with_shareable_traits(data: Data, measure: Measure) -> Data:
    names = [name for name in data.traits if may_show(data, [measure.column], trait_column(str(name)))]
    return replace(data, traits=data.traits[names])


def narrow_or_withhold(data: Data, filters: Filters) -> Data:
    """As `narrow`, but filters that the snapshot does not allow leave nothing, and raise no error."""
    if data.may_filter(*filters.columns):
        return narrow(data, filters)
    return replace(data, recordings=data.recordings[:0], slots=data.slots[:0], filters=filters)


def withheld_note(sections: list[Section]) -> str:
    """A sentence that names those of the sections that are withheld, if any are."""
    titles = [f"“{section.title}”" for section in sections if section.withheld]
    return withheld(titles) if titles else ""


def withheld(names: list[str]) -> str:
    return f"Withheld, so that nothing tells about fewer than {MIN_PEOPLE} people: {listed(names)}."


def withhold(section: Section, data: Data, measure: Measure | None) -> Section:
    """The section, or a note in its place. A kind of section that is not known here is never shared."""
    if data.clearance is None:
        return section
    noticed = [measure.column] if measure else []
    match section.name:
        case "answer" if measure is None:
            return section
        case "answer" if measure and may_show(data, noticed, compared_by(data, measure)):
            if data.may_show(measure.column, "title", EVERY_SLOT):
                return section
            tables = {title: section.tables[title] for title in section.tables if title != EVERY_SLOT_TABLE}
            return replace(section, tables=tables)
        case "funnel" if may_show(data, ["viewable", *noticed, "clicked"], "format"):
            return section
        case "conditions" | "effects" if may_show(data, noticed, "condition"):
            return section
        # A level is made of whole conditions.
        case name if name.startswith(FACTOR_PREFIX) and may_show(data, noticed, "condition"):
            return section
        case "recognition" if data.may_show(RECOGNITION):
            return section
        case "labels" if may_show(data, ["p_noticed", *SOURCES], "format", COMPARED):
            return section
        case "breakdowns" if section.charts:  # made from `with_shareable_traits`
            return section
        case "seconds" | "spotlight" if section.tables:  # it has only the figures that were cleared
            return section
        case "completion" if tally := data.clearance.completion:
            tables = {title: pd.DataFrame(columns) for title, columns in tally.tables.items()}
            return replace(section, sentences=tally.sentences, tables=tables)
    sentences = [f"“{section.title}” cannot be shared yet.", WITHHELD]
    return Section(section.name, section.title, "", sentences, [], {}, withheld=True)
