"""A store of format 1, made by `tests.live_study.run_study`. Every later version must open it whole."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

from core.store.database import FILE_NAME, Store
from core.store.files import list_files, read_file, screenshot_name
from core.store.keys import list_keys
from core.store.recordings import load_recordings
from core.store.scores import mark_pending
from core.store.studies import get_design, get_study
from core.store.tables import answers_table, participants_table, recordings_table, slots_table
from core.workflows.scoring import score_pending
from tests.live_study import COMMENT

FIXTURE = Path(__file__).parents[2] / "fixtures" / "store-format-1.sqlite.gz"


def test_it_opens_whole(tmp_path):
    (tmp_path / FILE_NAME).write_bytes(gzip.decompress(FIXTURE.read_bytes()))
    store = Store(tmp_path)
    study = get_study(store, "live")
    assert (study.state, study.rules.min_positions) == ("open", 7)
    assert read_file(store, study, "page.html") == b"<p>\xff</p>"
    assert [key.study for key in list_keys(store, "share")] == ["live"]
    assert participants_table(store, study).external_id.tolist() == ["one", "two", "three"]
    assert COMMENT in answers_table(store, study).value.tolist()
    recordings = recordings_table(store, study)
    assert recordings.decision.tolist() == ["exclude", ""]
    assert [get_design(store, int(row)).title for row in recordings.design_id] == ["First", "Second"]
    ads = slots_table(store, study).query("is_ad")
    assert ads.reported.tolist() == [1, 0] and ads.p_noticed.notna().all()
    assert ads.basis.tolist() == ["cursor", "cursor"]
    assert [len(recording.events) for recording in load_recordings(store, study)] == [44, 44]

    mark_pending(store, study)  # so that the raw batches are read too, the dropout's among them
    assert score_pending(store, study) == 3
    assert [len(recording.events) for recording in load_recordings(store, study)] == [44, 44, 10]


def test_screenshots_that_an_erasure_left_behind_are_deleted(tmp_path):
    (tmp_path / FILE_NAME).write_bytes(gzip.decompress(FIXTURE.read_bytes()))
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as old, old:
        study_id, kept = old.execute("SELECT study_id, name FROM recordings").fetchone()
        for recording in (kept, "erased"):
            old.execute("INSERT INTO files VALUES (?, ?, x'00')", (study_id, screenshot_name(recording)))
    with closing(Store(tmp_path)) as store:
        assert list_files(store, get_study(store, "live")) == ["page.html", screenshot_name(kept)]
