"""Each metric's 95% interval, by the bootstrap over participants."""

from collections.abc import Iterable
from functools import lru_cache, partial

import numpy as np
import pandas as pd

from core.attention.evaluation.metrics import METRICS, MIN_PARTICIPANTS, POOLED_AUC, SECONDS, auc_within
from core.attention.inference.cards import Figure
from core.recordings.recording import slot_kind

RESAMPLES = 1000
WEIGHTS_AT_ONCE = 2**20  # in memory


def figures(predictions: pd.DataFrame, pooled: bool = True, resamples: int = RESAMPLES) -> dict[str, Figure]:
    """Every metric that the predictions have the columns for, each with its interval."""
    complete = set(predictions.columns[predictions.notna().all()])
    names = [name for name, metric in METRICS.items() if {metric.truth, metric.estimate} <= complete]
    if not pooled or len(np.unique(fits_of(predictions))) == 1:
        names = [name for name in names if name != POOLED_AUC]
    if "mean" not in names:  # a plain measure, such as hover time, does not claim to be seconds of attention
        names = [name for name in names if name != SECONDS]
    drawn = resample(predictions, names, pooled, resamples)
    return {name: interval(values) for name, values in drawn.items() if np.isfinite(values[0])}


def seconds_by_kind(predictions: pd.DataFrame, pooled: bool, resamples: int) -> dict[str, Figure]:
    """Estimated over fixated seconds for each kind of slot that enough people looked at."""
    found = {}
    for kind, rows in predictions.groupby(predictions.slot.map(slot_kind)):
        if rows.participant[rows.fixation_s > 0].nunique() >= MIN_PARTICIPANTS:
            found[str(kind)] = interval(resample(rows, [SECONDS], pooled, resamples)[SECONDS])
    return found


def fits_of(predictions: pd.DataFrame) -> np.ndarray:
    """Which fit scored each row. With no column `fit`, one scored them all."""
    return predictions["fit"].to_numpy() if "fit" in predictions else np.zeros(len(predictions), int)


def resample(
    predictions: pd.DataFrame, names: Iterable[str], pooled: bool = True, resamples: int = RESAMPLES
) -> dict[str, np.ndarray]:
    """Each metric on the data as they are, then on each resample; unless `pooled`, the mean over splits.

    The draws depend only on who the participants are, so two predictors' values can be subtracted.
    """
    person, people = pd.factorize(predictions.participant, sort=True)
    times_drawn = _times_drawn(len(people), resamples)
    split = np.zeros(len(person)) if pooled else predictions.split.to_numpy()
    parts = [np.flatnonzero(split == one) for one in np.unique(split)]
    fits = fits_of(predictions)
    metrics = {name: METRICS[name] for name in names}
    needed = {column for metric in metrics.values() for column in (metric.truth, metric.estimate)}
    columns = {column: predictions[column].to_numpy(float) for column in needed}
    values = {name: np.empty((len(parts), 1 + resamples)) for name in metrics}
    with np.errstate(invalid="ignore", divide="ignore"):  # a resample may hold one class only
        for part, rows in enumerate(parts):
            step = max(1, WEIGHTS_AT_ONCE // len(rows))
            for some in (slice(first, first + step) for first in range(0, 1 + resamples, step)):
                # A row's weights lie side by side in memory, so that rows are quick to put in order.
                weights = times_drawn[person[rows], some].astype(float).T
                for name, metric in metrics.items():
                    truth, estimate = columns[metric.truth][rows], columns[metric.estimate][rows]
                    compute = partial(auc_within, fit=fits[rows]) if name == "auc" else metric.compute
                    values[name][part, some] = compute(truth, estimate, weights)
        return {name: _mean_of_finite(by_split) for name, by_split in values.items()}


def interval(values: np.ndarray) -> Figure:
    """A metric's value and its 95% interval, from the values that `resample` gave for it."""
    low, high = np.quantile(values[np.isfinite(values)], [0.025, 0.975])
    return Figure(*(round(float(value), 4) for value in (values[0], low, high)))


@lru_cache(maxsize=2)
def _times_drawn(people: int, resamples: int) -> np.ndarray:
    """How often each person is in each resample, as [people, 1 + resamples]. The first has everyone once."""
    random = np.random.default_rng(0)
    times = np.empty((1 + resamples, people), np.uint8)
    for row in times:
        row[:] = np.bincount(random.integers(people, size=people), minlength=people)
    times[0] = 1
    return np.ascontiguousarray(times.T)


def _mean_of_finite(by_split: np.ndarray) -> np.ndarray:
    """The mean over the splits in which a metric has a value."""
    is_finite = np.isfinite(by_split)
    return by_split.sum(axis=0, where=is_finite) / is_finite.sum(axis=0)
