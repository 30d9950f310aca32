import tracemalloc
from dataclasses import replace

import loky
import numpy as np
import pytest
from PIL import Image

from core.base.errors import HeedlabError
from core.recordings.formats import exported, folder
from core.recordings.recording import Sight, Slots
from core.store.adding import add_recordings
from core.store.files import read_file, screenshot_name
from core.store.recordings import load_recordings, set_decision
from core.store.studies import create_study, get_study, list_studies
from core.store.tables import participants_table, recordings_table, slots_table
from core.studies.design import Design
from core.workflows.exports import export_study
from core.workflows.importing import import_path
from core.workflows.results import load_data
from core.workflows.sources import path_source
from harness.files import read_recordings
from tests.core.results.made_up import fill, visit
from tests.logs import HEADER, START, evtrack_text, facts, path_of, write_adserp, write_log, write_logs


@pytest.fixture
def logs(tmp_path):
    return write_logs(tmp_path / "logs")


def stored(store):
    return facts(load_recordings(store, get_study(store, "s")))


def test_an_import_stores_scores_and_reports(store, logs):
    write_log(logs, "empty", HEADER)
    write_log(logs, "still", evtrack_text([(5, 5)]) + "0 1500000000400 0 0 keyup /")
    (logs / "labels.csv").write_text("log,noticed\n001,1\n002,0\nempty,1\nstill,0\nlost,1\n")
    shares = []
    report = import_path(store, logs, "s", progress=lambda share, _: shares.append(share))
    assert report.sentences() == [
        "Added 4 recordings to 's' from evtrack logs.",
        "Skipped 1 log with no events: empty.",
        "No box, and so no estimate, for 1 recording (still): the cursor moved too little for the distances "
        "to the target's corners to fix one.",
        "labels.csv names recordings that are not among the logs: lost.",
        "labels.csv has no row for 003.",
        "Left out 1 row of events that no measure uses: keyup.",
    ]
    assert stored(store) == facts(read_recordings(logs))
    assert slots_table(store, get_study(store, "s")).p_noticed.notna().tolist() == [True, True, True, False]
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_importing_twice_adds_nothing(store, logs):
    import_path(store, logs, "s")
    before = get_study(store, "s"), stored(store)
    report = import_path(store, logs, "s")
    assert (report.added, report.already_there, report.completed) == (0, 3, [])
    assert (get_study(store, "s"), stored(store)) == before


def test_labels_can_follow_later_and_are_not_lost_again(store, logs, tmp_path):
    import_path(store, logs, "s")
    study = get_study(store, "s")
    set_decision(store, study, ["001"], "exclude")
    labels = tmp_path / "later.csv"
    labels.write_text("log,participant,noticed,age\n001,ann,1,30\n002,ann,0,30\n")
    assert import_path(store, logs, "s", labels).completed == ["001", "002"]
    assert import_path(store, logs, "s").completed == []
    assert sorted(stored(store)) == facts(read_recordings(logs, labels))
    assert sorted(participants_table(store, study).participant) == ["003", "ann"]
    assert recordings_table(store, study).query("excluded").recording.tolist() == ["001"]
    labels.write_text("log,noticed\n001,0\n")
    with pytest.raises(HeedlabError, match="'001' with other labels"):
        import_path(store, logs, "s", labels)


def test_fixations_can_follow_later_and_are_not_lost_again(store, tmp_path):
    whole, bare = write_adserp(tmp_path / "whole"), write_adserp(tmp_path / "bare")
    (bare / "fixation-data/p1-t1.csv").unlink()
    completed = [import_path(store, path, "s").completed for path in (bare, whole, bare)]
    assert completed == [[], ["p1-t1"], []]
    assert slots_table(store, get_study(store, "s")).fixation_s.tolist() == [0.6]


def test_other_events_under_a_known_name_stop_the_import(store, logs):
    import_path(store, logs, "s")
    before = stored(store)
    write_log(logs, "000")
    write_log(logs, "002", evtrack_text(path_of(9)))
    with pytest.raises(HeedlabError, match="'002' with other events"):
        import_path(store, logs, "s")
    assert stored(store) == before


def test_a_bad_last_file_leaves_no_recording_and_no_study(store, logs, tmp_path):
    import_path(store, logs, "s")
    more = write_logs(tmp_path / "more", 520)
    write_log(more, "last", f"{HEADER}\n0 1")
    for name in ("s", "new"):
        with pytest.raises(HeedlabError, match=r"last\.csv, line 2"):
            import_path(store, more, name)
    assert len(stored(store)) == 3
    assert [study.name for study in list_studies(store)] == ["s"]


def test_a_dataset_brings_its_credit_and_screenshots(store, tmp_path):
    dataset = write_adserp(tmp_path / "set")
    picture = dataset / "full-page-screenshots" / "p1-t1.png"
    picture.parent.mkdir()
    Image.new("RGB", (4, 4)).save(picture)
    assert [import_path(store, dataset, "s").screenshots for _ in range(2)] == [1, 0]
    study = get_study(store, "s")
    assert study.credit.count("Latifzadeh") == 1
    assert read_file(store, study, screenshot_name("p1-t1")) == picture.read_bytes()


