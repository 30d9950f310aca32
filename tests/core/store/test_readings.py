"""Word measures are stored once, and go with the events that they were made from."""

from sqlalchemy import delete, func, select

from core.recordings.reading import Reading
from core.store import schema
from core.store.erasure import erase_participant
from core.store.readings import add_readings, stored_readings
from core.store.recordings import load_recordings
from core.store.revisions import present_revision
from core.workflows.readings import load_texts
from tests.core.store.history import History
from tests.readers import reading_study


def stored_count(store):
    with store.read() as connection:
        return connection.scalar(select(func.count()).select_from(schema.readings))


def test_readings_that_a_store_lacks_are_measured_once_and_erased_with_their_reader(store):
    study = reading_study(store, movers=2, still=0)
    before, shares = load_texts(store, study).texts[0].readings.dwell_s, []
    with store.write() as connection:
        connection.execute(delete(schema.readings))
    store.kept.clear()
    for _ in range(2):
        assert (load_texts(store, study, shares.append).texts[0].readings.dwell_s == before).all()
    assert (shares, stored_count(store)) == ([0.5, 1], 4)
    erase_participant(store, study, "person0")
    assert stored_count(store) == 2


def test_a_reading_of_events_that_have_since_changed_is_not_kept(store):
    history = History([store], seed=0)
    history.arrive()
    history.score()
    as_of, [old] = present_revision(store, history.study), load_recordings(store, history.study)
    history.send()
    history.score()
    add_readings(store, history.study, {old.name: Reading.of(old)}, as_of)
    assert Reading.of(old) not in stored_readings(store, history.study).tolist()
