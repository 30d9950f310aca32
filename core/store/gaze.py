"""Keeping the fixations that were attached to recordings, and everything that follows from them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, delete, select, update

from core.base.errors import HeedlabError
from core.recordings.eye_trackers.gaze import Gaze, pack_gaze, unpack_gaze, with_gaze
from core.recordings.labels.eye import fixation_seconds
from core.recordings.packing import pack, unpack
from core.store.bulk import insert_tuples
from core.store.database import Store
from core.store.labels import remeasure_labels
from core.store.revisions import touch
from core.store.schema import gaze, packed, participants, recordings, slots
from core.studies.study import Study


@dataclass(frozen=True)
class Sitting:
    """One participant's scored recordings, in the order in which they were made."""

    participant: str
    started_at: dict[str, float | None]  # by the recording's name
    attached: set[str]  # the names of those that have fixations attached


def sitting_of(store: Store, study: Study, who: str) -> Sitting:
    """The sitting of the participant who has this name, or else this platform ID."""
    people = select(*participants.c["id", "name"]).filter_by(study_id=study.id, preview=False)
    with store.read() as connection:
        person = (
            connection.execute(people.where(participants.c.name == who)).first()
            or connection.execute(people.where(participants.c.external_id == who)).first()
        )
        if person is None:
            raise HeedlabError(f"'{study.name}' has no participant called '{who}'.")
        query = select(*recordings.c["name", "started_at"], gaze.c.recording_id)
        query = query.select_from(recordings.join(packed).outerjoin(gaze))
        rows = connection.execute(
            query.where(recordings.c.participant_id == person.id).order_by(*recordings.c["started_at", "id"])
        ).all()
    started_at = {row.name: row.started_at for row in rows}
    return Sitting(person.name, started_at, {row.name for row in rows if row.recording_id})


def attached_gaze(store: Store, study: Study) -> list[tuple[str, str, Gaze]]:
    """The participant's name, the recording's name and the gaze, for each recording that has gaze."""
    query = select(participants.c.name, recordings.c.name, gaze.c.body)
    query = query.select_from(gaze.join(recordings).join(participants)).where(
        recordings.c.study_id == study.id
    )
    with store.read() as connection:
        rows = connection.execute(query.order_by(participants.c.id, recordings.c.id))
        return [(participant, recording, unpack_gaze(body)) for participant, recording, body in rows]


def set_gaze(store: Store, study: Study, by_name: Mapping[str, Gaze | None]) -> None:
    """Give each named recording this gaze in place of any that it had. A gaze of None only takes that away.

    Their labels change in the same transaction. Their estimates stay as they are.
    """
    with store.write() as connection:
        touch(connection, study.id)
        query = select(recordings.c.id, recordings.c.name).join(packed)
        named = query.where(recordings.c.study_id == study.id, recordings.c.name.in_(by_name))
        by_id = {row: by_name[name] for row, name in connection.execute(named)}
        if len(by_id) < len(by_name):
            raise HeedlabError("The participant was erased meanwhile. Nothing was changed.")
        connection.execute(delete(gaze).where(gaze.c.recording_id.in_(by_id)))
        rows = [(row, pack_gaze(one)) for row, one in by_id.items() if one]
        insert_tuples(connection, gaze, ("recording_id", "body"), rows)
        _apply(connection, by_id)
    store.purge()  # what is taken away may be another person's, attached by mistake


def keep_gaze(connection: Connection, ids: Iterable[int]) -> None:
    """Give these recordings their attached fixations again, after they were packed or scored without them."""
    rows = connection.execute(select(gaze).where(gaze.c.recording_id.in_(ids))).all()
    if rows:
        _apply(connection, {row: unpack_gaze(body) for row, body in rows})


def _apply(connection: Connection, by_id: Mapping[int, Gaze | None]) -> None:
    """Bring the packed recordings, their slots' seconds and their labels into line with this gaze."""
    bodies = connection.execute(select(packed).where(packed.c.recording_id.in_(by_id))).all()
    changed = {row: with_gaze(unpack(body, name="", participant=""), by_id[row]) for row, body in bodies}
    its_row = update(packed).where(packed.c.recording_id == bindparam("row"))
    its_slot = update(slots).where(
        slots.c.recording_id == bindparam("row"), slots.c.number == bindparam("slot_number")
    )
    for row, recording in changed.items():
        connection.execute(its_row, {"row": row, "body": pack(recording)})
        seconds = [
            {"row": row, "slot_number": number, "fixation_s": None if math.isnan(value) else value}
            for number, value in enumerate(fixation_seconds(recording).tolist())
        ]
        if seconds:
            connection.execute(its_slot, seconds)
    remeasure_labels(connection, changed)
