"""Heedlab's ranking from the text alone, by the fitted keyphrase model.

The model gives each phrase a chance of being a keyphrase. A word gets those of the phrases it is in.
"""

import numpy as np

from core.keywords.document import Document, Scores, Unit
from core.keywords.features import describe
from core.keywords.model import KeywordModel, shipped_model
from core.keywords.ngrams import Ngrams

# These two are not fitted. They are round numbers that were chosen on Inspec's training abstracts.
WHOLE_PHRASE_WEIGHT = 2  # for a whole noun phrase of several words, which reads better than its parts
COVERED_WEIGHT = 0.5  # what a phrase keeps if better phrases already hold its words, wherever it stands
ABSTRACT_TOKENS = 500  # nearly every abstract is shorter


def weigh(document: Document, unit: Unit, model: KeywordModel | None = None) -> Scores:
    """The best term gets 1. The model is the one that ships, unless another is given."""
    if not document.ngrams.terms:
        return {}
    model, features = model or shipped_model(), describe(document)
    scores = model.scores(features)
    chances = np.exp(scores - scores.max(), dtype=float)
    favours_whole_phrases = len(document.tags) <= ABSTRACT_TOKENS or model.favours_whole_phrases_in_long_texts
    if unit == "phrase" and document.has_word_classes and favours_whole_phrases:
        chances *= WHOLE_PHRASE_WEIGHT ** (features["whole_noun_phrase"] * ~features["one_word"])
    if unit == "word":
        terms, weights = list(document.first), _of_words(document, chances)
    else:
        terms, weights = document.ngrams.terms, _less_covered(document.ngrams, chances)
    return dict(zip(terms, (weights / weights.max()).tolist(), strict=True))


def _of_words(document: Document, chances: np.ndarray) -> np.ndarray:
    """Each phrase's chance is spread over its uses, and each use hands its part to every word in it."""
    ngrams = document.ngrams
    use, token = ngrams.tokens_of_uses
    by_use = (chances / np.bincount(ngrams.phrase))[ngrams.phrase]
    number = {term: index for index, term in enumerate(document.first, 1)}  # 0 stands for any stop word
    word = np.array([number.get(term, 0) for term in document.terms])
    return np.bincount(word[token], by_use[use])[1:]


def _less_covered(ngrams: Ngrams, chances: np.ndarray) -> np.ndarray:
    """Lower "compliance" and "compliance unit" where they only ever stand in "regulatory compliance unit"."""
    use, token = ngrams.tokens_of_uses
    is_best_there = ngrams.best_at_tokens(chances)[token] == ngrams.phrase[use]
    is_covered = np.bincount(use, is_best_there) == 0
    covered_share = np.bincount(ngrams.phrase, is_covered) / np.bincount(ngrams.phrase)
    return chances * COVERED_WEIGHT**covered_share
