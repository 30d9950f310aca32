"""How many participants it takes to find a difference between two levels of a factor.

The test is the one that Results uses: a t-test on each participant's mean, paired where the factor varies
within participants. A formula gives the number, and simulated studies check it.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from core.base.errors import HeedlabError
from core.base.intervals import NO_VARIANCE
from core.base.statistics import ALPHA
from core.studies.design import Design
from core.studies.factors import Factor

SIMULATED_STUDIES = 2000
SIMULATION_ERROR = 0.015  # how far below its true power a simulation of that many may fall by chance
MAX_PEOPLE_PER_LEVEL = 5000
MIN_PEOPLE_PER_LEVEL = 5  # Results tests no smaller group
MIN_PILOT_PEOPLE = 5
KINDS_OF_PEOPLE = 500  # how finely the simulation cuts the range of people's own rates
# The bounds of `Assumptions.person_share`. At 0 or 1, people's own rates would have no Beta distribution.
MIN_PERSON_SHARE, MAX_PERSON_SHARE = 1e-6, 0.95
NEXT_SIZE_FACTOR = 1.03  # where the simulation falls short, the next size to try is this much larger


@dataclass(frozen=True)
class Assumptions:
    """What is expected of a measure that runs from 0 to 1, such as whether an ad was noticed."""

    rate: float = 0.5  # the mean of the two levels
    person_share: float = 0.2  # the share of one trial's variance that is due to who the person is
    consistency: float = 0.8  # the correlation between people's own rates at the two levels
    spread: float | None = None  # the standard deviation of one trial; None if a trial is a yes or a no


@dataclass(frozen=True)
class SampleSize:
    people: int  # who must finish, in all
    simulated_power: float  # the share of simulated studies of that size that found the difference


@dataclass(frozen=True)
class Comparison:
    """Two levels of a factor, as a study would compare them."""

    within: bool
    trials: int  # for each participant at one level
    alpha: float
    difference: float
    assumed: Assumptions

    @property
    def rates(self) -> np.ndarray:
        return self.assumed.rate + np.array([-0.5, 0.5]) * self.difference

    @property
    def variances(self) -> np.ndarray:
        """The variance of one trial at each of the two levels."""
        spread = self.assumed.spread
        return self.rates * (1 - self.rates) if spread is None else np.full(2, spread**2)


def sample_size(
    design: Design, factor: Factor, difference: float, assumed: Assumptions, power: float = 0.8
) -> SampleSize:
    """The fewest participants, in whole rounds of the design's cells, who find the difference that often."""
    comparison = comparison_of(design, factor, difference, assumed)
    groups = 1 if factor.within else len(factor.levels)
    step = len(design.cells) // groups  # people at each level in one round
    sizes = np.arange(step * math.ceil(MIN_PEOPLE_PER_LEVEL / step), MAX_PEOPLE_PER_LEVEL + 1, step)
    enough = sizes[formula_power(comparison, sizes) >= power]
    while len(enough):
        found = simulated_power(comparison, int(enough[0]))
        if found >= power - SIMULATION_ERROR:
            return SampleSize(int(enough[0]) * groups, found)
        enough = enough[enough > enough[0] * NEXT_SIZE_FACTOR]
    raise HeedlabError(
        f"That takes more than {MAX_PEOPLE_PER_LEVEL:,} people at each level. "
        "Look for a larger difference, or give each participant more pages."
    )


def describe(size: SampleSize, assumed: Assumptions) -> str:
    """What a sample size rests on, and how its check came out."""
    trial = "a yes or a no" if assumed.spread is None else f"spread by {assumed.spread * 100:.0f} points (SD)"
    return (
        f"Of {SIMULATED_STUDIES:,} simulated studies of that size, {size.simulated_power:.0%} found the "
        f"difference. Assumed: each trial is {trial}, with a mean of {assumed.rate:.0%}; "
        f"{assumed.person_share:.0%} of its variance is due to the person; people's own rates at two levels "
        f"correlate by {assumed.consistency:.2g}; and the difference is the same on every page."
    )


def comparison_of(design: Design, factor: Factor, difference: float, assumed: Assumptions) -> Comparison:
    """How the design would compare two levels of this factor. It is an error if it could not."""
    levels = len(factor.levels)
    trials = design.trials // levels if factor.within else design.trials
    if levels < 2 or trials < 1:
        raise HeedlabError(f"'{factor.name}' needs two or more levels, and a page at each.")
    if not 0 < difference / 2 < min(assumed.rate, 1 - assumed.rate):
        raise HeedlabError(
            f"Two levels cannot be {difference * 100:.0f} points apart around a mean of {assumed.rate:.0%}."
        )
    # Results corrects for comparing every pair of levels. This is what the correction asks at its strictest.
    return Comparison(factor.within, trials, ALPHA / math.comb(levels, 2), difference, assumed)


