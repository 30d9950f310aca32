"""Keywords from a text alone. core.keywords.reading_ranking adds its readers."""

from typing import NamedTuple

from core.base.errors import HeedlabError
from core.keywords.document import Document, Scores, Unit
from core.keywords.methods import function, method, tfidf


class Keyword(NamedTuple):
    text: str  # as written
    term: str
    weight: float
    parts: dict[str, float]  # which add up to the weight


def text_scores(document: Document, name: str, unit: Unit, corpus: tfidf.Corpus | None = None) -> Scores:
    """Each term's weight by a method that needs no readers. Only TF-IDF uses the corpus."""
    if not method(name).text:
        raise HeedlabError(
            f"The method '{name}' ranks by how a text was read, so it needs a study's readers."
        )
    if name == "tfidf":
        return tfidf.weigh(document, unit, corpus)
    return function(method(name).text)(document, unit)


def rank_text(
    document: Document,
    name: str = "heedlab",
    unit: Unit = "word",
    top: int = 10,
    corpus: tfidf.Corpus | None = None,
) -> list[Keyword]:
    """A text's best words or phrases by the method called `name`."""
    return heaviest(document, text_scores(document, name, unit, corpus), unit, top)


def heaviest(document: Document, scores: Scores, unit: Unit, top: int) -> list[Keyword]:
    """The terms with the highest scores. Among equals, the one that comes first in the text leads."""
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:top]
    return [Keyword(document.shown(term, unit), term, scores[term], {"text": scores[term]}) for term in best]
