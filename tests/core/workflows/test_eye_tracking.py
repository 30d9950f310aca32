import io
import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sqlalchemy import func, select
from streamlit.testing.v1 import AppTest
from typer.testing import CliRunner

import heedlab
from core.attention.inference.model import shipped_model
from core.base.errors import HeedlabError
from core.recordings.labels.eye import EYE
from core.recordings.recording import Kind, Slots
from core.store import gaze as gaze_store
from core.store import schema
from core.store.adding import add_recordings
from core.store.batches import Arrival, add_batches
from core.store.erasure import erase_participant
from core.store.recordings import load_recordings
from core.store.scores import mark_pending
from core.store.studies import create_study, get_study
from core.store.tables import slots_table
from core.store.visits import Visit, start_visit
from core.workflows.calibration import agreement
from core.workflows.exports import export_study, study_table
from core.workflows.eye_tracking import attach, detach, fits_in
from core.workflows.importing import import_path
from core.workflows.scoring import score_pending
from core.workflows.sources import study_source
from dashboard import context, state
from dashboard.cli.main import build
from harness.eye_trackers import lab_session, made_up_trial, write_gazepoint, write_plain
from harness.participant import batch

TRIALS = [made_up_trial(f"ann-{number}", number) for number in (1, 2)]
LABELS = np.concatenate([EYE.labels(trial) for trial in TRIALS]).tolist()


def send(store, visit, body):
    add_batches(store, [Arrival(visit.key, 1, body["n"], True, json.dumps(body).encode())])


@pytest.fixture
def study(store):
    return create_study(store, "lab")


@pytest.fixture
def visits(store, study):
    """The trials as one person's live recordings, which are packed from their batches."""
    made = [start_visit(store, study, Visit("page", visitor="a" * 32)) for _ in TRIALS]
    for visit, trial in zip(made, TRIALS, strict=True):
        events, slots = trial.events, trial.slots
        layout = dict(zip(slots.names, slots.boxes[0].astype(int).tolist(), strict=True))
        rows = zip(events.kind, events.t, events.x, events.y, strict=True)
        send(store, visit, batch(rows, l=[[0, layout]], p=[1280, 1400], z=True))
    return made


@pytest.fixture
def files(tmp_path):
    return write_gazepoint(lab_session(TRIALS, np.random.default_rng(0))[0], tmp_path)


@pytest.fixture
def attached(store, study, visits, files):
    return attach(store, study, visits[0].participant, files)


def test_attaching_labels_the_slots_and_detaching_restores_them(store, study, visits, files):
    score_pending(store, study)
    before = slots_table(store, study)
    for _ in range(2):
        assert not attach(store, study, visits[0].participant, files).refused
        after = slots_table(store, study)
        assert after.eye.tolist() == LABELS and after.fixation_s.sum() > 10
        assert after.drop(columns=["eye", "fixation_s"]).equals(before.drop(columns=["eye", "fixation_s"]))
    detach(store, study, visits[0].participant)
    assert slots_table(store, study).equals(before) and fits_in(store, study).empty
    assert [one.fixations for one in load_recordings(store, study)] == [None, None]


def test_the_labels_outlast_a_late_batch_and_scoring_again(store, study, visits, attached):
    send(store, visits[0], batch([(Kind.END, 20_001, 0, 0)], number=1, z=True))
    mark_pending(store, study)
    assert score_pending(store, study) == 2
    assert slots_table(store, study).eye.tolist() == LABELS
    assert np.concatenate([EYE.labels(one) for one in load_recordings(store, study)]).tolist() == LABELS


def test_a_failure_part_way_changes_nothing(store, study, visits, files, monkeypatch):
    def fail(*_):
        raise OSError("The disk is full")

    monkeypatch.setattr(gaze_store, "remeasure_labels", fail)
    with pytest.raises(OSError, match="disk"):
        attach(store, study, visits[0].participant, files)
    assert slots_table(store, study).fixation_s.isna().all() and fits_in(store, study).empty


def test_another_persons_file_leaves_what_was_attached(store, study, attached, tmp_path):
    session, _ = lab_session([made_up_trial("bob-1", 11)], np.random.default_rng(1))
    with pytest.raises(HeedlabError, match=r"Nothing was attached\..*another person's file"):
        attach(store, study, attached.participant, write_gazepoint(session, tmp_path))
    assert slots_table(store, study).eye.tolist() == LABELS


def test_the_labels_serve_exports_archives_and_training(store, study, attached, tmp_path):
    fixations = study_table(store, study, "fixations")
    assert len(fixations) == sum(len(gaze.fixations) for gaze in attached.attached.values())
    assert study_table(store, study, "slots").fixated.tolist() == LABELS
    import_path(store, export_study(store, study, "archive", tmp_path)[0], "copy")
    copy = get_study(store, "copy")
    mark_pending(store, copy)
    score_pending(store, copy)
    assert slots_table(store, copy).eye.tolist() == LABELS
    assert fits_in(store, copy).equals(fits_in(store, study))
    assert agreement(store, study, shipped_model()).label == "eye"
    assert [bool(one.fixations) for one in study_source(store, study).recordings] == [True, True]


def test_the_fixations_are_erased_with_the_person(store, study, attached):
    erase_participant(store, study, attached.participant)
    with store.read() as connection:
        assert connection.scalar(select(func.count()).select_from(schema.gaze)) == 0


