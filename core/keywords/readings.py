"""What the readers of one text did, by word and by term."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from core.keywords.document import Document
from core.recordings.reading import Reading, all_stays, measure_table
from core.recordings.reading_times import DEFAULT_THRESHOLDS, ReadingTimes, Thresholds, times_of_readers

# A reader who selected nothing is still unless the pointer read this much, or passed this share of the text.
MOVED_WORDS, MOVED_S = 2, 1.5
MOVED_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Readings:
    """The fields of WordMeasures, each as [readers, words]. A table is made when it is first asked for."""

    document: Document
    readers: Sequence[Reading]
    counts_parked: bool = False  # whether `dwell_s` and `passes` include those of a parked pointer

    def __len__(self) -> int:
        return len(self.readers)

    def only(self, readers: Sequence[int] | np.ndarray) -> Self:
        return replace(self, readers=[self.readers[row] for row in np.arange(len(self))[readers]])

    def with_parked(self) -> Self:
        """As the paper's tracker would have it, which had no rule for a parked pointer."""
        return replace(self, counts_parked=True)

    def times(
        self, thresholds: Thresholds = DEFAULT_THRESHOLDS, first_word: np.ndarray | None = None
    ) -> ReadingTimes:
        """The reading times, each as [readers, words]. `first_word` makes regions, as in `region_times`."""
        first_word = np.arange(len(self.document.words)) if first_word is None else first_word
        return times_of_readers(*all_stays(self.readers), len(self), first_word, thresholds)

    @cached_property
    def dwell_s(self) -> np.ndarray:
        return self._table("dwell_s") + self.parked_s if self.counts_parked else self._table("dwell_s")

    @cached_property
    def passes(self) -> np.ndarray:
        return self._table("passes") + self.parked_passes if self.counts_parked else self._table("passes")

    @cached_property
    def selections(self) -> np.ndarray:
        return self._table("selections")

    @cached_property
    def picked(self) -> np.ndarray:
        return self._table("picked")

    @cached_property
    def parked_s(self) -> np.ndarray:
        return self._table("parked_s")

    @cached_property
    def parked_passes(self) -> np.ndarray:
        return self._table("parked_passes")

    @cached_property
    def lengths(self) -> np.ndarray:
        """Of each word, in characters."""
        document = self.document
        return np.array([len(document.tokenizer.bare(document.written[token])) for token in document.words])

    @cached_property
    def under_spotlight(self) -> np.ndarray:
        """For each reader, whether they could read only where they pointed."""
        return np.array([reader.under_spotlight for reader in self.readers], bool)

    @cached_property
    def moved(self) -> np.ndarray:
        """For each reader, whether the pointer did more than cross the text on its way to Finish."""
        touched = np.count_nonzero(self.passes, axis=1)
        read = (self.dwell_s.sum(axis=1) >= MOVED_S) | (touched >= MOVED_SHARE * len(self.lengths))
        return (read & (touched >= MOVED_WORDS)) | self.selections.any(axis=1) | self._read_by_spotlight()

    def _read_by_spotlight(self) -> np.ndarray:
        """For each reader, whether a spotlight rested on several words. One that is tapped has no dwell."""
        is_read = self.under_spotlight.copy()
        total_ms = self.only(is_read).times().total_ms
        is_read[self.under_spotlight] = np.count_nonzero(total_ms > 0, axis=1) >= MOVED_WORDS
        return is_read

    def _table(self, name: str) -> np.ndarray:
        return measure_table(self.readers, name, len(self.document.words))
