"""The made-up stores that format 1's own code wrote, laid out on either database for an upgrade."""

import gzip
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from core.store.database import FILE_NAME
from tests.postgres import Postgres

FIXTURES = Path(__file__).parent / "fixtures"
DATABASES = ["SQLite", "PostgreSQL"]


def old_sqlite(fixture, folder):
    file = folder / FILE_NAME
    file.write_bytes(gzip.decompress((FIXTURES / f"{fixture}.sqlite.gz").read_bytes()))
    return file


@contextmanager
def old_database(fixture, folder, kind):
    """Gives what `Store` takes as its `database`."""
    file = old_sqlite(fixture, folder)
    if kind == "SQLite":
        yield None
        return
    with Postgres() as postgres:
        _copy_as_format_1(file, postgres.url)
        file.unlink()
        yield postgres.url


def _copy_as_format_1(file, url):
    """Make format 1's tables in PostgreSQL, and fill them with the file's rows."""
    source = sa.create_engine(f"sqlite:///{file}")
    target = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    tables, config = sa.MetaData(), Config()
    tables.reflect(source, only=lambda name, _: name != "alembic_version")
    config.set_main_option("script_location", "core.store:migrations")
    with source.connect() as old, target.begin() as new:
        config.attributes["connection"] = new
        command.upgrade(config, "0001")
        for table in tables.sorted_tables:
            if rows := old.execute(table.select()).mappings().all():
                new.execute(table.insert(), rows)
                if "id" in table.c:
                    last = max(row["id"] for row in rows)
                    new.execute(sa.select(sa.func.setval(f"{table.name}_id_seq", last)))
    source.dispose()
    target.dispose()
