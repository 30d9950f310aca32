"""The reading study that the Keywords page shows, and its texts and readers that pass the filters."""

from dataclasses import replace
from functools import lru_cache

import streamlit as st

from core.keywords.study import StudyTexts
from core.results.data import Filters
from core.store.studies import recording_counts
from core.studies.study import Study
from core.workflows.readings import has_texts, load_texts
from dashboard import context
from dashboard.filters import Selection


def reading_study(chosen: Study | None) -> Study | None:
    """The chosen study if it has texts; else the most read that this person may see, a real one first."""
    store = context.store()
    if chosen and has_texts(store, chosen):
        return chosen
    counts = recording_counts(store)
    read = [study for study in context.studies() if counts.get(study.name) and has_texts(store, study)]
    return min(read, key=lambda study: (study.simulated, -counts[study.name]), default=None)


def selected_texts(selection: Selection) -> StudyTexts:
    everything = replace(selection, filters=Filters())
    loaded = _of_snapshot(everything) if selection.shared else _measured(selection)
    return _narrowed(loaded, selection) if selection.filters else loaded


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


@lru_cache(maxsize=2)
def _of_snapshot(selection: Selection) -> StudyTexts:
    """The texts with the readers that a share link's snapshot has. Nobody is measured twice."""
    return load_texts(
        selection.store, selection.study, _measured(selection).texts, recordings=selection.data.recordings
    )


@lru_cache(maxsize=4)
def _narrowed(loaded: StudyTexts, selection: Selection) -> StudyTexts:
    pages, chosen = selection.filters.pages, selection.data.recordings.recording
    texts = [
        text.only(text.readers.recording.isin(chosen).to_numpy())
        for text in loaded.texts
        if not pages or text.page.name in pages
    ]
    return replace(loaded, texts=texts)
