"""Impossible input is left out wherever it comes from: files, and stores and archives of format 1."""

import base64
import gzip
import json
import sqlite3
import zipfile
from contextlib import closing

import msgspec
import numpy as np

from core.attention.inference.bulk import estimates_table
from core.attention.inference.model import shipped_model
from core.base.paths import ROOT
from core.results.completion import completion
from core.store.database import FILE_NAME, Store
from core.store.studies import get_study
from core.store.tables import recordings_table
from core.workflows.auctions import impressions
from core.workflows.importing import import_path
from core.workflows.results import load_data
from harness.files import read_recordings
from tests.logs import HEADER, START, distances, write_log, write_logs

FIXTURES = ROOT / "tests" / "fixtures"


def test_an_imported_bot_is_counted_but_neither_analysed_nor_billed(store, tmp_path):
    places = [(100 + 700 * (step % 3), 200) for step in range(200)]
    rows = [
        f"0 {START + 16 * n} {x} {y} mousemove / {{}} {distances(x, y)}" for n, (x, y) in enumerate(places)
    ]
    write_log(write_logs(tmp_path / "logs"), "bot", "\n".join([HEADER, *rows]))
    import_path(store, tmp_path / "logs", "logs")
    data = load_data(store, get_study(store, "logs"))
    assert impressions(data).recording.tolist() == ["001", "002", "003"]
    assert "Their flags: impossible input (1)." in completion(data).sentences
    outcomes = completion(data).tables["Completion"].set_index("Outcome").Participants
    assert (outcomes["Finished"], outcomes["Flagged as a bot"]) == (3, 1)

    predicted = estimates_table(shipped_model(), list(read_recordings(tmp_path / "logs")))
    assert predicted.reason.tolist() == ["", "", "", "impossible input"]
    assert predicted.p_noticed.isna().tolist() == [False, False, False, True]


def teleporting(body):
    """A packed recording of format 1, with its events a millisecond and 1,000 px apart."""
    packed = msgspec.msgpack.decode(body)
    steps = np.arange(len(packed["events"]["kind"]))
    packed["events"] |= {"t": steps.astype("<i4").tobytes(), "x": (steps % 2 * 1000).astype("<f4").tobytes()}
    return msgspec.msgpack.encode(packed)


def assert_only_the_second_is_flagged(store):
    study = get_study(store, "live")
    table = recordings_table(store, study)
    assert study.rules.min_positions == 7  # the researcher had saved rules of their own
    assert table.index[table.impossible_input].tolist() == [1] and table.excluded[1]


def test_a_store_of_format_1(tmp_path):
    (tmp_path / FILE_NAME).write_bytes(gzip.decompress((FIXTURES / "store-format-1.sqlite.gz").read_bytes()))
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as old, old:
        old.create_function("teleporting", 1, teleporting)
        last = "SELECT MAX(recording_id) FROM packed"
        old.execute(f"UPDATE packed SET body = teleporting(body) WHERE recording_id = ({last})")
    with closing(Store(tmp_path)) as store:
        assert_only_the_second_is_flagged(store)


def test_an_archive_of_format_1(store, tmp_path):
    with zipfile.ZipFile(FIXTURES / "archive-format-1.zip") as archive:
        archive.extractall(tmp_path / "live")
    file = tmp_path / "live" / "packed.jsonl"
    rows = [json.loads(line) for line in file.read_text().splitlines()]
    rows[1]["body"] = base64.b64encode(teleporting(base64.b64decode(rows[1]["body"]))).decode()
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    import_path(store, tmp_path / "live", "live")
    assert_only_the_second_is_flagged(store)
