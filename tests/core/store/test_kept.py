"""What a process keeps of a study equals a fresh read, whatever has happened, and forgets the erased."""

import gc
import threading
import weakref
from contextlib import closing

import msgspec
import pandas as pd
import pytest

from core.recordings.reading import Reading
from core.store import kept, places, progress, tables
from core.store.batches import Arrival, add_batches
from core.store.database import Store
from core.store.erasure import erase_participant
from core.store.participants import admit
from core.store.readings import stored_readings
from core.store.recordings import load_recordings, set_decision
from core.store.revisions import touch_lightly
from core.store.studies import current_design, delete_study, get_study
from dashboard.server import tidying
from harness.participant import batch, visit_events
from harness.server import wait_for
from tests.core.results.made_up import fill, visit
from tests.core.store.history import History
from tests.postgres import Postgres


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


def readings_table(store, study):
    return stored_readings(store, study).reset_index()


def places_table(store, study):
    """The places that a newcomer would find taken. The transaction is undone, as when one is refused."""
    finishers, design = places.finishers_of(store, study), current_design(store, study)
    with store.write() as connection:
        touch_lightly(connection, study.id)
        taken = places.taken_places(connection, study, design, finishers, [], {})
        connection.rollback()
    return pd.DataFrame(sorted(map(str, [*taken.sequences.items(), *taken.pages.items()])))


TABLES = [tables.participants_table, tables.recordings_table, tables.slots_table, tables.answers_table]
TABLES += [readings_table, places_table]


@pytest.mark.parametrize(("database", "seed"), [("SQLite", 1), ("SQLite", 2), ("PostgreSQL", 3)])
def test_the_kept_tables_equal_a_fresh_read(request, tmp_path, database, seed):
    url = request.getfixturevalue("postgres").url if database == "PostgreSQL" else None
    with closing(Store(tmp_path, url)) as ours, closing(Store(tmp_path, url)) as other:
        history, done = History([ours, other], seed), []

        def check(table):
            other.kept.clear()
            fresh = table(other, history.study)
            pd.testing.assert_frame_equal(table(ours, history.study), fresh, obj=" ".join(done))

        for step in history.steps():
            done.append(step)
            for table in history.random.sample(TABLES, 2):  # so the others fall several changes behind
                check(table)
        history.score()
        for table in TABLES:
            check(table)
        assert len(tables.slots_table(ours, history.study)) and len(stored_readings(ours, history.study))
        stored = stored_readings(ours, history.study)
        for recording in load_recordings(ours, history.study, stored.index):
            assert stored[recording.name] == Reading.of(recording, stored[recording.name].count)


def test_a_finishers_place_is_counted_once_and_freed_if_they_are_a_bot_or_erased(store):
    history = History([store], seed=0)
    people = [admit(store, history.study, token) for token in "abc"]

    def holders():
        return places_table(store, history.study)[0].tolist()

    for person in people:
        history.open_page(person)
        progress.finish(store, person)
        assert holders() == ["(('', 'text'), 3)", "(('', 0), 3)"]
    body = msgspec.json.encode(batch(visit_events(), 1, a=True))
    add_batches(store, [Arrival(history.streams[0][0], 1, 1, False, body)])
    history.score()
    assert holders() == ["(('', 'text'), 2)", "(('', 0), 2)"]
    erase_participant(store, history.study, people[1].name)
    assert holders() == ["(('', 'text'), 1)", "(('', 0), 1)"]


def test_after_an_arrival_only_that_persons_rows_are_read(store, monkeypatch):
    history, read = History([store], seed=0), []
    for _ in range(4):
        history.arrive()
    history.score()
    assert len(tables.slots_table(store, history.study)) == 4
    history.arrive()
    history.score()
    read_frame = tables.read_frame
    monkeypatch.setattr(tables, "read_frame", lambda *given: read.append(read_frame(*given)) or read[-1])
    assert len(tables.slots_table(store, history.study)) == 5
    assert max(map(len, read)) == 1


def test_changing_a_table_that_was_handed_out_leaves_the_kept_one_alone(store):
    study = fill(store, [visit("a")]).study
    handed = tables.slots_table(store, study)
    handed.loc[0, ["p_noticed", "slot"]] = 7, "changed"
    again = tables.slots_table(store, study)
    assert again.p_noticed[0] < 1 and again.slot[0] == "dd_top:0"


def keep_something(store, study):
    """Weak references to a kept table and to a kept result."""
    rows = kept.remembered(store, study, "rows", (), lambda: tables.recordings_table(store, study), most=1)
    return weakref.ref(rows), weakref.ref(store.kept[study.id].tables["recordings"].rows)


def is_gone(references):
    gc.collect()
    return all(reference() is None for reference in references)


REMOVALS = [lambda store, study: erase_participant(store, study, "who-a"), delete_study]


@pytest.mark.parametrize("remove", REMOVALS)
def test_what_is_erased_leaves_memory_at_once(store, remove):
    study = fill(store, [visit("a"), visit("b")]).study
    references = keep_something(store, study)
    assert not is_gone(references)
    remove(store, study)
    assert is_gone(references)


@pytest.mark.parametrize("remove", REMOVALS)
def test_a_server_forgets_what_another_process_erased_with_no_page_drawn(store, monkeypatch, remove):
    study = fill(store, [visit("a"), visit("b")]).study
    references = keep_something(store, study)
    with closing(Store(store.folder)) as other:
        remove(other, study)
    monkeypatch.setattr(tidying, "INTERVAL_S", 0.01)
    stop = threading.Event()
    server = threading.Thread(target=tidying.keep_tidying, args=(store, stop))
    server.start()
    try:
        wait_for(lambda: not store.kept)
    finally:
        stop.set()
        server.join()
    assert is_gone(references)


def test_a_result_is_kept_for_its_revision_of_the_study(store):
    study, calls = fill(store, [visit("a")]).study, []

    def ask(study):
        return kept.remembered(store, study, "calls", (), lambda: calls.append(1) or len(calls), most=1)

    assert [ask(study), ask(study)] == [1, 1]
    set_decision(store, study, ["rec-a"], "exclude")
    newer = get_study(store, study.name)
    assert [ask(newer), ask(study), ask(newer)] == [2, 1, 2]
