"""The words that readers list as important, as terms of the text that they read."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import chain

import regex

from core.base.words import tidy
from core.keywords.document import Document


def listed_terms(document: Document, lists: Iterable[str]) -> list[frozenset[str]]:
    """For each list, its distinct terms, without stop words and numbers. A phrase counts as its words.

    Separators, capitals and word endings do not matter. Nor does a hyphen or an accent that the text has and
    the list lacks. A word that is not in the text stays in the list, where no method can find it.
    """
    language = document.language
    compounds = {term for term in document.first if " " in term}
    longest = max((term.count(" ") + 1 for term in compounds), default=1)
    spellings = {
        _skeleton(written): term
        for written, term in zip(document.written, document.terms, strict=True)
        if term
    }

    openers = {term.partition(" ")[0] for term in compounds}

    @cache
    def terms_in(chunk: str) -> list[str]:
        return [
            term if term in document.first else spellings.get(_skeleton(written), term)
            for written, term, _, _ in language[chunk]
        ]

    def terms(typed: str) -> frozenset[str]:
        found = list(chain.from_iterable(map(terms_in, tidy(typed).replace("\n", " , ").split())))
        words = " ".join(found).split()
        if openers.isdisjoint(words):
            return frozenset(words)
        result, start = set(), 0
        while start < len(found):
            size = next(
                (n for n in range(longest, 1, -1) if " ".join(found[start : start + n]) in compounds), 1
            )
            term = " ".join(found[start : start + size])
            result.update([term] if term in compounds else term.split())
            start += size
        return frozenset(result)

    return [terms(typed) for typed in lists]


def times_listed(terms: Iterable[str], lists: Iterable[frozenset[str]]) -> dict[str, int]:
    """For each term, how many lists have it, or have each of its words."""
    holders = defaultdict(set)
    for reader, listed in enumerate(lists):
        for entry in listed:
            holders[entry].add(reader)

    def holding(words: list[str]) -> set[int]:
        """A phrase's words may be listed one by one, or as the hyphenated words that they are in the text."""
        found = set(holders.get(" ".join(words), ()))
        for size in range(1, len(words)):
            if head := holders.get(" ".join(words[:size])):
                found |= head & holding(words[size:])
        return found

    return {term: len(holding(term.split()[:12])) for term in terms}


def _skeleton(word: str) -> str:
    if word.isascii():
        return word.lower().replace("-", "")
    return regex.sub(r"[\p{M}\p{Pd}\u00ad]", "", unicodedata.normalize("NFKD", word)).casefold()
