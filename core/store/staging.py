"""A hidden study, in which an import is built and scored before anyone can see it.

An import is too long for one transaction, which would hold up every live study. So it fills a hidden study
in many short ones, and a last short one makes the result visible. If the process dies before that, only
hidden rows are left, and `discard_abandoned` clears them away.
"""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, tuple_, update

from core.base.errors import HeedlabError
from core.store.database import DatabaseError, Store
from core.store.engines import Change
from core.store.revisions import touch
from core.store.schema import files, participants, recordings, studies
from core.store.studies import HIDDEN_PREFIX, hidden_study
from core.studies.study import Study

# A hidden study's `created_at` is its import's last sign of life. After so long without one, it is given up.
ABANDONED_S = 300
SIGN_OF_LIFE_S = 10
# How many rows of each table one transaction deletes. All else hangs from these, or is small.
DISCARDED_AT_ONCE = {recordings: 200, participants: 1000, files: 10}


class RacedError(HeedlabError):
    """The study changed while an import was being built for it. Building the import again may succeed."""

    def __init__(self, name: str) -> None:
        super().__init__(f"'{name}' kept changing during the import, so nothing was imported. Try again.")


@dataclass
class Staging:
    """A hidden study that is being filled."""

    store: Store
    study: Study
    _alive_at: float = 0

    @contextmanager
    def write(self, change: Change = "usual") -> Iterator[Connection]:
        """A transaction in which the hidden study is sure to be whole."""
        self._alive_at = time.time()
        alive = update(studies).where(studies.c.name == self.study.name).values(created_at=self._alive_at)
        with self.store.write(change) as connection:
            if not connection.execute(alive).rowcount:
                raise HeedlabError(
                    f"The import stood still for over {ABANDONED_S // 60} minutes, as when the computer "
                    "sleeps, and was given up. Nothing was imported. Start it again."
                )
            yield connection

    def keep_alive(self) -> None:
        """Call this often during long work that does not `write`."""
        if time.time() - self._alive_at > SIGN_OF_LIFE_S:
            with self.write("repeatable"):
                pass

    def publish_as(self, name: str, **columns: Any) -> None:
        """Make the hidden study an ordinary one. `columns` are those of `studies`."""
        with self.write() as connection:
            if not self.store.is_sqlite:  # where writers run side by side, two may want the name at once
                connection.execute(select(func.pg_advisory_xact_lock(func.hashtext(name))))
            if connection.scalar(select(studies.c.id).where(studies.c.name == name)):
                raise RacedError(name)
            touch(connection, self.study.id, name=name, **columns)


@contextmanager
def staging(store: Store, model: str = "") -> Iterator[Staging]:
    """A hidden study that `model` scores. Unless it is published, it is gone when the block ends."""
    discard_abandoned(store)
    name = HIDDEN_PREFIX + secrets.token_hex(8)
    with store.write() as connection:
        row = {"name": name, "state": "closed", "model": model, "created_at": time.time()}
        connection.execute(insert(studies).values(row))
    try:
        yield Staging(store, hidden_study(store, name))
    finally:
        with suppress(DatabaseError):  # what cannot be cleared now stays hidden, and is cleared later
            _discard(store, name)


def discard_abandoned(store: Store) -> None:
    """Delete what imports left behind when they were killed."""
    abandoned = select(studies.c.name).where(
        studies.c.name.startswith(HIDDEN_PREFIX), studies.c.created_at < time.time() - ABANDONED_S
    )
    with store.read() as connection:
        names = connection.scalars(abandoned).all()
    for name in names:
        _discard(store, name)


def _discard(store: Store, name: str) -> None:
    """Delete a hidden study a part at a time. It is renamed first, so that nothing can publish the rest."""
    rename = update(studies).where(studies.c.name == name).returning(studies.c.id)
    with store.write() as connection:
        study_id = connection.scalar(rename.values(name=HIDDEN_PREFIX + secrets.token_hex(8)))
    if study_id is None:
        return
    for table, at_once in DISCARDED_AT_ONCE.items():
        some = select(*table.primary_key).where(table.c.study_id == study_id).limit(at_once)
        while True:
            started = time.monotonic()
            with store.write() as connection:
                deleted = connection.execute(
                    delete(table).where(tuple_(*table.primary_key).in_(some))
                ).rowcount
            if deleted < at_once:
                break
            time.sleep(time.monotonic() - started)  # SQLite has no queue: other writers need gaps
    with store.write() as connection:
        connection.execute(delete(studies).where(studies.c.id == study_id))
