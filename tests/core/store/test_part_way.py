"""A study that was running when Heedlab was upgraded from format 1. Everyone must be able to go on.

The fixtures were written by format 1's own code. The study has two conditions, a task of two pages with a
question, and then a task whose page is chosen. The simulated participant `at-N` stopped after N screens.
"""

import gzip
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from core.store.database import FILE_NAME, Store
from core.store.participants import find_participant
from core.store.schema import participants, turns
from core.store.studies import get_study
from core.store.tables import participants_table, recordings_table, slots_table
from core.workflows.importing import import_path
from harness.participant import Participant
from harness.server import Server, wait_for
from tests.postgres import Postgres

FIXTURES = Path(__file__).parents[2] / "fixtures"
FIRST, SECOND = "first", "sécond, too"
ASSIGNED = {
    "at-0": [FIRST, "boots,caps,?"],
    "at-1": [SECOND, "socks,hats,?"],
    "at-2": [FIRST, "socks,hats,?"],
    "at-4": [SECOND, "boots,caps,?"],
    "at-6": [FIRST, "caps,hats,?"],
    "at-8": [SECOND, "boots,socks,hats"],
    "at-9": [FIRST, "socks,boots,hats"],
    "at-10": [SECOND, "socks,caps,hats"],
    "phone": ["", ""],
}


def old_sqlite(folder):
    file = folder / FILE_NAME
    file.write_bytes(gzip.decompress((FIXTURES / "store-format-1-part-way.sqlite.gz").read_bytes()))
    return file


def copy_as_format_1(file, url):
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


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def database(request, tmp_path):
    file = old_sqlite(tmp_path)
    if request.param == "SQLite":
        yield None
        return
    with Postgres() as postgres:
        copy_as_format_1(file, postgres.url)
        file.unlink()
        yield postgres.url


def assert_as_assigned(store, study):
    people = participants_table(store, study).set_index("external_id")
    assert {name: row.tolist() for name, row in people[["condition", "stimuli"]].iterrows()} == ASSIGNED
    assert people.sequence.isna().tolist() == [False] * 8 + [True]
    recordings = recordings_table(store, study)
    assert len(recordings) == 12 and not recordings.filter(like="factor_").size
    assert recordings.trial.tolist() == [float(name[-1]) for name in recordings.recording]


def test_everyone_goes_on_from_their_own_screen(tmp_path, database):
    with Server(tmp_path, database=database) as server:
        store = server.store
        study = get_study(store, "part-way")
        assert_as_assigned(store, study)
        for name in list(ASSIGNED)[:-1]:
            token = find_participant(store, study, external_id=name).token
            assert "DONE" in Participant(server.url, f"part-way/{token}").finish(attention=5).text
        wait_for(lambda: len(recordings_table(store, study)) == 8 * 3)
        people = participants_table(store, study).set_index("participant")
        for name, own in recordings_table(store, study).sort_values("trial").groupby("participant"):
            condition, pages = ASSIGNED[people.external_id[name]]
            assert own.trial.tolist() == [1, 2, 3] and set(own.condition) == {condition}
            assert ",".join(own.stimulus).startswith(pages.rstrip("?"))
        ads = slots_table(store, study).query("is_ad")
        assert set(zip(ads.condition, ads.slot, strict=True)) == {
            (FIRST, "native_ad:0"),
            (SECOND, "native_ad:1"),
        }

        for _ in range(2):
            Participant(server.url, "part-way").consent()
        assert participants_table(store, study).condition.value_counts()[[FIRST, SECOND]].tolist() == [5, 5]


def test_an_archive_gives_the_same_turns_as_the_store(tmp_path, store):
    import_path(store, FIXTURES / "archive-format-1-part-way.zip", "part-way")
    assert_as_assigned(store, get_study(store, "part-way"))
    query = sa.select(participants.c.name, *list(turns.c)[1:]).join(turns).order_by("name", "number")
    with (
        closing(Store(old_sqlite(tmp_path).parent)) as migrated,
        migrated.read() as one,
        store.read() as other,
    ):
        rows = one.execute(query).all()
        assert len(rows) == 8 * 3 and rows == other.execute(query).all()
        assert all(row.levels == {"condition": row.condition} for row in rows)
