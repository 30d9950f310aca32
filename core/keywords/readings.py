"""What the readers of one text did, by word and by term."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from core.keywords.document import Document
from core.recordings.words import WordMeasures

# A reader who selected nothing is still unless the pointer read this much, or passed this share of the text.
MOVED_WORDS, MOVED_S = 2, 1.5
MOVED_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Readings:
    """The fields of WordMeasures, each as [readers, words]."""

    document: Document
    dwell_s: np.ndarray
    passes: np.ndarray
    selections: np.ndarray
    picked: np.ndarray
    parked_s: np.ndarray
    parked_passes: np.ndarray

    @classmethod
    def of(cls, document: Document, readers: Sequence[WordMeasures]) -> Self:
        shape = len(readers), len(document.words)
        columns = {
            name: np.array([getattr(reader, name) for reader in readers], np.float32).reshape(shape)
            for name in WordMeasures.__dataclass_fields__
        }
        return cls(document, **columns)

    def __len__(self) -> int:
        return len(self.dwell_s)

    def reader(self, index: int) -> WordMeasures:
        return WordMeasures(*(getattr(self, name)[index] for name in WordMeasures.__dataclass_fields__))

    def only(self, readers: Sequence[int] | np.ndarray) -> Self:
        return replace(
            self, **{name: getattr(self, name)[readers] for name in WordMeasures.__dataclass_fields__}
        )

    def with_parked(self) -> Self:
        """As the paper's tracker would have it, which had no rule for a parked pointer."""
        return replace(self, dwell_s=self.dwell_s + self.parked_s, passes=self.passes + self.parked_passes)

    @cached_property
    def lengths(self) -> np.ndarray:
        """Of each word, in characters."""
        document = self.document
        return np.array([len(document.tokenizer.bare(document.written[token])) for token in document.words])

    @cached_property
    def moved(self) -> np.ndarray:
        """For each reader, whether the pointer did more than cross the text on its way to Finish."""
        touched = np.count_nonzero(self.passes, axis=1)
        read = (self.dwell_s.sum(axis=1) >= MOVED_S) | (touched >= MOVED_SHARE * len(self.lengths))
        return (read & (touched >= MOVED_WORDS)) | self.selections.any(axis=1)