def test_a_study_that_collects_takes_no_import(store, logs):
    create_study(store, "live", Design(title="t", consent="c"))
    with pytest.raises(HeedlabError, match="collects its own participants"):
        import_path(store, logs, "live")


def test_memory_does_not_grow_with_the_events(store, tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "BATCH_FILES", 20)
    monkeypatch.setattr(loky, "cpu_count", lambda: 1)  # how far a worker lags behind would vary
    text = HEADER + "".join(f"\n0 {step} 1 2 mousemove /" for step in range(2000))
    peaks = []
    for count in (410, 820):
        for number in range(count):
            write_log(tmp_path / "logs", str(number), text)
        tracemalloc.start()
        import_path(store, tmp_path / "logs", f"s{count}")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


def test_labels_alone_are_added_to_a_study(store, logs, tmp_path):
    write_log(logs, "still", evtrack_text([(5, 5)]))
    import_path(store, logs, "s")
    study = get_study(store, "s")
    set_decision(store, study, ["001", "still"], "exclude")
    labels = tmp_path / "said.csv"
    labels.write_text("log,participant,noticed,left,top,right,bottom\n1,ann,1,,,,\nstill,ann,0,0,0,50,50\n")
    assert import_path(store, labels, "s").sentences() == [
        "Added labels or details to 2 recordings of 's'.",
        "said.csv has no row for 002, 003.",
    ]
    assert sorted(stored(store)) == facts(read_recordings(logs, labels))
    slots = slots_table(store, study).set_index("recording")
    assert (slots.reported["001"], slots.reported["still"], slots.box_right["still"]) == (1, 0, 50)
    assert sorted(recordings_table(store, study).query("excluded").recording) == ["001", "still"]
    assert import_path(store, logs, "s").completed == []
    with pytest.raises(HeedlabError, match="no study called 'typo'"):
        import_path(store, labels, "typo")


def test_another_box_stops_the_import(store, logs, tmp_path):
    import_path(store, logs, "s")
    (tmp_path / "boxes.csv").write_text("log,left,top,right,bottom\n001,0,0,50,50\n")
    with pytest.raises(HeedlabError, match="'001' with other boxes"):
        import_path(store, tmp_path / "boxes.csv", "s")


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_exported_tables_come_back_with_exclusions_traits_and_fixations(store, tmp_path, kind):
    (tmp_path / "said.csv").write_text("log,condition,noticed,mood\np1-t1,native,1,=calm\n")
    import_path(store, write_adserp(tmp_path / "set"), "first", tmp_path / "said.csv")
    first = get_study(store, "first")
    set_decision(store, first, ["p1-t1"], "exclude")
    export_study(store, first, kind, tmp_path / "tables")
    report = import_path(store, tmp_path / "tables", "s")
    assert report.remarks == [exported.LEFT_BEHIND]
    (before,), (after,) = (load_recordings(store, get_study(store, name)) for name in ("first", "s"))
    assert facts([after]) == facts([before])
    assert (after.traits["age"], after.answers, len(after.fixations.t)) == ("40", {"mood": "=calm"}, 1)
    assert recordings_table(store, get_study(store, "s")).excluded.tolist() == [True]
    assert path_source(tmp_path / "tables").recordings == []


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_exported_tables_come_back_with_their_frames_and_empty_slots(store, tmp_path, kind):
    slots = Slots.fixed({"ad:0": (300, 100, 900, 300), "ad:1": (0, 400, 90, 500), "ad:2": (0, 600, 90, 700)})
    slots = replace(slots, sight=Sight.unhindered(np.array([True, True, False])), framed=("ad:1",))
    made = [visit("site", noticed=None, slots=slots), visit("no-clicks", clicks=False, logs_clicks=False)]
    before = fill(store, made)
    export_study(store, before.study, kind, tmp_path / "tables")
    import_path(store, tmp_path / "tables", "s")
    for data in (before, load_data(store, get_study(store, "s"))):
        clicked = data.slots[data.slots.is_ad].set_index("slot").clicked.to_dict()
        assert clicked == pytest.approx({"ad:0": 1, "ad:1": np.nan, "dd_top:0": np.nan}, nan_ok=True)


def test_a_later_import_takes_the_studys_spelling_of_a_condition(store, logs, tmp_path):
    for row in ("001,native", "002,NATIVE"):
        (tmp_path / "said.csv").write_text(f"log,condition\n{row}\n")
        import_path(store, logs, "s", tmp_path / "said.csv")
    assert recordings_table(store, get_study(store, "s")).condition.tolist() == ["native", "native", ""]


def test_importing_again_corrects_clicks_that_were_taken_for_none(store, tmp_path):
    log = write_log(tmp_path, "log", f"{evtrack_text(path_of(0))}0 {START + 5000} 200 150 mousedown /\n")
    add_recordings(
        store, create_study(store, "s"), [replace(one, logs_clicks=True) for one in read_recordings(log)]
    )
    assert import_path(store, log, "s").completed == ["log"]
    assert slots_table(store, get_study(store, "s")).clicked.isna().tolist() == [True]
