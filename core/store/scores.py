"""Recordings that wait to be scored, and keeping their scores."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, repeat
from typing import Any

from sqlalchemy import Connection, bindparam, delete, select, update

from core.recordings.assembling import assemble, missing_batches
from core.recordings.batches import decode_batch
from core.recordings.packing import pack, unpack
from core.recordings.recording import Recording
from core.recordings.score import Score
from core.store.bulk import insert_tuples
from core.store.database import Store
from core.store.gaze import keep_gaze
from core.store.labels import remeasure_labels
from core.store.readings import replace_readings
from core.store.revisions import mark_changed, note_edit, touch_lightly
from core.store.schema import SLOT_NUMBERS, batches, packed, participants, recordings, slots
from core.store.studies import get_design
from core.studies.study import Study

SETTLE_S = 0.5  # for the batches that travel beside the last one
_SLOT_COLUMNS = ("slot", "reason", "basis", *SLOT_NUMBERS)


@dataclass(frozen=True)
class Pending:
    id: int
    size: int  # of its batches when it was read
    recording: Recording
    missing_batches: int
    from_batches: bool


def pending_ids(store: Store, study: Study, idle_s: float) -> list[int]:
    """List the recordings with events not yet scored that have ended, or been silent for `idle_s` seconds."""
    query = select(recordings.c.id).join(participants).where(recordings.c.study_id == study.id)
    query = query.where(recordings.c.pending, ~recordings.c.practice, ~participants.c.preview)
    if idle_s:
        silence = time.time() - recordings.c.touched_at
        imported = recordings.c.touched_at.is_(None)
        query = query.where(imported | (silence >= idle_s) | (recordings.c.ended & (silence >= SETTLE_S)))
    with store.read() as connection:
        return sorted(connection.scalars(query))


def load_pending(store: Store, ids: Sequence[int]) -> list[Pending]:
    query = select(
        *recordings.c["id", "name", "size", "missing_batches", "trial", "pending"],
        participants.c.design_id,
        participants.c.name.label("participant"),
        packed.c.body,
    ).select_from(recordings.join(participants).outerjoin(packed))
    with store.read() as connection:
        rows: Sequence[Any] = connection.execute(query.where(recordings.c.id.in_(ids))).all()
        sent = defaultdict(list)
        bodies = select(batches.c.recording_id, batches.c.body).where(batches.c.recording_id.in_(ids))
        for row_id, body in connection.execute(bodies).all():
            sent[row_id].append(body)
    # Were `pending` part of the query, SQLite would go through every pending recording to find these.
    return [_pending(store, row, sent[row.id]) for row in rows if row.pending]


def _pending(store: Store, row: Any, bodies: list[bytes]) -> Pending:
    """A recording from its batches or, if it was imported, as it was packed."""
    if not bodies and row.body is not None:
        imported = unpack(row.body, name=row.name, participant=row.participant)
        return Pending(row.id, row.size, imported, row.missing_batches, False)
    sent = [decode_batch(body) for body in bodies]
    recording = assemble(sent, row.name, row.participant)
    # The design tells of a spotlight, so a lost batch cannot make the recording pass for an ordinary one.
    if row.design_id and row.trial:
        recording = replace(recording, spotlight=get_design(store, row.design_id).spotlight_in(row.trial))
    return Pending(row.id, row.size, recording, missing_batches(sent), True)


def save_scores(store: Store, study: Study, pending: Sequence[Pending], scores: Sequence[Score]) -> int:
    """Keep each recording's score, unless another server has, or it has since grown or been erased."""
    # Packed first, because participants' batches wait for as long as the transaction lasts.
    bodies = {one.id: pack(one.recording) for one in pending if one.from_batches}
    with store.write("repeatable") as connection:
        touch_lightly(connection, study.id)
        unchanged = _still_pending(connection, pending)
        fresh = {one.id: score for one, score in zip(pending, scores, strict=True) if one.id in unchanged}
        if not fresh:
            return 0
        live = {row: body for row, body in bodies.items() if row in fresh}
        connection.execute(delete(packed).where(packed.c.recording_id.in_(live)))
        insert_tuples(connection, packed, ("recording_id", "body"), list(live.items()))
        _replace_slots(connection, fresh)
        remeasure_labels(connection, fresh)
        keep_gaze(connection, fresh)
        replace_readings(connection, {row: score.reading for row, score in fresh.items()})
        mark_changed(connection, study.id, recordings.c.id.in_(fresh))
        connection.execute(
            update(recordings).where(recordings.c.id == bindparam("row")).values(pending=False),
            [
                fresh[one.id].summary | {"row": one.id, "missing_batches": one.missing_batches}
                for one in pending
                if one.id in fresh
            ],
        )
    return len(fresh)


def _still_pending(connection: Connection, pending: Sequence[Pending]) -> set[int]:
    """Lock the recordings, and give the ids of those that are as they were when they were read."""
    query = select(*recordings.c["id", "size", "pending"]).order_by(recordings.c.id)
    query = query.where(recordings.c.id.in_([one.id for one in pending]))
    sizes = {row.id: row.size for row in connection.execute(query.with_for_update()) if row.pending}
    return {one.id for one in pending if sizes.get(one.id) == one.size}


def _replace_slots(connection: Connection, scores: Mapping[int, Score]) -> None:
    connection.execute(delete(slots).where(slots.c.recording_id.in_(scores)))
    rows: list[tuple[Any, ...]] = []
    for row, score in scores.items():
        rows += zip(repeat(row), count(), *(score.slots.get(name, ()) for name in _SLOT_COLUMNS))
    insert_tuples(connection, slots, ("recording_id", "number", *_SLOT_COLUMNS), rows)


def scoring_versions(store: Store, study: Study) -> list[str]:
    """The versions of the models that scored the study. Previews and pending recordings are left out."""
    query = select(recordings.c.model).join(participants).distinct()
    query = query.where(recordings.c.study_id == study.id, recordings.c.model.is_not(None))
    with store.read() as connection:
        return sorted(connection.scalars(query.where(~recordings.c.pending, ~participants.c.preview)))


def mark_pending(store: Store, study: Study, but_version: str = "") -> None:
    """Have the study's scored recordings scored again, except those that the model of this version scored."""
    with store.write() as connection:
        note_edit(connection, study.id)
        scored = (recordings.c.study_id == study.id) & (recordings.c.model != but_version)
        connection.execute(update(recordings).where(scored).values(pending=True))
