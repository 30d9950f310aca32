"""A text as every keyword method sees it: tokens, terms and candidate phrases."""

from functools import cached_property
from itertools import accumulate, chain, count
from typing import Literal

import regex

from core.base.segmenting import UNSPACED_LANGUAGES, UNSPACED_LETTER
from core.base.words import NEWEST_RULE, WordRule, pieces, tidy, unbreak
from core.keywords import tagging
from core.keywords.chunking import noun_phrases
from core.keywords.detection import detect_language
from core.keywords.languages import language
from core.keywords.ngrams import Ngrams, find_ngrams
from core.keywords.tokens import BREAK, CAPITALISED, LONGEST_REMEMBERED, LOWER, Token, tokenizer

Unit = Literal["word", "phrase"]
Span = tuple[int, int]  # a first token, and the token after the last
Scores = dict[str, float]  # by term, in the order of first appearance

FULL_LINE_SHARE = 0.6  # a line this long beside the text's usual long line was wrapped, not ended
FULL_LINE_CHARACTERS = 25  # and a shorter line than this never was
WIDEST_WRAP_CHARACTERS = 200  # nor was a longer one than this, which is a whole paragraph
USES_COMPARED = 20  # of a phrase, in looking for its spelling in lower case
_SPACE_IN_UNSPACED = regex.compile(rf" (?={UNSPACED_LETTER})|(?<={UNSPACED_LETTER}) ")


class Document:
    """A text in columns, with one entry for each token. `Token` says what each column holds.

    A term is what the methods rank: a word's stem, or a phrase's stems with spaces between.
    """

    def __init__(self, text: str, language_name: str, rule: WordRule = NEWEST_RULE) -> None:
        self.language = language(language_name)
        self.tokenizer = tokenizer(self.language, rule)
        self.is_english = self.language.name == "english"
        chunks = _with_breaks(" ".join(pieces(text, rule))).split()
        tokens = chain.from_iterable(map(self.tokenizer.tokens, chunks))
        columns = tuple(zip(*tokens, strict=True)) or [()] * len(Token._fields)
        written, terms, in_phrase, tags, shapes, idfs = columns
        if max(map(len, chunks), default=0) > LONGEST_REMEMBERED:
            self.tokenizer.tokens.cache_clear()
        self.written: tuple[str, ...] = written
        self.terms: tuple[str, ...] = terms
        self.in_phrase: tuple[str, ...] = in_phrase
        self.tags, self.shapes = "".join(tags), "".join(shapes)
        self.idfs: tuple[float, ...] = idfs
        self.has_word_classes = self.is_english
        if self.is_english:
            self.tags = tagging.settle(self.tags)
        elif self.language.name == "german" and CAPITALISED in self.shapes:
            self.has_word_classes = True
            self.tags = tagging.settle_german(self.tags, written)
            self.shapes = self.shapes.replace(CAPITALISED, LOWER)  # a capital there marks a noun, not a name

    @cached_property
    def first(self) -> dict[str, int]:
        """Each word's term, in order, and the token at which it first stands."""
        first: dict[str, int] = {}
        for token, term in enumerate(self.terms):
            if term and term not in first:
                first[term] = token
        return first

    @cached_property
    def words(self) -> list[int]:
        """The token of each word, as the reading page numbers them. There, AT&T is two words."""
        tokens = (token for token, tag in enumerate(self.tags) if tag != tagging.PUNCTUATION)
        return [token for token in tokens for _ in self.written[token].split("&")]

    @cached_property
    def ngrams(self) -> Ngrams:
        """The phrases that Heedlab's own method chooses among."""
        return find_ngrams(self.in_phrase, self.tags, self.is_english)

    @cached_property
    def noun_phrases(self) -> dict[str, list[Span]]:
        """The phrases that the other methods choose among: each one's term, in order, and where it stands."""
        phrases: dict[str, list[Span]] = {}
        for start, end in noun_phrases(self.tags, self.has_word_classes):
            phrases.setdefault(" ".join(self.terms[start:end]), []).append((start, end))
        return phrases

    def shown(self, term: str, unit: Unit) -> str:
        """The term as the text first writes it, or in lower case if the text also writes it so."""
        if unit == "word":
            form = self.written[self.first[term]]
            return self.tokenizer.bare(form.lower() if form.lower() in self._spellings else form)
        forms = [self.tokenizer.bare(" ".join(self.written[start:end])) for start, end in self._uses(term)]
        form = forms[0].lower() if forms[0].lower() in forms else forms[0]
        return _SPACE_IN_UNSPACED.sub("", form) if self.language.name in UNSPACED_LANGUAGES else form

    def _uses(self, term: str) -> list[Span]:
        """The first few places where a phrase stands, whichever method found it."""
        line, token_at = self._line
        spans: list[Span] = []
        place = line.find(f" {term} ")
        while place >= 0 and len(spans) < USES_COMPARED:
            end = place + len(term) + 1
            if place in token_at and end in token_at:  # else it starts or ends within a hyphenated word
                spans.append((token_at[place], token_at[end]))
            place = line.find(f" {term} ", place + 1)
        return spans

    @cached_property
    def _line(self) -> tuple[str, dict[int, int]]:
        """All tokens as phrases spell them, each after a space, and the token after each such space."""
        spaced = [f" {spelling}" for spelling in self.in_phrase]
        spaces = accumulate(map(len, spaced), initial=0)
        return "".join(spaced) + " ", dict(zip(spaces, count()))

    @cached_property
    def _spellings(self) -> frozenset[str]:
        return frozenset(self.written)


def analyse(text: str, language_name: str | None = None) -> Document:
    """A document from a text as it was typed or copied. Without a language, that is detected."""
    text = unbreak(tidy(text))
    return Document(text, language_name or detect_language(text))


def _with_breaks(text: str) -> str:
    """Mark the end of each paragraph and heading. A line that was only wrapped runs on into the next."""
    if "\n" not in text:
        return text
    lines = [line.strip() for line in text.strip().split("\n")]
    lengths = sorted(len(line) for line in lines if line) or [0]
    usual_long_line = lengths[len(lengths) * 9 // 10]  # not the longest, which may be a row of a table
    full = max(FULL_LINE_SHARE * usual_long_line, FULL_LINE_CHARACTERS)
    return " ".join(
        line if full <= len(line) <= WIDEST_WRAP_CHARACTERS else f"{line} {BREAK}" for line in lines
    )
