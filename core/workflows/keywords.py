"""The keywords of any text or file, from its wording alone. `study_keywords` adds a study's readers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.base.errors import HeedlabError
from core.keywords import languages, methods
from core.keywords.document import Document, Unit
from core.keywords.files import SourceText, entries_at, typed_entry
from core.keywords.methods.tfidf import Corpus
from core.keywords.ranking import Keyword, rank_text

OWN_CORPUS_TEXTS = 10  # a file with this many texts is its own corpus for TF-IDF

# A string is the text itself, a Path is a file or a folder of files, and a list holds several texts.
Texts = str | Path | Sequence[str | SourceText]


@dataclass(frozen=True)
class Ranking:
    """One text's keywords, the best first."""

    id: Any  # the text's id in a file of several, or its place in a list; None for a single text
    document: Document
    keywords: list[Keyword]


def find_keywords(
    texts: Texts,
    *,
    method: str = "heedlab",
    unit: Unit = "word",
    top: int = 10,
    language: str | None = None,
    part: str = "",
    corpus: Texts | None = None,
) -> Iterator[Ranking]:
    """Rank the words or phrases of each text.

    `language` is an English name or a two-letter code, and is detected if it is left out. `part` is a CSS
    selector for a part of an HTML page. `corpus` holds the texts that TF-IDF compares with. Without one,
    TF-IDF compares ten or more texts with each other, and fewer with general text.

    >>> [keyword.text for keyword in next(find_keywords("Solar panels", method="first")).keywords]
    ['Solar', 'panels']
    """
    check_options(method, unit, top, language, corpus)
    if not methods.method(method).text:
        raise HeedlabError(f"The method '{method}' ranks by how a text was read, so it needs a study.")
    entries = read_texts(texts, part)
    frequencies = corpus_for(entries, corpus, language) if method == "tfidf" else None
    documents = ((entry.id, entry.document(language)) for entry in entries)
    return (
        Ranking(name, document, rank_text(document, method, unit, top, frequencies))
        for name, document in documents
    )


def check_options(method: str, unit: str, top: int, language: str | None, corpus: Texts | None) -> None:
    """Refuse options that cannot work, before any text is read."""
    methods.method(method)
    if unit not in ("word", "phrase"):
        raise HeedlabError(f"The unit is 'word' or 'phrase', not '{unit}'.")
    if top < 1:
        raise HeedlabError(f"Ask for one keyword or more, not {top}.")
    if language:
        languages.language(language)
    if corpus is not None and method != "tfidf":
        raise HeedlabError("A corpus gives TF-IDF its document frequencies, so it needs the method 'tfidf'.")


def read_texts(texts: Texts, part: str = "") -> list[SourceText]:
    """Each text that was given, or that the file or folder holds."""
    if isinstance(texts, Path):
        return entries_at(texts, part)
    if isinstance(texts, str):
        return [typed_entry(texts, "The text", part)]
    return [
        text if isinstance(text, SourceText) else typed_entry(text, f"Text {place}", part)._replace(id=place)
        for place, text in enumerate(texts)
    ]


def corpus_for(entries: Sequence[SourceText], corpus: Texts | None, language: str | None) -> Corpus | None:
    """The texts that TF-IDF compares `entries` with. None stands for general text."""
    if corpus is None and len(entries) < OWN_CORPUS_TEXTS:
        return None
    others = entries if corpus is None else read_texts(corpus)
    return Corpus(entry.document(language) for entry in others)
