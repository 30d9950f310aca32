"""The share of ads that got from being served to being viewable, noticed and clicked."""

import pandas as pd

from core.base.plurals import counted
from core.results.data import EVERY, Data
from core.results.estimates import is_corrected
from core.results.evidence import group_rates
from core.results.measures import Measure, focus
from core.results.rate_tables import in_percent, interval_columns
from core.results.section import Section, chart_for_each
from core.results.words import listed, percent

ALL = "All"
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
            **interval_columns(bars),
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
        chart_for_each(shown, "series", f"Share of {noun}s served (%)"),
        {"Funnel": table},
    )


def _how_many(number: int, known: int, served: int, noun: str) -> str:
    """Such as "15 ads", or "15 of 124" where a stage is not known for all that were served."""
    return counted(number, noun) if known == served else f"{number:,} of {known:,}"
