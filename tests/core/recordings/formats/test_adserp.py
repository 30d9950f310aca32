import shutil

import numpy as np
import pytest

from core.base.errors import HeedlabError
from core.recordings.labels.eye import EYE
from core.recordings.recording import Kind
from harness.files import read_recordings
from tests.logs import facts, write_adserp


@pytest.fixture
def folder(tmp_path):
    return write_adserp(tmp_path / "adserp")


def test_boxes_and_fixations_are_scaled_to_css_pixels(folder):
    (trial,) = read_recordings(folder)
    assert trial.events.kind.tolist() == [Kind.SHOW, Kind.HOVER, Kind.MOVE, Kind.SCROLL, Kind.CLICK]
    assert trial.events.y.tolist() == [0, 300, 300, 120.5, 310]
    assert trial.events.targets == ("//*[@id='tads']", "//a")
    assert trial.slots.boxes.tolist() == [[[125, 250, 625, 350]]]
    assert (trial.fixations.t[0], trial.fixations.x[0], trial.fixations.y[0]) == (200, 150, 300)
    assert trial.traits == {
        "gender": "female",
        "age": "40",
        "pref_website": "Shop",
        "online_shopping_freq": "Monthly",
    }


def test_a_zip_the_logs_folder_and_one_log_give_the_same(folder, tmp_path):
    bundle = tmp_path / shutil.make_archive(tmp_path / "set", "zip", tmp_path, "adserp")
    logs = folder / "mouse-movement-data"
    for path in (bundle, logs, logs / "p1-t1.csv"):
        assert facts(read_recordings(path)) == facts(read_recordings(folder))


def test_a_log_from_a_spreadsheet_is_the_same(folder):
    clean = facts(read_recordings(folder))
    log = folder / "mouse-movement-data" / "p1-t1.csv"
    log.write_text("Trial 1\n\n" + log.read_text().replace(",", ";").replace(".", ","), "utf-16")
    assert facts(read_recordings(folder)) == clean


def test_labels_and_participants_may_be_absent(folder):
    shutil.rmtree(folder / "fixation-data")
    (folder / "participants.csv").unlink()
    (trial,) = read_recordings(folder)
    assert (trial.fixations, trial.traits, trial.slots.names) == (None, {}, ("native_ad:0",))


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("mouse-movement-data/p1-t1.csv", "5900,0", "5900,x", "p1-t1.csv, line 6: 'x' under 'xpos'"),
        ("mouse-movement-data/p1-t1.csv", ",310,click,//a", "", "p1-t1.csv, line 7: 'ypos' has no value"),
        ("fixation-data/p1-t1.csv", "240", "", "fixation-data/p1-t1.csv, line 2: 'FPOGY' has no value"),
        ("ad-boundary-data/p1-t1.json", "size", "area", "p1-t1.json: .* `size`"),
        ("trial-metadata/p1-t1.xml", "1600x", "wide", "p1-t1.xml, line 3: 'wide900' is not a size"),
        ("trial-metadata/p1-t1.xml", "screen", "other", "needs trial-metadata/p1-t1.xml"),
    ],
)
def test_a_bad_file_is_named(folder, name, old, new, message):
    (folder / name).write_text((folder / name).read_text().replace(old, new))
    with pytest.raises(HeedlabError, match=message):
        list(read_recordings(folder))


def test_the_real_trials(adserp):
    assert (len(adserp), len({trial.participant for trial in adserp})) == (122, 36)
    assert np.isfinite(np.concatenate([EYE.labels(trial) for trial in adserp])).sum() == 1559
