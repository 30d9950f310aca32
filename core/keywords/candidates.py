"""The terms that a ranking from readers chooses among, and which of them each word's measures go to."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple, Self

import numpy as np

from core.keywords.document import Document, Scores, Unit

DECIMALS = 7  # weights that agree to so many decimals are equal


class Weights(NamedTuple):
    """What a method makes of each term. There is a ranking for each reader, or one for all."""

    terms: list[str]
    parts: dict[str, np.ndarray]  # each [rankings, terms]; they add up to the weight

    @property
    def total(self) -> np.ndarray:
        return reduce(np.add, self.parts.values())


class Candidates:
    """`owners` has, for each token, the term that its measures go to, or "" for none."""

    def __init__(self, document: Document, terms: list[str], owners: Sequence[str]) -> None:
        self.terms = terms
        column_of = {term: column for column, term in enumerate(terms)}
        self._column_of_word = np.array([column_of.get(owners[token], -1) for token in document.words], int)

    @classmethod
    def plain(cls, document: Document, unit: Unit) -> Self:
        """Words, or noun phrases. A word outside any phrase stands alone, as a reader may single it out."""
        owners = list(document.terms)
        if unit == "phrase":
            for phrase, uses in document.noun_phrases.items():
                for start, end in uses:
                    owners[start:end] = [phrase] * (end - start)
        return cls(document, list(dict.fromkeys(filter(None, owners))), owners)

    @classmethod
    def best_phrases(cls, document: Document, scores: Scores) -> Self:
        """Phrases that overlap, each with a score. A word's measures go to the best one that it stands in."""
        ngrams = document.ngrams
        best = ngrams.best_at_tokens(np.array([scores[term] for term in ngrams.terms]))
        owners = [ngrams.terms[best[token]] if term else "" for token, term in enumerate(document.terms)]
        return cls(document, ngrams.terms, owners)

    def total(self, values: np.ndarray) -> np.ndarray:
        """[readers, words] summed into [readers, terms]."""
        places = np.flatnonzero((values != 0) & (self._column_of_word >= 0))  # most measures are 0
        reader, word = np.divmod(places, values.shape[1])
        cells = reader * len(self.terms) + self._column_of_word[word]
        totals = np.bincount(cells, values.take(places), len(values) * len(self.terms))
        return totals.astype(float, copy=False).reshape(len(values), len(self.terms))


def top_of(weights: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's heaviest columns, the earlier first among equals, and which of them have any weight."""
    columns = weights.shape[1]
    # One whole number holds both the weight and the column. Sorting those is quicker than a stable `argsort`.
    keys = np.arange(columns) - np.rint(weights * 10**DECIMALS).astype(np.int64) * columns
    top = np.sort(keys, axis=1)[:, :count] % columns
    return top, np.take_along_axis(weights, top, axis=1) > 0
