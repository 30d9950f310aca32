"""What has been published of each study, and the pseudonyms under which it lists people."""

import secrets

from sqlalchemy import delete, insert, select

from core.store.database import Store
from core.store.revisions import touch
from core.store.schema import keys, participants, pseudonyms, snapshots, studies
from core.studies.study import Study


def read_snapshot(store: Store, study: Study) -> bytes | None:
    with store.read() as connection:
        return connection.scalar(select(snapshots.c.body).where(snapshots.c.study_id == study.id))


def read_ledgers(store: Store, study: Study) -> bytes | None:
    with store.read() as connection:
        return connection.scalar(select(snapshots.c.ledgers).where(snapshots.c.study_id == study.id))


def replace_snapshot(store: Store, study: Study, before: bytes | None, body: bytes, ledgers: bytes) -> bool:
    """Store the next snapshot, unless someone else has replaced the one `before` it or deleted the study."""
    its_row = snapshots.c.study_id == study.id
    with store.write() as connection:
        exists = connection.scalar(select(studies.c.id).where(studies.c.id == study.id).with_for_update())
        if not exists or connection.scalar(select(snapshots.c.body).where(its_row)) != before:
            return False
        connection.execute(delete(snapshots).where(its_row))
        connection.execute(insert(snapshots).values(study_id=study.id, body=body, ledgers=ledgers))
    return True


def start_afresh(store: Store, study: Study) -> None:
    """Forget what has been published of the study, and revoke the links whose holders have seen it."""
    with store.write() as connection:
        touch(connection, study.id)
        connection.execute(delete(snapshots).where(snapshots.c.study_id == study.id))
        connection.execute(delete(keys).where(keys.c.study_id == study.id, keys.c.purpose == "share"))


def pseudonyms_of(store: Store, study: Study) -> dict[str, str]:
    """Each participant's random secret, by their name. Those who have none yet are given one."""
    query = select(participants.c.id, participants.c.name, pseudonyms.c.secret).outerjoin(pseudonyms)
    query = query.where(participants.c.study_id == study.id, ~participants.c.preview)
    with store.read() as connection:
        known = {name: secret for _, name, secret in connection.execute(query)}
    if all(known.values()):
        return known
    with store.write() as connection:
        connection.execute(select(studies.c.id).where(studies.c.id == study.id).with_for_update())
        rows = connection.execute(query).all()
        known = {name: secret or secrets.token_hex(16) for _, name, secret in rows}
        new = [{"participant_id": row.id, "secret": known[row.name]} for row in rows if not row.secret]
        if new:
            connection.execute(insert(pseudonyms), new)
    return known
