"""Rows of browser events from many logs, as NumPy columns that remember where each row was written."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from core.base.errors import HeedlabError


@dataclass(frozen=True)
class Rows:
    """Columns of equal length. The rows of one log stand together, and the logs are in order."""

    files: Sequence[str]  # what messages call each log's file; the only field that is not a column
    log: np.ndarray  # an index into `files`
    line: np.ndarray
    place: np.ndarray  # the row's index in the table that it came from
    t: np.ndarray  # milliseconds, on the log's own clock
    x: np.ndarray
    y: np.ndarray
    kind: np.ndarray  # uint8: a Kind, or a code for an event that is not kept
    is_touch: np.ndarray

    def __len__(self) -> int:
        return len(self.t)

    def take(self, which: np.ndarray) -> Self:
        """The rows that a mask or an array of indexes picks."""
        return replace(self, **{one.name: getattr(self, one.name)[which] for one in fields(self)[1:]})

    def count_by_log(self, which: np.ndarray) -> np.ndarray:
        """For each log, how many of its rows the mask picks."""
        return np.bincount(self.log[which], minlength=len(self.files))

    def follows_in_log(self) -> np.ndarray:
        """For each row, whether the row before it is of the same log."""
        return np.diff(self.log, prepend=-1) == 0

    def refuse(self, bad: np.ndarray, cause: str) -> None:
        """Raise an error that names the first of the rows that the mask picks, if there is one."""
        if bad.any():
            row = bad.argmax()
            raise HeedlabError(f"{self.files[self.log[row]]}, line {self.line[row]}: {cause}.")


def step(column: np.ndarray) -> np.ndarray:
    """Each value less the one before it; 0 for the first."""
    return np.diff(column, prepend=column[:1])
