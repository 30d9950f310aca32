"""Rates, their 95% intervals, and tests between them, with the participant as the unit of evidence.

Variances come from leaving out one participant at a time (the cluster jackknife), so that seeing many ads
does not make one person count as many. With one value a person, the test is exactly Welch's t-test between
different people and the paired t-test within the same people.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import stdtr, stdtrit

from core.base.statistics import ALPHA, holm


class _Groups(NamedTuple):
    name: np.ndarray
    rate: np.ndarray
    variance: np.ndarray
    constant: np.ndarray  # every participant has the same mean
    people: np.ndarray
    rows: np.ndarray
    influence: csr_array  # [groups, participants]: each member's pull on the rate


def rates(rows: pd.DataFrame, by: str, measure: str) -> pd.DataFrame:
    """The mean of a measure between 0 and 1, as `group`, `rate`, `low`, `high`, `people` and `rows`.

    The interval is Wilson's at the effective sample size; there is none for a single participant.
    """
    groups = _jackknife(rows, by, measure)
    rate = groups.rate
    size = np.where(groups.constant, groups.people, rate * (1 - rate) / groups.variance)
    spread = stdtrit(groups.people - 1, 1 - ALPHA / 2) ** 2 / size
    centre = (rate + spread / 2) / (1 + spread)
    half = np.sqrt(spread * rate * (1 - rate) + spread**2 / 4) / (1 + spread)
    interval = {"low": np.clip(centre - half, 0, rate), "high": np.clip(centre + half, rate, 1)}
    return pd.DataFrame(
        {"group": groups.name, "rate": rate, **interval, "people": groups.people, "rows": groups.rows}
    )


def differences(rows: pd.DataFrame, by: str, measure: str) -> pd.DataFrame:
    """Every pair of groups, the higher first: `higher`, `lower`, `difference`, `low`, `high`, `p`, `people`.

    `p` is two-sided, with Holm's correction for the number of pairs. `people` is the smaller group's.
    `points` is the difference between the two rates as they are shown, in whole percent.
    """
    name, rate, variance, _, people, _, influence = _jackknife(rows, by, measure)
    order = np.argsort(-rate, kind="stable")
    a, b = (order[side] for side in np.triu_indices(len(name), 1))
    took_part = csr_array((np.ones(influence.nnz), influence.indices, influence.indptr), influence.shape)
    overlap = (took_part @ took_part.T).toarray()[a, b] > 0
    total = variance[a] + variance[b]
    error = np.sqrt(np.maximum(total - 2 * (influence @ influence.T).toarray()[a, b], 1e-12))
    fewest = np.minimum(people[a], people[b])
    with np.errstate(divide="ignore"):
        welch = total**2 / (variance[a] ** 2 / (people[a] - 1) + variance[b] ** 2 / (people[b] - 1))
    freedom = np.where(overlap, fewest - 1, welch)
    difference = rate[a] - rate[b]
    half = stdtrit(freedom, 1 - ALPHA / 2) * error
    p = 2 * stdtr(freedom, -difference / error)
    p[~np.isnan(p)] = holm(p[~np.isnan(p)])
    return pd.DataFrame(
        {
            "higher": name[a],
            "lower": name[b],
            "difference": difference,
            "low": np.maximum(difference - half, -1),
            "high": np.minimum(difference + half, 1),
            "p": p,
            "points": np.rint(rate[a] * 100) - np.rint(rate[b] * 100),
            "people": fewest,
        }
    )


def _jackknife(rows: pd.DataFrame, by: str, measure: str) -> _Groups:
    known = rows[measure].notna().to_numpy()
    values = rows[measure].to_numpy(float)[known]
    group_of_row, groups = pd.factorize(rows[by][known], sort=True)
    person_of_row, people = pd.factorize(rows.participant[known])
    cell_of_row, cells = pd.factorize(group_of_row * len(people) + person_of_row)
    group, person = np.divmod(cells, len(people))
    counts, sums = np.bincount(cell_of_row), np.bincount(cell_of_row, values)
    size, members = np.bincount(group_of_row), np.bincount(group)
    rate = np.bincount(group, sums) / size
    pull = (
        (sums - counts * rate[group]) / np.maximum(size[group] - counts, 1) * np.sqrt(1 - 1 / members[group])
    )
    variance = np.bincount(group, pull**2)
    # Ten answers that agree do not prove that the eleventh will: use Agresti and Caffo's (2000) variance.
    constant = variance < 1e-14
    shrunk = (rate * members + 1) / (members + 2)
    variance = np.where(constant, shrunk * (1 - shrunk) / (members + 2), variance)
    influence = csr_array((pull, (group, person)), (len(groups), len(people)))
    return _Groups(np.asarray(groups, object), rate, variance, constant, members, size, influence)
