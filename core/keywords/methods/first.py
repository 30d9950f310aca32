"""The first words of the text: a baseline that is hard to beat on abstracts, which open on their subject."""

from core.keywords.document import Document, Scores, Unit


def weigh(document: Document, unit: Unit) -> Scores:
    terms = document.first if unit == "word" else document.noun_phrases
    return {term: 1 / place for place, term in enumerate(terms, 1)}
