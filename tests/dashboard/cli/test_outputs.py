"""What every command that writes must and must not do to the files that are there."""

import csv
import shutil
import subprocess

import pytest

from core.base.errors import HeedlabError
from tests.command import run_command
from tests.logs import write_adserp, write_logs


@pytest.fixture
def heedlab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HEEDLAB_DATA", "data")

    def run(line):
        return run_command(*line.split()).stdout

    write_logs(tmp_path / "logs")
    run("import logs --study s")
    return run


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("export --study s --out out", "participants.csv"),
        ("export --study s --out out/s.zip", "s.zip"),
        ("export --study s --format archive --out out/s.zip", "s.zip"),
        ("export --study s --format mousetrap --out out/s.csv", "s.csv"),
        ("predict logs --out out/s.csv", "s.csv"),
        ("report --study s --out out/s.html", "s.html"),
        ("models save shipped --out out", "card.json"),
        ("auction --study s --bids bids.csv --out out/s.csv", "s.csv"),
    ],
)
def test_a_command_runs_again_but_never_over_a_users_file(heedlab, tmp_path, command, file):
    (tmp_path / "bids.csv").write_text("advertiser,bid\nA,2\nB,1\n")
    heedlab(command)
    heedlab(command)
    (tmp_path / "out" / file).write_text("my notes")
    with pytest.raises(HeedlabError, match=f"{file} exists"):
        heedlab(command)
    assert (tmp_path / "out" / file).read_text() == "my notes"


@pytest.mark.parametrize(
    ("command", "file"), [("train", "card.json"), ("evaluate", "results.csv"), ("grid", "tests.csv")]
)
def test_a_long_job_is_refused_before_it_starts(heedlab, tmp_path, command, file):
    (tmp_path / file).write_text("my notes")
    with pytest.raises(HeedlabError, match=f"{file} exists"):
        heedlab(f"{command} logs --family zeror --out .")


def test_predict_keeps_its_input(heedlab):
    heedlab("export --study s --out out")
    with pytest.raises(HeedlabError, match="also the input"):
        heedlab("predict logs/001.csv --out logs/001.csv")
    with pytest.raises(HeedlabError, match="not a table of estimates"):
        heedlab("predict out --out out/slots.csv")


@pytest.mark.parametrize("out", ["mine", "mine/tables", "mine/paths.csv --format mousetrap"])
def test_an_export_among_the_logs_is_not_read_with_them(heedlab, tmp_path, out):
    def write_log(name):
        rows = "".join(f"{100 * row},{200 + 5 * row},150\n" for row in range(30))
        (tmp_path / "mine" / f"{name}.csv").write_text(f"time,x,y\n{rows}")

    (tmp_path / "mine").mkdir()
    write_log("ann")
    heedlab("import mine --study mine")
    heedlab(f"export --study mine --out {out}")
    write_log("bob")
    said = heedlab("import mine --study mine")
    assert "Added 1 recording " in said and "Already there: 1 recording." in said
    assert "Not read, because Heedlab wrote it" in said


def test_an_edited_export_is_read_whole_and_other_files_in_it_are_named(heedlab, tmp_path):
    heedlab("export --study s --out out")
    with (tmp_path / "out" / "events.csv").open("a") as events:
        events.write("\n")
    (tmp_path / "out" / "notes.csv").write_text("what,when\n")
    said = heedlab("import out --study again")
    assert "Added 3 recordings to 'again' from Heedlab's exported tables" in said
    assert "no part of Heedlab's exported tables: notes.csv." in said


def test_an_export_leaves_no_table_of_another_study(heedlab, tmp_path):
    write_adserp(tmp_path / "gaze")
    heedlab("import gaze --study gaze")
    for kind in ("csv", "parquet"):
        heedlab(f"export --study gaze --format {kind} --out out")
    assert len(list(tmp_path.glob("out/fixations.*"))) == 2
    heedlab("export --study s --out out")
    tables = ["answers", "codebook", "events", "participants", "recordings", "slots"]
    assert sorted(file.name for file in tmp_path.glob("out/[a-z]*")) == [f"{table}.csv" for table in tables]


@pytest.mark.parametrize(
    "command",
    ["backup copy", "study list", "models list", "key list", "export --study s --out o", "train --study s"],
)
def test_a_mistyped_data_folder_is_not_made(heedlab, tmp_path, command):
    with pytest.raises(HeedlabError, match=r"no Heedlab store at .*dtaa"):
        heedlab(f"{command} --data dtaa")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["data", "logs"]


def test_booleans_are_spelled_as_r_reads_them(heedlab, tmp_path):
    heedlab("export --study s --out out")
    first = next(csv.DictReader((tmp_path / "out" / "events.csv").read_text().splitlines()))
    assert (first["excluded"], first["simulated"]) == ("FALSE", "FALSE")


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_r_filters_on_a_boolean(heedlab):
    heedlab("export --study s --out out")
    script = 'cat(nrow(subset(read.csv("out/recordings.csv"), excluded == FALSE)))'
    assert subprocess.run(["Rscript", "-e", script], capture_output=True, text=True, check=True).stdout == "3"
