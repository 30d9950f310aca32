"""Keeping and reading labels. Each says whether a slot of a recording was noticed, and by which source."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, delete, select

from core.recordings.labels import SOURCES
from core.recordings.recording import Labels, Recording
from core.store.bulk import insert_tuples
from core.store.database import Store
from core.store.schema import labels, participants, recordings
from core.studies.study import Study

_MEASURED = [source for source in SOURCES.values() if source.measure]


def add_labels(connection: Connection, by_recording: Mapping[int, Labels]) -> None:
    rows = [
        (recording_id, slot, source, bool(noticed))
        for recording_id, sources in by_recording.items()
        for source, slots in sources.items()
        for slot, noticed in slots.items()
    ]
    insert_tuples(connection, labels, ("recording_id", "slot", "source", "noticed"), rows)


def given_labels(connection: Connection, ids: Iterable[int]) -> defaultdict[int, dict[str, dict[str, bool]]]:
    """Each recording's labels, less those that are measured from the recording itself."""
    found: defaultdict[int, dict[str, dict[str, bool]]] = defaultdict(dict)
    given = labels.c.source.not_in([source.name for source in _MEASURED])
    for row in connection.execute(select(labels).where(labels.c.recording_id.in_(ids), given)):
        found[row.recording_id].setdefault(row.source, {})[row.slot] = row.noticed
    return found


def remeasure_labels(connection: Connection, by_id: Mapping[int, Recording]) -> None:
    """Replace the labels that are measured from these recordings, such as the eye tracker's."""
    measured = labels.c.source.in_([source.name for source in _MEASURED])
    connection.execute(delete(labels).where(labels.c.recording_id.in_(by_id), measured))
    for source in _MEASURED:
        add_labels(connection, {row: {source.name: source.by_slot(one)} for row, one in by_id.items()})


def sources_in(store: Store, study: Study) -> list[str]:
    """The sources of which the study has a label that a model can use, in the order of `SOURCES`."""
    query = select(labels.c.source).distinct().select_from(labels.join(recordings).join(participants))
    query = query.where(~recordings.c.under_spotlight)
    with store.read() as connection:
        found = set(
            connection.scalars(query.where(recordings.c.study_id == study.id, ~participants.c.preview))
        )
    return [name for name in SOURCES if name in found]
