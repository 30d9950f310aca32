"""Keywords from a text and its readers.

For one recording: `rank(readings_of(text, [recording]), reader=0)`.
"""

from collections.abc import Iterable

import numpy as np

from core.keywords.candidates import Weights, top_of
from core.keywords.document import Unit
from core.keywords.methods import function, method
from core.keywords.methods.tfidf import Corpus
from core.keywords.ranking import Keyword, text_scores
from core.keywords.readings import Readings
from core.keywords.study import document_of
from core.recordings.reading import Reading
from core.recordings.recording import Recording
from core.studies.texts import Text


def readings_of(text: Text, recordings: Iterable[Recording], language: str = "english") -> Readings:
    """What the readers who made these recordings did with each word of the text."""
    document = document_of(text, language)
    return Readings(document, [Reading.of(recording, len(text.words)) for recording in recordings])


def weights(
    readings: Readings, name: str, unit: Unit, together: bool, corpus: Corpus | None = None
) -> Weights:
    """A method's weights: a row for each reader, or one row where they are taken together or play no part.

    For words, every method has the same terms, which are those of `Document.first`.
    """
    if method(name).reading:
        return function(method(name).reading)(readings, unit, together)
    scores = text_scores(readings.document, name, unit, corpus)
    terms = list(readings.document.first if unit == "word" else scores)
    return Weights(terms, {"text": np.array([[scores.get(term, 0.0) for term in terms]])})


def rank(
    readings: Readings,
    name: str = "heedlab",
    unit: Unit = "word",
    top: int = 10,
    reader: int | None = None,
    corpus: Corpus | None = None,
) -> list[Keyword]:
    """The keywords of the reader with this row, or of all readers. A term with no weight is not ranked."""
    terms, parts = weights(readings, name, unit, reader is None, corpus)
    row = reader if reader is not None and method(name).reading else 0
    chosen = Weights(terms, {part: values[[row]] for part, values in parts.items()})
    best, has_weight = top_of(chosen.total, top)
    keywords = []
    for column in best[has_weight]:
        shares = {part: float(values[0, column]) for part, values in chosen.parts.items()}
        term = terms[column]
        keywords.append(Keyword(readings.document.shown(term, unit), term, sum(shares.values()), shares))
    return keywords
