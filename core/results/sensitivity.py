"""d-prime: how well people tell what they were shown from foils, whatever their readiness to say yes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from core.base.statistics import ALPHA


@dataclass(frozen=True)
class Sensitivity:
    d_prime: float  # 0 is guessing
    low: float  # of the 95% interval, which is NaN for a single participant
    high: float


def sensitivity(answers: pd.DataFrame) -> Sensitivity:
    """z(hit rate) - z(false-alarm rate), from rows with `participant`, `was_shown` and `said_seen`.

    Half an answer is added to each of the four counts, so that rates of 0 and 1 have a value. The variance is
    the jackknife's over participants, since one person's answers are not independent, and at least what
    independent answers would give. All is NaN without both shown creatives and foils.
    """
    return _weighted_sum([(1, answers)], ALPHA)


def sensitivity_gap(higher: pd.DataFrame, lower: pd.DataFrame, comparisons: int) -> Sensitivity:
    """One d-prime less another. The interval is widened, by Bonferroni's rule, for this many comparisons."""
    return _weighted_sum([(1, higher), (-1, lower)], ALPHA / comparisons)


def _weighted_sum(terms: list[tuple[int, pd.DataFrame]], alpha: float) -> Sensitivity:
    """The sum of the d-primes of some sets of answers, each times its weight."""
    people = pd.concat([answers.participant for _, answers in terms]).unique()
    value, independent, without_each = 0.0, 0.0, np.zeros(len(people))
    for weight, answers in terms:
        shown, yes = answers.was_shown, answers.said_seen
        if shown.all() or not shown.any():
            return Sensitivity(np.nan, np.nan, np.nan)
        kinds = {"hits": shown & yes, "shown": shown, "false_alarms": ~shown & yes, "foils": ~shown}
        counts = pd.DataFrame(kinds).groupby(answers.participant).sum()
        by_person = counts.reindex(people, fill_value=0).to_numpy(float)
        total = by_person.sum(axis=0)
        value += weight * float(_d_prime(total))
        without_each += weight * _d_prime(total - by_person)
        independent += _variance_of_z(*total[:2]) + _variance_of_z(*total[2:])
    jackknife = (len(people) - 1) * without_each.var()
    margin = float(stdtrit(len(people) - 1, 1 - alpha / 2) * np.sqrt(max(jackknife, independent)))
    return Sensitivity(value, value - margin, value + margin)


def _d_prime(counts: np.ndarray) -> np.ndarray:
    hits, shown, false_alarms, foils = counts.T
    return ndtri(_corrected_rate(hits, shown)) - ndtri(_corrected_rate(false_alarms, foils))


def _corrected_rate(yes: np.ndarray, asked: np.ndarray) -> np.ndarray:
    return (yes + 0.5) / (asked + 1)


def _variance_of_z(yes: np.ndarray, asked: np.ndarray) -> float:
    """The binomial variance of a rate, carried through the z-transform by its slope."""
    rate = _corrected_rate(yes, asked)
    density = np.exp(-(ndtri(rate) ** 2) / 2) / np.sqrt(2 * np.pi)
    return float(rate * (1 - rate) / (asked * density**2))
