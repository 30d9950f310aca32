"""The regions that are marked in a study's texts, kept with the study, and their reading times."""

import time
from collections.abc import Callable, Sequence

import pandas as pd

from core.base.errors import HeedlabError
from core.keywords.regions import find_regions, read_marks, region_table
from core.keywords.study import StudyText
from core.recordings.reading_times import Thresholds
from core.store.database import Store
from core.store.files import add_file, list_files, read_file
from core.store.studies import get_study
from core.studies.study import Study
from core.workflows.readings import load_texts
from core.workflows.scoring import score_pending

FOLDER = "regions/"  # a study's files never change, so each saving is a file here, named after its time


def saved_marks(store: Store, study: Study) -> str:
    """The marks as they were last saved."""
    names = [name for name in list_files(store, study) if name.startswith(FOLDER)]
    body = read_file(store, study, max(names)) if names else None
    return (body or b"").decode(errors="replace")


def save_marks(store: Store, study: Study, written: str) -> None:
    """Keep the marks with the study, unless they cannot be read."""
    read_marks(written)
    if written != saved_marks(store, study):
        add_file(store, study, f"{FOLDER}{time.time_ns()}.txt", written.encode())


def measure_regions(
    texts: Sequence[StudyText], written: str, thresholds: Thresholds, note: Callable[[str], object]
) -> pd.DataFrame:
    """The texts' `region_table`. `note` is told of the marks that fit no text."""
    marks = read_marks(written)
    regions = find_regions(texts, marks)
    if unused := sorted({mark.line for mark in marks} - set(regions.line)):
        lines = f"line {unused[0]}" if len(unused) == 1 else f"lines {', '.join(map(str, unused))}"
        note(f"No text has the words of {lines}.")
    return region_table(texts, regions, thresholds)


def study_regions(
    store: Store, name: str, written: str | None, thresholds: Thresholds, note: Callable[[str], object]
) -> pd.DataFrame:
    """As `measure_regions`, for the study called `name`. Without `written`, its saved marks are used."""
    score_pending(store, get_study(store, name))
    study = get_study(store, name)
    written = saved_marks(store, study) if written is None else written
    if not written.strip():
        raise HeedlabError(f"No region is marked in '{name}'. Give marks, or save some on the Keywords page.")
    loaded = load_texts(store, study)
    for message in filter(None, [*loaded.problems, loaded.unfinished_note]):
        note(message)
    return measure_regions(loaded.texts, written, thresholds, note)
