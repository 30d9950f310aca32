"""How connections to SQLite and to PostgreSQL are set up."""

from pathlib import Path
from sqlite3 import Connection as SQLiteConnection
from typing import Literal, get_args

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from core.base.errors import HeedlabError
from core.base.extras import how_to_add

LOCK_WAIT_MS = 30_000
SQLITE_PRAGMAS = (
    "fullfsync=ON",  # on macOS, a plain sync leaves a commit in the drive's cache, where a power cut loses it
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    "secure_delete=ON",
    "wal_autocheckpoint=10000",  # pages, or 40 MB. A crowd rewrites the same ones, which are then copied once
)
Change = Literal["usual", "frequent", "repeatable"]  # see `Store.write` in core.store.database
# On SQLite each kind of change has connections of its own, with these further settings.
PRAGMAS_BY_CHANGE: dict[Change, tuple[str, ...]] = {
    "usual": (),
    # Pages stay in memory (32 MB), as do the copies with which a statement is undone. A large change, such
    # as deleting a study, would fill the memory with those.
    "frequent": ("cache_size=-32000", "temp_store=MEMORY"),
    "repeatable": ("synchronous=NORMAL",),
}


def sqlite_engines(file: Path) -> dict[Change, Engine]:
    return {change: _sqlite(file, pragmas) for change, pragmas in PRAGMAS_BY_CHANGE.items()}


def postgresql_engines(database: str) -> dict[Change, Engine]:
    """One engine syncs every change: PostgreSQL may crash while Heedlab runs on, unaware of any loss."""
    return dict.fromkeys(get_args(Change), _postgresql(database))


def _sqlite(file: Path, more_pragmas: tuple[str, ...]) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        # The collector has three statements for each size of group.
        connect_args={"timeout": LOCK_WAIT_MS / 1000, "isolation_level": None, "cached_statements": 400},
        max_overflow=-1,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: SQLiteConnection, _: object) -> None:
        for pragma in SQLITE_PRAGMAS + more_pragmas:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql(database: str) -> Engine:
    try:
        url = make_url(database)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise HeedlabError("--database takes an address such as postgresql://user@host/name.")
    try:
        return create_engine(
            url.set(drivername="postgresql+psycopg"),
            # No prepared statements: behind a pooler such as PgBouncer, each transaction may reach another
            # connection, which does not have them.
            connect_args={"connect_timeout": 5, "prepare_threshold": None},
            pool_pre_ping=True,
            pool_size=10,
            hide_parameters=True,
        )
    except ImportError as error:
        raise HeedlabError(f"PostgreSQL needs a driver. {how_to_add('postgres')}") from error
