"""A record of the groups whose figures have been published, and a test of whether more may join them.

A *fact* is one value of one person, such as their answer about one ad. A published figure gives away the sum
of a group of facts. Someone who has seen several figures can add and subtract them: the total less two
conditions is the third, and today's total less yesterday's is whoever came in between. The ledger takes new
groups only if no such combination, with any weights, is about fewer than MIN_PEOPLE people.

The test uses leverage, as in regression. Let H project onto the span of all groups, and let a person's
leverage be the largest eigenvalue of their block of H. A combination that involves only the people in a set
has eigenvalue 1 in that set's block, so their leverages add up to 1 or more. Hence, if the MIN_PEOPLE - 1
largest leverages add up to less, there is no such combination. For groups that do not overlap this is the
familiar rule that each has MIN_PEOPLE people. For overlapping groups it errs on the side of refusing.
"""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from core.results.privacy import MIN_PEOPLE

if TYPE_CHECKING:
    from scipy.sparse import csr_array

OUTSIDE = -1  # in place of a group's number, for a fact that a grouping leaves out
ROUNDING = 1e-6
# A ledger that would outgrow these could not be tested quickly, so it admits nothing more.
MOST_GROUPS = 2500
LARGEST_TABLE = 40_000_000  # cells times groups


@dataclass(frozen=True, eq=False)
class Ledger:
    """The published groupings of one quantity. Facts that every grouping keeps together form a *cell*."""

    facts: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64))  # a distinct number for each
    people: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64))  # whose each fact is
    cells: np.ndarray = field(default_factory=lambda: np.empty(0, np.int32))  # the cell of each fact
    groups: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.int32))  # [cells, groupings]

    def admit(
        self, facts: np.ndarray, people: np.ndarray, groups: np.ndarray, room: float = 1
    ) -> "Ledger | None":
        """This ledger with one more grouping, or None if its figures could single out a few people.

        The three arrays have an entry for each fact. `room` is the share of the ledger's largest size that
        this grouping may bring it to: a lesser figure leaves room for more important ones later.
        """
        if not len(facts):
            return self
        extended = self._with(facts, people, groups)
        *earlier, newest = extended.groups.T
        if len(extended.groups) == len(self.groups) and any(_tells(other, newest) for other in earlier):
            return self
        needed = [other for other in earlier if not _tells(newest, other)]
        extended = replace(extended, groups=np.column_stack([*needed, newest]))
        return extended if extended._fits(room) and extended._is_safe() else None

    def _with(self, facts: np.ndarray, people: np.ndarray, groups: np.ndarray) -> "Ledger":
        place = pd.Index(self.facts).get_indexer(pd.Index(facts))
        new = place < 0
        place[new] = len(self.facts) + np.arange(new.sum())
        # New facts start in a cell of their own, which is outside every earlier grouping.
        earlier = np.vstack([self.groups, np.full((1, self.groups.shape[1]), OUTSIDE)])
        cells = np.concatenate([self.cells, np.full(new.sum(), len(self.groups))]).astype(np.int64)
        group_of_fact = np.full(len(cells), OUTSIDE)
        group_of_fact[place] = pd.factorize(groups)[0]
        span = group_of_fact.max() + 2
        cells, pairs = pd.factorize(cells * span + group_of_fact - OUTSIDE)
        old_cell, group = np.divmod(pairs, span)
        return Ledger(
            np.concatenate([self.facts, facts[new]]),
            np.concatenate([self.people, people[new]]),
            cells.astype(np.int32),
            np.column_stack([earlier[old_cell], group + OUTSIDE]).astype(np.int32),
        )

    def _fits(self, room: float) -> bool:
        group_count = int((self.groups.max(axis=0) + 1).sum())
        return group_count <= room * MOST_GROUPS and group_count * len(self.groups) <= room * LARGEST_TABLE

    def _is_safe(self) -> bool:
        # Someone with many facts in a cell counts once in it.
        cell_count = len(self.groups)
        person, cell = np.divmod(
            pd.unique(pd.factorize(self.people)[0] * cell_count + self.cells), cell_count
        )
        sizes = np.bincount(cell)
        if sizes.min() >= MIN_PEOPLE:
            return True
        membership = self._membership()
        strengths, directions = np.linalg.eigh((membership.T @ (membership * sizes[:, None])).toarray())
        spanned = strengths > ROUNDING
        basis = membership @ (directions[:, spanned] / np.sqrt(strengths[spanned]))
        return _no_few_stand_out(basis, person, cell)

    def _membership(self) -> "csr_array":
        """[cells, the groups of all groupings]: 1 where the cell is in the group."""
        from scipy.sparse import csr_array  # slow to import, and needed only where some cell is small

        ends = np.cumsum(self.groups.max(axis=0) + 1)
        starts = np.concatenate([[0], ends[:-1]])
        cell, grouping = np.nonzero(self.groups != OUTSIDE)
        group = starts[grouping] + self.groups[cell, grouping]
        return csr_array((np.ones(len(cell)), (cell, group)), (len(self.groups), ends[-1]))


def _tells(fine: np.ndarray, coarse: np.ndarray) -> bool:
    """Whether each group of `coarse` is a sum of groups of `fine`. Both give each cell's group."""
    coarse_of_fine = np.full(fine.max() + 2, OUTSIDE)
    coarse_of_fine[fine] = coarse
    coarse_of_fine[OUTSIDE] = OUTSIDE
    return bool((coarse_of_fine[fine] == coarse).all())


def _no_few_stand_out(basis: np.ndarray, person: np.ndarray, cell: np.ndarray) -> bool:
    """`basis` has a row for each cell and is orthonormal over the pairs of a `person` and a `cell`."""
    few = MIN_PEOPLE - 1
    # The trace of a person's block is quick and never below their leverage. It is refined where it matters.
    leverages = np.bincount(person, np.square(basis).sum(axis=1)[cell])
    order = np.argsort(person, kind="stable")
    starts = np.searchsorted(person[order], np.arange(len(leverages) + 1))
    largest = np.zeros(few)
    for one in np.argsort(-leverages):
        if np.maximum(largest, leverages[one]).sum() < 1 - ROUNDING:
            break  # nobody from here on can raise the sum to 1
        rows = basis[cell[order[starts[one] : starts[one + 1]]]]
        largest = np.sort([*largest, np.linalg.eigvalsh(rows @ rows.T)[-1]])[1:]
        if largest.sum() >= 1 - ROUNDING:
            return False
    return True
