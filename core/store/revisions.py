"""Marking a study as changed, which every change to it must do.

Each change raises the study's `revision`, by which `core.store.kept` knows what to read again. That also
locks the study until the transaction ends, so it comes first. There are three ways:

    touch_lightly   a participant's own doing; only the participants who are marked are read again
    note_edit       the same for a researcher's change, which even a large study's pages show at once
    touch           a change that may concern anyone, such as an erasure; everything is read again

In all three, `columns` sets further columns of the table `studies`.
"""

from typing import Any

from sqlalchemy import ColumnElement, Connection, select, update

from core.store.database import Store
from core.store.schema import participants, recordings, studies
from core.studies.study import Study


def touch_lightly(connection: Connection, study_id: int, **columns: Any) -> None:
    """Mark a change that erases nobody and concerns few participants or none.

    The caller must give `revision_of` the study to each participant of whom it changes anything.
    """
    changed = update(studies).where(studies.c.id == study_id)
    connection.execute(changed.values(revision=studies.c.revision + 1, **columns))


def note_edit(connection: Connection, study_id: int, **columns: Any) -> None:
    """Mark a change by the researcher that erases nobody, such as a new state or new rules."""
    touch_lightly(connection, study_id, edited_at=studies.c.revision + 1, **columns)


def touch(connection: Connection, study_id: int, **columns: Any) -> None:
    """Mark the study as changed, so that whatever was kept of it in memory is dropped and read again."""
    note_edit(connection, study_id, rewritten_at=studies.c.revision + 1, **columns)


def revision_of(study_id: int) -> ColumnElement[int]:
    """The study's present revision, as SQL. Writing it in a participant's row marks them as changed."""
    return select(studies.c.revision).where(studies.c.id == study_id).scalar_subquery()


def mark_changed(connection: Connection, study_id: int, *which: ColumnElement[bool]) -> None:
    """After `touch_lightly`, mark as changed the participants whose recordings meet these conditions."""
    owners = participants.c.id.in_(select(recordings.c.participant_id).where(*which))
    connection.execute(update(participants).where(owners).values(revision=revision_of(study_id)))


def present_revision(store: Store, study: Study) -> int:
    """The study's revision as it is now, which may be later than `study.revision`."""
    with store.read() as connection:
        return connection.scalar(select(studies.c.revision).where(studies.c.id == study.id)) or 0
