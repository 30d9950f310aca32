"""The reading study that the Keywords page shows, and those of its readers who may be shown."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import streamlit as st

from core.keywords.study import StudyText, StudyTexts
from core.results.privacy import MIN_PEOPLE
from core.store.studies import current_design, recording_counts
from core.studies.stimuli.text import TextPage
from core.studies.study import Study
from core.workflows.readings import for_sharing, load_texts
from dashboard import context
from dashboard.filters import Selection


def reading_study(chosen: Study | None) -> Study | None:
    """The chosen study if it has texts; else the most read that this person may see, a real one first."""
    if chosen and _has_texts(chosen):
        return chosen
    counts = recording_counts(context.store())
    read = [study for study in context.studies() if counts.get(study.name) and _has_texts(study)]
    return min(read, key=lambda study: (study.simulated, -counts[study.name]), default=None)


def selected_texts(selection: Selection) -> StudyTexts:
    loaded = _measured(selection)
    return _narrowed(loaded, selection) if selection.filters or selection.shared else loaded


def _has_texts(study: Study) -> bool:
    design = current_design(context.store(), study)
    return design is not None and any(isinstance(page, TextPage) for page in design.stimuli)


@st.cache_resource(max_entries=3, show_spinner=False)
def _kept(folder: str, study_id: int, created_at: float) -> dict[int, StudyTexts]:
    """A study's latest texts, by their revision. A new reader costs one measuring."""
    return {}


def _measured(selection: Selection) -> StudyTexts:
    store, study = selection.store, selection.study
    kept = _kept(str(store.folder), study.id, study.created_at)
    if loaded := kept.get(study.revision):
        return loaded
    earlier, bar = [text for one in list(kept.values()) for text in one.texts], st.empty()
    loaded = load_texts(store, study, earlier, lambda share: bar.progress(share, "Measuring words…"))
    bar.empty()
    kept.clear()
    kept[study.revision] = loaded
    return loaded


@lru_cache(maxsize=4)
def _narrowed(loaded: StudyTexts, selection: Selection) -> StudyTexts:
    pages, conditions = selection.filters.pages, selection.data.recordings.set_index("recording").condition
    texts = [
        text.only(text.readers.recording.isin(conditions.index).to_numpy())
        for text in loaded.texts
        if not pages or text.page.name in pages
    ]
    if selection.shared:
        texts = [_in_whole_cells(text, text.readers.recording.map(conditions).to_numpy()) for text in texts]
    return StudyTexts(texts, loaded.problems)


def _in_whole_cells(text: StudyText, conditions: np.ndarray) -> StudyText:
    """Each condition's readers, and those of them who listed words, are many or none.

    So no two filtered views differ by a few people.
    """
    shown = [
        name for c in set(conditions) for name in for_sharing(text.only(conditions == c)).readers.recording
    ]
    listed = text.readers.assign(listed=[bool(terms) for terms in text.lists]).listed
    enough = listed.groupby([conditions, text.readings.moved]).transform("sum") >= MIN_PEOPLE
    text = replace(text, readers=text.readers.assign(keywords=text.readers.keywords.where(enough, "")))
    return text.only(text.readers.recording.isin(shown).to_numpy())
