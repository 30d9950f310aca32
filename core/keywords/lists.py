"""The words that readers list as important, as terms of the text that they read."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import regex

from core.base.segmenting import UNSPACED_LANGUAGES, cut_between_words
from core.base.words import tidy
from core.keywords.document import Document

LONGEST_CHECKED_WORDS = 12  # a longer term counts as listed if its first words are


def listed_terms(document: Document, lists: Iterable[str]) -> list[frozenset[str]]:
    """For each list, its distinct terms, without stop words and numbers. A phrase counts as its words.

    Separators, capitals and word endings do not matter. Nor does a hyphen or an accent that the text has and
    the list lacks. A word that is not in the text stays in the list, where no method can find it.
    """
    hyphenated = {term for term in document.first if " " in term}
    first_parts = {term.split()[0] for term in hyphenated}
    spelt = zip(document.written, document.terms, strict=True)
    terms_by_skeleton = {_skeleton(written): term for written, term in spelt if term}

    @cache
    def terms_in(chunk: str) -> list[str]:
        """The term of each token, which is "" for a stop word or a separator."""
        return [
            term if term in document.first else terms_by_skeleton.get(_skeleton(written), term)
            for written, term, *_ in document.tokenizer.tokens(chunk)
        ]

    @cache
    def terms(typed: str) -> frozenset[str]:
        typed = tidy(typed).replace("\n", " , ")
        if document.language.name in UNSPACED_LANGUAGES:
            typed = " ".join(cut_between_words(typed, document.language.name))
        found = [term for chunk in typed.split() for term in terms_in(chunk)]
        words = frozenset(" ".join(found).split())
        return words if words.isdisjoint(first_parts) else _joined_as_in_text(found, hyphenated)

    return [terms(typed) for typed in lists]


def times_listed(terms: Iterable[str], lists: Iterable[frozenset[str]]) -> dict[str, int]:
    """For each term, how many lists have it, or have each of its words other than stop words and numbers."""
    lists_with: dict[str, set[int]] = defaultdict(set)
    for number, listed in enumerate(lists):
        for entry in listed:
            lists_with[entry].add(number)

    def holding(words: list[str]) -> set[int]:
        """A phrase's words may be listed one by one, or as the hyphenated words that they are in the text."""
        found = set(lists_with.get(" ".join(words), ()))
        for size in range(1, len(words)):
            if with_head := lists_with.get(" ".join(words[:size])):
                found |= with_head & holding(words[size:])
        return found

    def content_words(term: str) -> list[str]:
        return [word for word in term.split() if not word.startswith("(")][:LONGEST_CHECKED_WORDS]

    return {term: len(holding(content_words(term))) for term in terms}


def _joined_as_in_text(typed: list[str], hyphenated: set[str]) -> frozenset[str]:
    """The distinct terms, where neighbours that the text hyphenates are one and other words are apart."""
    longest = max((term.count(" ") + 1 for term in hyphenated), default=1)
    found, start = set(), 0
    while start < len(typed):
        for size in range(longest, 0, -1):
            if (term := " ".join(typed[start : start + size])) in hyphenated:
                found.add(term)
                break
        else:
            found.update(typed[start].split())
        start += size
    return frozenset(found)


def _skeleton(word: str) -> str:
    """The word in lower case, without accents or hyphens."""
    if word.isascii():
        return word.lower().replace("-", "")
    return regex.sub(r"[\p{M}\p{Pd}\u00ad]", "", unicodedata.normalize("NFKD", word)).casefold()
