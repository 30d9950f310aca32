"""The reading study that the Keywords page shows, and its texts and readers that pass the filters."""

from dataclasses import replace

import streamlit as st

from core.base.columns import is_among
from core.keywords.study import StudyTexts
from core.results.data import Filters
from core.store.studies import recording_counts
from core.studies.study import Study
from core.workflows.readings import has_texts, load_texts
from dashboard import context
from dashboard.filters import Selection, until_changed


def reading_study(chosen: Study | None) -> Study | None:
    """The chosen study if it has texts; else the most read that this person may see, a real one first."""
    store = context.store()
    if chosen and has_texts(store, chosen):
        return chosen
    counts = recording_counts(store)
    read = [study for study in context.studies() if counts.get(study.name) and has_texts(store, study)]
    return min(read, key=lambda study: (study.simulated, -counts[study.name]), default=None)


def selected_texts(selection: Selection) -> StudyTexts:
    if selection.filters:
        return _narrowed(selection)
    return _of_snapshot(selection) if selection.shared else _measured(selection)


@until_changed(most=1)
def _measured(selection: Selection) -> StudyTexts:
    bar = st.empty()
    loaded = load_texts(
        selection.store, selection.study, lambda share: bar.progress(share, "Measuring words…")
    )
    bar.empty()
    return loaded


@until_changed(most=2)
def _of_snapshot(selection: Selection) -> StudyTexts:
    """The texts with the readers that a share link's snapshot has."""
    return load_texts(selection.store, selection.study, recordings=selection.data.recordings)


@until_changed(most=4)
def _narrowed(selection: Selection) -> StudyTexts:
    loaded = selected_texts(replace(selection, filters=Filters()))
    pages, chosen = selection.filters.pages, selection.data.recordings.recording
    texts = [
        text.only(is_among(text.readers.recording, chosen).to_numpy())
        for text in loaded.texts
        if not pages or text.page.name in pages
    ]
    return replace(loaded, texts=texts)
