"""Figures of merit.

Each metric takes the truth, the estimates and weights of shape [resamples, rows], and gives a value for each
resample. A row's weight is how often its participant was drawn.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

MIN_PARTICIPANTS = 5  # that any figure needs
BINS = 10  # of equal width, into which probabilities are sorted to check their calibration
THRESHOLD = 0.5  # a slot with a higher probability is called noticed


def auc(truth: np.ndarray, score: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The area under the ROC curve, in the form of Mann and Whitney. A tie counts a half."""
    return auc_within(truth, score, weights, fit=np.zeros(len(truth)))


def auc_within(truth: np.ndarray, score: np.ndarray, weights: np.ndarray, fit: np.ndarray) -> np.ndarray:
    """The AUC over the pairs of slots that the same fit scored.

    Each fold's fit has a scale and a base rate of its own. Ranking their scores together would measure those
    too, which on a small study can cost a tenth or more.
    """
    won, pairs = np.zeros((2, len(weights)))
    for one in np.unique(fit):
        is_noticed, is_unnoticed = (fit == one) & (truth == 1), (fit == one) & (truth == 0)
        beaten = _ranks(score, weights, among=np.flatnonzero(is_unnoticed), of=np.flatnonzero(is_noticed))
        won += np.einsum("ij,ij->j", weights.T[is_noticed], beaten)
        pairs += (weights @ is_noticed) * (weights @ is_unnoticed)
    return won / pairs


def spearman(truth: np.ndarray, score: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Spearman's correlation: Pearson's, of the ranks."""
    every, middle = np.arange(len(truth)), _size(weights) / 2
    a, b = (_ranks(values, weights, every, every) - middle for values in (truth, score))
    ab, aa, bb = (np.einsum("ij,ij,ij->j", weights.T, one, other) for one, other in ((a, b), (a, a), (b, b)))
    return ab / np.sqrt(aa * bb)


def seconds_ratio(truth: np.ndarray, seconds: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The estimated seconds in all, over the fixated seconds in all."""
    return (weights @ seconds) / (weights @ truth)


def brier(truth: np.ndarray, p: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The mean squared error of the probabilities."""
    return _mean((p - truth) ** 2, weights)


def ece(truth: np.ndarray, p: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Expected calibration error, over ten equal-width bins."""
    gaps = weights @ (np.eye(BINS)[bin_of(p)] * (p - truth)[:, None])
    return np.abs(gaps).sum(axis=1) / _size(weights)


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


def bin_of(p: np.ndarray) -> np.ndarray:
    """Which of the BINS each probability falls in."""
    return np.minimum((p * BINS).astype(int), BINS - 1)


def _mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return weights @ values / _size(weights)


def _size(weights: np.ndarray) -> np.ndarray:
    """The sum of each resample's weights."""
    return weights @ np.ones(weights.shape[1])


def _ranks(values: np.ndarray, weights: np.ndarray, among: np.ndarray, of: np.ndarray) -> np.ndarray:
    """For the rows `of`, the weight of the rows `among` that lies below, and half the weight that is level.

    The result is [rows, resamples].
    """
    in_order = among[np.argsort(values[among])]
    below = np.zeros((len(among) + 1, len(weights)))
    np.cumsum(weights.T[in_order], axis=0, out=below[1:])
    first, last = (np.searchsorted(values[in_order], values[of], side) for side in ("left", "right"))
    ranks = below[first]
    ranks += below[last]
    ranks /= 2
    return ranks


def _counts(truth: np.ndarray, p: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each resample and class, count the right calls, all the calls, and the true members."""
    kind_of_row = 2 * truth.astype(int) + (p > THRESHOLD)
    confusion = (weights @ np.eye(4)[kind_of_row]).reshape(-1, 2, 2)  # by resample, truth and call
    return confusion.diagonal(axis1=1, axis2=2), confusion.sum(axis=1), confusion.sum(axis=2)
