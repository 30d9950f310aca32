import numpy as np
import pandas as pd
import pytest

from core.base.errors import HeedlabError
from core.recordings.formats import columns, event_table, sorter
from core.recordings.recording import Kind
from harness.files import read_recordings
from tests.logs import facts

TEXT = "recording,t_ms,event,x,y\n01,1000,move,1.5,2\nb,50,mousemove,7,8\n01,1400,blur,,\n01,1200,click,3,4\n"


def read(folder, text, name="table.csv"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return list(read_recordings(folder / name))


def test_rows_are_gathered_by_recording_and_put_in_order(tmp_path):
    first, second = read(tmp_path, TEXT)
    assert (first.name, second.name, first.slots.names) == ("01", "b", ("ad:0",))
    assert first.events.t.tolist() == [0, 200, 400]
    assert first.events.kind.tolist() == [Kind.MOVE, Kind.CLICK, Kind.BLUR]
    assert first.events.x[:2].tolist() == [1.5, 3]


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("\n", "\r\n\r\n"),
        TEXT.replace(",", ";").replace(".", ","),
        TEXT.replace(",", ", "),
        "Exported today\n" + TEXT.replace("recording,t_ms,event,x,y", "MT_ID,timestamps,Type,xpos,ypos"),
        TEXT.replace(",", "\t").encode("utf-16"),
    ],
    ids=range(5),
)
def test_a_table_is_the_same_however_it_was_saved(tmp_path, text):
    assert facts(read(tmp_path, text)) == facts(read(tmp_path, TEXT))


@pytest.mark.parametrize("as_dates", [False, True])
def test_parquet_in_many_parts_gives_the_same(tmp_path, monkeypatch, as_dates):
    expected = facts(read(tmp_path, TEXT))
    frame = pd.read_csv(tmp_path / "table.csv", dtype={"recording": "category"})
    frame.assign(t_ms=pd.to_datetime(frame.t_ms, unit="ms") if as_dates else frame.t_ms).to_parquet(
        tmp_path / "t.parquet"
    )
    monkeypatch.setattr(columns, "PART_ROWS", 1)
    monkeypatch.setattr(sorter, "BATCH_ROWS", 1)
    assert facts(read_recordings(tmp_path / "t.parquet")) == expected


def test_a_large_table_is_read_in_parts_and_keeps_its_line_numbers(tmp_path, monkeypatch):
    text = TEXT.replace("x,y", "x,y,target").replace("7,8", '7,8,"a\nb"').replace("1.5,2", "1.5,2,")
    expected = facts(read(tmp_path, text))
    monkeypatch.setattr(event_table, "BATCH_BYTES", 30)
    monkeypatch.setattr(columns, "BATCH_BYTES", 30)
    assert facts(read(tmp_path, text)) == expected
    for row, cause in {"b,60,move,x,1,": "'x' under", "b,60,move,,1,": "the pointer's position"}.items():
        with pytest.raises(HeedlabError, match=f"line 17: {cause}"):
            read(tmp_path, text + "b,55,move,1,1,\n" * 10 + row)


def test_a_file_for_each_participant_may_reuse_the_trials_names(tmp_path):
    for name in ("ann", "bob"):
        read(tmp_path, "trial,t,x,y\n1,0,1,2\n2,0,3,4\n", f"{name}.csv")
    assert [r.name for r in read_recordings(tmp_path)] == ["ann-1", "ann-2", "bob-1", "bob-2"]


def test_three_columns_are_enough(tmp_path):
    (recording,) = read(tmp_path, "t,x,y\n0,1,2\n16,3,4000\n", "visit.csv")
    assert (recording.name, recording.events.kind.tolist(), recording.page) == ("visit", [0, 0], (1366, 4000))
    assert np.isnan(recording.slots.boxes).all()


def test_further_columns_describe_the_recording(tmp_path):
    header = "participant,trial,t,x,y,viewport_width,viewport_height,left,top,right,bottom\n"
    ann, bob = read(tmp_path, header + "ann,1,0,5,5,800,600,1,2,3,4\nbob,1,0,5,5,900,600,1,2,3,4\n")
    assert (ann.name, bob.name, bob.participant, bob.viewport) == ("ann-1", "bob-1", "bob", (900, 600))
    assert (ann.slots.boxes.tolist(), ann.notes) == ([[[1, 2, 3, 4]]], ())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT + "\nb,60,move,x,1\n", "line 7: 'x' under 'x' is not a number"),
        (TEXT + "\nb,60,move,,1\n", "line 7: the pointer's position is missing"),
        (TEXT + "b,,blur,,\n", "line 6: 't_ms' has no value"),
        (TEXT + ",60,move,1,1\n", "line 6: the row names no recording"),
        ("t_ms,x,y\n0.016,1,1\n0.032,2,2\n", "too little for milliseconds"),
        ("t,x\n1,1\n", "table.csv, line 1: no column is called 'ypos'"),
    ],
)
def test_a_bad_table_is_named_with_its_line_and_cause(tmp_path, text, message):
    with pytest.raises(HeedlabError, match=message):
        read(tmp_path, text)


def test_a_cut_parquet_file_is_named(tmp_path):
    with pytest.raises(HeedlabError, match=r"t\.parquet is not a whole Parquet file"):
        read(tmp_path, b"PAR1", "t.parquet")
