"""Rates, their 95% intervals, and tests between them, with the participant as the unit of evidence.

Variances come from leaving out one participant at a time (the cluster jackknife), so that seeing many ads
does not make one person count as many. With one value a person, the test is exactly Welch's t-test between
different people and the paired t-test within the same people.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import stdtr, stdtrit

from core.base.statistics import ALPHA, holm

NO_VARIANCE = 1e-14  # a variance below this is rounding error
LEAST_GAP_VARIANCE = 1e-12  # avoids dividing by 0 where every participant shows exactly the same gap


class Bundles(NamedTuple):
    """Rows sorted into bundles. A bundle is one participant's rows in one group."""

    names: np.ndarray  # of the groups, in order
    people: int  # how many participants there are
    of_row: np.ndarray  # each row's bundle
    group: np.ndarray  # each bundle's group
    person: np.ndarray  # each bundle's participant

    def totals(self, values: np.ndarray) -> np.ndarray:
        """Add up one value for each bundle into one for each group."""
        return np.bincount(self.group, values, len(self.names))

    def matrix(self, values: np.ndarray) -> csr_array:
        """Lay out one value for each bundle as [groups, participants]."""
        return csr_array((values, (self.group, self.person)), (len(self.names), self.people))


@dataclass(frozen=True, eq=False)
class Means:
    """The mean of each group, and how far it may be off. Every array has a row for each group."""

    name: np.ndarray
    mean: np.ndarray
    people: np.ndarray
    rows: np.ndarray
    # [groups, participants]: each member's pull on the mean. Squared and summed, it is the variance.
    influence: csr_array
    # How many people set the degrees of freedom: everyone or, if labels correct the mean, those with labels.
    witnesses: np.ndarray
    # [groups, sources]: errors that no number of participants would shrink, such as a model's. The sources
    # are independent, and an entry is how far one standard deviation of its source moves the mean.
    bias: csr_array

    @cached_property
    def sampling_variance(self) -> np.ndarray:
        return _squares_in_each_row(self.influence)

    @cached_property
    def bias_variance(self) -> np.ndarray:
        return _squares_in_each_row(self.bias)

    @property
    def bias_covariance(self) -> np.ndarray:
        return (self.bias @ self.bias.T).toarray()

    @property
    def bias_variance_of_gaps(self) -> np.ndarray:
        """[groups, groups]: what bias adds to the variance of a gap. Bias that both groups share cancels."""
        covariance = self.bias_covariance
        own = covariance.diagonal()
        return np.maximum(own[:, None] + own - 2 * covariance, 0)

    def only(self, names: Iterable[object]) -> "Means":
        """The same means, for just the groups of these names."""
        kept = np.flatnonzero(pd.Index(self.name).isin(list(names)))
        return Means(*(getattr(self, field.name)[kept] for field in fields(self)))


def _squares_in_each_row(matrix: csr_array) -> np.ndarray:
    """The same as `(matrix**2).sum(axis=1)`, which takes many times as long over a matrix of a few rows."""
    count = matrix.shape[0]
    return np.bincount(np.arange(count).repeat(np.diff(matrix.indptr)), matrix.data**2, count).astype(float)


def means(rows: pd.DataFrame, by: str, measure: str) -> Means:
    """The mean of a column in each group of rows, over the rows in which it is known."""
    values, groups, participants = rows[measure].to_numpy(float), rows[by], rows.participant
    if not (known := ~np.isnan(values)).all():
        values, groups, participants = values[known], groups[known], participants[known]
    bundles = bundles_of(groups, participants)
    counts = np.bincount(bundles.of_row)
    sums = np.bincount(bundles.of_row, values)
    mean, pull = jackknife(bundles, sums, counts)
    people = np.bincount(bundles.group)
    return Means(
        name=bundles.names,
        mean=mean,
        people=people,
        rows=bundles.totals(counts).astype(int),
        influence=bundles.matrix(pull),
        witnesses=people,
        bias=csr_array((len(mean), 0)),
    )


def bundles_of(groups: pd.Series, participants: pd.Series) -> Bundles:
    """Sort rows into bundles, given each row's group and participant."""
    group_of_row, names = pd.factorize(groups, sort=True)
    person_of_row, people = pd.factorize(participants)
    bundle_of_row, keys = pd.factorize(group_of_row * len(people) + person_of_row)
    group, person = np.divmod(keys, len(people))
    return Bundles(np.asarray(names, object), len(people), bundle_of_row, group, person)


