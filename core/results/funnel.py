"""From served to clicked, and the estimate beside the labels."""

import pandas as pd

from core.base.intervals import rates_of
from core.base.plurals import counted
from core.recordings.labels import SOURCES
from core.results.correction import can_correct
from core.results.data import EVERY, Data
from core.results.estimates import is_corrected
from core.results.evidence import group_rates, uncorrected_means
from core.results.section import (
    MEASURES,
    Chart,
    Measure,
    Section,
    focus,
    in_percent,
    small_sample,
    with_people,
)
from core.results.words import listed, percent

ALL = "All"
MOST_CHARTS = 6
UNSEEN_CLICKS = "Clicks cannot be seen inside an ad's frame, nor in a log that has none."


def stages(data: Data, measure: Measure | None) -> pd.DataFrame:
    """The rate of each stage (`group`), for each format and for ALL (`series`), where it is known."""
    rows = focus(data)[0].assign(served=1.0, every=ALL)
    noticed = {"Noticed": measure.column} if measure else {}
    columns = {"Served": "served", "Viewable": "viewable", **noticed, "Clicked": "clicked"}
    parts = {
        (stage, by): group_rates(data, rows, by, column)
        for stage, column in columns.items()
        for by in (EVERY, "format")
    }
    bars = pd.concat(parts.values(), ignore_index=True).rename(columns={"group": "series"})
    bars["group"] = pd.array([stage for (stage, _), part in parts.items() for _ in part.index], "str")
    bars.loc[bars.group == "Served", ["low", "high"]] = float("nan")
    return bars


def noticed_title(bars: pd.DataFrame, measure: Measure) -> str:
    """What to call the stage "Noticed" of some of the `stages`, so that it tells its evidence."""
    return f"Noticed ({'corrected ' if is_corrected(bars) else ''}{measure.title.lower()})"


def funnel(data: Data, measure: Measure | None, bars: pd.DataFrame) -> Section:
    """`bars` are the `stages`."""
    noun = focus(data)[1]
    overall = bars[bars.series == ALL].set_index("group")
    served = overall.rows["Served"]
    figures = {"Noticed": measure.figure} if measure else {}
    told = [
        f"{figures.get(str(stage), '{}').format(percent(rate))} were {str(stage).lower()}"
        for stage, rate in overall.rate.iloc[1:].items()
    ]
    sentences = [f"Of {counted(served, noun)} served, {listed(told)}."] if told else []
    known = overall.rows.reindex(["Viewable", "Noticed", "Clicked"], fill_value=0)
    if unknown := [str(stage).lower() for stage, n in known.items() if n == 0]:
        sentences.append(f"The recordings cannot tell how many were {' or '.join(unknown)}.")
    if partly := [f"“{str(stage).lower()}” for {n:,}" for stage, n in known.items() if 0 < n < served]:
        sentences.append(
            f"Some recordings cannot tell, so shares are of the {noun}s where it is known: {listed(partly)}."
        )
    if known["Clicked"] < served:
        sentences.append(UNSEEN_CLICKS)
    clicked, noticed = overall.rate.get("Clicked", 1), overall.rate.get("Noticed", 0)
    if measure and known["Clicked"] == served and 0 < clicked < noticed / 2:
        sentences.insert(1, f"That is about {noticed / clicked:.0f} {noun}s noticed for each one clicked.")
    if is_corrected(overall) and not is_corrected(bars[bars.series != ALL]):
        sentences.append("Labels correct the estimate for all formats together, but not that of each format.")
    table = pd.DataFrame(
        {
            "Format": bars.series,
            "Stage": bars.group.replace("Noticed", measure.axis) if measure else bars.group,
            "Share (%)": in_percent(bars.rate),
            "95% interval, low (%)": in_percent(bars.low),
            "95% interval, high (%)": in_percent(bars.high),
            f"{noun.capitalize()}s": (bars.rate * bars.rows).round(1),
            "Out of": bars.rows,
            **({"Corrected by the labels of": bars.labelled.astype("Int64")} if is_corrected(bars) else {}),
        }
    ).sort_values("Format", key=lambda formats: formats.replace(ALL, ""), kind="stable", ignore_index=True)
    shown = bars[bars.series != ALL]
    of_format = shown.groupby("series").rows.transform("max")
    counts = zip(shown.rate * shown.rows, shown.rows, of_format, strict=True)
    shown = shown.assign(note=[_how_many(round(n), known, served, noun) for n, known, served in counts])
    if measure:
        shown = shown.assign(group=shown.group.replace("Noticed", noticed_title(shown, measure)))
    return Section(
        "funnel",
        "From served to clicked",
        f"Served: the {noun} was on the page. Viewable: half of it was on screen for one unbroken second. "
        "Noticed: the person looked at it. Clicked: they clicked on it. Every stage is a "
        "share of those served. "
        "A stage is not known where a recording lacks the box or the scroll position.",
        sentences,
        _for_each(shown, "series", f"Share of {noun}s served (%)"),
        {"Funnel": table},
    )


def _how_many(number: int, known: int, served: int, noun: str) -> str:
    """Such as "15 ads", or "15 of 124" where a stage is not known for all that were served."""
    return counted(number, noun) if known == served else f"{number:,} of {known:,}"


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
            "95% interval, low (%)": in_percent(bars.low),
            "95% interval, high (%)": in_percent(bars.high),
            "Participants": bars.people,
            f"{noun.capitalize()}s": bars.rows,
        }
    )
    return Section(
        "labels",
        f"The estimate beside {listed([SOURCES[label.column].witness for label in labels])}",
        " ".join(measure.meaning for measure in (estimate, *labels)),
        sentences,
        _for_each(
            with_people(by_format).assign(format=by_format.group, group=by_format.series), "format", axis
        ),
        {"Estimate and labels": table},
        small_sample(overall.nsmallest(1, "people")),
    )


def _for_each(bars: pd.DataFrame, column: str, axis: str) -> list[Chart]:
    return [Chart(str(title), axis, part) for title, part in bars.groupby(column)][:MOST_CHARTS]
