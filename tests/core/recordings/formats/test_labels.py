import pandas as pd
import pytest

from core.base.errors import HeedlabError
from core.recordings.formats import columns, labels
from harness.files import read_recordings
from tests.logs import facts, write_adserp, write_logs


def read(folder, text, write=write_logs):
    (folder / "answers.csv").write_text(text)
    return list(read_recordings(write(folder / "logs"), folder / "answers.csv"))


@pytest.mark.parametrize(
    "text",
    [
        "log_id,noticed\n001,1\n002,0\n003,NA\n",
        "Pilot\nRecording;Noticed\n1;Yes\n2;no\n",  # a spreadsheet dropped the zeros
        "file\tattention\n001.csv\t4\n002.csv\t2\n003.csv\t3\n",
    ],
)
def test_labels_are_the_same_however_they_are_written(tmp_path, text):
    assert [r.labels.get("reported", {}) for r in read(tmp_path, text)] == [
        {"ad:0": True},
        {"ad:0": False},
        {},
    ]


def test_other_columns_describe_the_recording(tmp_path):
    first = read(tmp_path, "log,user,query,condition,sex,age,mood\n001,ann,hats,native,F,31,calm\n")[0]
    assert (first.participant, first.stimulus, first.condition) == ("ann", "hats", "native")
    assert (first.traits, first.answers) == ({"gender": "female", "age": "31"}, {"mood": "calm"})


def test_a_row_a_slot_gives_boxes(tmp_path):
    text = "recording,slot,noticed,left,top,right,bottom\np1-t1,native_ad:0,1,,,,\np1-t1,ad:1,0,1,2,3,4\n"
    (trial,) = read(tmp_path, text, write_adserp)
    assert trial.labels.get("reported", {}) == {"native_ad:0": True, "ad:1": False}
    assert trial.slots.boxes.tolist() == [[[125, 250, 625, 350], [1, 2, 3, 4]]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("log,noticed\n001,1\n002,4", "line 3: '4' does not say whether"),
        ("log,attention\n001,7", "line 2: 'attention' is a rating from 1 to 5, not 7"),
        ("log,noticed\n001,1\n001,0", "line 3: the row contradicts"),
        ("log,noticed\n2.0181E+13,1", "line 2: a spreadsheet rounded the name"),
        ("log,left,top\n001,1,2", "line 2: a box needs"),
        ("log,slot\n001,The ad", "line 2: 'The ad' is not a slot's name"),
        ("who,noticed\n001,1", "no column is called 'recording'"),
        ("log,noticed\nother,1", "names none of the recordings"),
    ],
)
def test_bad_labels_are_named_with_their_line_and_cause(tmp_path, text, message):
    with pytest.raises(HeedlabError, match=f"answers.csv.*{message}"):
        read(tmp_path, text)


def test_a_table_read_in_parts_gives_the_same(tmp_path, monkeypatch):
    rows = "".join(f"00{log},ad:{slot},{slot % 2},0,{slot},9,99\n" for slot in range(6) for log in (1, 2, 3))
    text = f"recording,slot,noticed,left,top,right,bottom\n{rows}"
    whole = read(tmp_path, text)
    assert [len(recording.labels.get("reported", {})) for recording in whole] == [6, 6, 6]
    logs, table = tmp_path / "logs", tmp_path / "answers.csv"
    pd.read_csv(table, dtype={"recording": str}).to_parquet(table.with_suffix(".parquet"))
    monkeypatch.setattr(columns, "BATCH_BYTES", 40)
    monkeypatch.setattr(columns, "PART_ROWS", 4)
    for suffix in (".csv", ".parquet"):
        assert facts(read_recordings(logs, table.with_suffix(suffix))) == facts(whole)
    table.write_text(f"{text}001,ad:0,1,0,0,9,99\n")
    with pytest.raises(HeedlabError, match="line 20: the row contradicts"):
        list(read_recordings(logs, table))


@pytest.mark.parametrize(("module", "limit"), [(columns, "MAX_PARTED_BYTES"), (labels, "MAX_RECORDINGS")])
def test_its_limits_are_kept(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(HeedlabError, match="limit"):
        read(tmp_path, "log,noticed\n001,1\n002,0\n")


@pytest.mark.parametrize(("trials", "names"), [((1, 1), ["ann-1", "bob-1"]), ((1, 2), ["1", "2"])])
def test_participant_and_trial_name_a_recording_as_in_a_table_of_events(tmp_path, trials, names):
    ann, bob = trials
    (tmp_path / "events.csv").write_text(f"subject,trial,t,x,y\nann,{ann},0,5,5\nbob,{bob},0,5,5\n")
    (tmp_path / "labels.csv").write_text(f"subject,trial,noticed\nbob,{bob},0\nann,{ann},1\n")
    found = {one.name: one.labels["reported"]["ad:0"] for one in read_recordings(tmp_path)}
    assert found == dict(zip(names, [True, False], strict=True))
