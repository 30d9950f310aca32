"""Scoring a method's keywords against a list of the right ones, as keyphrase benchmarks do.

Two phrases match when their words are the same in lower case and after Snowball stemming. The stems are
NLTK's, so that the figures can stand beside published ones.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import Stemmer

from core.base.segmenting import UNSPACED_LANGUAGES
from core.base.words import tidy
from core.keywords.document import Document, Unit
from core.keywords.lists import listed_terms
from core.keywords.ranking import Keyword

REMEMBERED_STEMS = 100_000

_SEPARATOR = re.compile(r"[\n\t;|•，；、،؛\u3000]|,(?!\d{3}\b)|(?<!l)·|·(?!l)|\s[–—/]\s")  # l·l is Catalan
# What journals print before the list.
_HEADINGS = (
    "key ?words?|key ?phrases?|index terms|mots[- ]cl[ée]f?s|palabras[- ]claves?|palavras[- ]chaves?|"
    "parole chiave|(?:schlüssel|schlag|stich)w(?:örter|orte)|trefwoorden|słowa kluczowe|ключевые слова|"
    "キーワード|关键[词字]|關鍵[詞字]"
)
_HEADING = re.compile(rf"\A\W*(?:{_HEADINGS})[^\w\n]*[:：—\n]", re.IGNORECASE)
_NUMBERING = re.compile(r"^\s*\d+[.)]\s+", re.MULTILINE)


@dataclass(frozen=True)
class Match:
    """How a method's keywords compare with a list. The measures run from 0 to 1."""

    matches: list[str]  # the method's keywords that are on the list
    found: int  # how many distinct keywords the method gave
    wanted: int  # how many distinct entries the list has, whether or not the text holds them

    @property
    def precision(self) -> float:
        return len(self.matches) / max(self.found, 1)

    @property
    def recall(self) -> float:
        return len(self.matches) / max(self.wanted, 1)

    @property
    def f(self) -> float:
        """The harmonic mean of precision and recall."""
        return 2 * len(self.matches) / max(self.found + self.wanted, 1)


def match_list(document: Document, keywords: Sequence[Keyword], typed: str, unit: Unit) -> Match:
    """Compare keywords with a list as a person typed it, with commas, semicolons, lines or numbering.

    Against words, a listed phrase counts as its words, as in a study's evaluation.
    """
    typed = _NUMBERING.sub("", _HEADING.sub("", tidy(typed)))
    if unit == "phrase":
        return match([keyword.text for keyword in keywords], _SEPARATOR.split(typed), document.language.name)
    [wanted] = listed_terms(document, [typed])
    return Match([keyword.text for keyword in keywords if keyword.term in wanted], len(keywords), len(wanted))


def match(keywords: Iterable[str], expected: Iterable[str], language: str, top: int | None = None) -> Match:
    """Compare the first `top` distinct keywords, or all of them, with the expected ones."""
    wanted = {stems(phrase, language) for phrase in expected} - {""}
    distinct: dict[str, str] = {}
    for keyword in keywords:
        distinct.setdefault(stems(keyword, language), keyword)
    found = list(distinct.items())[:top]
    return Match([keyword for stemmed, keyword in found if stemmed in wanted], len(found), len(wanted))


def stems(phrase: str, language: str) -> str:
    """The form in which phrases are compared: "neural network" for "Neural-Networks"."""
    words = re.findall(r"\w+", tidy(phrase).lower())
    if language in UNSPACED_LANGUAGES:
        return "".join(words)
    return " ".join(map(_stemmer(language), words))


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    """NLTK's Snowball stemmer, or PyStemmer's for a language that NLTK lacks."""
    from nltk.stem.snowball import SnowballStemmer  # takes over a second to import

    if language in SnowballStemmer.languages:
        return lru_cache(REMEMBERED_STEMS)(SnowballStemmer(language).stem)
    return lambda word: Stemmer.Stemmer(language, 0).stemWord(word)  # a stemmer serves one thread
