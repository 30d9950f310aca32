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
    from scipy.sparse import csr_array, hstack  # scoring reads cards, and must not wait for SciPy to load

    known = rows[column].notna().to_numpy()
    group, names = pd.factorize(rows[by][known], sort=True)
    weight = SENSITIVITY[column](rows[column].to_numpy(float)[known]) / np.bincount(group)[group]
    kind, kinds = pd.factorize(rows.kind)
    of_kinds = np.array([error.kinds.get(name, error.other_kind) for name in kinds])
    place = pd.factorize(pd.factorize(rows.slot)[0][known] * len(names) + group)[0]
    common = np.zeros(len(group), int)
    parts = (
        (error.overall, common),
        (error.exposure * (rows.basis == EXPOSURE).to_numpy()[known], common),
        (of_kinds[kind[known]], kind[known]),
        (error.group, group),
        (error.place, place),
    )
    blocks = [
        csr_array((deviation * weight, (group, source)), (len(names), source.max(initial=0) + 1))
        for deviation, source in parts
    ]
    return hstack(blocks, format="csr")
