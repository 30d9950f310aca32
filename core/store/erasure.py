"""Erasing everything that is held on one person."""

from sqlalchemy import Connection, delete, select

from core.base.chunks import chunks
from core.store.database import Store
from core.store.files import screenshot_name
from core.store.kept import forget_rewritten
from core.store.revisions import touch
from core.store.schema import files, participants, recordings, studies
from core.studies.study import Study


def erase_participant(store: Store, study: Study, name: str) -> bool:
    """Delete all that is held on one person, known by name or else by platform ID. Only a count remains."""
    with store.write() as connection:
        touch(connection, study.id)
        person = _find(connection, study, name)
        if person is None:
            return False
        theirs = connection.scalars(select(recordings.c.name).where(recordings.c.participant_id == person))
        for names in chunks([screenshot_name(recording) for recording in theirs]):
            connection.execute(delete(files).where(files.c.study_id == study.id, files.c.name.in_(names)))
        # Everything else of theirs hangs from this row, and goes with it.
        erase = delete(participants).where(participants.c.id == person)
        if not connection.scalar(erase.returning(participants.c.preview)):
            touch(connection, study.id, withdrawn=studies.c.withdrawn + 1)
    forget_rewritten(store)
    store.purge()
    return True


def _find(connection: Connection, study: Study, name: str) -> int | None:
    """The id of the participant who has this name, or else this platform ID.

    One person's platform ID can be another's name, and only one of them may be erased.
    """
    in_study = select(participants.c.id).where(participants.c.study_id == study.id)
    by_name = connection.scalar(in_study.where(participants.c.name == name))
    return by_name or connection.scalar(in_study.where(participants.c.external_id == name))
