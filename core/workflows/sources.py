"""Reading the labelled recordings that a model learns from, out of files or a study."""

from pathlib import Path
from shlex import quote

from core.attention.training.source import Source
from core.recordings.formats import open_contents
from core.store.database import Store
from core.store.recordings import load_recordings
from core.store.tables import recordings_table
from core.studies.study import Study


def path_source(path: Path) -> Source:
    """The recordings in a file, folder or zip, less those that it marks as excluded."""
    with open_contents(path) as found:
        recordings = [one for one in found.recordings if found.decisions.get(one.name) != "exclude"]
    name = path.resolve().name
    argument = quote(name if path.is_absolute() else path.as_posix())
    return Source(name, recordings, argument, found.credit, found.simulated, found.sentences())


def study_source(store: Store, study: Study) -> Source:
    """The study's scored recordings, less the excluded ones."""
    table = recordings_table(store, study)
    recordings = list(load_recordings(store, study, table.recording[~table.excluded]))
    return Source(study.name, recordings, f"--study {study.name}", study.credit, study.simulated)
