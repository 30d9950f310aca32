"""The keywords of a study's texts, from their wording and from how its participants read them."""

from collections.abc import Callable, Iterator, Sequence

from core.base.errors import HeedlabError
from core.keywords.document import Document, Unit
from core.keywords.files import SourceText
from core.keywords.reading_ranking import rank
from core.keywords.study import StudyText
from core.store.database import Store
from core.store.studies import get_study
from core.workflows.keywords import Ranking, Texts, check_options, corpus_for, read_texts
from core.workflows.readings import load_texts
from core.workflows.scoring import score_pending


def study_keywords(
    store: Store,
    name: str,
    *,
    method: str = "heedlab",
    unit: Unit = "word",
    top: int = 10,
    corpus: Texts | None = None,
    matching: Texts = (),
    part: str = "",
    reader: str | None = None,
    count_parked: bool = False,
    note: Callable[[str], object] = lambda message: None,
) -> Iterator[Ranking]:
    """Rank each text of the study called `name`, for all of its readers together or for one `reader`.

    `reader` names a participant or a recording. If `matching` holds texts, only the study's texts with the
    same words are ranked. `note` is called with each thing that the user should know, such as an unread text.
    """
    check_options(method, unit, top, None, corpus)
    entries = read_texts(matching, part)
    frequencies = corpus_for(entries, corpus, None) if method == "tfidf" else None
    score_pending(store, get_study(store, name))
    loaded = load_texts(store, get_study(store, name))
    if not loaded.texts:
        raise HeedlabError(" ".join(loaded.problems) or f"The study '{name}' has no texts to read.")
    for message in filter(None, [*loaded.problems, loaded.unfinished_note]):
        note(message)
    texts = [text for text in loaded.texts if not entries or _is_among(text, entries)]
    if not texts:
        raise HeedlabError(f"No text of '{name}' has the given words. Give no text to rank all of them.")
    if reader is not None and not any(_rows_of(text, reader) for text in texts):
        raise HeedlabError(f"The study has no reading by '{reader}', or it is excluded.")

    for text in texts:
        readings = text.readings.with_parked() if count_parked else text.readings
        if reader is None and not readings.moved.any():
            note(f"No reader has moved the pointer on '{text.name}' yet.")
        for row in [None] if reader is None else _rows_of(text, reader):
            yield Ranking(text.name, readings.document, rank(readings, method, unit, top, row, frequencies))


def _is_among(text: StudyText, entries: Sequence[SourceText]) -> bool:
    """Whether one of the entries has the words of this text, in the same order."""
    document = text.readings.document
    return any(_terms(entry.document(document.language.name)) == _terms(document) for entry in entries)


def _terms(document: Document) -> list[str]:
    return [term for term in document.terms if term]


def _rows_of(text: StudyText, reader: str) -> list[int]:
    """The text's readings by this participant, or the one that is this recording."""
    readers = text.readers
    return readers.index[(readers.participant == reader) | (readers.recording == reader)].tolist()
