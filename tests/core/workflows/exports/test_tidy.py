import zipfile

import numpy as np
import pandas as pd
import pytest

from core.base.errors import HeedlabError
from core.store.recordings import load_recordings
from core.store.studies import create_study, get_study
from core.workflows.exports import EXPORTS, export_study, extract, file_name
from core.workflows.importing import import_path
from harness.files import read_recordings
from tests.live_study import COMMENT
from tests.logs import write_adserp, write_logs

NAMES = ["answers", "events", "participants", "recordings", "slots"]


def tables(store, name, kind, out):
    files = export_study(store, get_study(store, name), kind, out)
    return {file.stem: (pd.read_csv if file.suffix == ".csv" else pd.read_parquet)(file) for file in files}


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_tables_hold_every_event_with_dropouts_and_exclusions_marked(live, tmp_path, kind):
    store, sent = live
    found = tables(store, "live", kind, tmp_path)
    assert sorted(found) == sorted([*NAMES, "codebook"])
    assert len(found["events"]) == sent
    assert found["events"].groupby("recording", sort=False).excluded.all().tolist() == [True, False, True]
    people = found["participants"]
    assert (people.external_id.tolist(), people.status[2]) == (["one", "two", "three"], "active")
    assert pd.to_datetime(people.started_at).is_monotonic_increasing
    ads = found["slots"].query("is_ad")
    assert ads.reported.tolist() == [1, 0]
    assert ads.p_noticed.between(0, 1).all()
    comment = found["answers"].query("question == 'comment'").value.iloc[0]
    assert comment == ("'" + COMMENT if kind == "csv" else COMMENT)
    assert all(found[name].simulated.all() for name in NAMES)


def test_the_codebook_has_every_column_and_question(live, tmp_path):
    found = tables(live[0], "live", "csv", tmp_path)
    entries = found.pop("codebook").dropna()
    for name, table in found.items():
        assert entries[entries.table == name].column.tolist() == list(table.columns)
    assert (
        entries.query("table == 'questions'").description.iloc[0].startswith("Did you see it? [1 = a; 2 = b")
    )


def test_mousetrap_has_one_position_a_moment(live, tmp_path):
    rows = tables(live[0], "live", "mousetrap", tmp_path)["live-simulated-mousetrap"]
    assert list(rows.columns[:5]) == ["mt_id", "mt_seq", "timestamps", "xpos", "ypos"]
    first = rows[rows.mt_id == rows.mt_id[0]]
    assert first.iloc[:, 1:5].to_numpy().tolist() == [
        [n, 100 * n, 300 + 3 * n, 160 + 4 * n] for n in range(1, 41)
    ]
    assert rows.simulated.all()


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_exported_events_and_slots_import_again(store, tmp_path, kind):
    import_path(store, write_adserp(tmp_path / "set"), "s")
    (before,) = load_recordings(store, get_study(store, "s"))
    (bundle,) = export_study(store, get_study(store, "s"), kind, tmp_path / "tables.zip")
    assert f"fixations.{kind}" in zipfile.ZipFile(bundle).namelist()
    (after,) = read_recordings(bundle)
    assert (after.viewport, after.notes) == (before.viewport, ())
    for column in ("t", "kind", "x", "y", "target", "targets"):
        assert np.array_equal(getattr(after.events, column), getattr(before.events, column))
    assert (after.slots.names, after.slots.boxes.tolist()) == (
        before.slots.names,
        before.slots.boxes.tolist(),
    )


def test_simulated_rows_stay_simulated(live, store, tmp_path):
    tables(live[0], "live", "csv", tmp_path / "out")
    import_path(store, tmp_path / "out", "new")
    assert get_study(store, "new").simulated
    create_study(store, "real")
    with pytest.raises(HeedlabError, match="are simulated"):
        import_path(store, tmp_path / "out", "real")


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_writing_in_parts_changes_nothing(store, tmp_path, monkeypatch, kind):
    import_path(store, write_logs(tmp_path / "logs"), "s")
    whole = tables(store, "s", kind, tmp_path / "whole")
    monkeypatch.setattr(extract, "PART_EVENTS", 1)
    pd.testing.assert_frame_equal(tables(store, "s", kind, tmp_path / "parts")["events"], whole["events"])


def test_an_empty_study_exports_in_every_format(store, tmp_path):
    study = create_study(store, "s")
    for kind in EXPORTS:
        assert export_study(store, study, kind, tmp_path / file_name(study, kind))[0].stat().st_size
    assert "t_ms" in tables(store, "s", "csv", tmp_path / "out")["events"]
