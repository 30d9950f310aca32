"""Figures of merit, and their bootstrap intervals over participants.

Each metric takes the truth, the estimates and weights of shape [resamples, rows], and gives a value for each
resample. A row's weight is how often its participant was drawn.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from core.attention.inference.cards import Figure
from core.recordings.recording import slot_kind

RESAMPLES = 1000
MIN_PARTICIPANTS = 5  # that any figure needs
BINS = 10
THRESHOLD = 0.5
ROC_POINTS = 51
_CELLS = 2**20  # weights in memory at once


def auc(truth: np.ndarray, score: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The area under the ROC curve, in the form of Mann and Whitney. A tie counts a half."""
    noticed = weights @ truth
    rank_sum = (_ranks(score, weights) * weights) @ truth
    return (rank_sum - noticed**2 / 2) / (noticed * (weights.sum(axis=1) - noticed))


def auc_within(truth: np.ndarray, score: np.ndarray, weights: np.ndarray, fit: np.ndarray) -> np.ndarray:
    """The AUC over the pairs of slots that the same fit scored.

    Each fold's fit has a scale and a base rate of its own. Ranking their scores together would measure those
    too, which on a small study can cost a tenth or more.
    """
    won, pairs = np.zeros((2, len(weights)))
    for one in np.unique(fit):
        rows = np.flatnonzero(fit == one)
        its_weights = weights.take(rows, axis=1)
        noticed = its_weights @ truth[rows]
        its_pairs = noticed * (its_weights.sum(axis=1) - noticed)
        won += np.where(its_pairs > 0, auc(truth[rows], score[rows], its_weights), 0) * its_pairs
        pairs += its_pairs
    return won / pairs


