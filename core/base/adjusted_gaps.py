"""Gaps between groups of people, among those who met the same condition.

A gap is the coefficient of the group in a linear regression that has a term for each condition. That is a
weighted mean of the gaps within conditions. Its variance comes from leaving out one participant at a time, so
with a single condition the test is that of `core.base.intervals`.
"""

from itertools import combinations

import numpy as np
import pandas as pd

from core.base.intervals import NO_VARIANCE, Means, tested_gaps, variance_when_unanimous


def adjusted_gaps(rows: pd.DataFrame, by: str, measure: str, groups: Means) -> pd.DataFrame:
    """A row for every pair of `groups` that shares a `condition`. Each participant must be in one group.

    The columns are `higher`, `lower`, `difference`, `low`, `high`, `p` and `people`. The last counts the
    smaller group in the conditions that both met.
    """
    rows = rows[[by, "participant", "condition", measure]]
    rows = rows[rows[measure].notna() & rows[by].isin(groups.name)]
    group_of_row, names = pd.factorize(rows[by])
    group_of_row = pd.Index(groups.name).get_indexer(names)[group_of_row]
    person_of_row, condition_of_row = pd.factorize(rows.participant)[0], pd.factorize(rows.condition)[0]
    # From here on, there is an entry for each person in each condition.
    keys = person_of_row * len(rows) + condition_of_row
    _, first_row, entry_of_row = np.unique(keys, return_index=True, return_inverse=True)
    group, person, condition = group_of_row[first_row], person_of_row[first_row], condition_of_row[first_row]
    count, total = np.bincount(entry_of_row), np.bincount(entry_of_row, rows[measure].to_numpy(float))
    has_met = np.zeros((len(groups.name), condition.max(initial=0) + 1), bool)
    has_met[group, condition] = True
    pairs, figures = [], []
    for a, b in combinations(range(len(groups.name)), 2):
        kept = ((group == a) | (group == b)) & (has_met[a] & has_met[b])[condition]
        if not kept.any():
            continue
        gap, sampling, freedom, people = _gap(
            group[kept] == a, person[kept], condition[kept], count[kept], total[kept]
        )
        higher, lower = (a, b) if gap >= 0 else (b, a)
        pairs.append((higher, lower, people))
        figures.append((abs(gap), sampling, freedom))
    highers, lowers, sizes = np.array(pairs, int).reshape(-1, 3).T
    gaps, variances, freedoms = np.array(figures, float).reshape(-1, 3).T
    tests = tested_gaps(gaps, variances, groups.bias_variance_of_gaps[highers, lowers], freedoms)
    return pd.DataFrame(
        {"higher": groups.name[highers], "lower": groups.name[lowers], **tests, "people": sizes}
    )


def _gap(
    is_first: np.ndarray, person: np.ndarray, condition: np.ndarray, count: np.ndarray, total: np.ndarray
) -> tuple[float, float, float, int]:
    """The first group's lead, its variance, its degrees of freedom, and the smaller group's size.

    Each array has an entry for each person in each condition, with `count` values that add up to `total`.
    """
    person, condition = pd.factorize(person)[0], pd.factorize(condition)[0]
    own = np.array([count, count * is_first, total, total * is_first], float)
    of_conditions = np.array([np.bincount(condition, sums) for sums in own])
    terms = _regression_terms(of_conditions)
    changes = _regression_terms(of_conditions[:, condition] - own) - terms[:, condition]
    covariation, variation = terms.sum(axis=1)
    gap = covariation / variation
    left = variation + np.bincount(person, changes[1])
    side = np.bincount(person, is_first) > 0
    members = np.bincount(side)
    if left.min() < NO_VARIANCE**0.5 or members.min() < 2:  # the whole comparison rests on one person
        return gap, np.nan, np.nan, int(members.min())
    if_left_out = (covariation + np.bincount(person, changes[0])) / left - gap
    variances = np.bincount(side, if_left_out**2) * (1 - 1 / members)
    rate = np.bincount(is_first, total) / np.bincount(is_first, count)
    variances = np.where(variances < NO_VARIANCE, variance_when_unanimous(rate, members), variances)
    welch = variances.sum() ** 2 / (variances**2 / (members - 1)).sum()
    return gap, variances.sum(), welch, int(members.min())


def _regression_terms(sums: np.ndarray) -> np.ndarray:
    """What each condition adds to the numerator and to the denominator of the gap."""
    count, first_count, total, first_total = sums
    share = first_count / np.maximum(count, 1)
    return np.array([first_total - share * total, first_count * (1 - share)])
