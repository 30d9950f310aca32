"""He and Takaku's evaluation (sections 4.4 and 5): each method against each reader's own list."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from core.keywords.candidates import Weights, top_of
from core.keywords.methods import METHODS, blend, paper
from core.keywords.reading_ranking import weights
from core.keywords.readings import Readings
from core.keywords.scores import ABOUT_READER, CUTS, TITLES, Scores
from core.keywords.study import StudyText

# The one method in which a reader's own ranking changes if the still readers are left out.
BY_AGREEMENT = "paper-multi"


class Evaluation(NamedTuple):
    with_still: Scores
    without_still: Scores  # as in the paper


def evaluate(texts: Iterable[StudyText]) -> Evaluation:
    """Score every method on each reading whose reader listed words."""
    by_text = [_evaluate_text(text) for text in texts if text.readings.document.first and any(text.lists)]
    return Evaluation(
        Scores.joined([one.with_still for one in by_text]),
        Scores.joined([one.without_still for one in by_text]),
    )


def _evaluate_text(text: StudyText) -> Evaluation:
    readings, moved = text.readings, text.readings.moved
    is_listed = _listed_table(text.lists, readings.document.first)
    own = {name: weights(readings, name, "word", together=False) for name in METHODS if name != BY_AGREEMENT}
    totals = _totals(readings, own)
    hits, found = np.stack([_count(totals[name], is_listed) for name in TITLES], axis=1)
    about = text.readers[ABOUT_READER].assign(
        text=text.name, moved=moved, movement=readings.passes.sum(axis=1)
    )
    everyone = Scores(about, hits, found, np.array([len(terms) for terms in text.lists]))

    movers, row = everyone.only(moved), list(TITLES).index(BY_AGREEMENT)
    of_movers = totals["paper"][moved]
    movers.hits[row], movers.found[row] = _count(of_movers + paper.agreement(of_movers), is_listed[moved])
    return Evaluation(everyone.only(everyone.wanted > 0), movers.only(movers.wanted > 0))


def _totals(readings: Readings, own: Mapping[str, Weights]) -> dict[str, np.ndarray]:
    """The weights of the text's words by each of TITLES, as [readers, terms] or as one row for all.

    The variants are made from the parts of each reader's `own` weights, so that nothing is weighed twice.
    """
    totals = {name: weighed.total for name, weighed in own.items()}
    text_only = own["heedlab"].parts["text"][:1]
    variants = {
        BY_AGREEMENT: totals["paper"] + paper.agreement(totals["paper"]),
        "heedlab-all": sum(blend.pooled(own["heedlab"].parts, readings.moved.sum()).values(), text_only),
        "heedlab-text": text_only,
    }
    return totals | variants | own["paper"].parts


def _listed_table(lists: Sequence[frozenset[str]], terms: Iterable[str]) -> np.ndarray:
    """Whether each reader listed each of the text's terms, as [readers, terms]."""
    column_of = {term: column for column, term in enumerate(terms)}
    columns = np.fromiter(map(column_of.get, chain.from_iterable(lists), repeat(-1)), int)
    rows = np.repeat(np.arange(len(lists)), [len(listed) for listed in lists])
    table = np.zeros((len(lists), len(column_of)), bool)
    table[rows[columns >= 0], columns[columns >= 0]] = True
    return table


def _count(totals: np.ndarray, is_listed: np.ndarray) -> np.ndarray:
    """Count each reader's top terms that they listed, and all their top terms, as [2, CUTS, readers]."""
    top, has_weight = top_of(totals, max(CUTS))
    is_hit = np.take_along_axis(is_listed, top, axis=1) & has_weight
    flags = np.stack([is_hit, np.broadcast_to(has_weight, is_hit.shape)])
    last_of_cut = np.minimum(CUTS, top.shape[1]) - 1
    return flags.cumsum(axis=2, dtype=np.int16)[:, :, last_of_cut].transpose(0, 2, 1)
