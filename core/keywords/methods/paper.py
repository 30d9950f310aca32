"""He and Takaku, "Keyword extraction method using users' mouse behavior", with nothing added."""

import numpy as np

from core.keywords.candidates import Candidates, Weights, top_of
from core.keywords.document import Unit
from core.keywords.readings import Readings

SELECTION_POINTS = 0.6  # the paper's p
LIST_LENGTH = 20  # a reader's top terms, among which the multi-reader form looks for agreement


def weigh(readings: Readings, unit: Unit, together: bool) -> Weights:
    """Equation 2: W = D/L + tf + 0.6 C, for each reader or as the mean of those who have a ranking.

    D is in seconds and L in characters as written, so forms of a term add up their own D/L. tf is the
    passes over the term, divided by the number of the text's words that are not stop words (equation 1).
    The paper has no phrases: a noun phrase gets the sum over its words, where they stand in it.
    """
    candidates = Candidates.plain(readings.document, unit)
    content_words = max(sum(map(bool, readings.document.terms)), 1)
    parts = {
        "dwell": candidates.total(readings.dwell_s / readings.lengths),
        "passes": candidates.total(readings.passes) / content_words,
        "selections": SELECTION_POINTS * candidates.total(readings.selections),
    }
    each = Weights(candidates.terms, parts)
    return _mean(each) if together else each


def weigh_multi(readings: Readings, unit: Unit, together: bool) -> Weights:
    """The weights of `weigh`, raised by the readers' `agreement`."""
    each = weigh(readings, unit, together=False)
    terms, parts = _mean(each) if together else each
    return Weights(terms, parts | {"agreement": np.broadcast_to(agreement(each.total), parts["dwell"].shape)})


def agreement(totals: np.ndarray) -> np.ndarray:
    """Section 3.3: a term in at least half of the readers' top 20 gains the number of those lists.

    `totals` are the weights as [readers, terms]. A reader whose pointer met no term has no list.
    """
    top, has_weight = top_of(totals, LIST_LENGTH)
    lists_with_term = np.bincount(top[has_weight], minlength=totals.shape[1])
    lists = has_weight.any(axis=1).sum()
    return np.where(2 * lists_with_term >= lists, lists_with_term, 0.0)


def _mean(each: Weights) -> Weights:
    """One ranking, which is the mean over the readers whose pointer met a term."""
    readers = max(each.total.any(axis=1).sum(), 1)
    parts = {name: part.sum(axis=0, keepdims=True) / readers for name, part in each.parts.items()}
    return Weights(each.terms, parts)
