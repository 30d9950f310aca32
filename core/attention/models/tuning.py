"""The rows on which a family tunes itself. They never include a participant who is in the test part."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.attention.models.family import Labelled
from core.attention.training.splits import deal
from core.base.errors import HeedlabError

SINGLE_FOLD_SHARES = (0.2, 0.8)  # to judge on, and to learn from


@dataclass(frozen=True, eq=False)
class TrainingRows:
    """A family's encoded inputs with their labels. A row is a slot, or several that look the same."""

    inputs: np.ndarray
    labels: np.ndarray  # float32; a share of the slots, where a row stands for several
    weights: np.ndarray  # float32, how many slots a row stands for

    def __len__(self) -> int:
        return len(self.labels)

    @classmethod
    def of(cls, inputs: np.ndarray, labels: np.ndarray) -> Self:
        return cls(inputs, labels.astype(np.float32), np.ones(len(labels), np.float32))

    def take(self, which: np.ndarray) -> Self:
        return type(self)(self.inputs[which], self.labels[which], self.weights[which])

    def merged(self) -> Self:
        """Join neighbouring rows that have the same input, which saves most of the work on a long page."""
        flat = self.inputs.reshape(len(self), -1)
        starts = np.flatnonzero(np.append(True, (flat[1:] != flat[:-1]).any(axis=1)))
        weights = np.add.reduceat(self.weights, starts)
        return type(self)(
            self.inputs[starts], np.add.reduceat(self.labels * self.weights, starts) / weights, weights
        )


def tuning_pairs(
    rows: TrainingRows,
    train: Labelled,
    validation: Labelled | None,
    as_rows: Callable[[Labelled], TrainingRows],
    folds: int,
    seed: int,
) -> list[tuple[TrainingRows, TrainingRows]]:
    """Pairs of rows to learn from and rows to judge on: the split's validation part, or else folds.

    One fold means a single held-out fifth.
    """
    if validation is not None:
        return [(rows, as_rows(validation))]
    people = len(set(train.participants))
    if people < 2:
        raise HeedlabError(
            "Too little data: this model tunes itself on participants that it sets aside, "
            "so it needs two or more to train on."
        )
    parts = min(folds, people)
    fold = deal(
        train.participants, train.labels, [1 / parts] * parts if parts > 1 else SINGLE_FOLD_SHARES, seed
    )
    return [(rows.take(fold != index), rows.take(fold == index)) for index in range(parts)]
