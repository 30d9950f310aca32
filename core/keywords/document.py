"""A text as every keyword method sees it: tokens, terms and candidate phrases."""

from functools import cached_property
from itertools import chain
from typing import Literal

from core.base.words import tidy, unbreak
from core.keywords import tagging
from core.keywords.languages import detect_language, language

Unit = Literal["word", "phrase"]
Scores = dict[str, float]  # by term, in the order of first appearance
BREAK = "¶"


class Document:
    """Columns with one entry for each word or punctuation mark.

    A term is a word's stem, or a phrase's stems with spaces between. Stop words and numbers have none.
    """

    def __init__(self, text: str, language_name: str) -> None:
        self.language = language(language_name)
        tokens = chain.from_iterable(map(self.language.__getitem__, _with_breaks(text).split()))
        written, terms, tags, idfs = tuple(zip(*tokens, strict=True)) or ((), (), (), ())
        self.written: tuple[str, ...] = written
        self.terms: tuple[str, ...] = terms
        self.idfs: tuple[float, ...] = idfs
        self._tags = "".join(tags)

    @cached_property
    def tags(self) -> str:
        """Each token's class, as in core.keywords.tagging."""
        return tagging.settle(self._tags)

    @cached_property
    def first(self) -> dict[str, int]:
        """Each word's term, in order, and the token at which it first stands."""
        first = dict.fromkeys(self.terms, 0)
        first.update(zip(reversed(self.terms), range(len(self.terms) - 1, -1, -1), strict=True))
        first.pop("", None)
        return first

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """The token ranges of the candidate phrases."""
        pattern = tagging.NOUN_PHRASE if self.language.name == "english" else tagging.CONTENT_RUN
        return [match.span() for match in pattern.finditer(self.tags)]

    @cached_property
    def phrases(self) -> dict[str, list[tuple[int, int]]]:
        """Each candidate phrase's term, in order, and the token ranges at which it stands."""
        phrases: dict[str, list[tuple[int, int]]] = {}
        for span in self.spans:
            phrases.setdefault(" ".join(self.terms[span[0] : span[1]]), []).append(span)
        return phrases

    @cached_property
    def words(self) -> list[int]:
        """The token of each word, as the reading page numbers them."""
        return [index for index, tag in enumerate(self._tags) if tag != "."]

    @cached_property
    def _spellings(self) -> frozenset[str]:
        return frozenset(self.written)

    def shown(self, term: str, unit: Unit) -> str:
        """The term as the text first writes it, or in lower case if the text also writes it so."""
        if unit == "phrase" and term in self.phrases:
            forms = [" ".join(self.written[start:end]) for start, end in self.phrases[term]]
            lower = forms[0].lower()
            return self.language.bare(lower if lower in forms else forms[0])
        form = self.written[self.first[term]]
        return self.language.bare(form.lower() if form.lower() in self._spellings else form)

    def summed(self, scores: Scores, unit: Unit) -> Scores:
        """Scores of words in this unit: a phrase gets the sum of its words' scores."""
        if unit == "word":
            return scores
        return {
            phrase: sum([scores.get(term, 0) for term in dict.fromkeys(self.terms[slice(*spans[0])])])
            for phrase, spans in self.phrases.items()
        }


def analyse(text: str, language_name: str | None = None) -> Document:
    """A document from a text as it was typed or copied. Without a language, that is detected."""
    text = unbreak(tidy(text))
    return Document(text, language_name or detect_language(text))


def _with_breaks(text: str) -> str:
    """Mark the end of a paragraph or a short line, such as a heading. Phrases run over wrapped lines."""
    if "\n" not in text:
        return text
    lines = [line.strip() for line in text.strip().split("\n")]
    full = max(0.6 * max(map(len, lines)), 25)
    return " ".join(line if len(line) >= full else f"{line} {BREAK}" for line in lines)
