"""What the keyphrase model knows of each candidate phrase.

No feature names a word, so what the model learns holds for other subjects and other languages. Counts and
places are logarithms, and a feature of a phrase's surroundings is the share of its uses that have it.
"""

import numpy as np

from core.keywords import tagging, tokens
from core.keywords.document import Document
from core.keywords.ngrams import LONGEST_TOKENS

Features = dict[str, np.ndarray]  # one value for each phrase of `Document.ngrams`

TITLE_TOKENS = 25  # about a title, and the start of the first sentence
LEAD_TOKENS = 250  # about an abstract, or the lead of a news story
TEXT_TOKENS = (40, 8000)  # shorter and longer texts count as these, since the model was fitted on no others

_CONTENT = tagging.NOUNS + tagging.ADJECTIVES + tagging.VERBS + tagging.WORDS_OF_REPORT + "REG"
_IN_NOUN_PHRASE = tagging.NOUNS + tagging.ADJECTIVES + "x"


def _kinds(**classes: str) -> np.ndarray:
    """A table with a row for each kind, which says for each letter whether it is of that kind."""
    return np.array([[chr(code) in letters for code in range(128)] for letters in classes.values()])


_TAG_KINDS = _kinds(content=_CONTENT, mark=".", number="#", elided=tagging.AFTER_ELISION)
_SHAPE_KINDS = _kinds(
    capital=tokens.CAPITALISED + tokens.ACRONYM,
    acronym=tokens.ACRONYM,
    sentence_end=tokens.SENTENCE_END,
    opening=tokens.OPENING,
)
_CLASS_KINDS = _kinds(
    noun=tagging.NOUNS + "x",
    adjective=tagging.ADJECTIVES,
    verb=tagging.VERBS + "R",
    participle="EG",
    report=tagging.WORDS_OF_REPORT,
    nominal=_IN_NOUN_PHRASE,
    determiner="d",
    preposition="p",
)


class _Uses:
    """The uses of a document's phrases, with the sums over them that the features need.

    Tokens are numbered from 1 here, so that even the first has a punctuation mark before it.
    """

    def __init__(self, document: Document) -> None:
        ngrams = document.ngrams
        self.phrase, self.start, self.end = ngrams.phrase, ngrams.start + 1, ngrams.end + 1
        self.before, self.last, self.after = self.start - 1, self.end - 1, self.end
        self.counts = np.bincount(self.phrase)
        self._order = np.argsort(self.phrase, kind="stable")
        ends = self.counts.cumsum()
        self._offsets = ends - self.counts
        self.first_use, self.last_use = self._order[self._offsets], self._order[ends - 1]

    def means(self, **values: np.ndarray) -> Features:
        """The mean of each value over each phrase's uses."""
        table = np.array(list(values.values()), np.float32)[:, self._order]
        return dict(zip(values, np.add.reduceat(table, self._offsets, axis=1) / self.counts, strict=True))

    def within(self, kinds: np.ndarray) -> np.ndarray:
        """For each row of values by token, the sum over the tokens of each use."""
        running = kinds.cumsum(axis=-1)
        return running[..., self.last] - running[..., self.before]


def describe(document: Document) -> Features:
    """The features of a document that has at least one phrase. Only English has those of word classes."""
    uses = _Uses(document)
    tags = np.frombuffer(f".{document.tags}.".encode(), np.uint8)
    shapes = np.frombuffer(f".{document.shapes}.".encode(), np.uint8)
    features = _frequency_and_place(document, uses) | _words(document, uses) | _setting(uses, tags, shapes)
    return features | _word_classes(uses, tags) if document.is_english else features


def _frequency_and_place(document: Document, uses: _Uses) -> Features:
    """How often and how early the phrase stands, and how often within one same longer phrase."""
    size = len(document.tags)
    first, last = uses.start[uses.first_use], uses.start[uses.last_use]
    length, count = uses.end - uses.start, uses.counts[uses.phrase]
    counts_at = np.zeros((size + 2, LONGEST_TOKENS + 2), np.float32)  # by first token and length
    counts_at[uses.start, length] = count
    return {
        "text_length": np.full(len(first), np.log(min(max(size, TEXT_TOKENS[0]), TEXT_TOKENS[1]))),
        "uses": np.log(uses.counts),
        "used_once": uses.counts == 1,
        "uses_beside_the_most_used": np.sqrt(uses.counts / uses.counts.max()),
        "uses_in_title": np.log1p(np.bincount(uses.phrase, uses.start <= TITLE_TOKENS)),
        "uses_in_lead": np.log1p(np.bincount(uses.phrase, uses.start <= LEAD_TOKENS)),
        "first_place": np.log(first + 2),
        "first_place_share": first / size,
        "spread": (last - first) / size,
    } | uses.means(
        repeats_with_word_before=np.maximum(counts_at[uses.before, length + 1] - 1, 0) / count,
        repeats_with_word_after=np.maximum(counts_at[uses.start, length + 1] - 1, 0) / count,
    )


