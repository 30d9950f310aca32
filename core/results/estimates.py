"""What must be said of an estimate: what it is made of, which model gave it, and how far to trust it."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from core.base.plurals import counted
from core.recordings.basis import CURSOR
from core.recordings.labels import SOURCES
from core.results.correction import LEAST_LABELLED_PEOPLE, correcting_labels, has_enough_labels
from core.results.data import Data
from core.results.privacy import MIN_PEOPLE
from core.results.words import listed

SMALL_GAP_PROVES_LITTLE = (
    "A small gap in the estimates does not show that people noticed the same: the model never sees what a "
    "slot shows, and can miss a large gap."
)
MOST_EXPLAINED = 2  # bars whose parts a sentence gives


def about_parts(bars: pd.DataFrame, rows: pd.DataFrame, name: Callable[[str], str]) -> list[str]:
    """Sentences that give the first bars as what exposure predicts plus what the cursor adds."""
    if "exposure" not in bars or not (rows.basis == CURSOR).any():
        return []
    solid = bars[bars.people >= MIN_PEOPLE]
    told = (solid if len(solid) > 1 else bars).head(MOST_EXPLAINED)
    names = [name(group) for group in told.group] if len(bars) > 1 else []
    sentence = in_parts(told.exposure.tolist(), told.uncorrected.tolist(), names)
    if is_corrected(bars):
        sentence += f" The correction by labels {_changes(told.uncorrected, told.rate)}."
    return [sentence]


def in_parts(exposures: Sequence[float], estimates: Sequence[float], names: Sequence[str] = ()) -> str:
    """One or two estimates as exposure plus the cursor. `names` say what each is of."""
    predicted = [f"{_tenths(share):g}%" for share in exposures]
    if names:
        predicted = [f"{share} for {name}" for share, name in zip(predicted, names, strict=True)]
    return (
        f"Exposure alone (place, size and time on screen) predicts {listed(predicted)}. "
        f"The cursor {_changes(exposures, estimates)}."
    )


def _changes(before: Iterable[float], after: Iterable[float]) -> str:
    """Such as "adds 4 points to the first and takes 2 points off the second", as the tables have it."""
    steps = [round(_tenths(end) - _tenths(start), 1) for start, end in zip(before, after, strict=True)]
    if len(steps) == 1:
        return _change(steps[0], "that")
    if steps[0] == steps[1]:
        return _change(steps[0], "each")
    return f"{_change(steps[0], 'the first')} and {_change(steps[1], 'the second')}"


def _tenths(share: float) -> float:
    """A share in percent, rounded as in a table."""
    return float(np.round(share * 100, 1))


def _change(points: float, what: str) -> str:
    if points == 0:
        return f"leaves {what} as it is"
    amount = "1 point" if abs(points) == 1 else f"{abs(points):g} points"
    return f"adds {amount} to {what}" if points > 0 else f"takes {amount} off {what}"


def is_corrected(bars: pd.DataFrame) -> bool:
    """Whether these bars, from `group_rates`, are corrected by labels."""
    return "labelled" in bars and bool(bars.labelled.notna().any())


def about_correction(data: Data, rows: pd.DataFrame, by: str, bars: pd.DataFrame) -> list[str]:
    """A sentence on whether labels correct these bars, if some of the people have labels that could."""
    labelled = rows.participant[correcting_labels(data, rows).notna()].nunique()
    if data.estimator is None or labelled in (0, rows.participant[rows.p_noticed.notna()].nunique()):
        return []
    labels = f"{SOURCES[data.estimator.label].adjective} labels"
    if is_corrected(bars):
        return [
            f"These figures are corrected by the {labels} of {counted(labelled, 'participant')} "
            "(prediction-powered inference). That removes the model's bias, if they are like the rest."
        ]
    if has_enough_labels(data, rows, by):
        return [
            f"Unlike the researcher's own, these figures are not corrected by {labels}, because that could "
            f"tell about fewer than {MIN_PEOPLE} people."
        ]
    return [
        f"These figures are not corrected by {labels}: that takes {LEAST_LABELLED_PEOPLE} labelled "
        "participants in every group, across its slots, conditions and devices."
    ]


def about_model(data: Data, bars: pd.DataFrame) -> list[str]:
    """Sentences that name the model, and say what the intervals of these bars allow for."""
    if data.estimator is None:
        return []
    if is_corrected(bars):
        return [*model_named(data), "Other charts and tables are corrected only where they say so."]
    model = f"The estimates are by {data.estimator.mention}"
    if data.estimator.error_is_measured:
        return [f"{model}, and the intervals include its own error."]
    return [f"{model}. Its error on real people is not on record, so the intervals make a wide allowance."]


def model_named(data: Data) -> list[str]:
    """A sentence that names the model, if there are estimates."""
    return [f"The estimates are by {data.estimator.mention}."] if data.estimator else []


def model_columns(data: Data) -> dict[str, str | bool]:
    """Columns that name the model in a table that is made of these estimates."""
    return data.estimator.columns if data.estimator else {}


def model_cautions(data: Data) -> list[str]:
    """What a reader of any figure that is made of these estimates must be told."""
    cautions = [data.estimator.warning] if data.estimator and data.estimator.simulated else []
    if data.set_aside:
        cautions.append(
            f"The estimates of {counted(data.set_aside, 'recording')} are left out, because another model "
            "gave them. The study is being scored again with one model."
        )
    return cautions
