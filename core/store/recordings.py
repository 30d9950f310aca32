"""A study's recordings, out of the store, and the researcher's decisions on them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from sqlalchemy import Connection, select, update

from core.base.chunks import chunks
from core.recordings.batches import MAX_RECORDING_BYTES
from core.recordings.packing import unpack
from core.recordings.recording import Recording
from core.store.bulk import pairs, snapshot
from core.store.database import Store
from core.store.details import traits_by_id
from core.store.frames import read_frame
from core.store.labels import given_labels
from core.store.revisions import mark_changed, note_edit
from core.store.schema import answers, packed, participants, recordings, slots
from core.studies.quality import verdicts
from core.studies.study import Study


def load_recordings(
    store: Store, study: Study, names: Iterable[str] | None = None, bare: bool = False
) -> Iterator[Recording]:
    """The study's recordings, or those named, a few in memory at a time.

    A live recording appears once it is scored. Previews never do. Excluded recordings are not left out:
    take the names from `core.store.tables.recordings_table`. `bare` ones lack their given labels, answers
    and traits, and load in half the time.
    """
    if names is None:
        with store.read() as connection:
            every = select(recordings.c.name).where(recordings.c.study_id == study.id)
            names = connection.scalars(every.order_by(recordings.c.id)).all()
    for chunk in chunks(names):
        with store.read() as connection:
            found = _load(connection, study, chunk, bare)
        yield from (found[name] for name in chunk if name in found)


def has_full_recording(store: Store, participant_id: int) -> bool:
    """Whether one of a participant's recordings reached its size limit, so that some of it was not kept."""
    full = select(recordings.c.id).where(
        recordings.c.participant_id == participant_id, recordings.c.size > MAX_RECORDING_BYTES
    )
    with store.read() as connection:
        return connection.scalar(full.limit(1)) is not None


def _load(connection: Connection, study: Study, names: list[str], bare: bool) -> dict[str, Recording]:
    query = select(
        *recordings.c["id", "participant_id", "name", "stimulus", "condition"],
        participants.c.name,
        packed.c.body,
    ).select_from(recordings.join(participants).join(packed))
    query = query.where(recordings.c.study_id == study.id, recordings.c.name.in_(names))
    rows: Sequence[Any] = connection.execute(query.where(~participants.c.preview)).all()
    detailed = [] if bare else rows
    ids, people = [row.id for row in detailed], {row.participant_id for row in detailed}
    given = given_labels(connection, ids)
    said = pairs(connection, answers.c["recording_id", "question", "value"], ids)
    traits = traits_by_id(connection, people)
    return {
        name: unpack(
            body,
            name=name,
            participant=participant,
            stimulus=stimulus,
            condition=condition,
            labels=given[row_id],
            answers=said[row_id],
            traits=traits[person],
        )
        for row_id, person, name, stimulus, condition, participant, body in rows
    }


@dataclass(frozen=True)
class Scored:
    """Where one recording stands. Until it is scored, and for a preview, it has no slots and no flag."""

    version: str | None  # of the model that scored it
    is_final: bool  # it has ended, and is scored in full
    invalid: str
    excluded: bool
    slots: pd.DataFrame


def scored_recording(store: Store, study: Study, name: str) -> Scored | None:
    """One recording's estimates, or None if the study has no recording of this name."""
    query = select(recordings, *participants.c["status", "failed_checks", "preview"]).join(participants)
    with snapshot(store) as connection:
        row = connection.execute(
            query.where(recordings.c.study_id == study.id, recordings.c.name == name)
        ).first()
        if row is None:
            return None
        counts = row.model is not None and not row.preview
        its_slots = select(slots).where(slots.c.recording_id == (row.id if counts else None))
        frame = read_frame(connection, its_slots.order_by(slots.c.number))
    excluded = counts and verdicts(row, study.rules)["excluded"]
    return Scored(row.model, row.ended and not row.pending, row.invalid if counts else "", excluded, frame)


def design_id_of(store: Store, study: Study, name: str) -> int | None:
    """The design under which a recording was made; none if it was imported."""
    query = select(participants.c.design_id).join(recordings)
    with store.read() as connection:
        return connection.scalar(query.where(recordings.c.study_id == study.id, recordings.c.name == name))


def set_decision(store: Store, study: Study, names: Iterable[str], decision: str) -> None:
    """`keep` or `exclude` these recordings whatever their flags, or, with "", follow the rules again."""
    with store.write() as connection:
        note_edit(connection, study.id)
        for chunk in chunks(names):
            these = recordings.c.study_id == study.id, recordings.c.name.in_(chunk)
            connection.execute(update(recordings).where(*these).values(decision=decision))
            mark_changed(connection, study.id, *these)
