"""Adding whole recordings to a study, as imports and the simulator do: all of them, or none."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO, Any

import msgspec
from sqlalchemy import Connection, bindparam, delete, exists, select, update

from core.base.chunks import chunks
from core.base.errors import HeedlabError
from core.recordings.merging import ContradictionError, Details, merge_details, merge_events
from core.recordings.packing import pack, unpack
from core.recordings.recording import Recording
from core.store import details as store_details
from core.store.bulk import insert_tuples, snapshot
from core.store.database import Store
from core.store.details import Stored, ids_by_name, stored_details
from core.store.files import add_file
from core.store.revisions import touch
from core.store.schema import answers, files, gaze, packed, participants, recordings, studies
from core.store.staging import RacedError, Staging, staging
from core.studies.study import Study

ROWS_AT_ONCE = 5000  # in one statement of the last transaction; SQLite takes 32,766 parameters
Packed = tuple[Details, bytes]  # a recording, with its events as core.recordings.packing gives them


def add_recordings(store: Store, study: Study, source: Iterable[Recording]) -> None:
    """Add those that the study lacks, unscored."""
    with spooled(store, source) as spool, staging(store) as hidden:
        addition = Addition(hidden, study.name, study)
        for part in spool:
            addition.add(part)
        addition.publish()


@dataclass
class Spool:
    """Recordings in a temporary file, to be taken a few at a time, as often as need be."""

    file: IO[bytes]
    sizes: list[int] = field(default_factory=list)  # of its parts, in bytes
    count: int = 0

    def __iter__(self) -> Iterator[list[Packed]]:
        self.file.seek(0)
        for size in self.sizes:
            yield msgspec.msgpack.decode(self.file.read(size), type=list[Packed])


@contextmanager
def spooled(store: Store, source: Iterable[Recording]) -> Iterator[Spool]:
    """Read the source to its end, to find a bad file before the slow work begins. Its names must differ."""
    with tempfile.TemporaryFile(dir=store.folder) as file:
        spool = Spool(file)
        for part in chunks((Details.of(recording), pack(recording)) for recording in source):
            spool.sizes.append(file.write(msgspec.msgpack.encode(part)))
            spool.count += len(part)
        yield spool


@dataclass
class Addition:
    """Recordings on their way into the study `name`. `target` is that study, unless it is yet to be made.

    New recordings wait in the hidden study, where they can be scored. So does one that gains boxes or
    fixations, because it must be scored again: it takes the stored one's place. One that gains only details
    is changed where it is. Nothing touches the target before `publish`.
    """

    hidden: Staging
    name: str
    target: Study | None
    decisions: Mapping[str, str] = field(default_factory=dict)  # keep or exclude, for new recordings
    added: int = 0
    completed: list[str] = field(default_factory=list)  # those that the study had, and that gain something
    files: int = 0
    _replaced: list[Stored] = field(default_factory=list)
    _fuller: list[tuple[Stored, Details]] = field(default_factory=list)

    def add(self, part: Sequence[Packed]) -> None:
        stored, bodies = self._stored([details.name for details, _ in part])
        waiting = []
        for details, body in part:
            if details.name not in stored:
                self.added += 1
                waiting.append((details, body))
            elif replacement := self._compare(stored[details.name], bodies.get(details.name), details, body):
                waiting.append(replacement)
        if waiting:
            with self.hidden.write("repeatable") as connection:
                _insert(connection, self.hidden.study.id, waiting, self.decisions)
        self.hidden.keep_alive()

    def add_file(self, name: str, body: bytes) -> None:
        add_file(self.hidden.store, self.hidden.study, name, body)
        self.files += 1
        self.hidden.keep_alive()

    def publish(self, **columns: Any) -> None:
        """Make it all visible in one transaction, and set these columns of `studies`."""
        if self.target is None:
            self.hidden.publish_as(self.name, **columns)
        elif self.added or self.completed or self.files:
            with self.hidden.write() as connection:
                touch(connection, self.target.id, **columns)
                self._merge_into(connection, self.target.id)

    def _stored(self, names: list[str]) -> tuple[dict[str, Stored], dict[str, bytes]]:
        """Those of the named recordings that the target has, and their packed events."""
        if self.target is None:
            return {}, {}
        with snapshot(self.hidden.store) as connection:
            stored = stored_details(connection, self.target.id, names)
            query = select(recordings.c.name, packed.c.body).join_from(recordings, packed)
            bodies = connection.execute(query.where(recordings.c.id.in_([one.id for one in stored.values()])))
            return stored, dict(bodies.all())

    def _compare(self, old: Stored, old_body: bytes | None, details: Details, body: bytes) -> Packed | None:
        """Note what a stored recording gains. If that includes events or boxes, return its replacement."""
        try:
            if old_body is None:
                raise ContradictionError("events")
            replacement = _fuller_body(old_body, body)
            if replacement and old.is_collected:
                raise ContradictionError("boxes")
            fuller = merge_details(old.details, details)
        except ContradictionError as what:
            raise HeedlabError(
                f"The study '{self.name}' already has a recording called '{details.name}' with other {what}. "
                "Nothing was imported. Correct or rename the recording, or import into another study."
            ) from None
        if not replacement and fuller == old.details:
            return None
        if old.is_under_way:
            raise HeedlabError(
                f"The participant of '{details.name}' has not finished, and may still answer. "
                "Nothing was imported. Leave that recording out."
            )
        self.completed.append(details.name)
        if replacement:
            self._replaced.append(old)
            return fuller, replacement
        self._fuller.append((old, fuller))
        return None

    def _merge_into(self, connection: Connection, study_id: int) -> None:
        hidden_id = self.hidden.study.id
        if not connection.scalar(select(studies.c.id).where(studies.c.id == study_id)):
            raise HeedlabError(
                f"The study '{self.name}' was deleted during the import. Nothing was imported."
            )
        replaced = self._unchanged(connection, study_id, self._replaced)
        self._unchanged(connection, study_id, [old for old, _ in self._fuller])
        for part in chunks(replaced, ROWS_AT_ONCE):
            _replace(connection, hidden_id, part)
        for changes in chunks(self._fuller, ROWS_AT_ONCE):
            store_details.complete(connection, study_id, changes)
        waiting = recordings.alias()
        its_names = select(waiting.c.name).where(waiting.c.study_id == hidden_id)
        taken = exists().where(recordings.c.study_id == study_id, recordings.c.name.in_(its_names))
        if connection.scalar(select(taken)):
            raise RacedError(self.name)
        _move(connection, hidden_id, study_id)
        for names in chunks(self.completed, ROWS_AT_ONCE):
            _drop_stand_ins(connection, study_id, names)

    def _unchanged(self, connection: Connection, study_id: int, compared: list[Stored]) -> list[Stored]:
        """These recordings as they are now, which must be as they were when they were compared."""
        now: dict[str, Stored] = {}
        for part in chunks(compared, ROWS_AT_ONCE):
            now |= stored_details(connection, study_id, [old.details.name for old in part])
        if any(now.get(old.details.name) != old for old in compared):
            raise RacedError(self.name)
        return list(now.values())


def _fuller_body(old_body: bytes, body: bytes) -> bytes | None:
    """The packed events that hold all that these two do; None if the old ones already do."""
    if old_body == body:
        return None
    old = unpack(old_body, name="", participant="")
    merged = merge_events(old, unpack(body, name="", participant=""))
    return None if merged is old else pack(merged)


def _insert(
    connection: Connection, study_id: int, part: Sequence[Packed], decisions: Mapping[str, str]
) -> None:
    details = [one for one, _ in part]
    people = store_details.add_people(connection, study_id, details)
    insert_tuples(
        connection,
        recordings,
        ("participant_id", "name", "stimulus", "condition", "decision"),
        [
            (people[one.participant], one.name, one.stimulus, one.condition, decisions.get(one.name, ""))
            for one in details
        ],
        study_id=study_id,
    )
    ids = ids_by_name(connection, recordings, study_id, [one.name for one in details])
    insert_tuples(connection, packed, ("recording_id", "body"), [(ids[one.name], body) for one, body in part])
    store_details.add_labels_and_answers(connection, {ids[one.name]: one for one in details}, people)


def _replace(connection: Connection, hidden_id: int, old: Sequence[Stored]) -> None:
    """Delete recordings whose replacements wait in the hidden study, which get their decisions and gaze."""
    same_name = (recordings.c.study_id == hidden_id) & (recordings.c.name == bindparam("its_name"))
    its_gaze = update(gaze).where(gaze.c.recording_id == bindparam("old"))
    connection.execute(
        its_gaze.values(recording_id=select(recordings.c.id).where(same_name).scalar_subquery()),
        [{"old": one.id, "its_name": one.details.name} for one in old],
    )
    connection.execute(delete(recordings).where(recordings.c.id.in_([one.id for one in old])))
    decisions = [{"its_name": one.details.name, "decision": one.decision} for one in old]
    connection.execute(update(recordings).where(same_name), decisions)


def _move(connection: Connection, hidden_id: int, study_id: int) -> None:
    """Move the hidden study's rows into the other. A participant whom both have becomes one."""
    waiting = select(participants.c.name, participants.c.id).where(participants.c.study_id == hidden_id)
    for people in chunks(connection.execute(waiting).all(), ROWS_AT_ONCE):
        doubles = dict(people)
        if known := ids_by_name(connection, participants, study_id, list(doubles)):
            traits = store_details.traits_by_id(connection, [doubles[name] for name in known])
            store_details.add_traits(connection, known, [(name, traits[doubles[name]]) for name in known])
            moves = [{"double": doubles[name], "participant_id": row} for name, row in known.items()]
            connection.execute(
                update(recordings).where(recordings.c.participant_id == bindparam("double")), moves
            )
            of_recordings = update(answers).where(answers.c.recording_id.is_not(None))
            connection.execute(of_recordings.where(answers.c.participant_id == bindparam("double")), moves)
            connection.execute(
                delete(participants).where(participants.c.id.in_([doubles[name] for name in known]))
            )
    # The hidden study's revisions mean nothing in the other, which is read again whole.
    connection.execute(
        update(participants).filter_by(study_id=hidden_id).values(study_id=study_id, revision=0)
    )
    connection.execute(update(recordings).filter_by(study_id=hidden_id).values(study_id=study_id))
    kept = files.alias()
    is_new = files.c.name.not_in(select(kept.c.name).where(kept.c.study_id == study_id))
    connection.execute(update(files).where(files.c.study_id == hidden_id, is_new).values(study_id=study_id))


def _drop_stand_ins(connection: Connection, study_id: int, names: list[str]) -> None:
    """A log that named no participant had one of its own name, who goes once the real one is known."""
    is_idle = ~exists().where(recordings.c.participant_id == participants.c.id)
    is_stand_in = (participants.c.study_id == study_id) & participants.c.name.in_(names)
    connection.execute(delete(participants).where(is_stand_in, is_idle))
