"""Files that could be misread in silence. Each gives the right recordings, or a message."""

import gzip
import shutil
from datetime import datetime, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base.errors import HeedlabError
from core.recordings.formats import columns, open_contents
from core.recordings.measures import slot_measures
from core.recordings.recording import Kind
from tests.logs import START, evtrack_text, facts, path_of, write_adserp, write_log, write_logs

NOON = datetime(2024, 3, 1, 11, 59, 58)


def visit(count=40, step=250, y=100, **cells):
    """A pointer that moves to the right, as a table of events."""
    rows = np.arange(count)
    return pd.DataFrame({**cells, "time": rows * step, "x": 200 + 10 * rows, "y": y})


def read(path, labels=None):
    """The recordings, and all that is said of them."""
    with open_contents(path, labels) as contents:
        return list(contents.recordings), " ".join(contents.sentences())


def read_table(folder, *frames):
    pd.concat(frames).to_csv(folder / "t.csv", index=False)
    return read(folder / "t.csv")


def as_dates(pattern):
    return lambda ms: [(NOON + timedelta(milliseconds=int(one))).strftime(pattern) for one in ms]


@pytest.mark.parametrize("step", [16, 250])
@pytest.mark.parametrize(
    ("heading", "written"),
    [
        ("time", lambda ms: ms / 1000),
        ("Time (s)", lambda ms: ms / 1000),
        ("timeUs", lambda ms: ms * 1000),
        ("ts", lambda ms: ms),
        ("time", lambda ms: 1_700_000_000 + ms / 1000),
        ("time", lambda ms: 1_700_000_000 + ms),  # since the computer was started
        ("time", lambda ms: (START + ms) * 1000),
        ("time", lambda ms: (START + ms) * 1_000_000),
        ("time", as_dates("%Y-%m-%dT%H:%M:%S.%fZ")),
        ("time", as_dates("%Y-%m-%d %H:%M:%S,%f+02:00")),
        ("time", as_dates("%d.%m.%Y %H:%M:%S.%f")),
        ("time", as_dates("%m/%d/%Y %I:%M:%S.%f %p")),
        ("time", as_dates("%H:%M:%S.%f")),
        ("time_s", lambda ms: pd.to_timedelta(ms, "ms")),
        ("mouse.time", lambda ms: ms / 1000),
        ("event_timestamp", lambda ms: (START + ms) * 1000),
    ],
)
def test_times_are_the_same_in_any_unit(tmp_path, step, heading, written):
    frame = visit(step=step)
    (recording,), _ = read_table(
        tmp_path, frame.drop(columns="time").assign(**{heading: written(frame.time)})
    )
    assert recording.events.t.tolist() == frame.time.tolist()


