"""What the keyphrase model knows of each candidate phrase.

No feature names a word, so what the model learns holds for other subjects and other languages. Counts and
places are logarithms, and a feature of a phrase's surroundings is the share of its uses that have it.
"""

from itertools import repeat
from types import SimpleNamespace

import numpy as np

from core.keywords import tagging, tokens
from core.keywords.document import Document
from core.keywords.ngrams import LONGEST_TOKENS, class_table, codes

Features = dict[str, np.ndarray]  # one value for each phrase of `Document.ngrams`, or for each use of one

TITLE_TOKENS = 25  # about a title, and the start of the first sentence
LEAD_TOKENS = 250  # about an abstract, or the lead of a news story
LONG_WORD_LETTERS = 12  # a longer word counts as this long

# The kinds of token that the features ask about, by the letters of their word classes and of their shapes.
_BY_CLASS = {
    "content": tagging.CONTENT_CLASSES,
    "mark": tagging.PUNCTUATION,
    "number": tagging.NUMBER,
    "joiner": tagging.JOINER,
    "elided": tagging.AFTER_ELISION,
    "noun": tagging.NOUNS + "x",
    "adjective": tagging.ADJECTIVES,
    "nominal": tagging.NOUNS + "x" + tagging.ADJECTIVES,
    "verb_or_adverb": tagging.VERBS + "R",
    "participle": "EG",
    "of_report": tagging.WORDS_OF_REPORT,
    "determiner": "d",
    "preposition": "p",
}
_BY_SHAPE = {
    "capital": tokens.CAPITALISED + tokens.ACRONYM,
    "acronym": tokens.ACRONYM,
    "sentence_end": tokens.SENTENCE_END,
    "bracket": tokens.OPENING,
}
_CLASS_TABLES = np.array([class_table(letters) for letters in _BY_CLASS.values()])
_SHAPE_TABLES = np.array([class_table(letters) for letters in _BY_SHAPE.values()])
_KINDS = [*_BY_CLASS, *_BY_SHAPE]


def _by_kind(rows: np.ndarray) -> SimpleNamespace:
    """Name the rows of [kinds, tokens], so that `.noun` says which of the tokens are nouns."""
    return SimpleNamespace(**dict(zip(_KINDS, rows, strict=True)))


class _Uses:
    """The uses of a document's phrases, phrase by phrase, and the kinds of token in and around each use.

    Tokens are numbered from 1 here, so that even the first has a punctuation mark before it.
    """

    def __init__(self, document: Document) -> None:
        ngrams = document.ngrams
        order = ngrams.phrase.argsort(kind="stable")
        self.phrase = ngrams.phrase[order]
        self.start, self.end = ngrams.start[order] + 1, ngrams.end[order] + 1
        self.length = self.end - self.start
        self.counts = np.bincount(self.phrase)
        self.last_use = self.counts.cumsum() - 1
        self.first_use = self.last_use - self.counts + 1

        by_class = _CLASS_TABLES.take(codes(f".{document.tags}."), axis=1)
        kinds = np.concatenate((by_class, _SHAPE_TABLES.take(codes(f".{document.shapes}."), axis=1)))
        self.all_tokens = _by_kind(kinds)
        self.before, self.first, self.last, self.after = (
            _by_kind(kinds.take(token, axis=1))
            for token in (self.start - 1, self.start, self.end - 1, self.end)
        )

    def means(self, by_use: Features) -> Features:
        """The mean of each value over each phrase's uses."""
        sums = np.add.reduceat(np.array(list(by_use.values()), np.float32), self.first_use, axis=1)
        return dict(zip(by_use, sums / self.counts.astype(np.float32), strict=True))

    def within(self, is_of_kind: np.ndarray) -> np.ndarray:
        """For each use, how many of its tokens are of a kind."""
        running = is_of_kind.cumsum()
        return running[self.end - 1] - running[self.start - 1]


def describe(document: Document) -> Features:
    """The features of a document that has at least one phrase. Not all languages have word classes."""
    uses = _Uses(document)
    by_use = _repeats(document, uses) | _setting(uses)
    if document.has_word_classes:
        by_use |= _word_classes(uses)
    return _frequency_and_place(document, uses) | _words(document, uses) | uses.means(by_use)


def _frequency_and_place(document: Document, uses: _Uses) -> Features:
    """How often and how early the phrase stands."""
    size = len(document.tags)
    first, last = uses.start[uses.first_use], uses.start[uses.last_use]
    return {
        "uses": np.log(uses.counts),
        "used_once": uses.counts == 1,
        "uses_beside_the_most_used": np.sqrt(uses.counts / uses.counts.max()),
        "uses_in_title": np.log1p(np.bincount(uses.phrase, uses.start <= TITLE_TOKENS)),
        "uses_in_lead": np.log1p(np.bincount(uses.phrase, uses.start <= LEAD_TOKENS)),
        "first_place": np.log(first + 2),
        "first_place_share": first / size,
        "spread": (last - first) / size,
    }


