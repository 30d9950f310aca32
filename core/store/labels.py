"""Keeping and reading labels. Each says whether a slot of a recording was noticed, and by which source."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from sqlalchemy import Connection, delete, func, insert, literal, select

from core.recordings.labels import SOURCES
from core.recordings.labels.source import NOTICED_S
from core.recordings.recording import Labels
from core.store.bulk import insert_tuples
from core.store.database import Store
from core.store.schema import labels, participants, recordings, slots
from core.studies.study import Study

_MEASURES = {name: source.measure for name, source in SOURCES.items() if source.measure}


def add_labels(connection: Connection, by_recording: Mapping[int, Labels]) -> None:
    rows = [
        (recording_id, slot, source, bool(noticed))
        for recording_id, sources in by_recording.items()
        for source, by_slot in sources.items()
        for slot, noticed in by_slot.items()
    ]
    insert_tuples(connection, labels, ("recording_id", "slot", "source", "noticed"), rows)


def given_labels(connection: Connection, ids: Iterable[int]) -> defaultdict[int, dict[str, dict[str, bool]]]:
    """Each recording's labels, less those that are measured from the recording itself."""
    found: defaultdict[int, dict[str, dict[str, bool]]] = defaultdict(dict)
    given = labels.c.source.not_in(list(_MEASURES))
    for row in connection.execute(select(labels).where(labels.c.recording_id.in_(ids), given)):
        found[row.recording_id].setdefault(row.source, {})[row.slot] = row.noticed
    return found


def remeasure_labels(connection: Connection, ids: Collection[int]) -> None:
    """Replace the labels that follow from these recordings' stored seconds, such as the eye tracker's."""
    measured = labels.c.source.in_(list(_MEASURES))
    connection.execute(delete(labels).where(labels.c.recording_id.in_(ids), measured))
    for name, measure in _MEASURES.items():
        seconds = slots.c[measure.column]
        slot = slots.c["recording_id", "slot"]
        found = select(*slot, literal(name), func.max(seconds) >= NOTICED_S).group_by(*slot)
        found = found.where(slots.c.recording_id.in_(ids), seconds.is_not(None))
        connection.execute(insert(labels).from_select(["recording_id", "slot", "source", "noticed"], found))


def sources_in(store: Store, study: Study) -> list[str]:
    """The sources of which the study has a label that a model can use, in the order of `SOURCES`."""
    query = select(labels.c.source).distinct().select_from(labels.join(recordings).join(participants))
    query = query.where(~recordings.c.under_spotlight)
    with store.read() as connection:
        found = set(
            connection.scalars(query.where(recordings.c.study_id == study.id, ~participants.c.preview))
        )
    return [name for name in SOURCES if name in found]
