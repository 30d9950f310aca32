"""Comparing the reading times of marked regions between conditions, over participants."""

import warnings
from itertools import combinations

import numpy as np
import pandas as pd

from core.base.errors import HeedlabError
from core.base.statistics import ALPHA, holm
from core.recordings.reading_times import MEASURES, ZERO_IF_UNREAD

PAIRED, WELCH = "paired t", "Welch's t"
LEAST_SPREAD = 1e-9  # a smaller standard deviation is only rounding
COLUMNS = ["region", "higher", "lower", "difference", "low", "high", "p", "participants", "test"]


def compare_regions(table: pd.DataFrame, measure: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each region's `mean` in each condition, and the `difference` between each two conditions.

    A participant counts once in a condition, by their own mean. `p` is corrected for the pairs of conditions
    by Holm's method, and for the regions by Bonferroni's. It is NaN where nothing varies between people.
    """
    if measure not in MEASURES:
        raise HeedlabError(f"There is no reading measure '{measure}'. Choose from {', '.join(MEASURES)}.")
    known = table[table[measure] > 0] if measure in ZERO_IF_UNREAD else table[table[measure].notna()]
    people = known.groupby(["region", "condition", "participant"], sort=False)[measure].agg(["mean", "size"])
    means = people.groupby(["region", "condition"], sort=False).agg(
        mean=("mean", "mean"), participants=("mean", "size"), readings=("size", "sum")
    )
    by_region = people.reset_index().groupby("region", sort=False)
    pairs = [_pairs(rows).assign(region=name) for name, rows in by_region if rows.condition.nunique() > 1]
    if not pairs:
        return means.reset_index(), pd.DataFrame(columns=COLUMNS)
    tests = pd.concat(pairs, ignore_index=True)
    return means.reset_index(), tests.assign(p=np.minimum(tests.p * len(pairs), 1))[COLUMNS]


def _pairs(people: pd.DataFrame) -> pd.DataFrame:
    """The test of each two conditions, from each participant's mean in each."""
    own_means = people.pivot(index="participant", columns="condition", values="mean")
    pairs = pd.DataFrame(
        _test(own_means[one].dropna(), own_means[other].dropna())
        for one, other in combinations(own_means.columns, 2)
    )
    is_tested = pairs.p.notna()
    pairs.loc[is_tested, "p"] = holm(pairs.p[is_tested].to_numpy())
    return pairs


def _test(one: pd.Series, other: pd.Series) -> dict[str, object]:
    """The paired t-test on those who have both conditions, if most do, and else Welch's test on all."""
    both = one.index.intersection(other.index)
    is_paired = 2 * len(both) > min(len(one), len(other))
    if is_paired:
        one, other = one[both], other[both]
    higher, lower = (one, other) if one.mean() >= other.mean() else (other, one)
    participants = min(len(higher), len(lower))
    spread = (higher - lower).std() if is_paired else higher.std() + lower.std()
    low = high = p = np.nan
    if spread > LEAST_SPREAD:
        from scipy import stats  # slow to import, and the Keywords page seldom needs it

        # SciPy warns of a group that is all alike.
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            result = (
                stats.ttest_rel(higher, lower)
                if is_paired
                else stats.ttest_ind(higher, lower, equal_var=False)
            )
        (low, high), p = result.confidence_interval(1 - ALPHA), result.pvalue
    return {
        "higher": higher.name,
        "lower": lower.name,
        "difference": higher.mean() - lower.mean(),
        "low": low,
        "high": high,
        "p": p,
        "participants": participants,
        "test": PAIRED if is_paired else WELCH,
    }