def _words(document: Document, uses: _Uses) -> Features:
    """How long the phrase is, and how frequent, early and rare its words are."""
    start, last = uses.start[uses.first_use], uses.end[uses.first_use] - 1
    is_alone = uses.length == 1  # every content word is also a phrase of one word
    token, word = uses.start[is_alone], uses.phrase[is_alone]
    by_token = np.zeros((5, len(document.tags) + 2))
    is_word, word_uses, word_place, rarity, letters = by_token
    is_word[token] = 1
    word_uses[token] = np.log(uses.counts[word])
    word_place[token] = np.log(start[word] + 2)
    rarity[1:-1] = document.idfs
    letters[1:-1] = np.minimum(np.fromiter(map(len, document.terms), int), LONG_WORD_LETTERS)
    running = by_token.cumsum(axis=1)
    sums = running.take(last, axis=1) - running.take(start - 1, axis=1)
    words = sums[0]
    mean_uses, mean_place, mean_rarity, mean_letters = sums[1:] / words
    # A joiner does not count, so that "sistema de salud" is two words, as "health system" is.
    joiners = uses.within(uses.all_tokens.joiner)[uses.first_use]
    length = uses.length[uses.first_use] - joiners
    spaces = np.fromiter(map(str.count, document.ngrams.terms, repeat(" ")), int)  # a hyphen is a space there
    parts = spaces + 1 - joiners
    return {
        "one_word": parts == 1,
        "two_words": parts == 2,
        "three_words": parts == 3,
        "five_words_or_more": parts >= 5,
        "hyphenated": parts > length,
        "has_stop_word_or_number": words < length,
        "word_uses": mean_uses,
        "first_word_uses": word_uses[start],
        "last_word_uses": word_uses[last],
        "word_first_place": mean_place,
        "word_rarity": mean_rarity,
        "first_word_rarity": rarity[start],
        "last_word_rarity": rarity[last],
        "word_letters": mean_letters,
    }


def _repeats(document: Document, uses: _Uses) -> Features:
    """For each use, the share of the phrase's uses that repeat it with the same word before, or after.

    A joiner is passed over, so the word before "salud" in "sistema de salud" is "sistema".
    """
    count = uses.counts[uses.phrase]
    other_uses = np.zeros((len(document.tags) + 2, LONGEST_TOKENS + 3), np.float32)
    other_uses[uses.start, uses.length] = count - 1  # by first token and length
    back, on = 1 + uses.before.joiner, 1 + uses.after.joiner
    return {
        "repeats_with_word_before": other_uses[uses.start - back, uses.length + back] / count,
        "repeats_with_word_after": other_uses[uses.start, uses.length + on] / count,
    }


def _setting(uses: _Uses) -> Features:
    """For each use, how it is written, and whether stop words or marks set it off from its neighbours."""
    before, first, last, after = uses.before, uses.first, uses.last, uses.after
    starts_run = ~before.content | first.elided
    ends_run = ~after.content | after.elided
    is_name = first.capital & last.capital & ~(before.sentence_end & (uses.length == 1))
    return {
        "starts_run": starts_run,
        "ends_run": ends_run,
        "whole_run": starts_run & ends_run,
        "starts_sentence": before.sentence_end,
        "in_first_sentence": uses.start <= uses.all_tokens.sentence_end[1:].argmax(),
        "after_mark": before.mark,
        "before_mark": after.mark,
        "between_marks": before.mark & after.mark,
        "after_bracket": before.bracket,
        "before_bracket": after.bracket,
        "ends_in_number": last.number,
        "capitalised": is_name,
        "capital_at_end_only": last.capital & ~first.capital,
        "part_of_name": is_name & ((before.capital & before.content) | after.capital),
        "acronym": first.acronym | last.acronym,
    }


def _word_classes(uses: _Uses) -> Features:
    """For each use, whether it is a noun phrase, a part of one, or something else."""
    before, first, last, after = uses.before, uses.first, uses.last, uses.after
    is_noun_phrase = last.noun & (uses.within(uses.all_tokens.nominal) == uses.length)
    return {
        "noun_phrase": is_noun_phrase,
        "whole_noun_phrase": is_noun_phrase & ~before.nominal & ~after.noun,
        "ends_in_noun": last.noun,
        "ends_in_adjective": last.adjective,
        "starts_with_adjective": first.adjective,
        "starts_with_participle": first.participle,
        "has_verb_or_adverb": uses.within(uses.all_tokens.verb_or_adverb) > 0,
        "starts_with_word_of_report": first.of_report,
        "ends_in_word_of_report": last.of_report,
        "after_noun": before.noun,
        "after_adjective": before.adjective,
        "after_determiner": before.determiner,
        "after_preposition": before.preposition,
        "before_noun": after.noun,
    }
