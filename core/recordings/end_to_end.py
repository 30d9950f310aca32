"""The events of several recordings, end to end.

NumPy takes about as long over a hundred values as over one, so short recordings are best read together.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.base.chunks import chunks_by_weight
from core.recordings.recording import Kind, Recording

APART_MS = 2**33  # between the starts of two recordings on the shared clock; longer than any of them
MOST_ROWS = 20_000  # more than this would no longer fit in the processor's cache


@dataclass(frozen=True, eq=False)
class EndToEnd:
    """A row for each event. Each recording gets a first row of its own, which gives its window's size."""

    recordings: Sequence[Recording]
    first: np.ndarray  # each recording's first row
    lengths: np.ndarray  # how many rows each has
    is_first: np.ndarray
    t: np.ndarray  # on a shared clock, on which recording i starts at i * APART_MS
    kind: np.ndarray
    xy: np.ndarray  # [rows, 2]

    @classmethod
    def of(cls, recordings: Sequence[Recording]) -> Self:
        lengths = np.array([len(recording.events) + 1 for recording in recordings])
        ends = lengths.cumsum()
        first, rows = ends - lengths, ends[-1]
        is_first, t = np.zeros(rows, bool), np.zeros(rows, np.int64)
        kind, xy = np.empty(rows, np.uint8), np.empty((rows, 2), np.float32)
        for recording, start, end in zip(recordings, (first + 1).tolist(), ends.tolist(), strict=True):
            events, its = recording.events, slice(start, end)
            t[its], kind[its], xy[its, 0], xy[its, 1] = events.t, events.kind, events.x, events.y
        t += (np.arange(len(recordings)) * APART_MS).repeat(lengths)
        is_first[first], kind[first] = True, Kind.RESIZE.value
        xy[first] = [recording.viewport for recording in recordings]
        return cls(recordings, first, lengths, is_first, t, kind, xy)

    def is_any(self, *kinds: Kind) -> np.ndarray:
        """Which rows are of one of these kinds."""
        found = self.kind == kinds[0].value
        for kind in kinds[1:]:
            found |= self.kind == kind.value
        return found

    def held(self, values: np.ndarray, happened: np.ndarray) -> np.ndarray:
        """For each row, the value in the last row up to it in which something happened.

        Until it has happened in a recording, that is the value in the recording's first row.
        """
        rows = np.concatenate((happened | self.is_first, [True])).nonzero()[0]
        return values.take(rows[:-1], axis=0).repeat(rows[1:] - rows[:-1], axis=0)

    def in_each(self, happened: np.ndarray) -> np.ndarray:
        """For each recording, whether something happened in any of its rows."""
        return np.logical_or.reduceat(happened, self.first)

    def repeated(self, values: np.ndarray) -> np.ndarray:
        """From a value for each recording, that value for each of its rows."""
        return values.repeat(self.lengths)


def end_to_end(recordings: Sequence[Recording]) -> Iterator[EndToEnd]:
    """The recordings in order, as many together as are quick to read."""
    return map(EndToEnd.of, chunks_by_weight(recordings, lambda one: len(one.events) + 1, MOST_ROWS))
