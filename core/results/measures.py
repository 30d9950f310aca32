"""The ways to know that a slot was noticed, and which of them a study has."""

from dataclasses import dataclass

import pandas as pd

from core.recordings.basis import SPOTLIGHT
from core.recordings.labels import SOURCES
from core.recordings.labels.source import LabelSource
from core.results.data import Data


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


def focus(data: Data) -> tuple[pd.DataFrame, str]:
    """The slots that the results are about, and a word for one: the ads, if there are any."""
    return (data.ads, "ad") if len(data.ads) else (data.slots, "slot")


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
