import csv
import io
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base.errors import HeedlabError
from core.recordings.recording import Kind
from harness.files import read_recordings
from tests.logs import BOX, HEADER, START, distances, evtrack_text, facts, path_of, write_log

PATH = path_of(0)
TEXT = evtrack_text(PATH)


def read(folder, text):
    (recording,) = read_recordings(write_log(folder, "log", text))
    return recording


def resaved(separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(line.split(" ") for line in TEXT.splitlines())
    return out.getvalue()


def test_a_log_gives_its_events_sizes_and_target(tmp_path):
    recording = read(tmp_path, TEXT)
    assert recording.events.t.tolist() == list(range(0, 3001, 150))
    assert np.c_[recording.events.x, recording.events.y][1:].tolist() == PATH
    assert (recording.viewport, recording.page) == ((1600, 900), (1580, 2000))
    assert recording.slots.names == ("ad:0",)
    assert recording.slots.boxes.tolist() == [[list(BOX)]]


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("\n", "\n \n\n").rstrip(),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-8-sig"),
        "Pilot, day 1\n\n" + TEXT.replace(HEADER, HEADER.upper()),
        TEXT.replace("cursor ", "").replace("\n0 ", "\n"),
        TEXT.replace(" ", "\t"),
        resaved(","),
        resaved(";"),
    ],
    ids=range(10),
)
def test_a_log_is_the_same_however_it_was_saved(tmp_path, text):
    assert facts([read(tmp_path, text)]) == facts([read(tmp_path, TEXT)])


def test_spaces_in_paths_and_attributes_split_nothing(tmp_path):
    row = f"""0 {START + 9000} 5 6 mouseover //*[@id='a b']/p {{"P":{{"class":"c {{d"}}}} {distances(5, 6)}"""
    recording = read(tmp_path, f'{TEXT}{row}\n0 {START + 9100} 5 6 click //a {{"A":{{"title":"e f"}}}}\n')
    assert [recording.events.targets[index] for index in recording.events.target[-2:]] == [
        "//*[@id='a b']/p",
        "//a",
    ]
    assert recording.slots.boxes.tolist() == [[list(BOX)]]


def test_scroll_rows_that_are_all_zero_mean_unknown(tmp_path):
    write_log(tmp_path, "blind", f"{TEXT}0 {START + 4000} 0 0 scroll / {{}}\n")
    write_log(tmp_path, "seeing", f"{TEXT}0 {START + 4000} 0 90 scroll /\n0 {START + 5000} 0 0 scroll /\n")
    blind, seeing = (r.events.y[r.events.kind == Kind.SCROLL] for r in read_recordings(tmp_path))
    assert np.isnan(blind).tolist() == [True]
    assert seeing.tolist() == [90, 0]


@given(st.integers(0, 10_000), st.tuples(*[st.integers(0, 800)] * 2, *[st.integers(40, 600)] * 2))
def test_any_box_is_recovered(tmp_path_factory, seed, place):
    left, top, width, height = place
    box = [left, top, left + width, top + height]
    recording = read(tmp_path_factory.mktemp("log"), evtrack_text(path_of(seed, 100), box))
    assert recording.slots.boxes[0, 0] == pytest.approx(box, abs=1)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (TEXT + evtrack_text(PATH, (130, 100, 740, 360)).partition("\n")[2], "fit no single box"),
        (evtrack_text([(x, 20) for x in range(0, 900, 50)]), "moved too little"),
        (evtrack_text([(5, 5)]), "moved too little"),
        (f"{HEADER}\n0 1 2 3 mousemove / {{}}", "no distances"),
    ],
    ids=["grew", "level", "still", "none"],
)
def test_no_box_is_invented(tmp_path, text, why):
    recording = read(tmp_path, text)
    assert np.isnan(recording.slots.boxes).all()
    assert why in recording.notes[0]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (f"0 {START} 12", "the row ends after 3 fields"),
        (f"0 {START} left 3 click / {{}}", "'left' under 'xpos' is not a number"),
        (f"0 {START} nan 3 click / {{}}", "the pointer's position is missing"),
        (f"0 {START} 1 2 3 click / {{}}", "'3' is not the name of an event"),
        ("0 15000 1 2 click / {}", "the time is days from"),
        (f'0 {START} 1 2 click / {{}} {{"topLeft":3,"top', "the distances .* are cut short"),
    ],
)
def test_a_bad_row_is_named_among_many_logs(tmp_path, row, cause):
    write_log(tmp_path, "a")
    write_log(tmp_path, "b", f"{TEXT}\n{row}")
    with pytest.raises(HeedlabError, match=f"b.csv, line 24: {cause}"):
        list(read_recordings(tmp_path))


def test_times_that_a_spreadsheet_rounded_are_refused(tmp_path):
    with pytest.raises(HeedlabError, match="times were rounded"):
        read(tmp_path, f"{HEADER}\n0 1.48287E+12 1 2 mousemove /\n0 1.48287E+12 3 4 mousemove /")


def test_a_log_without_its_xml_says_what_is_assumed(tmp_path):
    (tmp_path / "log.csv").write_text(TEXT)
    (recording,) = read_recordings(tmp_path)
    assert "1366 x 768 is assumed" in recording.notes[0]


def test_logs_of_one_name_are_told_apart_by_their_folders(tmp_path):
    write_log(tmp_path / "ann", "1")
    write_log(tmp_path / "bob", "1")
    assert [recording.name for recording in read_recordings(tmp_path)] == ["ann-1", "bob-1"]


def test_the_attentive_cursor_layout_gives_conditions_and_demographics(tmp_path):
    write_log(tmp_path / "logs", "1", task="ann-dd-top_right")
    write_log(tmp_path / "logs", "2", task="bob-native-top_left")
    (tmp_path / "groundtruth.tsv").write_text("user_id\tattention\tlog_id\nann\t2\t1\nbob\t3\t2\n")
    (tmp_path / "participants.tsv").write_text(
        "user_id\tage\tgender\tincome\tlog_id\nann\t9\tFemale\tna\t1\n"
    )
    ann, bob = read_recordings(tmp_path)
    assert (ann.participant, ann.condition, ann.labels.get("reported", {})) == (
        "ann",
        "display-top-right",
        {"ad:0": False},
    )
    assert ann.traits == {"age": "66+", "gender": "female"}
    assert (bob.condition, bob.labels.get("reported", {}), bob.answers) == ("native", {}, {"attention": "3"})


def test_the_real_attentive_cursor_logs(shared):
    first, second = read_recordings(shared / "attentive-cursor")
    assert first.slots.boxes[0, 0] == pytest.approx([128, 100, 744, 286], abs=1)
    assert second.slots.boxes[0, 0] == pytest.approx([129, 107, 744, 340], abs=1)
    assert (first.condition, second.condition) == ("native", "display-top-left")
    assert (second.traits["age"], second.stimulus, second.labels.get("reported", {})) == (
        "30-35",
        "tablets",
        {"ad:0": True},
    )


def test_the_real_yahoo_logs(shared):
    recordings = list(read_recordings(shared / "yahoo-module"))
    assert Counter(recording.labels["reported"]["ad:0"] for recording in recordings) == {True: 87, False: 20}
    boxes = np.array([recording.slots.boxes[0, 0] for recording in recordings if not recording.notes])
    assert 40 < len(boxes) < 60
    assert boxes[:, 0] == pytest.approx(736, abs=2)  # the module's column, in every log that has a box