def formula_power(comparison: Comparison, people: np.ndarray) -> np.ndarray:
    """The chance of a clear difference with so many people at each level, by the noncentral t."""
    share, variances = comparison.assumed.person_share, comparison.variances
    variance = variances.sum() * (share + (1 - share) / comparison.trials)
    if comparison.within:
        variance -= 2 * comparison.assumed.consistency * share * math.sqrt(variances.prod())
    freedom = people - 1 if comparison.within else 2 * people - 2
    threshold = stats.t.isf(comparison.alpha / 2, freedom)
    return stats.nct.sf(threshold, freedom, comparison.difference * np.sqrt(people / variance))


def simulated_power(comparison: Comparison, people: int) -> float:
    """The share of simulated studies in which the higher level comes out clearly higher."""
    lower, higher = simulate(comparison, SIMULATED_STUDIES, people, np.random.default_rng(0))
    if comparison.within:
        variance, freedom = (higher - lower).var(axis=1, ddof=1), people - 1
    else:
        variance, freedom = higher.var(axis=1, ddof=1) + lower.var(axis=1, ddof=1), 2 * people - 2
    least_gap = stats.t.isf(comparison.alpha / 2, freedom) * np.sqrt(variance / people)
    return float(np.mean(higher.mean(axis=1) - lower.mean(axis=1) > least_gap))


def simulate(comparison: Comparison, studies: int, people: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Each simulated participant's mean at the lower and at the higher level, as [studies, people].

    People's own rates follow a Beta distribution if a trial is a yes or a no, and a normal one if not.
    """
    assumed, trials = comparison.assumed, comparison.trials
    share = max(assumed.person_share, MIN_PERSON_SHARE)
    first, other = rng.integers(KINDS_OF_PEOPLE, size=(2, studies, people), dtype=np.int16)
    keeps_rank = rng.random((studies, people)) < (assumed.consistency if comparison.within else 0)
    ranks = (np.arange(KINDS_OF_PEOPLE) + 0.5) / KINDS_OF_PEOPLE
    means = []
    for rate, kinds in zip(comparison.rates, (first, np.where(keeps_rank, first, other)), strict=True):
        if assumed.spread is None:
            weight = 1 / share - 1
            own = stats.beta.ppf(ranks, rate * weight, (1 - rate) * weight)
            means.append(rng.binomial(trials, own[kinds]) / trials)
        else:
            own = stats.norm.ppf(ranks, rate, assumed.spread * math.sqrt(share))
            means.append(rng.normal(own[kinds], assumed.spread * math.sqrt((1 - share) / trials)))
    return means


def assumptions_from(trials: pd.DataFrame) -> Assumptions:
    """What a pilot suggests. It has a row for each trial, with `participant`, `level` and `value`.

    Where nobody had two trials to compare, the usual assumptions about people stand.
    """
    residual = trials.value - trials.groupby("level", observed=True).value.transform("mean")
    variance = (residual**2).sum() / max(len(trials) - trials.level.nunique(), 1)
    if trials.participant.nunique() < MIN_PILOT_PEOPLE or variance < NO_VARIANCE:
        raise HeedlabError(f"A pilot needs {MIN_PILOT_PEOPLE} or more participants whose values differ.")
    same_sum, same_pairs = _products(residual, [trials.participant, trials.level])
    all_sum, all_pairs = _products(residual, [trials.participant])
    usual = Assumptions()
    share, consistency = usual.person_share, usual.consistency
    if same_pairs:
        share = same_sum / same_pairs / variance
    if all_pairs > same_pairs:
        across_levels = max((all_sum - same_sum) / (all_pairs - same_pairs) / variance, 0)
        share = max(share, across_levels) if same_pairs else across_levels
        consistency = across_levels / share if share > 0 else 1
    return Assumptions(
        rate=float(trials.value.mean()),
        person_share=float(np.clip(share, 0, MAX_PERSON_SHARE)),
        consistency=float(consistency),
        spread=None if trials.value.isin([0, 1]).all() else math.sqrt(variance),
    )


def _products(values: pd.Series, by: list[pd.Series]) -> tuple[float, int]:
    """The sum of the products of every two values in one group, and how many such pairs there are."""
    groups = values.groupby(by, observed=True)
    sizes = groups.size()
    return float((groups.sum() ** 2).sum() - (values**2).sum()), int((sizes * (sizes - 1)).sum())
