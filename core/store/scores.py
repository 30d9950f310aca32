"""Recordings that wait to be scored, and keeping their scores."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
from sqlalchemy import bindparam, delete, select, update

from core.recordings.assembling import assemble, missing_batches
from core.recordings.batches import decode_batch
from core.recordings.packing import pack, unpack
from core.recordings.recording import Recording
from core.store.bulk import insert_tuples, snapshot
from core.store.database import Store
from core.store.frames import read_frame
from core.store.gaze import keep_gaze
from core.store.labels import remeasure_labels
from core.store.readings import replace_readings
from core.store.schema import SLOT_NUMBERS, batches, packed, participants, recordings, slots
from core.store.studies import get_design, mark_changed, note_edit, touch_lightly
from core.studies.quality import verdicts
from core.studies.study import Study

SETTLE_S = 0.5  # for the batches that travel beside the last one


@dataclass(frozen=True)
class Pending:
    id: int
    size: int  # of its batches when it was read
    recording: Recording
    missing_batches: int
    from_batches: bool


@dataclass(frozen=True)
class Score:
    pending: Pending
    summary: dict[str, Any]  # columns of `recordings`
    slots: list[tuple[Any, ...]]  # each slot's name, reason, basis and SLOT_NUMBERS
    reading: bytes | None = None  # as `core.recordings.reading.packed_reading` gives it


def pending_ids(store: Store, study: Study, idle_s: float) -> list[int]:
    """List the recordings with events not yet scored that have ended, or been silent for `idle_s` seconds."""
    silence = time.time() - recordings.c.touched_at
    due = (
        recordings.c.touched_at.is_(None) | (silence >= idle_s) | (recordings.c.ended & (silence >= SETTLE_S))
    )
    query = select(recordings.c.id).join(participants).where(recordings.c.study_id == study.id)
    query = query.where(~recordings.c.practice)
    with store.read() as connection:
        found = query.where(
            recordings.c.pending, ~participants.c.preview, due if idle_s else recordings.c.pending
        )
        return sorted(connection.scalars(found))


def load_pending(store: Store, ids: Sequence[int]) -> list[Pending]:
    query = select(
        *recordings.c["id", "name", "size", "missing_batches", "trial"],
        participants.c.design_id,
        participants.c.name.label("participant"),
        packed.c.body,
    ).select_from(recordings.join(participants).outerjoin(packed))
    with store.read() as connection:
        rows: Sequence[Any] = connection.execute(
            query.where(recordings.c.id.in_(ids), recordings.c.pending)
        ).all()
        sent = defaultdict(list)
        bodies = select(batches.c.recording_id, batches.c.body).where(batches.c.recording_id.in_(ids))
        for row_id, body in connection.execute(bodies).all():
            sent[row_id].append(body)
    return [_pending(store, row, sent[row.id]) for row in rows]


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


def save_scores(store: Store, study: Study, scores: Sequence[Score]) -> int:
    """Keep each score, unless another server has, or the recording has since grown or been erased."""
    # Packed first, because participants' batches wait for as long as the transaction lasts.
    bodies = {s.pending.id: pack(s.pending.recording) for s in scores if s.pending.from_batches}
    with store.write() as connection:
        touch_lightly(connection, study.id)
        ids = [score.pending.id for score in scores]
        query = select(recordings.c.id, recordings.c.size).where(
            recordings.c.id.in_(ids), recordings.c.pending
        )
        sizes = dict(connection.execute(query.order_by(recordings.c.id).with_for_update()).all())
        fresh = {s.pending.id: s for s in scores if sizes.get(s.pending.id) == s.pending.size}
        if not fresh:
            return 0
        live = {row: body for row, body in bodies.items() if row in fresh}
        connection.execute(delete(packed).where(packed.c.recording_id.in_(live)))
        insert_tuples(connection, packed, ("recording_id", "body"), list(live.items()))
        connection.execute(delete(slots).where(slots.c.recording_id.in_(fresh)))
        rows = [(row, number, *slot) for row, s in fresh.items() for number, slot in enumerate(s.slots)]
        columns = ("recording_id", "number", "slot", "reason", "basis", *SLOT_NUMBERS)
        insert_tuples(connection, slots, columns, rows)
        remeasure_labels(connection, {row: s.pending.recording for row, s in fresh.items()})
        keep_gaze(connection, fresh)
        replace_readings(connection, {row: s.reading for row, s in fresh.items()})
        mark_changed(connection, study.id, recordings.c.id.in_(fresh))
        connection.execute(
            update(recordings).where(recordings.c.id == bindparam("row")).values(pending=False),
            [
                s.summary | {"row": row, "missing_batches": s.pending.missing_batches}
                for row, s in fresh.items()
            ],
        )
    return len(fresh)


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
