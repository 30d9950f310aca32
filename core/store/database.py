"""Opening a store, and its transactions."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, Table, inspect, text
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError, OperationalError

from core.base.errors import HeedlabError
from core.store.engines import LOCK_WAIT_MS, Change, postgresql_engines, sqlite_engines

FILE_NAME = "heedlab.sqlite"
PURGE_DUE_FILE = "purge-due"  # there while deleted rows may linger in SQLite's files
PURGE_WAIT_MS = 100
FORMAT = "0003"  # the newest migration
MIGRATION_LOCK = 0x4845_4544

DatabaseError = OperationalError  # what any query may raise, for callers that know no SQL


class StoreLostError(HeedlabError):
    pass


class Store:
    """The database that holds every study. One instance may be shared between threads."""

    def __init__(self, folder: Path, database: str | None = None, create: bool = True) -> None:
        """Open or upgrade the SQLite file in `folder`, or the PostgreSQL `database` if given.

        A store that is not there is made, unless `create` is false.
        """
        self.folder = folder.expanduser().resolve()
        self.database = database
        self._file, self._inode = self.folder / FILE_NAME, 0
        self.kept: dict[int, Any] = {}  # what core.store.kept holds in memory of each study, by its id
        if create:
            try:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            except OSError as error:
                raise HeedlabError(f"Cannot use {folder} as the data folder: {error.strerror}.") from error
        elif database is None and not self._file.is_file():
            raise _no_store(self.folder)
        self.is_sqlite = database is None
        self._engines = sqlite_engines(self._file) if database is None else postgresql_engines(database)
        self.engine = self._engines["usual"]
        # SQLite's own lock makes writers poll; this one makes a process's writers queue.
        self._queue = threading.Lock()
        self._writer: AbstractContextManager[Any] = self._queue if self.is_sqlite else nullcontext()
        try:
            self._upgrade(create)
        except DBAPIError as error:
            where = self._file if self.is_sqlite else self.engine.url
            raise HeedlabError(f"Cannot open the store at {where}: {error.orig}") from error
        self._inode = self._file.stat().st_ino if self.is_sqlite else 0
        self.finish_purge()

    def read(self) -> Connection:
        return self._connect(self.engine)

    @contextmanager
    def write(self, change: Change = "usual") -> Iterator[Connection]:
        """A transaction that is on disk when the block ends. Do not nest it.

        Call it `frequent` if it is small and comes many times a second. Call it `repeatable` if it can be
        made again, as a score can. It then does not wait for the disk, so a power cut may undo it, whole.
        The next transaction of another kind takes it to the disk too.
        """
        with self._writer, self._connect(self._engines[change]) as connection, connection.begin():
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
        self._require_file()

    def check(self) -> None:
        """Raise an error unless the database answers."""
        with self.read() as connection:
            connection.execute(text("SELECT 1"))

    def purge(self) -> None:
        """After a deletion, clear the old copies of the deleted rows out of SQLite's files.

        A long read, such as an export, still needs those copies. Waiting for it would hold up every writer,
        so the purge is then left due, for `finish_purge`.
        """
        if self.is_sqlite:
            (self.folder / PURGE_DUE_FILE).touch()
            self.finish_purge()

    def finish_purge(self) -> None:
        """Try again, if a purge is due. It costs next to nothing if none is."""
        try:
            (self.folder / PURGE_DUE_FILE).unlink()
        except FileNotFoundError:
            return
        done = False
        try:
            if self._queue.acquire(timeout=PURGE_WAIT_MS / 1000):
                try:
                    with self.read() as connection:
                        done = _empty_the_log(connection)
                finally:
                    self._queue.release()
        finally:
            if not done:
                (self.folder / PURGE_DUE_FILE).touch()

    @property
    def is_purge_due(self) -> bool:
        return (self.folder / PURGE_DUE_FILE).exists()

    def close(self) -> None:
        self.kept = {}
        for engine in self._engines.values():
            engine.dispose()

    def _connect(self, engine: Engine) -> Connection:
        self._require_file()
        return engine.connect()

    def _require_file(self) -> None:
        """Raise an error if the SQLite file has gone. SQLite itself would go on writing to a deleted file."""
        with suppress(FileNotFoundError):
            if not self._inode or self._file.stat().st_ino == self._inode:
                return
        raise StoreLostError(f"{self._file} was moved, replaced or deleted. Put it back, or restart.")

    def _upgrade(self, create: bool) -> None:
        with self.read() as connection:
            if inspect(connection).has_table("alembic_version"):
                if connection.scalar(text("SELECT version_num FROM alembic_version")) == FORMAT:
                    return
            elif not create:
                raise _no_store(self.folder if self.is_sqlite else self.engine.url)
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        config = Config()
        config.set_main_option("script_location", "core.store:migrations")
        with self.write() as connection:
            if not self.is_sqlite:
                connection.execute(text(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})"))
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise HeedlabError(
                    "This store was written by a newer Heedlab. Upgrade to open it."
                ) from error


def upsert(connection: Connection, table: Table) -> Any:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    if connection.dialect.name == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


def _no_store(place: Path | URL) -> HeedlabError:
    return HeedlabError(
        f"There is no Heedlab store at {place}. "
        "Check its name, or make one with `heedlab serve` or `heedlab import`."
    )


def _empty_the_log(connection: Connection) -> bool:
    """Move the write-ahead log into the database and cut it to nothing, unless someone is in the way."""
    _, logged, moved = connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").one()
    if moved < logged:
        return False
    connection.exec_driver_sql(f"PRAGMA busy_timeout={PURGE_WAIT_MS}")
    try:
        return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout={LOCK_WAIT_MS}")
