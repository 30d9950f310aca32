"""Reading a study's texts, each with its readers, out of the store."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import pandas as pd

from core.base.errors import HeedlabError
from core.keywords.readings import Reading, Readings
from core.keywords.study import ANSWERS, TRAITS, StudyText, StudyTexts, document_of
from core.recordings.recording import PASSAGE_PREFIX
from core.store.database import Store
from core.store.details import spellings_in
from core.store.recordings import load_recordings
from core.store.studies import current_design, get_design
from core.store.tables import answers_table, recordings_table
from core.studies.passages import passages_of
from core.studies.stimuli.text import TextPage
from core.studies.study import Study
from core.studies.texts import Text

Wording = tuple[str, TextPage, pd.DataFrame]  # a text's name, its page, and the rows of those who read it
_STATE = ["recording", "duration_s", "positions", "missing_batches"]  # equal while the events are


def load_texts(
    store: Store,
    study: Study,
    earlier: Sequence[StudyText] = (),
    progress: Callable[[float], object] = lambda share: None,
    recordings: pd.DataFrame | None = None,
) -> StudyTexts:
    """Every text, without its excluded recordings. What `earlier` has measured is not measured again.

    `recordings` are rows of the study's `recordings_table`, to take in place of all that it has now.
    """
    table = recordings_table(store, study) if recordings is None else recordings
    is_left_unfinished = table.excluded & table.unfinished & (table.decision != "exclude")
    unfinished = table.participant[is_left_unfinished].nunique() if "unfinished" in study.rules.exclude else 0
    table = _with_answers(table[~table.excluded], answers_table(store, study))
    known = {
        state: text.readings.reader(row)
        for text in earlier
        for row, state in enumerate(_states(text.readers, text.text))
    }
    texts, problems, done = [], [], 0
    for name, page, readers in _by_spotlight(wordings(store, study, table)):
        try:
            text = page.prepared()
            document = document_of(text, page.language)
        except HeedlabError as error:
            problems.append(f"{page.title}: {error}")
            continue
        states = dict(zip(readers.recording, _states(readers, text), strict=True))
        measured = {recording: known[state] for recording, state in states.items() if state in known}
        for recording in load_recordings(store, study, [r for r in states if r not in measured], bare=True):
            measured[recording.name] = Reading.of(recording, len(text.words))
            if (done := done + 1) % 100 == 0:
                progress(done / len(table))
        readers = readers[readers.recording.isin(measured)].reset_index(drop=True)
        readings = Readings.of(document, [measured[recording] for recording in readers.recording])
        texts.append(StudyText(name, page, text, readers, readings))
    return StudyTexts(texts, problems, unfinished)


def has_texts(store: Store, study: Study) -> bool:
    """Whether the study's design has a text to read, or passages were imported into it."""
    if design := current_design(store, study):
        return any(isinstance(page, TextPage) for page in design.stimuli)
    return any(name.startswith(PASSAGE_PREFIX) for name in spellings_in(store, study)["stimulus"])


def wordings(store: Store, study: Study, table: pd.DataFrame) -> Iterator[Wording]:
    """Each wording of a text, named, with the rows of those who read it. The newest come first."""
    if study.design_id is None:
        imported = table.recording[table.stimulus.str.startswith(PASSAGE_PREFIX)]
        row_of = {recording: row for row, recording in enumerate(table.recording)}
        for name, passage, its_recordings in passages_of(load_recordings(store, study, imported, bare=True)):
            yield name, passage, table.iloc[[row_of[recording] for recording in its_recordings]]
        return
    design_ids = table.design_id.fillna(study.design_id)
    found: dict[tuple[str, str, bool, str, int], tuple[TextPage, list[int]]] = {}
    for design_id in sorted({study.design_id, *map(int, design_ids.unique())}, reverse=True):
        for page in get_design(store, design_id).stimuli:
            if isinstance(page, TextPage):
                key = page.name, page.body, page.is_html, page.part, page.word_rule
                found.setdefault(key, (page, []))[1].append(design_id)
    names: list[str] = []
    for page, ids in found.values():
        readers = table[(table.stimulus == page.name) & design_ids.isin(ids)]
        if len(readers) or study.design_id in ids:
            older = names.count(page.name)
            names.append(page.name)
            yield f"{page.name} (earlier wording {older})" if older else page.name, page, readers


def _by_spotlight(texts: Iterable[Wording]) -> Iterator[Wording]:
    """A text that some read under a spotlight and some without is two, as their times differ in kind."""
    for name, page, readers in texts:
        is_under = readers.under_spotlight == 1
        if is_under.any() and not is_under.all():
            yield name, page, readers[~is_under]
            yield f"{name} (spotlight)", page, readers[is_under]
        else:
            yield name, page, readers


def _with_answers(table: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    columns = {}
    for key, questions in (("participant", TRAITS), ("recording", ANSWERS)):
        for question in questions:
            given = answers[answers.question == question].drop_duplicates(key).dropna(subset=key)
            columns[question] = given.set_index(key).value.reindex(table[key]).fillna("").to_numpy()
    about = ["participant", "stimulus", "condition", "design_id", "under_spotlight"]
    return table[[*_STATE, *about]].assign(**columns)


def _states(readers: pd.DataFrame, text: Text) -> Iterator[tuple[object, ...]]:
    """What each reader's measures depend on. An imported text grows as more of its words are met."""
    return iter(readers[_STATE].fillna(0).assign(words=len(text.words)).itertuples(index=False, name=None))
