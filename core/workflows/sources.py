"""Reading the labelled recordings that a model learns from, out of files or a study."""

from pathlib import Path
from shlex import quote

from core.attention.training.source import Source
from core.recordings.formats import read_contents
from core.recordings.formats.folder import open_folder
from core.store.database import Store
from core.store.recordings import load_recordings
from core.store.tables import recordings_table
from core.studies.study import Study


def path_source(path: Path) -> Source:
    with open_folder(path) as folder:
        found = read_contents(folder)
        recordings = list(found.recordings)
    name = path.resolve().name
    argument = quote(name if path.is_absolute() else path.as_posix())
    return Source(name, recordings, argument, found.credit, found.simulated)


def study_source(store: Store, study: Study) -> Source:
    """The study's scored recordings, less the excluded ones."""

    table = recordings_table(store, study)
    recordings = list(load_recordings(store, study, table.recording[~table.excluded]))
    return Source(study.name, recordings, f"--study {study.name}", study.credit, study.simulated)
