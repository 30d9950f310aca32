"""A study that was running when Heedlab was upgraded from format 1. Everyone must be able to go on.

The fixtures were written by format 1's own code. The study has two conditions, a task of two pages with a
question, and then a task whose page is chosen. The simulated participant `at-N` stopped after N screens.
"""

from contextlib import closing

import pytest
import sqlalchemy as sa

from core.store.database import Store
from core.store.participants import find_participant
from core.store.schema import participants, turns
from core.store.studies import get_study
from core.store.tables import participants_table, recordings_table, slots_table
from core.workflows.importing import import_path
from harness.participant import Participant
from harness.server import Server, wait_for
from tests.format_1 import DATABASES, FIXTURES, old_database, old_sqlite

FIXTURE = "store-format-1-part-way"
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


@pytest.fixture(params=DATABASES)
def database(request, tmp_path):
    with old_database(FIXTURE, tmp_path, request.param) as url:
        yield url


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
        closing(Store(old_sqlite(FIXTURE, tmp_path).parent)) as migrated,
        migrated.read() as one,
        store.read() as other,
    ):
        rows = one.execute(query).all()
        assert len(rows) == 8 * 3 and rows == other.execute(query).all()
        assert all(row.levels == {"condition": row.condition} for row in rows)
