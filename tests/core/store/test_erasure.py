from contextlib import closing

from sqlalchemy import event, func, select, update

from core.store.bulk import snapshot
from core.store.database import PURGE_WAIT_MS, Store
from core.store.erasure import erase_participant
from core.store.files import add_file, list_files, screenshot_name
from core.store.schema import metadata, participants
from core.store.studies import copy_study, get_study
from core.store.tables import participants_table
from core.workflows.sharing.snapshots import publish
from tests.core.results.made_up import fill, visit
from tests.readers import READING

THEIRS = (b"who-leaver", b"rec-leaver", b"a private answer", b"their screenshot")


def study_with_a_leaver(store, design=None):
    visits = [visit(n) for n in range(6)] + [visit("leaver", traits={"why": "a private answer"})]
    study = fill(store, visits, design=design).study
    add_file(store, study, screenshot_name("rec-leaver"), b"their screenshot")
    add_file(store, study, screenshot_name("rec-0"), b"another one")
    return study


def on_disk(store):
    everything = b"".join(file.read_bytes() for file in store.folder.rglob("*") if file.is_file())
    return [secret for secret in THEIRS if secret in everything]


def test_nothing_of_an_erased_person_is_left_in_the_data_folder(store):
    study = study_with_a_leaver(store)
    publish(store, study)
    assert len(on_disk(store)) == len(THEIRS)
    assert erase_participant(store, study, "who-leaver")
    assert on_disk(store) == [] and list_files(store, study) == [screenshot_name("rec-0")]


def test_whatever_refers_to_a_person_or_a_recording_is_deleted_with_them():
    links = [link for table in metadata.tables.values() for link in table.foreign_keys]
    assert all(link.ondelete == "CASCADE" for link in links)


def test_erasing_during_a_long_read_waits_for_nobody_and_is_completed_when_the_read_ends(store):
    study, waits = study_with_a_leaver(store), []

    @event.listens_for(store.engine, "before_cursor_execute")
    def note_how_long_a_checkpoint_may_wait(connection, cursor, statement, *_):
        if "TRUNCATE" in statement:
            waits.append(cursor.execute("PRAGMA busy_timeout").fetchone()[0])

    with closing(Store(store.folder)) as exporter, snapshot(exporter) as reading:
        assert reading.scalar(select(func.count()).select_from(participants)) == 7
        assert erase_participant(store, study, "who-leaver")
        assert store.is_purge_due and len(participants_table(store, study)) == 6
    assert not store.is_purge_due and on_disk(store) == []
    store.purge()
    assert set(waits) == {PURGE_WAIT_MS}


def test_a_purge_that_was_left_due_is_done_when_the_store_is_next_opened(store):
    study = study_with_a_leaver(store)
    with store.read() as killed_export:
        killed_export.exec_driver_sql("BEGIN")
        killed_export.scalar(select(func.count()).select_from(participants))
        erase_participant(store, study, "who-leaver")
    assert store.is_purge_due
    with closing(Store(store.folder)):
        assert not store.is_purge_due and on_disk(store) == []


def test_a_name_that_is_also_someones_platform_id_erases_one_person(store):
    study = fill(store, [visit("a"), visit("b")]).study
    with store.write() as connection:
        connection.execute(update(participants).filter_by(name="who-b").values(external_id="who-a"))
    erase_participant(store, study, "who-a")
    assert participants_table(store, study).participant.tolist() == ["who-b"]
    assert get_study(store, study.name).withdrawn == 1


def test_a_copy_of_a_study_takes_no_ones_screenshot(store):
    assert list_files(store, copy_study(store, study_with_a_leaver(store, READING), "copy")) == []
