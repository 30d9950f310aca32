"""What Heedlab 0.1.0 wrote, in format 1. Every later version must open it whole.

`store-format-1` was made by `tests.live_study.run_study`. `store-format-1-exported` has a reading study and
a made-up eye-tracked import, and `exports-format-1.zip` holds the tables that 0.1.0 exported from it.
"""

import sqlite3
import zipfile
from contextlib import ExitStack, closing

import pandas as pd
import pytest

from core.attention.inference.bulk import estimates_table
from core.attention.inference.model import shipped_model
from core.store.database import Store
from core.store.files import list_files, read_file, screenshot_name
from core.store.keys import list_keys
from core.store.recordings import load_recordings
from core.store.scores import mark_pending
from core.store.studies import get_design, get_study
from core.store.tables import answers_table, participants_table, recordings_table, slots_table
from core.studies.design_file import read_package
from core.workflows import building
from core.workflows.exports import export_study
from core.workflows.scoring import score_pending
from tests.format_1 import DATABASES, FIXTURES, old_database, old_sqlite
from tests.live_study import COMMENT


@pytest.fixture(params=DATABASES)
def upgraded(request, tmp_path):
    """A function that opens a fixture on each database."""
    with ExitStack() as stack:

        def open_fixture(name):
            database = stack.enter_context(old_database(name, tmp_path, request.param))
            return stack.enter_context(closing(Store(tmp_path, database)))

        yield open_fixture


def test_it_opens_whole(upgraded):
    store = upgraded("store-format-1")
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
    with closing(sqlite3.connect(old_sqlite("store-format-1", tmp_path))) as old, old:
        study_id, kept = old.execute("SELECT study_id, name FROM recordings").fetchone()
        for recording in (kept, "erased"):
            old.execute("INSERT INTO files VALUES (?, ?, x'00')", (study_id, screenshot_name(recording)))
    with closing(Store(tmp_path)) as store:
        assert list_files(store, get_study(store, "live")) == ["page.html", screenshot_name(kept)]


def test_exports_keep_each_column_in_its_place_and_with_its_values(upgraded, tmp_path):
    store = upgraded("store-format-1-exported")
    for name in ("old", "gaze"):
        export_study(store, get_study(store, name), "csv", tmp_path / name)
        export_study(store, get_study(store, name), "mousetrap", tmp_path / name / "mousetrap.csv")
    with zipfile.ZipFile(FIXTURES / "exports-format-1.zip") as released:
        assert {"old/words.csv", "gaze/fixations.csv"} < set(released.namelist())
        for file in released.namelist():
            before, after = pd.read_csv(released.open(file)), pd.read_csv(tmp_path / file)
            before = before.replace("classiﬁer", "classifier")  # ligatures are now spelled out
            pd.testing.assert_frame_equal(after.iloc[:, : before.shape[1]], before, obj=file)
    assert list_files(store, get_study(store, "gaze")) == [screenshot_name("p1-t1")]


def test_predict_keeps_each_column_in_its_place():
    released = (
        "recording,slot,p_noticed,attention_s,reason,in_view_s,viewable,hover_s,closest_px,clicked,model,"
    )
    assert ",".join(estimates_table(shipped_model(), [])).startswith(released)


def test_a_design_file_loads_with_its_files_and_can_run(store):
    study = building.create(store, "hats", read_package(FIXTURES / "design-format-1.zip"))
    building.open_study(store, study)
    design = building.design_of(store, get_study(store, "hats"))
    assert [(one.name, one.show) for one in design.conditions] == [
        ("native", "native_ad:0"),
        ("display", "dd_top:0"),
    ]
    assert [stimulus.name for stimulus in design.stimuli] == ["hats", "caps", "felt"]
    assert design.steps[1].questions[0].about == "ad" and design.steps[3].questions[0].correct == "No"
    assert (design.quota, design.finished.code, design.recruitment.participant) == (30, "C0DE123", "workerId")
    assert [name.partition("/")[0] for name in list_files(store, study)] == ["pages", "pictures"]