def test_each_file_has_its_own_unit_and_the_report_says_so(tmp_path):
    visit().to_csv(tmp_path / "a.csv", index=False)
    visit(step=0.25).to_csv(tmp_path / "b.csv", index=False)
    recordings, said = read(tmp_path)
    assert [recording.duration for recording in recordings] == [9750, 9750]
    assert "Read the times in b.csv as seconds." in said


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (visit(step=1), r"milliseconds \('time_ms'\) or seconds"),
        (visit(step=16_667), "or microseconds"),
        (visit(count=12_000, step=1000), "or microseconds"),
        (visit().assign(time=lambda rows: 1_700_000_000 + rows.time // 1000), "whole seconds"),
        (visit().assign(time="13:20.3"), "line 2: '13:20.3' under 'time' is not a time with hours"),
        (visit().assign(x=lambda rows: rows.x / 1366, y=0.13), "from 0.13 to 0.432 are not pixels"),
        (visit().assign(x=lambda rows: rows.x / 13.66, y=13.1), "are not pixels"),
        (visit(excluded="PRAWDA"), "line 2: 'PRAWDA' under 'excluded' is neither yes nor no"),
        (visit(y=-300), "many positions are negative"),
        (visit(participant="2.0181E+13"), "line 2: a spreadsheet rounded the name"),
        (visit(left=0.1, top=0.1, right=0.5, bottom=0.3), "a box from 0 to 1"),
        (pd.concat([visit(), visit(y=400)]), "line 42: the time starts again"),
        (pd.concat([visit(run=1), visit(run=2, step=230)]), "line 42: the time starts again"),
        (pd.concat([visit(), visit(y=400)]).sort_values("time"), "two places at one time"),
        (visit(left=[1] * 20 + [5] * 20, top=2, right=30, bottom=40), "the box changes"),
        (pd.concat([visit(participant=name) for name in ("ann", "bob", "")]), "line 82: .* no participant"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_in_doubt_is_refused(tmp_path, frame, message):
    with pytest.raises(HeedlabError, match=f"t.csv.*{message}"):
        read_table(tmp_path, frame)


@pytest.mark.parametrize(
    ("keys", "names"),
    [
        ([{"session": "S1", "trial": trial} for trial in (1, 2)], ["S1-1", "S1-2"]),
        ([{"session": session, "trial": 1} for session in ("S1", "S2")], ["S1", "S2"]),
        ([{"participant": 7.0, "trial": trial} for trial in (1.0, 2.0)], ["1", "2"]),
        ([{"subject_nr": person, "trial": 1} for person in (1, 2)], ["1-1", "2-1"]),
        ([{"user": "ann", "Block No.": block, "Trial Index": 1} for block in (1, 2)], ["ann-1-1", "ann-2-1"]),
        ([{"participant": "ann", "stimulus": page} for page in ("A", "B")], ["ann-A", "ann-B"]),
        ([{"participant": "ann", "condition": one} for one in ("ad", "none")], ["ann-ad", "ann-none"]),
    ],
)
def test_trials_people_and_pages_stay_apart(tmp_path, keys, names):
    recordings, _ = read_table(tmp_path, *(visit(y=100 * row, **cells) for row, cells in enumerate(keys)))
    assert [(one.name, set(one.events.y), len(one.events)) for one in recordings] == [
        (name, {100 * row}, 40) for row, name in enumerate(names)
    ]


@pytest.mark.parametrize("heading", ["count_trial", "count_trial_sequence", "trials.thisN", "page", "URL"])
def test_trials_and_pages_stay_apart_though_the_clock_runs_on(tmp_path, heading):
    frame = visit(80, subject_nr=7, **{heading: [0] * 40 + [1] * 40})
    recordings, _ = read_table(tmp_path, frame)
    assert [(one.participant, len(one.events)) for one in recordings] == [("7", 40), ("7", 40)]


@pytest.mark.parametrize(
    "keys",
    [
        [{"subject_id": person, "trial_index": 1} for person in (1, 2)],
        [{"subject_nr": 1, "block_nr": block, "count_trial": 0} for block in (1, 2)],
        [{"sessionId": session} for session in ("a", "b")],
    ],
)
def test_labels_are_found_by_the_headings_that_the_events_have(tmp_path, keys):
    pd.DataFrame(keys).assign(noticed=[1, 0]).to_csv(tmp_path / "said.csv", index=False)
    pd.concat(visit(**cells) for cells in keys).to_csv(tmp_path / "t.csv", index=False)
    recordings, _ = read(tmp_path / "t.csv", tmp_path / "said.csv")
    assert [one.labels["reported"]["ad:0"] for one in recordings] == [True, False]


def test_booleans_that_a_german_spreadsheet_saved_keep_their_meaning(tmp_path):
    frames = visit(recording="a", excluded="WAHR"), visit(recording="b", excluded="FALSCH")
    pd.concat(frames).assign(simulated="WAHR").to_csv(tmp_path / "t.csv", sep=";", index=False)
    with open_contents(tmp_path / "t.csv") as contents:
        assert len(list(contents.recordings)) == 2
        assert contents.simulated and contents.decisions == {"a": "exclude"}


def test_details_in_a_recordings_first_row_cover_all_its_rows(tmp_path):
    blanks = [""] * 39
    frames = [
        visit(recording=name, participant=[name.upper(), *blanks], condition=["ad", *blanks]) for name in "ab"
    ]
    recordings, _ = read_table(tmp_path, *frames)
    assert [(one.participant, one.condition, len(one.events)) for one in recordings] == [
        ("A", "ad", 40),
        ("B", "ad", 40),
    ]


@given(st.randoms(use_true_random=True), st.integers(5, 200))
def test_shuffled_rows_are_sorted_and_the_report_says_so(tmp_path_factory, random, count):
    frame = visit(count)
    order = random.sample(range(count), count)
    (recording,), said = read_table(tmp_path_factory.mktemp("shuffled"), frame.iloc[order])
    assert recording.events.x.tolist() == frame.x.tolist()
    assert ("were sorted" in said) == (order != sorted(order))


def test_time_that_restarts_in_a_log_of_any_format_is_refused(tmp_path):
    write_log(
        tmp_path / "evtrack", "log", evtrack_text(path_of(0)) + evtrack_text(path_of(1)).partition("\n")[2]
    )
    trial = pd.concat([visit(), visit(y=400)]).set_axis(["timestamp", "xpos", "ypos"], axis=1)
    trial.assign(event="mousemove").to_csv(
        write_adserp(tmp_path / "adserp") / "mouse-movement-data/p1-t1.csv", index=False
    )
    for name in ("evtrack", "adserp"):
        with pytest.raises(HeedlabError, match="the time starts again"):
            read(tmp_path / name)


def test_the_report_names_columns_and_events_that_it_cannot_use(tmp_path):
    events = ["Mouse Move"] * 38 + ["wheel", "mouse_click"]
    (recording,), said = read_table(tmp_path, visit(Person="ann", event=events))
    assert recording.events.kind.tolist() == [Kind.MOVE] * 38 + [Kind.CLICK]
    for words in ("Columns that were not read: Person.", "no measure uses: wheel."):
        assert words in said


@pytest.mark.parametrize(
    ("events", "clicked"),
    [(["mousedown", "mouseup"], [np.nan, np.nan]), (["mousedown", "click"], [0, 1]), (["mousemove"], [0, 0])],
)
def test_clicks_are_unknown_if_the_logger_wrote_presses_but_no_click(tmp_path, events, clicked):
    rows = "".join(f"0 {START + 5000} 200 150 {event} / {{}}\n" for event in events)
    write_log(tmp_path / "logs", "a")
    write_log(tmp_path / "logs", "b", evtrack_text(path_of(0)) + rows)
    box = {"left": 0, "top": 0, "right": 900, "bottom": 200}
    frames = visit(recording="a", event="move", **box), visit(len(events), recording="b", event=events, **box)
    for recordings, said in (read(tmp_path / "logs"), read_table(tmp_path, *frames)):
        np.testing.assert_equal([slot_measures(recording).clicked[0] for recording in recordings], clicked)
        assert ("clicked is not known" in said) == np.isnan(clicked[0])


def test_clicks_are_unknown_in_a_table_of_positions_alone(tmp_path):
    (recording,), _ = read_table(tmp_path, visit(left=0, top=0, right=900, bottom=200))
    assert np.isnan(slot_measures(recording).clicked).all()


@pytest.mark.parametrize("write", [write_logs, write_adserp])
def test_gzipped_files_give_the_same_in_a_folder_and_in_a_zip(tmp_path, write):
    folder = write(tmp_path / "set")
    expected, _ = read(folder)
    for file in list(folder.rglob("*.*")):
        file.with_name(f"{file.name}.gz").write_bytes(gzip.compress(file.read_bytes()))
        file.unlink()
    for path in (folder, tmp_path / shutil.make_archive(tmp_path / "set", "zip", folder)):
        assert facts(read(path)[0]) == facts(expected)


def test_a_gzipped_table_is_read_once_and_within_limits(tmp_path, monkeypatch):
    expected, _ = read_table(tmp_path, visit())
    visit().to_csv(tmp_path / "t.csv.gz", index=False)
    recordings, said = read(tmp_path)
    assert facts(recordings) == facts(read(tmp_path / "t.csv.gz")[0]) == facts(expected)
    assert "there twice" in said
    monkeypatch.setattr(columns, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(HeedlabError, match="over the limit"):
        read(tmp_path)
    (tmp_path / "t.csv.gz").write_bytes((tmp_path / "t.csv.gz").read_bytes()[:-20])
    with pytest.raises(HeedlabError, match="not a whole gzip file"):
        read(tmp_path / "t.csv.gz")


def write_workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the pilot"])
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_gives_the_same_as_its_csv(tmp_path):
    frame = visit(recording=20181002033126)
    rows = [["Pilot"], [], list(frame)]
    rows += [
        [name, NOON + timedelta(milliseconds=ms), x, y] for name, ms, x, y in frame.itertuples(index=False)
    ]
    labels = write_workbook(tmp_path / "said.xlsx", said=[["log", "noticed"], [20181002033126, True]])
    (recording,), _ = read(write_workbook(tmp_path / "t.xlsx", events=rows), labels)
    assert recording.labels == {"reported": {"ad:0": True}}
    frame.to_csv(tmp_path / "t.csv", index=False)
    assert facts([recording]) == facts(read(tmp_path / "t.csv", labels)[0])
    with pytest.raises(HeedlabError, match="more than one sheet: 'ann' and 'bob'"):
        read(write_workbook(tmp_path / "t.xlsx", ann=rows, bob=rows))
    with pytest.raises(HeedlabError, match="line 44: 'left' under 'x'"):
        read(write_workbook(tmp_path / "t.xlsx", events=[*rows, [1, NOON, "left", 1]]))


@pytest.mark.parametrize(
    "write", [write_logs, write_adserp, lambda folder: visit().to_csv(folder / "a.csv", index=False)]
)
@pytest.mark.parametrize(
    "name", ["b.csv", "b.tsv", "b.txt", "b.xls", "b.parquet", "b.json", "more.zip", "day2/labels.csv"]
)
def test_no_file_of_data_is_skipped_in_silence(tmp_path, write, name):
    write(tmp_path)
    (tmp_path / "labels.csv").write_text("log,noticed\na,1\n001,1\np1-t1,1\n")
    assert "Not read" not in read(tmp_path)[1]
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("elapsed,x,y\n1,2,3\n")
    assert name in read(tmp_path)[1].partition("Not read")[2]


@pytest.mark.parametrize(
    ("logs", "rows", "message"),
    [(["01", "001"], ["1"], "'1' fits two logs"), (["1"], ["01", "001"], "01, 001 all fit the log 1")],
)
def test_a_label_goes_to_one_log_only(tmp_path, logs, rows, message):
    for name in logs:
        write_log(tmp_path, name)
    (tmp_path / "labels.csv").write_text("log,noticed\n" + "".join(f"{name},1\n" for name in rows))
    with pytest.raises(HeedlabError, match=message):
        read(tmp_path)


def test_conditions_that_differ_only_in_typing_are_one(tmp_path):
    write_logs(tmp_path, 5)
    (tmp_path / "labels.csv").write_text("log,condition\n1,native\n2,Native\n3,native.\n4,A+\n5,A-\n")
    recordings, said = read(tmp_path)
    assert [recording.condition for recording in recordings] == ["native", "native", "native", "A+", "A-"]
    assert "'Native' as 'native'" in said
