"""Rates, their 95% intervals, and tests between them, with the participant as the unit of evidence.

Variances come from leaving out one participant at a time (the cluster jackknife), so that seeing many ads
does not make one person count as many. With one value a person, the test is exactly Welch's t-test between
different people and the paired t-test within the same people.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import stdtr, stdtrit

from core.base.statistics import ALPHA, holm

NO_VARIANCE = 1e-14  # a variance below this is rounding


class Cells(NamedTuple):
    """Rows sorted into cells. A cell is one participant's rows in one group."""

    names: np.ndarray  # of the groups, in order
    participants: np.ndarray
    of_row: np.ndarray  # each row's cell
    group: np.ndarray  # each cell's group
    person: np.ndarray  # each cell's participant

    def totals(self, of_cells: np.ndarray) -> np.ndarray:
        """For each group, the sum of a number that each cell has."""
        return np.bincount(self.group, of_cells, len(self.names))

    def matrix(self, of_cells: np.ndarray) -> csr_array:
        """A number that each cell has, as [groups, participants]."""
        return csr_array((of_cells, (self.group, self.person)), (len(self.names), len(self.participants)))


@dataclass(frozen=True, eq=False)
class Means:
    """The mean of each group, and how far it may be off. Every array has a row for each group."""

    name: np.ndarray
    mean: np.ndarray
    people: np.ndarray
    rows: np.ndarray
    # [groups, participants]: each member's pull on the mean. Squared and summed, it is the variance.
    influence: csr_array
    # The people who set the degrees of freedom. That is all of them, unless a few with labels matter most.
    witnesses: np.ndarray
    # [groups, sources]: errors that no number of participants would shrink, such as a model's. The sources
    # are independent, and an entry is how far one standard deviation of its source moves the mean.
    bias: csr_array

    @property
    def sampling_variance(self) -> np.ndarray:
        return (self.influence**2).sum(axis=1)

    @property
    def bias_variance(self) -> np.ndarray:
        return (self.bias**2).sum(axis=1)

    def only(self, names: Iterable[object]) -> "Means":
        """Just the groups of these names."""
        kept = np.flatnonzero(pd.Index(self.name).isin(list(names)))
        return Means(*(getattr(self, field.name)[kept] for field in fields(self)))


def means(rows: pd.DataFrame, by: str, measure: str) -> Means:
    """The mean of a column in each group of rows, over the rows in which it is known."""
    known = rows[measure].notna().to_numpy()
    cells = cells_of(rows[by][known], rows.participant[known])
    counts = np.bincount(cells.of_row)
    mean, pull = jackknife(cells, np.bincount(cells.of_row, rows[measure].to_numpy(float)[known]), counts)
    people, no_bias = np.bincount(cells.group), csr_array((len(mean), 0))
    return Means(
        cells.names, mean, people, cells.totals(counts).astype(int), cells.matrix(pull), people, no_bias
    )


def cells_of(groups: pd.Series, participants: pd.Series) -> Cells:
    group_of_row, names = pd.factorize(groups, sort=True)
    person_of_row, people = pd.factorize(participants)
    cell_of_row, cells = pd.factorize(group_of_row * len(people) + person_of_row)
    group, person = np.divmod(cells, len(people))
    return Cells(np.asarray(names, object), np.asarray(people, object), cell_of_row, group, person)


def jackknife(cells: Cells, sums: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each group's mean, and each cell's pull on it, from each cell's sum and its number of values."""
    size, members = cells.totals(counts), cells.totals(counts > 0)
    mean = cells.totals(sums) / size
    if_left_out = (sums - counts * mean[cells.group]) / np.maximum(size[cells.group] - counts, 1)
    return mean, if_left_out * np.sqrt(1 - 1 / members[cells.group])


def rates(rows: pd.DataFrame, by: str, measure: str) -> pd.DataFrame:
    """`rates_of` a column between 0 and 1."""
    return rates_of(means(rows, by, measure))


def rates_of(groups: Means) -> pd.DataFrame:
    """Means between 0 and 1 as `group`, `rate`, `low`, `high`, `people` and `rows`.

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
    # Ten answers that agree do not prove that the eleventh will: use Agresti and Caffo's (2000) variance.
    shrunk = (rate * witnesses + 1) / (witnesses + 2)
    variance = groups.sampling_variance
    variance = np.where(variance < NO_VARIANCE, shrunk * (1 - shrunk) / (witnesses + 2), variance)
    apart = variance[a] + variance[b]
    sampling = np.maximum(apart - 2 * (influence @ influence.T).toarray()[a, b], 1e-12)
    shared_bias = (groups.bias @ groups.bias.T).toarray()
    total = sampling + np.maximum(shared_bias[a, a] + shared_bias[b, b] - 2 * shared_bias[a, b], 0)

    took_part = csr_array((np.ones(influence.nnz), influence.indices, influence.indptr), influence.shape)
    overlap = (took_part @ took_part.T).toarray()[a, b] > 0
    with np.errstate(divide="ignore"):
        welch = apart**2 / (variance[a] ** 2 / (witnesses[a] - 1) + variance[b] ** 2 / (witnesses[b] - 1))
    paired = np.minimum(witnesses[a], witnesses[b]) - 1
    freedom = with_bias(np.where(overlap, paired, welch), sampling, total)
    difference, error = rate[a] - rate[b], np.sqrt(total)
    half = stdtrit(freedom, 1 - ALPHA / 2) * error
    p = 2 * stdtr(freedom, -difference / error)
    p[~np.isnan(p)] = holm(p[~np.isnan(p)])
    return pd.DataFrame(
        {
            "higher": groups.name[a],
            "lower": groups.name[b],
            "difference": difference,
            "low": np.maximum(difference - half, -1),
            "high": np.minimum(difference + half, 1),
            "p": p,
            "points": np.rint(rate[a] * 100) - np.rint(rate[b] * 100),
            "people": np.minimum(groups.people[a], groups.people[b]),
        }
    )


def with_bias(freedom: np.ndarray, sampling: np.ndarray, total: np.ndarray) -> np.ndarray:
    """The degrees of freedom of a `total` variance, of which only `sampling` is estimated (Satterthwaite)."""
    return freedom * np.divide(total, sampling, out=np.ones(np.shape(total)), where=sampling > 0) ** 2
