"""How far a model is off for a whole group of slots: the error that more participants do not shrink.

The error is a sum of independent parts. Whatever two groups have in common cancels in the gap between them.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import msgspec
import numpy as np
import pandas as pd

from core.recordings.basis import EXPOSURE

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# For each kind of estimate, how far it moves for one unit of error. A chance errs in log-odds and seconds err
# in proportion, so an estimate of 0 for a slot that nobody could see has no error.
SENSITIVITY: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "p_noticed": lambda chance: chance * (1 - chance),
    "attention_s": lambda seconds: seconds,
}
# What a part is taken to be until labels tell otherwise, in the units of `ModelError`.
UNMEASURED = 0.35


class ModelError(msgspec.Struct, frozen=True):
    """The standard deviation of each part: in log-odds for a chance, and as a share for seconds."""

    overall: float = UNMEASURED  # common to all slots
    exposure: float = UNMEASURED  # common to the slots that are estimated from exposure alone
    kinds: dict[str, float] = {}  # common to the slots of a kind, for each kind that has had labels
    other_kind: float = UNMEASURED
    group: float = UNMEASURED  # common to one group of people, or one condition
    place: float = UNMEASURED  # of one slot in one group


def bias_of_means(rows: pd.DataFrame, by: str, column: str, error: ModelError) -> "csr_array":
    """The `bias` of the `Means` of a column of estimates. The rows have a `basis`, `kind` and `slot`."""
    from scipy.sparse import csr_array  # scoring reads cards, and must not wait for SciPy to load

    estimates = rows[column].to_numpy(float)
    known = ~np.isnan(estimates)
    group, names = pd.factorize(rows[by][known], sort=True)
    weight = SENSITIVITY[column](estimates[known]) / np.bincount(group)[group]
    if not len(names):
        return csr_array((0, 0))
    is_by_exposure = (rows.basis == EXPOSURE).to_numpy()[known]
    kind, kinds = pd.factorize(rows.kind)
    slot, slots = pd.factorize(rows.slot)

    # Rows that agree in all four of these share every error, so each set of them is added up first.
    sizes = len(names), len(kinds), len(slots), 2
    alike, keys = pd.factorize(np.ravel_multi_index((group, kind[known], slot[known], is_by_exposure), sizes))
    group, kind, slot, is_by_exposure = np.array(np.unravel_index(keys, sizes))
    weight = np.bincount(alike, weight)

    of_kinds = np.array([error.kinds.get(name, error.other_kind) for name in kinds])
    common = np.zeros(len(group), int)
    # For each part of the error: its standard deviation, and which of its sources each set has.
    parts = (
        (error.overall, common),
        (error.exposure * is_by_exposure, common),
        (of_kinds[kind], kind),
        (error.group, group),
        (error.place, pd.factorize(slot * len(names) + group)[0]),
    )
    moves, columns, width = [], [], 0
    for deviation, source in parts:
        moves.append(deviation * weight)
        columns.append(width + source)
        width += source.max(initial=0) + 1
    places = np.tile(group, len(parts)), np.concatenate(columns)
    return csr_array((np.concatenate(moves), places), (len(names), width))
