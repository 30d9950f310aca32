"""The estimate beside what people said and what an eye tracker saw."""

import pandas as pd

from core.base.intervals import rates_of
from core.base.plurals import counted
from core.recordings.labels import SOURCES
from core.results.cautions import small_sample
from core.results.correction import can_correct
from core.results.data import EVERY, Data
from core.results.evidence import uncorrected_means
from core.results.funnel import ALL
from core.results.measures import MEASURES, focus
from core.results.rate_tables import in_percent, interval_columns
from core.results.section import Section, chart_for_each, with_people
from core.results.words import listed, percent


def compared_with_labels(data: Data) -> pd.Series:
    """For each slot that the results are about, whether its estimate is set beside labels.

    It is if it has both an estimate and a label, and the model has not seen the person.
    """
    rows = focus(data)[0]
    has_both = rows.p_noticed.notna() & rows[list(SOURCES)].notna().any(axis=1)
    return has_both & ~data.is_familiar(rows) & (rows.under_spotlight == 0)


def beside_labels(data: Data) -> Section | None:
    """The estimate beside self-reports and the eye tracker, over the slots that have both."""
    rows, noun = focus(data)
    familiar, corrected_elsewhere = data.is_familiar(rows), can_correct(data, rows.assign(every=ALL), EVERY)
    served, rows = len(rows), rows[compared_with_labels(data)].assign(every=ALL)
    estimate, *labels = MEASURES.values()
    labels = [label for label in labels if rows[label.column].notna().any()]
    if not labels or rows.p_noticed.isna().all():
        return None
    by_format, overall = (
        pd.concat(
            [
                rates_of(uncorrected_means(data, rows, by, m.column)).assign(series=m.title)
                for m in (estimate, *labels)
            ],
            ignore_index=True,
        )
        for by in ("format", EVERY)
    )
    estimated = overall.rate[0]
    sentences = []
    for label, rate in zip(labels, overall.rate[1:], strict=True):
        source = SOURCES[label.column].says
        sentences.append(
            f"{source} {percent(rate)} of {noun}s were noticed; the estimate is {percent(estimated)}."
        )
    if len(rows) < served:
        sentences.append(f"That is of the {counted(len(rows), noun)} with both an estimate and a label.")
    if overall.rows.min() < 0.8 * overall.rows.max():
        sizes = listed([f"{row.rows:,} ({row.series.lower()})" for _, row in overall.iterrows()])
        sentences.append(f"These figures cover different numbers of {noun}s: {sizes}.")
    if corrected_elsewhere:
        sentences.append("Here the estimate is the model's own, before labels correct it.")
    if familiar.any():
        sentences.append("People whom the model was fitted or calibrated on are left out.")
    if data.study.simulated:
        sentences.append("These answers are simulated, so they say nothing about the model's accuracy.")
    else:
        sentences += [caveat for label in labels if (caveat := SOURCES[label.column].caveat)]
    axis = f"Noticed (% of {noun}s served)"
    bars = pd.concat([overall, by_format], ignore_index=True)
    table = pd.DataFrame(
        {
            "Format": bars.group,
            "Source": bars.series,
            "Noticed (%)": in_percent(bars.rate),
            **interval_columns(bars),
            "Participants": bars.people,
            f"{noun.capitalize()}s": bars.rows,
        }
    )
    return Section(
        "labels",
        f"The estimate beside {listed([SOURCES[label.column].witness for label in labels])}",
        " ".join(measure.meaning for measure in (estimate, *labels)),
        sentences,
        chart_for_each(
            with_people(by_format).assign(format=by_format.group, group=by_format.series), "format", axis
        ),
        {"Estimate and labels": table},
        small_sample(overall.nsmallest(1, "people")),
    )
