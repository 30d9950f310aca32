"""What the readers of one text did, by word and by term."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from core.keywords.document import Document
from core.recordings.reading_times import (
    DEFAULT_THRESHOLDS,
    MEASURES,
    ReadingTimes,
    Stays,
    Thresholds,
    reading_times,
    stays_of,
)
from core.recordings.recording import Recording
from core.recordings.timeline import timeline
from core.recordings.words import WordMeasures, word_measures

# A reader who selected nothing is still unless the pointer read this much, or passed this share of the text.
MOVED_WORDS, MOVED_S = 2, 1.5
MOVED_SHARE = 0.25


class Reading(NamedTuple):
    """What one reader did."""

    measures: WordMeasures
    stays: Stays

    @classmethod
    def of(cls, recording: Recording, count: int) -> Self:
        """The reading of a text that has `count` words."""
        line = timeline(recording)
        return cls(word_measures(recording, count, line), stays_of(recording, count, line))


@dataclass(frozen=True, eq=False)
class Readings:
    """The fields of WordMeasures, each as [readers, words], and the stays that reading times come from."""

    document: Document
    dwell_s: np.ndarray
    passes: np.ndarray
    selections: np.ndarray
    picked: np.ndarray
    parked_s: np.ndarray
    parked_passes: np.ndarray
    stays: Sequence[Stays]  # of each reader

    @classmethod
    def of(cls, document: Document, readers: Sequence[Reading]) -> Self:
        shape = len(readers), len(document.words)
        columns = {
            name: np.array([getattr(one.measures, name) for one in readers], np.float32).reshape(shape)
            for name in WordMeasures.__dataclass_fields__
        }
        return cls(document, stays=[one.stays for one in readers], **columns)

    def __len__(self) -> int:
        return len(self.dwell_s)

    def reader(self, index: int) -> Reading:
        measures = WordMeasures(*(getattr(self, name)[index] for name in WordMeasures.__dataclass_fields__))
        return Reading(measures, self.stays[index])

    def only(self, readers: Sequence[int] | np.ndarray) -> Self:
        columns = {name: getattr(self, name)[readers] for name in WordMeasures.__dataclass_fields__}
        return replace(self, stays=[self.stays[row] for row in np.arange(len(self))[readers]], **columns)

    def times(self, thresholds: Thresholds = DEFAULT_THRESHOLDS) -> ReadingTimes:
        """The reading times, each as [readers, words]."""
        shape = len(self), len(self.document.words)
        each = [reading_times(stays, shape[1], thresholds) for stays in self.stays]
        return ReadingTimes(*(np.reshape([getattr(one, name) for one in each], shape) for name in MEASURES))

    def with_parked(self) -> Self:
        """As the paper's tracker would have it, which had no rule for a parked pointer."""
        return replace(self, dwell_s=self.dwell_s + self.parked_s, passes=self.passes + self.parked_passes)

    @cached_property
    def lengths(self) -> np.ndarray:
        """Of each word, in characters."""
        document = self.document
        return np.array([len(document.tokenizer.bare(document.written[token])) for token in document.words])

    @cached_property
    def under_spotlight(self) -> np.ndarray:
        """For each reader, whether they could read only where they pointed."""
        return np.array([stays.under_spotlight for stays in self.stays], bool)

    @cached_property
    def moved(self) -> np.ndarray:
        """For each reader, whether the pointer did more than cross the text on its way to Finish."""
        touched = np.count_nonzero(self.passes, axis=1)
        read = (self.dwell_s.sum(axis=1) >= MOVED_S) | (touched >= MOVED_SHARE * len(self.lengths))
        return (read & (touched >= MOVED_WORDS)) | self.selections.any(axis=1) | self._read_by_spotlight()

    def _read_by_spotlight(self) -> np.ndarray:
        """For each reader, whether a spotlight rested on several words. One that is tapped has no dwell."""
        counted = (stays.counted(DEFAULT_THRESHOLDS) for stays in self.stays)
        return np.array([one.under_spotlight and len(set(one.word)) >= MOVED_WORDS for one in counted], bool)
