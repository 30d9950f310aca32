"""The comparison that leads the results, and the settings from which the exported scripts redo it."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from core.recordings.exposure import NO_IMPRESSION
from core.recordings.labels import SOURCES
from core.results.comparisons import compared_by, with_conditions_joined
from core.results.data import NO_CONDITION, Data
from core.results.estimates import is_corrected
from core.results.evidence import group_rates
from core.results.measures import ESTIMATE, MEASURES, Measure, focus, known_measures
from core.results.section import MOST_BARS
from core.results.spotlight import of_one_viewing
from core.studies.stimuli.image import WHOLE_PICTURE

EXPORTED_AS = {"format": "kind", "condition": "condition", "title": "slot"}  # the column behind a comparison


@dataclass(frozen=True, eq=False)
class Headline:
    data: Data  # only the pages with a spotlight, or only those without, if the study has both
    about_viewing: list[str]  # says which, if so
    measure: Measure
    by: str
    rows: pd.DataFrame  # the slots behind the bars, each with the name of its `bar`
    bars: pd.DataFrame


def headline_of(data: Data, measure_name: str = "") -> Headline | None:
    """None if no slot has an estimate or a label. `measure_name` is as for `summarise`."""
    known = known_measures(data)
    if not known:
        return None
    measure = MEASURES[measure_name if measure_name in known else known[0]]
    data, about_viewing = of_one_viewing(data, measure)
    rows, by = focus(data)[0], compared_by(data, measure)
    rows = rows[rows[measure.column].notna()]
    joined = with_conditions_joined(data, rows, by, measure)
    bars = group_rates(data, joined, by, measure.column)
    return Headline(data, about_viewing, measure, by, rows.assign(bar=joined[by]), bars)


def settings_table(headline: Headline | None) -> pd.DataFrame:
    """What the scripts read in place of having it written into them, so that no name can become code."""
    settings = _settings(headline) if headline else ()
    return pd.DataFrame(settings, columns=["setting", "name", "value"], dtype="str")


def _settings(headline: Headline) -> Iterator[tuple[str, str, str]]:
    data, rows, measure = headline.data, headline.rows, headline.measure
    by = EXPORTED_AS[headline.by]
    yield "outcome", "", "p_noticed" if measure is ESTIMATE else SOURCES[measure.column].export_column
    yield "compare", "", by
    yield "most_compared", "", str(MOST_BARS)
    if rows.is_ad.all():
        yield "keep", "is_ad", "TRUE"
    if headline.about_viewing:
        yield "keep", "under_spotlight", "1" if rows.under_spotlight.any() else "0"
    yield "drop", "slot", WHOLE_PICTURE
    yield from (("drop", "reason", reason) for reason in NO_IMPRESSION)
    is_unnamed = by == "condition" and (data.scored.condition == NO_CONDITION).any()
    for value, bar in rows[[by, "bar"]].drop_duplicates().itertuples(index=False):
        yield "group", value, bar
        if is_unnamed and value == NO_CONDITION:
            yield "group", "", bar
    if measure is not ESTIMATE or data.estimator is None:
        return
    yield "keep", "model", data.estimator.version
    if is_corrected(headline.bars):
        yield "correct_with", "", SOURCES[data.estimator.label].export_column
        yield from (
            ("known_to_model", "", name) for name in rows.participant[data.is_familiar(rows)].unique()
        )
        return
    error = data.estimator.errors["p_noticed"]
    yield from (
        ("error", part, repr(getattr(error, part))) for part in ("overall", "exposure", "group", "place")
    )
    yield from (
        ("kind_error", kind, repr(error.kinds.get(kind, error.other_kind))) for kind in rows.kind.unique()
    )
