"""A store and an archive of `tests.live_study` in format 2. Every later version must open them whole."""

import sqlite3
from contextlib import closing

import pytest

from core.recordings.packing import pack
from core.store.database import Store
from core.store.files import read_file
from core.store.recordings import load_recordings
from core.store.scores import mark_pending
from core.store.studies import get_study
from core.store.tables import answers_table, participants_table, recordings_table, slots_table
from core.workflows.importing import import_path
from core.workflows.scoring import score_pending
from harness.files import read_recordings
from harness.motr import trace
from tests.format_1 import FIXTURES, old_sqlite
from tests.live_study import COMMENT


@pytest.mark.parametrize("kind", ["store", "archive"])
def test_it_opens_whole(kind, tmp_path):
    if kind == "store":
        old_sqlite("store-format-2", tmp_path)
    with closing(Store(tmp_path)) as store:
        if kind == "archive":
            import_path(store, FIXTURES / "archive-format-2.zip", "live")
        study = get_study(store, "live")
        assert read_file(store, study, "page.html") == b"<p>\xff</p>"
        assert participants_table(store, study).external_id.tolist() == ["one", "two", "three"]
        assert COMMENT in answers_table(store, study).value.tolist()
        assert recordings_table(store, study).decision.tolist() == ["exclude", "", ""]
        ads = slots_table(store, study).query("is_ad")
        assert ads.reported.dropna().tolist() == [1, 0] and ads.basis.tolist()[:2] == ["cursor", "cursor"]
        mark_pending(store, study)  # so that the raw batches are read too
        assert score_pending(store, study) == 3
        assert [len(recording.events) for recording in load_recordings(store, study)] == [44, 44, 10]


@pytest.mark.parametrize("stimulus", ["passage-1", "renamed by a table of labels"])
def test_a_reading_imported_from_motr_is_marked_as_under_a_spotlight(stimulus, tmp_path):
    trace("The horse raced past", [(0, 200), (1, 300)]).to_csv(tmp_path / "ann.csv", index=False)
    (reading,) = read_recordings(tmp_path / "ann.csv")
    with closing(sqlite3.connect(old_sqlite("store-format-2", tmp_path))) as old, old:
        rename = "UPDATE recordings SET name = ?, stimulus = ? WHERE id = ?"
        (first,), (second,), *_ = old.execute("SELECT recording_id FROM packed ORDER BY 1").fetchall()
        old.execute(rename, (reading.name, stimulus, first))
        old.execute("UPDATE packed SET body = ? WHERE recording_id = ?", (pack(reading), first))
        old.execute(rename, ("bob-passage-2", "passage-2", second))  # only its name is like a reading's
    with closing(Store(tmp_path)) as store:
        rows = recordings_table(store, get_study(store, "live"))
        assert rows.recording[rows.under_spotlight == 1].tolist() == ["ann-passage-1"]


def test_an_archive_of_a_motr_reading_is_marked_too(store):
    import_path(store, FIXTURES / "archive-format-2-motr.zip", "reading")
    rows = recordings_table(store, get_study(store, "reading"))
    assert rows.recording[rows.under_spotlight == 1].tolist() == ["ann-passage-1"]
