"""Term frequency times inverse document frequency (Salton, 1989).

A noun phrase is weighed as a term in its own right, by its own two frequencies, as in pke (Boudin, 2016).
"""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from core.keywords.chunking import LONGEST_NOUN_PHRASE
from core.keywords.document import Document, Scores, Span, Unit
from core.keywords.languages import RAREST_IDF


class Corpus:
    """The user's own texts, which give each term its document frequency."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._texts = [document.terms for document in documents]
        self.size = len(self._texts)

    def idf(self, term: str, unit: Unit) -> float:
        """Smoothed, so that a term in every text or in none still has a weight."""
        texts_with_term = (self._words if unit == "word" else self._phrases)[term]
        return 1 + math.log((1 + self.size) / (1 + texts_with_term))

    @cached_property
    def _words(self) -> Counter[str]:
        return Counter(term for terms in self._texts for term in set(terms))

    @cached_property
    def _phrases(self) -> Counter[str]:
        return Counter(run for terms in self._texts for run in _runs_of_words(terms))


def weigh(document: Document, unit: Unit, corpus: Corpus | None = None) -> Scores:
    """Without a corpus, document frequencies are those of general text."""
    words = Counter(filter(None, document.terms))
    if unit == "word":
        counts, spans = words, {term: (token, token + 1) for term, token in document.first.items()}
    else:
        counts = Counter({term: len(uses) for term, uses in document.noun_phrases.items()})
        spans = {term: uses[0] for term, uses in document.noun_phrases.items()}
    total = words.total()
    return {
        term: counts[term] / total * (corpus.idf(term, unit) if corpus else _general_idf(document, span))
        for term, span in spans.items()
    }


def _general_idf(document: Document, span: Span) -> float:
    """General frequencies are known for single words only, so a longer phrase counts as never seen."""
    start, end = span
    return document.idfs[start] if end - start == 1 else RAREST_IDF


def _runs_of_words(terms: tuple[str, ...]) -> set[str]:
    """The term of every run of content words that is short enough to be a noun phrase."""
    runs = set()
    for start in range(len(terms)):
        for end in range(start + 1, min(start + LONGEST_NOUN_PHRASE, len(terms)) + 1):
            if not terms[end - 1]:
                break
            runs.add(" ".join(terms[start:end]))
    return runs