def jackknife(bundles: Bundles, sums: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each group's mean, and each bundle's pull on it, from each bundle's sum and its number of values."""
    size, members = bundles.totals(counts), bundles.totals(counts > 0)
    mean = bundles.totals(sums) / size
    if_left_out = (sums - counts * mean[bundles.group]) / np.maximum(size[bundles.group] - counts, 1)
    return mean, if_left_out * np.sqrt(1 - 1 / members[bundles.group])


def rates(rows: pd.DataFrame, by: str, measure: str) -> pd.DataFrame:
    """The mean in each group of a column that runs from 0 to 1, with its interval, as `rates_of` gives it."""
    return rates_of(means(rows, by, measure))


def rates_of(groups: Means) -> pd.DataFrame:
    """A table of means between 0 and 1, with the columns `group`, `rate`, `low`, `high`, `people` and `rows`.

    The interval is Wilson's at the effective sample size; there is none for a single participant.
    """
    rate, sampling = groups.mean, groups.sampling_variance
    of_one_answer = rate * (1 - rate)
    sampling = np.where(sampling < NO_VARIANCE, of_one_answer / groups.witnesses, sampling)
    variance = sampling + groups.bias_variance
    with np.errstate(divide="ignore", invalid="ignore"):
        size = np.where(of_one_answer > 0, of_one_answer / variance, groups.witnesses)
    spread = stdtrit(with_bias(groups.witnesses - 1, sampling, variance), 1 - ALPHA / 2) ** 2 / size
    centre = (rate + spread / 2) / (1 + spread)
    half = np.sqrt(spread * of_one_answer + spread**2 / 4) / (1 + spread)
    interval = {"low": np.clip(centre - half, 0, rate), "high": np.clip(centre + half, rate, 1)}
    return pd.DataFrame(
        {"group": groups.name, "rate": rate, **interval, "people": groups.people, "rows": groups.rows}
    )


def differences_of(groups: Means) -> pd.DataFrame:
    """Every pair of rates, the higher first: `higher`, `lower`, `difference`, `low`, `high`, `p`, `people`.

    `p` is two-sided, with Holm's correction for the number of pairs. `people` is the smaller group's.
    `points` is the difference between the two rates as they are shown, in whole percent.
    """
    rate, influence, witnesses = groups.mean, groups.influence, groups.witnesses
    order = np.argsort(-rate, kind="stable")
    a, b = (order[side] for side in np.triu_indices(len(rate), 1))
    variance = groups.sampling_variance
    variance = np.where(variance < NO_VARIANCE, variance_when_unanimous(rate, witnesses), variance)
    apart = variance[a] + variance[b]
    sampling = np.maximum(apart - 2 * (influence @ influence.T).toarray()[a, b], LEAST_GAP_VARIANCE)

    took_part = csr_array((np.ones(influence.nnz), influence.indices, influence.indptr), influence.shape)
    overlap = (took_part @ took_part.T).toarray()[a, b] > 0
    with np.errstate(divide="ignore"):
        welch = apart**2 / (variance[a] ** 2 / (witnesses[a] - 1) + variance[b] ** 2 / (witnesses[b] - 1))
    paired = np.minimum(witnesses[a], witnesses[b]) - 1
    freedom = np.where(overlap, paired, welch)
    return pd.DataFrame(
        {
            "higher": groups.name[a],
            "lower": groups.name[b],
            **tested_gaps(rate[a] - rate[b], sampling, groups.bias_variance_of_gaps[a, b], freedom),
            "points": np.rint(rate[a] * 100) - np.rint(rate[b] * 100),
            "people": np.minimum(groups.people[a], groups.people[b]),
        }
    )


def tested_gaps(
    gaps: np.ndarray, sampling: np.ndarray, bias: np.ndarray, freedom: np.ndarray
) -> dict[str, np.ndarray]:
    """The columns `difference`, `low`, `high` and `p` for gaps between rates, by t-tests.

    No gap is negative. `sampling` and `bias` are the two parts of each gap's variance, and `freedom` is the
    degrees of freedom of the first. `p` has Holm's correction for the number of gaps that could be tested.
    """
    total = sampling + bias
    error, freedom = np.sqrt(total), with_bias(freedom, sampling, total)
    half = stdtrit(freedom, 1 - ALPHA / 2) * error
    p = 2 * stdtr(freedom, -gaps / error)
    p[~np.isnan(p)] = holm(p[~np.isnan(p)])
    return {
        "difference": gaps,
        "low": np.maximum(gaps - half, -1),
        "high": np.minimum(gaps + half, 1),
        "p": p,
    }


def variance_when_unanimous(rate: np.ndarray, people: np.ndarray) -> np.ndarray:
    """Agresti and Caffo's (2000) variance of a rate, for a group whose members all have the same mean.

    The usual variance would be 0, but ten answers that agree do not prove that the eleventh will.
    """
    shrunk = (rate * people + 1) / (people + 2)
    return shrunk * (1 - shrunk) / (people + 2)


def with_bias(freedom: np.ndarray, sampling: np.ndarray, total: np.ndarray) -> np.ndarray:
    """The degrees of freedom of a `total` variance, of which only `sampling` is estimated (Satterthwaite)."""
    return freedom * np.divide(total, sampling, out=np.ones(np.shape(total)), where=sampling > 0) ** 2