def _words(document: Document, uses: _Uses) -> Features:
    """How long the phrase is, and how frequent, early and rare its words are."""
    start, last = uses.start[uses.first_use], uses.last[uses.first_use]
    alone = np.flatnonzero(uses.start == uses.last)  # every content word is also a phrase of one word
    word = uses.phrase[alone]
    by_token = np.zeros((5, len(document.tags) + 2), np.float32)
    is_word, word_uses, word_place, rarity, letters = by_token
    is_word[uses.start[alone]] = 1
    word_uses[uses.start[alone]] = np.log(uses.counts[word])
    word_place[uses.start[alone]] = np.log(start[word] + 2)
    rarity[1:-1] = document.idfs
    letters[1:-1] = np.minimum(np.fromiter(map(len, document.terms), int), 12)
    running = by_token.cumsum(axis=1, dtype=float)
    words, *sums = running[:, last] - running[:, start - 1]
    mean_uses, mean_place, mean_rarity, mean_letters = sums / words
    parts = np.array([term.count(" ") + 1 for term in document.ngrams.terms])  # a hyphen parts words too
    return {
        "one_word": parts == 1,
        "two_words": parts == 2,
        "three_words": parts == 3,
        "five_words_or_more": parts >= 5,
        "hyphenated": parts > last - start + 1,
        "has_stop_word_or_number": words <= last - start,
        "word_uses": mean_uses,
        "first_word_uses": word_uses[start],
        "last_word_uses": word_uses[last],
        "word_first_place": mean_place,
        "word_rarity": mean_rarity,
        "first_word_rarity": rarity[start],
        "last_word_rarity": rarity[last],
        "word_letters": mean_letters,
    }


def _setting(uses: _Uses, tags: np.ndarray, shapes: np.ndarray) -> Features:
    """How the phrase is written, and whether stop words or punctuation set it off from its neighbours."""
    content, mark, number, elided = _TAG_KINDS[:, tags]
    capital, acronym, sentence_end, opening = _SHAPE_KINDS[:, shapes]
    starts_run = ~content[uses.before] | elided[uses.start]
    ends_run = ~content[uses.after] | elided[uses.after]
    starts_sentence = sentence_end[uses.before]
    is_name = capital[uses.start] & capital[uses.last] & ~(starts_sentence & (uses.start == uses.last))
    return uses.means(
        starts_run=starts_run,
        ends_run=ends_run,
        whole_run=starts_run & ends_run,
        starts_sentence=starts_sentence,
        after_mark=mark[uses.before],
        before_mark=mark[uses.after],
        between_marks=mark[uses.before] & mark[uses.after],
        after_bracket=opening[uses.before],
        before_bracket=opening[uses.after],
        ends_in_number=number[uses.last],
        capitalised=is_name,
        capital_at_end_only=capital[uses.last] & ~capital[uses.start],
        in_first_sentence=uses.start < sentence_end[1:].argmax() + 1,
        part_of_name=is_name & ((capital & content)[uses.before] | capital[uses.after]),
        acronym=acronym[uses.start] | acronym[uses.last],
    )


def _word_classes(uses: _Uses, tags: np.ndarray) -> Features:
    """Whether the phrase is a noun phrase, a part of one, or something else."""
    noun, adjective, verb, participle, report, nominal, determiner, preposition = _CLASS_KINDS[:, tags]
    is_noun_phrase = noun[uses.last] & (uses.within(nominal) == uses.end - uses.start)
    return uses.means(
        has_word_classes=np.ones(len(uses.phrase)),
        noun_phrase=is_noun_phrase,
        whole_noun_phrase=is_noun_phrase & ~nominal[uses.before] & ~noun[uses.after],
        ends_in_noun=noun[uses.last],
        ends_in_adjective=adjective[uses.last],
        starts_with_adjective=adjective[uses.start],
        starts_with_participle=participle[uses.start],
        has_verb_or_adverb=uses.within(verb) > 0,
        starts_with_word_of_report=report[uses.start],
        ends_in_word_of_report=report[uses.last],
        after_noun=noun[uses.before],
        after_adjective=adjective[uses.before],
        after_determiner=determiner[uses.before],
        after_preposition=preposition[uses.before],
        before_noun=noun[uses.after],
    )
