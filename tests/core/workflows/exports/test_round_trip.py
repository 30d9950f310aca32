"""Tidy tables that are imported again give the same measures and estimates, or unknown where they cannot."""

import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.base.errors import HeedlabError
from core.base.paths import ROOT
from core.recordings.formats import exported, unmoved
from core.recordings.places import SlotPlace, slots_from
from core.recordings.recording import Events, Kind, Recording
from core.recordings.spotlight import PRESETS
from core.store.recordings import load_recordings
from core.store.studies import get_study
from core.store.tables import slots_table
from core.workflows.exports import export_study
from core.workflows.importing import import_path
from harness.files import read_recordings
from tests.core.attention.made import add_study

STILL = SlotPlace((500, 100, 800, 300))


def recording(name, changes, start=0, **more):
    """The pointer rests at 200, 200 for four seconds, and then the page scrolls and is clicked."""
    rows = [(t, Kind.MOVE, 200 + t % 7, 200) for t in range(start, 4000, 160)]
    rows += [(4000, Kind.SCROLL, 0, 500.5), (5000, Kind.CLICK, 200, 700), (6000, Kind.END, np.nan, np.nan)]
    slots, _ = slots_from(changes, len(rows))
    return Recording(
        name, name, Events.of(*zip(*rows, strict=True)), (1200, 700), (1300, 5000), slots, **more
    )


def in_a_scroller():
    """One ad is under the pointer for 1.7 s, and is then scrolled out of its box. The other never moves."""
    gone = SlotPlace((100, -300, 400, -100), parts=[])
    changes = [(0, {"ad:0": SlotPlace((100, 100, 400, 300)), "ad:1": STILL}), (1700, {"ad:0": gone})]
    return recording("scroller", changes, spotlight=PRESETS["mouseview"])


def at_random(seed):
    random = np.random.default_rng(seed)

    def place():
        left, top = random.uniform(0, 400, 2)
        parts = [None, [], [(0, 0, 99.9, 200), (150, 33.3, 300, 200)]][random.integers(3) * (seed % 3 > 0)]
        pinned, empty, framed = random.random(3) < 0.2 * (seed % 3 > 0)
        return SlotPlace((left, top, left + 300, top + 200), pinned, empty, parts, framed)

    changes = [(0, {"ad:0": place()})]
    for t in random.integers(0, 7000, seed % 8):
        changes.append((int(t), {f"ad:{random.integers(3)}": place() if random.random() < 0.8 else None}))
    pointer = ["mouse", "mouse", "touch", "pen"][seed % 4]
    return recording(f"r{seed}", changes, start=seed % 2 * 450, pointer=pointer, logs_clicks=seed % 5 > 0)


def measures(store, name):
    return slots_table(store, get_study(store, name)).set_index(["recording", "slot"])


@pytest.fixture
def tables(store, tmp_path):
    export_study(store, add_study(store, "first", [in_a_scroller()]), "csv", tmp_path / "tables")
    return tmp_path / "tables"


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_slots_that_moved_stuck_or_were_hidden_come_back_with_the_same_numbers(store, tmp_path, kind):
    made = [in_a_scroller(), recording("no-slots", []), *map(at_random, range(40))]
    study = add_study(store, "first", made)
    export_study(store, study, kind, tmp_path / "tables")
    report = import_path(store, tmp_path / "tables", "again")
    assert report.added == len(made) and not [line for line in report.remarks if "No box" in line]
    before, after = measures(store, "first"), measures(store, "again")
    assert after.sharp_s["scroller", "ad:0"] == 1.7
    pd.testing.assert_frame_equal(after, before, atol=1e-6)
    assert import_path(store, tmp_path / "tables", "first").completed == []


def test_without_layouts_a_slot_that_moved_is_unknown_and_one_that_did_not_is_measured(store, tables):
    (tables / "layouts.csv").unlink()
    report = import_path(store, tables, "again")
    assert report.remarks[0] == f"In 1 recording (scroller): {unmoved.MOVED}"
    moved, still = measures(store, "again")[["in_view_s", "hover_s", "sharp_s", "clicked"]].to_numpy()
    assert np.isnan(moved).all() and still == pytest.approx([4, 0, 0, 0])


@pytest.mark.parametrize("kept", ["t_ms == 0", "slot == 'ad:1'"])
def test_a_slot_whose_layouts_were_filtered_is_unknown(store, tables, kept):
    pd.read_csv(tables / "layouts.csv").query(kept).to_csv(tables / "layouts.csv", index=False)
    assert import_path(store, tables, "again").remarks[0] == f"In 1 recording (scroller): {unmoved.MOVED}"
    assert measures(store, "again").in_view_s.fillna(-1).tolist() == [-1, 4]


@pytest.mark.parametrize("column", ["box_left", "pinned", "clear_parts"])
def test_layouts_without_one_of_their_columns_are_refused(tables, column):
    pd.read_csv(tables / "layouts.csv").drop(columns=column).to_csv(tables / "layouts.csv", index=False)
    with pytest.raises(HeedlabError, match=rf"layouts\.csv.*{column}"):
        list(read_recordings(tables))


def test_tables_of_the_first_release_keep_their_boxes(tmp_path):
    zipfile.ZipFile(ROOT / "tests" / "fixtures" / "exports-format-1.zip").extractall(tmp_path)
    (tmp_path / "gaze" / "codebook.csv").write_text("table,column\nevents,\n")  # the fixture leaves it out
    found = list(read_recordings(tmp_path / "gaze"))
    boxes = pd.read_csv(tmp_path / "gaze" / "slots.csv").filter(like="box_")
    assert np.allclose(np.concatenate([one.slots.boxes[0] for one in found]), boxes)
    assert {one.notes for one in found} == {(exported.NO_PAGE_SIZE,)}


def test_labels_can_be_added_to_slots_that_moved(store, tmp_path):
    study = add_study(store, "s", [replace(in_a_scroller(), spotlight=None)])
    (tmp_path / "said.csv").write_text("recording,slot,noticed\nscroller,ad:0,1\n")
    import_path(store, tmp_path / "said.csv", "s")
    (found,) = load_recordings(store, study)
    assert (found.labels["reported"], found.slots.t.tolist()) == ({"ad:0": True}, [0, 1700])


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("slot", "top ad", "'top ad' is not a slot's name"),
        ("t_ms", -1, "'t_ms' is not a number of milliseconds"),
        ("box_right", 0, "a box needs a left"),
        ("pinned", "maybe", "'maybe' under 'pinned' is neither"),
        ("clear_parts", "[[0,0,2,1]]", "'clear_parts' is not a list of boxes"),
    ],
)
def test_a_damaged_row_of_layouts_is_named(tables, column, cell, message):
    pd.read_csv(tables / "layouts.csv").assign(**{column: cell}).to_csv(tables / "layouts.csv", index=False)
    with pytest.raises(HeedlabError, match=f"layouts.csv, line 2: {message}"):
        list(read_recordings(tables))
