"""Erasing everything that is held on one person."""

from sqlalchemy import delete

from core.store.database import Store
from core.store.schema import participants, studies
from core.store.studies import touch
from core.studies.study import Study


def erase_participant(store: Store, study: Study, name: str) -> bool:
    """Delete all that is held on one person, known by name or external id. Only a count remains."""
    named = (participants.c.name == name) | (participants.c.external_id == name)
    erase = delete(participants).where(participants.c.study_id == study.id, named)
    with store.write() as connection:
        touch(connection, study.id)
        previews = connection.scalars(erase.returning(participants.c.preview)).all()
        touch(connection, study.id, withdrawn=studies.c.withdrawn + previews.count(False))
    store.purge()
    return bool(previews)
