"""Adding whole recordings to a study, as imports and the simulator do."""

import tempfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NoReturn, TypeVar

import msgspec
from sqlalchemy import Connection, Table, delete, exists, select

from core.base.chunks import chunks
from core.base.errors import HeedlabError
from core.recordings.packing import pack, unpack
from core.recordings.recording import Recording
from core.store.bulk import insert_tuples, pairs
from core.store.database import Store
from core.store.labels import add_labels
from core.store.recordings import load_recordings
from core.store.schema import answers, packed, participants, recordings
from core.store.studies import touch
from core.studies.study import Study

T = TypeVar("T")


class _Staged(msgspec.Struct, array_like=True):
    name: str
    participant: str
    stimulus: str
    condition: str
    labels: dict[str, dict[str, bool]]
    answers: dict[str, str]
    traits: dict[str, str]
    body: bytes


def add_recordings(
    store: Store, study: Study, source: Iterable[Recording], completed: list[str] | None = None
) -> tuple[int, int]:
    """Add those that the study lacks, unscored. Returns how many were added and how many it had.

    One that it had gains the labels and details that it lacked, and is then listed in `completed`.
    The source is read to its end, through a temporary file, before anything is written: a bad file adds
    nothing, memory stays flat, and a live study waits for no long transaction.
    """
    with store.read() as connection:
        had = set(connection.scalars(select(recordings.c.name).where(recordings.c.study_id == study.id)))
    seen: dict[str, int] = {}
    with tempfile.TemporaryFile(dir=store.folder) as spool:
        sizes = []
        for chunk in chunks(_once(source, seen)):
            old = {r.name: r for r in load_recordings(store, study, [r.name for r in chunk if r.name in had])}
            fresh = (_complete(r, old.get(r.name), study) if r.name in had else r for r in chunk)
            if staged := [r for r in fresh if r]:
                sizes.append(spool.write(msgspec.msgpack.encode(staged)))
        spool.seek(0)
        added = 0
        for size in sizes:
            staged = msgspec.msgpack.decode(spool.read(size), type=list[_Staged])
            again = [r.name for r in staged if r.name in had]
            with store.write() as connection:
                touch(connection, study.id)
                added += _insert(connection, study, staged, again)
            if completed is not None:
                completed += again
    return added, len(seen) - added


def _stage(r: Recording) -> _Staged:
    labels = {
        source: {slot: bool(label) for slot, label in slots.items()}
        for source, slots in r.labels.items()
        if slots
    }
    return _Staged(
        r.name, r.participant, r.stimulus, r.condition, labels, dict(r.answers), dict(r.traits), pack(r)
    )


def _once(source: Iterable[Recording], seen: dict[str, int]) -> Iterator[_Staged]:
    for staged in map(_stage, source):
        digest = zlib.crc32(staged.body)
        if staged.name not in seen:
            seen[staged.name] = digest
            yield staged
        elif seen[staged.name] != digest:
            raise HeedlabError(f"Two different recordings are called '{staged.name}'. Rename one.")


def _complete(new: _Staged, stored: Recording | None, study: Study) -> _Staged | None:
    """The stored recording with what only the new one says; None if that is nothing."""

    def refuse(what: str) -> NoReturn:
        raise HeedlabError(
            f"The study '{study.name}' already has a recording called '{new.name}' with other {what}. "
            "Nothing was imported. Rename the log, or import into another study."
        )

    def either(what: str, mine: str, theirs: str, unset: str = "") -> str:
        if unset not in (mine, theirs) and mine != theirs:
            refuse(f"details: its {what} is '{mine}', not '{theirs}'")
        return theirs if mine == unset else mine

    def both(what: str, mine: dict[str, T], theirs: dict[str, T]) -> dict[str, T]:
        if mine | theirs != theirs | mine:
            refuse(what)
        return mine | theirs

    if stored is None:
        refuse("events or boxes")
    old = _stage(stored)
    body = old.body
    if body != new.body and _without_fixations(body) != new.body:
        if body != _without_fixations(new.body):
            refuse("events or boxes" if stored.fixations is None else "events, boxes or fixations")
        body = new.body
    merged = _Staged(
        old.name,
        either("participant", old.participant, new.participant, unset=old.name),
        either("stimulus", old.stimulus, new.stimulus),
        either("condition", old.condition, new.condition),
        {
            source: both("labels", old.labels.get(source, {}), new.labels.get(source, {}))
            for source in old.labels | new.labels
        },
        both("answers", old.answers, new.answers),
        both("traits", old.traits, new.traits),
        body,
    )
    return None if merged == old else merged


def _without_fixations(body: bytes) -> bytes:
    return pack(replace(unpack(body, name="", participant=""), fixations=None))


def _ids_by_name(connection: Connection, table: Table, study: Study, names: Iterable[str]) -> dict[str, int]:
    """The row ids of the study's participants or recordings of these names."""
    query = select(table.c.name, table.c.id).where(table.c.study_id == study.id, table.c.name.in_(names))
    return dict(connection.execute(query).all())


def _remove(connection: Connection, study: Study, names: list[str]) -> dict[str, str]:
    """Delete imported recordings that are about to be put back, and return the decision on each."""
    these = (recordings.c.study_id == study.id) & recordings.c.name.in_(names)
    gone = connection.execute(delete(recordings).where(these).returning(*recordings.c["name", "decision"]))
    decisions: dict[str, str] = dict(gone.all())
    # A log that named no participant had one of its own name.
    idle = ~exists().where(recordings.c.participant_id == participants.c.id)
    connection.execute(
        delete(participants).where(participants.c.study_id == study.id, participants.c.name.in_(names), idle)
    )
    return decisions


def _insert(connection: Connection, study: Study, staged: list[_Staged], again: list[str]) -> int:
    decisions = _remove(connection, study, again) if again else {}
    raced = _ids_by_name(connection, recordings, study, [r.name for r in staged])  # by another import
    new = [r for r in staged if r.name not in raced]
    people = {r.participant: r for r in new}
    person = _ids_by_name(connection, participants, study, list(people))
    traits = pairs(
        connection,
        answers.c["participant_id", "question", "value"],
        person.values(),
        answers.c.recording_id.is_(None),
    )
    newcomers = [(r.participant, r.condition) for name, r in people.items() if name not in person]
    insert_tuples(
        connection, participants, ("name", "condition"), newcomers, study_id=study.id, status="finished"
    )
    person |= _ids_by_name(connection, participants, study, [name for name, _ in newcomers])
    insert_tuples(
        connection,
        recordings,
        ("participant_id", "name", "stimulus", "condition", "decision"),
        [(person[r.participant], r.name, r.stimulus, r.condition, decisions.get(r.name, "")) for r in new],
        study_id=study.id,
    )
    row = _ids_by_name(connection, recordings, study, [r.name for r in new])
    insert_tuples(connection, packed, ("recording_id", "body"), [(row[r.name], r.body) for r in new])
    add_labels(connection, {row[r.name]: r.labels for r in new})
    said: list[tuple[int, int | None, str, str]] = []
    for r in new:
        who = person[r.participant]
        said += [(who, None, trait, value) for trait, value in r.traits.items() if trait not in traits[who]]
        traits[who].update(r.traits)
        said += [(who, row[r.name], question, value) for question, value in r.answers.items()]
    insert_tuples(connection, answers, ("participant_id", "recording_id", "question", "value"), said)
    return len(new) - len(decisions)