def test_an_imported_recording_keeps_its_own_fixations_or_the_attached_ones(store, study, files):
    bare = replace(TRIALS[1], fixations=None)
    add_recordings(store, study, [TRIALS[0], replace(bare, slots=Slots.fixed({}))])
    assert attach(store, study, "ann", files).refused == {
        "ann-1": "It was imported with fixations of its own."
    }
    add_recordings(store, study, [bare])  # it gains its boxes, and so takes the place of the stored one
    score_pending(store, study)
    assert slots_table(store, study).eye.tolist() == LABELS
    detach(store, study, "ann")
    assert [bool(one.fixations) for one in load_recordings(store, study)] == [True, False]


def test_the_command_takes_the_figures_for_a_file_with_no_mouse(store, study, tmp_path):
    def heedlab(*words):
        line = ["gaze", *map(str, words), "--study", "lab", "--data", str(store.folder)]
        return CliRunner().invoke(build(), line, catch_exceptions=False).stdout

    add_recordings(store, study, [replace(trial, fixations=None) for trial in TRIALS])
    session, starts = lab_session(TRIALS, np.random.default_rng(0), (40, 90), 1.5)
    (file,) = write_plain(session, tmp_path, with_cursor=False)
    with pytest.raises(HeedlabError, match="neither the cursor nor clicks"):
        heedlab("attach", "ann", file)
    figures = ["--left", 40, "--top", 90, "--zoom", 1.5, *(f"--start={ms / 1000}" for ms in starts.values())]
    assert "2 of 2 recordings of ann" in heedlab("attach", "ann", file, *figures)
    assert slots_table(store, study).eye.tolist() == LABELS
    assert "your figures" in heedlab("list")
    heedlab("detach", "ann")
    assert "No fixations are attached" in heedlab("list")


def test_each_person_is_found_among_many_files_and_a_strangers_file_is_named(store, study, tmp_path):
    people = {
        name: [made_up_trial(f"{name}-1", seed, name)] for seed, name in enumerate(("ann", "bob", "cy", "di"))
    }
    add_recordings(store, study, [replace(people[name][0], fixations=None) for name in ("ann", "bob", "cy")])
    files = []
    for name in ("di", "bob", "ann"):
        (file,) = write_plain(lab_session(people[name], np.random.default_rng(len(files)))[0], tmp_path)
        files.append(str(file.rename(tmp_path / f"{name}.csv")))
    line = ["gaze", "attach-all", *files, "--study", "lab", "--data", str(store.folder)]
    printed = CliRunner().invoke(build(), line, catch_exceptions=False).stdout
    assert "2 recordings of 2 participants" in printed and "di.csv has 1 run" in printed
    assert re.findall(r"(\w+)-1 .* (\w+)\.csv", printed) == [("ann", "ann"), ("bob", "bob")]
    labels = slots_table(store, study).groupby("participant").eye
    for name in ("ann", "bob"):
        assert labels.get_group(name).tolist() == EYE.labels(people[name][0]).tolist()
    assert labels.get_group("cy").isna().all()


def test_python_attaches_a_table_of_fixations_and_detaches_it(store, study, tmp_path):
    add_recordings(store, study, [replace(trial, fixations=None) for trial in TRIALS])
    session, starts = lab_session(TRIALS, np.random.default_rng(0), (40, 90), 1.5)
    table = pd.read_csv(write_plain(session, tmp_path)[0])
    opened = heedlab.open_study("lab", data=store.folder)
    assert opened.attach_gaze(table)["Lined up by"].tolist() == ["the cursor"] * 2
    opened.detach_gaze("ann")
    figures = {"left": 40, "top": 90, "zoom": 1.5, "start": starts["ann-1"] / 1000}
    with pytest.warns(heedlab.HeedlabWarning, match="Not attached to ann-2"):
        opened.attach_gaze(table.drop(columns=["cursor_x", "cursor_y"]), participant="ann", **figures)
    assert slots_table(store, study).eye.dropna().tolist() == LABELS[:10]


def test_the_page_takes_a_start_for_each_page(store, study, tmp_path, monkeypatch):
    def page():
        from dashboard.views.eye_tracking import show

        show()

    add_recordings(store, study, [replace(trial, fixations=None) for trial in TRIALS])
    score_pending(store, study)
    session, starts = lab_session(TRIALS, np.random.default_rng(0), (40, 90), 1.5)
    (file,) = write_plain(session, tmp_path, with_cursor=False)
    upload = io.BytesIO(file.read_bytes())
    upload.name = file.name
    monkeypatch.setattr(context, "store", lambda: store)
    monkeypatch.setattr(context, "role", lambda: context.Role.RESEARCHER)
    monkeypatch.setattr(state, "uploads", lambda *_: [upload])
    app = AppTest.from_function(page, default_timeout=120).run()
    next(box for box in app.selectbox if box.label == "Participant").set_value("ann").run()

    def attach_with(*starts_s):
        figures = {"Left (px)": 40, "Top (px)": 90, "Zoom": 1.5}
        figures |= {f"Start of page {number} (s)": start for number, start in enumerate(starts_s, 1)}
        for label, value in figures.items():
            next(field for field in app.number_input if field.label == label).set_value(value)
        next(button for button in app.button if button.label == "Line up and attach").click().run()

    first, second = (start_ms / 1000 for start_ms in starts.values())
    attach_with(first, first + 2)
    assert "Page 2 cannot start at" in app.error[0].value
    attach_with(first, second)
    assert "2 of 2 recordings" in app.success[0].value
    assert slots_table(store, study).eye.tolist() == LABELS