def spearman(truth: np.ndarray, score: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Spearman's correlation: Pearson's, of the ranks."""
    middle = weights.sum(axis=1, keepdims=True) / 2
    a, b = _ranks(truth, weights) - middle, _ranks(score, weights) - middle
    ab, aa, bb = (np.einsum("ij,ij,ij->i", weights, one, other) for one, other in ((a, b), (a, a), (b, b)))
    return ab / np.sqrt(aa * bb)


def seconds_ratio(truth: np.ndarray, seconds: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The estimated seconds in all, over the fixated seconds in all."""
    return (weights @ seconds) / (weights @ truth)


def brier(truth: np.ndarray, p: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The mean squared error of the probabilities."""
    return _mean((p - truth) ** 2, weights)


def ece(truth: np.ndarray, p: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Expected calibration error, over ten equal-width bins."""
    gaps = weights @ (np.eye(BINS)[_bins(p)] * (p - truth)[:, None])
    return np.abs(gaps).sum(axis=1) / weights.sum(axis=1)


def precision(truth: np.ndarray, p: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The share of calls that were right, averaged over the two classes by their sizes."""
    right, said, were = _counts(truth, p, weights)
    return (were * right / np.maximum(said, 1)).sum(axis=1) / were.sum(axis=1)


def recall(truth: np.ndarray, p: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The share of slots that were called rightly."""
    return _mean((p > THRESHOLD) == truth, weights)


def f1(truth: np.ndarray, p: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The harmonic mean of precision and recall, averaged over the two classes by their sizes."""
    right, said, were = _counts(truth, p, weights)
    return (were * 2 * right / np.maximum(said + were, 1)).sum(axis=1) / were.sum(axis=1)


@dataclass(frozen=True)
class Metric:
    """A figure of merit: its words for the reader, and how it is computed."""

    title: str
    meaning: str
    compute: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
    truth: str = "label"  # columns of the predictions
    estimate: str = "p_noticed"


POOLED_AUC, SECONDS = "auc_pooled", "seconds"
_WEIGHTED = "Slots above 0.5 are called noticed; the two classes are weighted by their sizes."
METRICS = {
    "auc": Metric(
        "AUC",
        "How often a noticed slot outranks an unnoticed one: 0.5 is chance, 1 is perfect.",
        auc,
        estimate="score",
    ),
    "precision": Metric("Precision", f"The share of calls that were right. {_WEIGHTED}", precision),
    "recall": Metric("Recall", f"The share of slots that were called rightly. {_WEIGHTED}", recall),
    "f1": Metric("F1", f"The harmonic mean of precision and recall. {_WEIGHTED}", f1),
    "brier": Metric("Brier", "The mean squared error of the probabilities. Lower is better.", brier),
    "ece": Metric(
        "Calibration error",
        "The mean gap between estimate and noticed share, in ten bins. Lower is better.",
        ece,
    ),
    "mean": Metric(
        "Mean estimate", "A calibrated model's is the noticed share.", lambda _, p, weights: _mean(p, weights)
    ),
    "spearman": Metric(
        "Spearman",
        "How well the predictor's seconds rank slots by eye-tracked time: 0 is chance, 1 is perfect.",
        spearman,
        "fixation_s",
        "attention_s",
    ),
    POOLED_AUC: Metric(
        "AUC, folds pooled",
        "The AUC with all folds' estimates ranked together, as benchmarks give it. It runs low on few data.",
        auc,
        estimate="score",
    ),
    SECONDS: Metric(
        "Estimated over fixated seconds",
        "The model's seconds of attention as a multiple of the eye tracker's: 1 is right.",
        seconds_ratio,
        "fixation_s",
        "attention_s",
    ),
}
GAIN = "gain"  # a figure of two predictors, so not among METRICS
TITLES = {name: metric.title for name, metric in METRICS.items()} | {GAIN: "AUC over hover time"}


def figures(predictions: pd.DataFrame, pooled: bool = True, resamples: int = RESAMPLES) -> dict[str, Figure]:
    """Every metric that the predictions have the columns for, each with its interval."""
    names = [name for name, m in METRICS.items() if predictions[[m.truth, m.estimate]].notna().all(axis=None)]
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
    split = np.zeros(len(person)) if pooled else predictions.split.to_numpy()
    parts = [np.flatnonzero(split == one) for one in np.unique(split)]
    fits = fits_of(predictions)
    metrics = {name: METRICS[name] for name in names}
    columns = {name: predictions[[m.truth, m.estimate]].to_numpy(float).T for name, m in metrics.items()}
    values = {name: np.empty((len(parts), 1 + resamples)) for name in metrics}
    rng, step = np.random.default_rng(0), max(1, _CELLS // len(person))
    with np.errstate(invalid="ignore", divide="ignore"):  # a resample may hold one class only
        for at in range(0, 1 + resamples, step):
            picks = rng.integers(len(people), size=(min(step, 1 + resamples - at), len(people)))
            drawn = np.array([np.bincount(row, minlength=len(people)) for row in picks], float)
            if not at:
                drawn[0] = 1
            for index, rows in enumerate(parts):
                weights = drawn.take(person[rows], axis=1)
                for name, metric in metrics.items():
                    truth, estimate = columns[name][:, rows]
                    compute = partial(auc_within, fit=fits[rows]) if name == "auc" else metric.compute
                    values[name][index, at : at + step] = compute(truth, estimate, weights)
        return {name: _mean_of_finite(by_split) for name, by_split in values.items()}


def interval(values: np.ndarray) -> Figure:
    """A metric's value and its 95% interval, from the values that `resample` gave for it."""
    low, high = np.quantile(values[np.isfinite(values)], [0.025, 0.975])
    return Figure(*(round(float(value), 4) for value in (values[0], low, high)))


def comparable_scores(predictions: pd.DataFrame) -> np.ndarray:
    """Each row's place among the scores of its own fit, from 0 to 1, so that fits can share a ROC curve."""
    by_fit = predictions.score.groupby(fits_of(predictions))
    return (by_fit.rank().to_numpy() - 0.5) / by_fit.transform("size").to_numpy()


def roc(truth: np.ndarray, score: np.ndarray) -> list[tuple[float, float]]:
    """Points of the ROC curve, evenly spread along it."""
    order = np.argsort(-score, kind="stable")
    ends = np.append(np.diff(score[order]) != 0, True)
    false, true = (np.append(0, np.cumsum(hit[order])[ends] / hit.sum()) for hit in (1 - truth, truth))
    keep = np.unique(np.searchsorted(false + true, np.linspace(0, 2, ROC_POINTS)).clip(max=len(true) - 1))
    return [(round(float(false[point]), 3), round(float(true[point]), 3)) for point in keep]


def reliability(truth: np.ndarray, p: np.ndarray) -> list[tuple[float, float, int]]:
    """Each bin's mean estimate, noticed share and size."""
    inside = (_bins(p) == index for index in range(BINS))
    return [
        (round(float(p[rows].mean()), 3), round(float(truth[rows].mean()), 3), int(rows.sum()))
        for rows in inside
        if rows.any()
    ]


def _mean_of_finite(by_split: np.ndarray) -> np.ndarray:
    """The mean over the splits in which a metric has a value."""
    is_finite = np.isfinite(by_split)
    return by_split.sum(axis=0, where=is_finite) / is_finite.sum(axis=0)


def _bins(p: np.ndarray) -> np.ndarray:
    return np.minimum((p * BINS).astype(int), BINS - 1)


def _mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return weights @ values / weights.sum(axis=1)


def _ranks(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weight below each row, and half the weight level with it."""
    order = np.argsort(values, kind="stable")
    ordered = values[order]
    below = np.zeros((len(weights), len(values) + 1))
    np.cumsum(weights.take(order, axis=1), axis=1, out=below[:, 1:])
    first, last = (np.searchsorted(ordered, values, side) for side in ("left", "right"))
    return (below.take(first, axis=1) + below.take(last, axis=1)) / 2


def _counts(truth: np.ndarray, p: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each resample and class, count the right calls, all the calls, and the true members."""
    said, were = np.eye(2)[(p > THRESHOLD).astype(int)], np.eye(2)[truth.astype(int)]
    return weights @ (said * were), weights @ said, weights @ were
