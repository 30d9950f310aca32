"""Reading a study's texts, each with its readers, out of the store."""

from collections.abc import Callable, Iterable, Iterator

import pandas as pd

from core.base.chunks import chunks
from core.base.errors import HeedlabError
from core.keywords.document import Document
from core.keywords.readings import Readings
from core.keywords.study import ANSWERS, TRAITS, StudyText, StudyTexts, document_of
from core.recordings.reading import MAX_WORDS, Reading
from core.recordings.recording import PASSAGE_PREFIX
from core.store.database import Store
from core.store.details import spellings_in
from core.store.readings import add_readings, stored_readings
from core.store.recordings import load_recordings
from core.store.revisions import present_revision
from core.store.studies import current_design, get_design
from core.store.tables import answers_table, recordings_table
from core.studies.passages import passages_of
from core.studies.stimuli.text import TextPage
from core.studies.study import Study
from core.studies.texts import Text
from core.workflows.sharing.audit import EVENTS

TextAndReaders = tuple[str, TextPage, pd.DataFrame]  # a text's name, its page, and its readers' rows
Progress = Callable[[float], object]


def load_texts(
    store: Store,
    study: Study,
    progress: Progress = lambda share: None,
    recordings: pd.DataFrame | None = None,
) -> StudyTexts:
    """Every text, without its excluded recordings.

    `recordings` are rows of the study's `recordings_table`, to take in place of all that it has now.
    `progress` is called only while recordings are measured, which scoring has usually done already.
    """
    table = recordings_table(store, study) if recordings is None else recordings
    is_left_unfinished = table.excluded & table.unfinished & (table.decision != "exclude")
    unfinished = table.participant[is_left_unfinished].nunique() if "unfinished" in study.rules.exclude else 0
    table = _with_answers(table[~table.excluded], answers_table(store, study))
    measurer = Measurer(store, study, progress, len(table))
    texts, problems = [], []
    for name, page, readers in _by_spotlight(wordings(store, study, table, measurer)):
        try:
            text, document = _prepared(page)
        except HeedlabError as error:
            problems.append(f"{page.title}: {error}")
            continue
        readers, readings = measurer.readings_of(readers, len(text.words))
        texts.append(StudyText(name, page, text, readers, Readings(document, readings)))
    return StudyTexts(texts, problems, unfinished)


class Measurer:
    """Gives recordings' stored readings. Those that lack one, as in an older store, are measured and kept."""

    def __init__(self, store: Store, study: Study, progress: Progress, total: int) -> None:
        self.store, self.study, self.progress, self.total = store, study, progress, total
        self.done = 0
        self.stored = stored_readings(store, study)

    def readings_of(self, readers: pd.DataFrame, count: int | None) -> tuple[pd.DataFrame, list[Reading]]:
        """The readers' rows, and a reading for each. Anyone who was erased meanwhile is left out.

        `count` is how many words the text has, or None if that is not known yet.
        """

        def is_usable(stored: object) -> bool:
            return isinstance(stored, Reading) and (count is None or stored.fits(count))

        found = self.stored.reindex(pd.Index(readers.recording)).to_numpy(object, copy=True)
        lacking = [row for row, stored in enumerate(found) if not is_usable(stored)]
        for rows in chunks(lacking):
            names = readers.recording.iloc[rows].tolist()
            measured = self._measure(names, count or MAX_WORDS)
            for row, name in zip(rows, names, strict=True):
                found[row] = measured.get(name)
        if lacking:
            self.stored = stored_readings(self.store, self.study)
        is_there = pd.notna(found)
        return readers[is_there].reset_index(drop=True), found[is_there].tolist()

    def _measure(self, names: list[str], count: int) -> dict[str, Reading]:
        as_of = present_revision(self.store, self.study)
        recordings = load_recordings(self.store, self.study, names, bare=True)
        measured = {recording.name: Reading.of(recording, count) for recording in recordings}
        add_readings(self.store, self.study, measured, as_of)
        self.done += len(names)
        self.progress(min(self.done / self.total, 1))
        return measured


def _prepared(page: TextPage) -> tuple[Text, Document]:
    text = page.prepared()
    return text, document_of(text, page.language)


def has_texts(store: Store, study: Study) -> bool:
    """Whether the study's design has a text to read, or passages were imported into it."""
    if design := current_design(store, study):
        return any(isinstance(page, TextPage) for page in design.stimuli)
    return any(name.startswith(PASSAGE_PREFIX) for name in spellings_in(store, study)["stimulus"])


def wordings(
    store: Store, study: Study, table: pd.DataFrame, measurer: Measurer | None = None
) -> Iterator[TextAndReaders]:
    """Each wording of a text, named, with the rows of those who read it. The newest come first."""
    if study.design_id is None:
        return _imported_wordings(table, measurer or Measurer(store, study, lambda share: None, len(table)))
    return _designed_wordings(store, study.design_id, table)


def _imported_wordings(table: pd.DataFrame, measurer: Measurer) -> Iterator[TextAndReaders]:
    """The texts of an imported study, put together from the words that came with its recordings."""
    imported, readings = measurer.readings_of(table[table.stimulus.str.startswith(PASSAGE_PREFIX)], None)
    about = (imported[column].tolist() for column in ("recording", "stimulus", "condition"))
    logged = zip(*about, (reading.passage for reading in readings), strict=True)
    row_of = {recording: row for row, recording in enumerate(table.recording)}
    for name, passage, its_recordings in passages_of(logged):
        yield name, passage, table.iloc[[row_of[recording] for recording in its_recordings]]


def _designed_wordings(store: Store, newest_id: int, table: pd.DataFrame) -> Iterator[TextAndReaders]:
    """The texts of the newest design, and each earlier wording that someone read."""
    design_ids = table.design_id.fillna(newest_id)
    found: dict[tuple[str, str, bool, str, int], tuple[TextPage, list[int]]] = {}
    for design_id in sorted({newest_id, *map(int, design_ids.unique())}, reverse=True):
        for page in get_design(store, design_id).stimuli:
            if isinstance(page, TextPage):
                key = page.name, page.body, page.is_html, page.part, page.word_rule
                found.setdefault(key, (page, []))[1].append(design_id)
    names: list[str] = []
    for page, ids in found.values():
        readers = table[(table.stimulus == page.name) & design_ids.isin(ids)]
        if len(readers) or newest_id in ids:
            older = names.count(page.name)
            names.append(page.name)
            yield f"{page.name} (earlier wording {older})" if older else page.name, page, readers


def _by_spotlight(texts: Iterable[TextAndReaders]) -> Iterator[TextAndReaders]:
    """Split each text that was read both with and without a spotlight, as the two give different times."""
    for name, page, readers in texts:
        is_under = readers.under_spotlight == 1
        if is_under.any() and not is_under.all():
            yield name, page, readers[~is_under]
            yield f"{name} (spotlight)", page, readers[is_under]
        else:
            yield name, page, readers


def _with_answers(table: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    """The recordings, with a column for each answer that the keyword methods use."""
    columns = {}
    for key, questions in (("participant", TRAITS), ("recording", ANSWERS)):
        for question in questions:
            given = answers[answers.question == question].drop_duplicates(key).dropna(subset=key)
            columns[question] = given.set_index(key).value.reindex(table[key]).fillna("").to_numpy()
    about = ["participant", "stimulus", "condition", "design_id", "under_spotlight"]
    return table[["recording", *EVENTS, *about]].assign(**columns)
