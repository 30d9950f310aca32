"""Splits of labelled slots. Each keeps a participant whole and both classes in proportion."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from core.base.errors import HeedlabError

TRAIN, VALID, TEST = 0, 1, 2
FOLDS = 5
REPEATS = 10  # of the split into 70% and 30%


def deal(participants: np.ndarray, labels: np.ndarray, shares: Sequence[float], seed: int) -> np.ndarray:
    """Deal participants into parts of the sizes in `shares`, and return each row's part.

    Participants come in a seeded random order, and each joins the part that most lacks their classes.
    """
    people, person = np.unique(participants, return_inverse=True)
    if len(people) < len(shares):
        raise HeedlabError(
            f"Too little data: this split needs labels from {len(shares)} participants or more, "
            f"and there are {len(people)}."
        )
    counts = np.zeros((len(people), 2))
    np.add.at(counts, (person, np.asarray(labels, int)), 1)
    wanted = np.outer(shares, np.maximum(counts.sum(axis=0), 1))
    held = np.zeros_like(wanted)
    part = np.empty(len(people), int)
    for dealt, one in enumerate(np.random.default_rng(seed).permutation(len(people))):
        # How much each part's sum of held² / wanted would grow. That sum is least when all are equally full.
        cost = (counts[one] * (2 * held + counts[one]) / wanted).sum(axis=1)
        empty = ~held.any(axis=1)
        if empty.sum() == len(people) - dealt:  # only just enough people are left to give each part one
            cost[~empty] = np.inf
        part[one] = cost.argmin()
        held[part[one]] += counts[one]
    return part[person]


@dataclass(frozen=True)
class Split:
    """A way of splitting labelled slots into training, validation and test parts."""

    title: str
    # From participants, labels and a seed, to [splits, rows] of TRAIN, VALID or TEST.
    split: Callable[[np.ndarray, np.ndarray, int], np.ndarray]
    pooled: bool = True  # figures are of all test rows together, not the mean of each split's


def _folds(participants: np.ndarray, labels: np.ndarray, seed: int) -> np.ndarray:
    fold = deal(participants, labels, [1 / FOLDS] * FOLDS, seed)
    return np.where(fold == np.arange(FOLDS)[:, None], TEST, TRAIN)


def _three_way(participants: np.ndarray, labels: np.ndarray, seed: int) -> np.ndarray:
    """One split into 60%, 10% and 30%, as in section 4 of Arapakis and Leiva (2020)."""
    return deal(participants, labels, [0.6, 0.1, 0.3], seed)[None]


def _repeated(participants: np.ndarray, labels: np.ndarray, seed: int) -> np.ndarray:
    """Ten splits into 70% and 30%, as in section 5 of Arapakis, Penta, Joho and Leiva (2020)."""
    parts = [deal(participants, labels, [0.7, 0.3], REPEATS * seed + turn) for turn in range(REPEATS)]
    return np.where(np.array(parts) == 0, TRAIN, TEST)


SPLITS = {
    "folds": Split("five folds by participant", _folds),
    "60-10-30": Split("one stratified 60-10-30 split by participant", _three_way),
    "10x70-30": Split("the mean of ten stratified 70-30 splits by participant", _repeated, pooled=False),
}
