"""Studies with a spotlight, on Results, share links, exports and auctions."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace as change

import heedlab
from core.attention.inference.model import shipped_model
from core.attention.training.dataset import make_dataset
from core.base.errors import HeedlabError
from core.recordings.recording import Events, Kind, Slots, WordLayout
from core.recordings.spotlight import PRESETS, spotlight_measures
from core.results.maps import known_layers
from core.results.measures import known_measures
from core.results.summary import summarise
from core.studies.design import Design, Task
from core.studies.design_file import format_design, parse_design
from core.studies.layouts import advice
from core.studies.spotlight import SpotlightSetting
from core.studies.stimuli.text import TextPage
from core.workflows.auctions import by_evidence, impressions
from core.workflows.calibration import agreement
from core.workflows.exports import export_study
from core.workflows.maps import make_map
from core.workflows.readings import load_texts
from core.workflows.sharing.auctions import require_clicks
from core.workflows.sharing.snapshots import preview
from harness.files import read_recordings
from tests.core.results import creatives
from tests.core.results.made_up import fill, two_formats, visit
from tests.core.results.spotlit import spotlit, spotlit_study


def sections_of(data, measure=""):
    return {section.name: section for section in summarise(data, measure).sections}


def test_a_spotlight_study_is_answered_by_what_was_measured(store):
    data = fill(store, spotlit_study())
    assert known_measures(data) == ["spotlight", "reported"]
    sections = sections_of(data)
    assert "a spotlight-measured 100% of the time" in sections["answer"].sentences[0]
    table = sections["spotlight"].tables["Looks by format"]
    figures = table[["Seconds sharp", "Seconds to the first look", "Looks", "Participants"]]
    assert figures.to_numpy().tolist() == [[1, 1, 1.5, 12], [0.3, 1, 0.5, 12]]
    assert (table["Seconds sharp, low"] < table["Seconds sharp"]).all()
    assert "sharp for 1.0 seconds on average, in 1.5 looks" in sections["spotlight"].sentences[0]
    assert "labels" not in sections

    assert known_layers(data) == ["spotlight", "clicks", "scroll"]
    grid = make_map(store, data, "spotlight").grid
    assert grid[: 325 // 6].sum() / grid.sum() == pytest.approx((1 + 0.3) / 2 / 6, abs=0.002)
    assert sections_of(preview(store, data.study).data)["spotlight"].tables["Looks by format"].equals(table)

    with pytest.raises(HeedlabError, match="under a spotlight"):
        make_dataset(spotlit_study())
    with pytest.raises(HeedlabError, match="under a spotlight"):
        agreement(store, data.study, shipped_model("cpu"))


def test_pages_with_and_without_a_spotlight_are_never_pooled(store):
    plain = fill(store, two_formats(10), "plain")
    mixed = fill(store, two_formats(10) + spotlit_study(), "mixed")
    for measure in ("estimate", "reported"):
        alone, among = sections_of(plain, measure), sections_of(mixed, measure)
        assert "under a spotlight are left out" in among["answer"].sentences[-1]
        for name in ("answer", "funnel", "conditions", "labels"):
            for title, table in alone[name].tables.items():
                pd.testing.assert_frame_equal(among[name].tables[title], table)
    assert sections_of(mixed, "spotlight")["funnel"].tables["Funnel"]["Out of"].max() == 24
    for layer in ("cursor", "gaze", "scroll"):
        assert make_map(store, mixed, layer).caption.startswith("20 recordings")
    assert make_map(store, mixed, "spotlight").caption.startswith("24 recordings")

    assert len(make_dataset(two_formats(10) + spotlit_study()).table) == 20
    assert len(agreement(store, mixed.study, shipped_model("cpu")).predictions) == 20
    assert len(impressions(by_evidence(mixed))) == 20
    shared = preview(store, mixed.study).data
    assert not sections_of(shared, "spotlight")["answer"].withheld
    require_clicks(by_evidence(shared, "spotlight"))


def test_a_few_people_under_a_spotlight_are_not_shared_behind_the_many_without(store):
    mixed = fill(store, two_formats(10) + spotlit_study(people=2), state="closed")
    shared = preview(store, mixed.study).data
    for section in summarise(shared, "spotlight").sections:
        assert not section.tables and not section.charts
    assert make_map(store, shared, "spotlight").grid is None


def test_python_gets_the_measures_and_bills_by_them(store, tmp_path):
    fill(store, two_formats(2) + spotlit_study(), "mixed")
    study = heedlab.open_study("mixed", data=tmp_path / "data")
    slots = study.table("slots").set_index(["recording", "slot"])
    measures = ["sharp_s", "first_look_s", "looks", "revealed"]
    assert slots.loc[("rec-a0", "dd_top:0"), measures].tolist() == [1.5, 1, 2, 1]
    assert slots.loc[("rec-top-0", "dd_top:0"), measures].isna().all()
    assert "Looks by format" in study.results().tables

    bids = pd.DataFrame({"advertiser": ["A", "B"], "bid": [2, 1]})
    bills = study.bills(bids, noticed="spotlight")
    assert len(bills.impressions) == 24 and set(bills.impressions.basis) == {"spotlight"}
    assert bills.impressions.ppa_bill.sum() == 12 + 6  # each ad that was made sharp costs the second bid
    assert "measured here, and not estimated" in bills.notes[-1]
    with pytest.warns(match="measured here"):
        by_spotlight = study.auction(noticed="spotlight", kind="dd_right", auctions=2000)
    assert by_spotlight.table.equals(heedlab.auction(attention="fixed:0.5", auctions=2000).table)
    with pytest.raises(HeedlabError, match="estimate or spotlight, and not by 'eye'"):
        study.auction(noticed="eye")


def test_every_export_of_events_brings_its_spotlight_back(store, tmp_path):
    study = fill(store, two_formats(1) + spotlit_study(1)).study
    paths = export_study(store, study, "mousetrap", tmp_path / "mousetrap.csv")
    pd.read_csv(paths[0]).to_csv(tmp_path / "from-r.csv", na_rep="NA", index=False)
    paths.append(tmp_path / "from-r.csv")
    for kind in ("csv", "parquet"):
        export_study(store, study, kind, tmp_path / kind)
        paths += [tmp_path / kind, shutil.copy(tmp_path / kind / f"events.{kind}", tmp_path)]
    for path in paths:
        spotlights = {recording.name: recording.spotlight for recording in read_recordings(Path(path))}
        assert (spotlights["rec-top-0"], spotlights["rec-a0"]) == (None, PRESETS["mouseview"]), path


def test_a_bubble_is_not_measured_from_positions_alone():
    bubble = replace(spotlit("a", "dd_top:0", (1000,)), spotlight=PRESETS["bubbleview"], logs_clicks=False)
    assert np.isnan(spotlight_measures(bubble).sharp_s).all()


def test_recognition_under_a_spotlight_has_its_own_d_prime(store):
    """Everyone recognises what they saw sharp. Of what they saw under a spotlight, two people do."""
    data = fill(store, two_formats(10) + spotlit_study(10))
    people = data.recordings[["participant", "recording"]]
    is_under = data.recordings.under_spotlight == 1
    shown = people.assign(creative="red", was_shown=True, said_seen=~is_under | (is_under.cumsum() <= 2))
    foils = people.assign(recording="", creative="blue", was_shown=False, said_seen=False)
    mixed = replace(data, recognition=pd.concat([shown, foils], ignore_index=True))
    for measure in ("estimate", "spotlight"):
        section = sections_of(mixed, measure)["recognition"]
        plain, under = (table.iloc[0] for table in section.tables.values())
        assert (plain["Hits"], plain["Asked when shown"]) == (20, 20)
        assert (under["Hits"], under["Asked when shown"]) == (2, 20)
        assert section.sentences[-1].endswith(f"counted apart: their d′ is {under['d′']:.2f}.")


def test_build_suggests_a_spotlight_for_creatives_and_then_it_leads(store):
    design = creatives.design_with(creatives.COLOUR)
    assert "give the task a spotlight" in next(advice(design))
    steps = tuple(change(task, spotlight=SpotlightSetting()) for task in design.tasks)
    assert not list(advice(change(design, steps=steps)))
    data = creatives.results_of(design, reported=creatives.PEOPLE, spotlight=10)
    assert known_measures(data) == ["spotlight", "reported", "estimate"]


DESIGN = """
title: T
consent: C
steps:
- {type: task, text: Look, practice: yes, stimuli: [a], spotlight: BubbleView}
- {type: task, text: Look}
- {type: task, text: Look, count: 2, spotlight: %s}
stimuli: [%s]
"""


def design_with(spotlight):
    pages = ", ".join(f"{{type: text, name: {name}, title: T, body: Some words}}" for name in "abcd")
    return parse_design(DESIGN % (spotlight, pages))


def test_a_design_names_a_preset_and_what_differs_from_it():
    design = design_with("{preset: motr, size: 204, fade: 0}")
    wide = replace(PRESETS["motr"], width=204, height=76, fade=0)
    assert [design.spotlight_in(trial) for trial in (1, 2, 3)] == [None, wide, wide]
    assert parse_design(format_design(design)) == design
    assert design_with("mouseview").spotlight_in(2) == PRESETS["mouseview"]
    assert parse_design(format_design(design_with("mouseview"))) == design_with("mouseview")


@pytest.mark.parametrize(
    ("spotlight", "cause"),
    [
        ("yes", "'yes' is not known. Write one of mouseview, bubbleview, motr"),
        ("{size: 5%}", "'5%' is not a number"),
        ("{blur: 0}", "blur is from 1 to 100, and not 0"),
        ("{radius: 30}", "no such setting"),
    ],
)
def test_a_wrong_spotlight_is_refused_with_its_cause(spotlight, cause):
    with pytest.raises(HeedlabError, match=cause):
        design_with(spotlight)


def test_a_text_that_is_tapped_gives_reading_times_and_is_not_pooled_with_plain_readings(store):
    boxes = np.array([(100 * n, 100, 100 * n + 90, 130) for n in range(4)], np.float32)
    taps = [(0, 0), (300, 1), (700, 3), (1200, 1), (1400, 9)]  # when, and on which word
    rows = [row for t, word in taps for row in ((t, Kind.UP, 100 * word + 40, 115), (t, Kind.LEAVE, 0, 0))]
    plain = replace(
        visit("plain", noticed=None, stimulus="a"),
        events=Events.of(*np.array([*rows, (3000, Kind.END, 0, 0)], float).T),
        slots=Slots.fixed({}),
        words=(WordLayout(0, np.arange(4), boxes),),
        pointer="touch",
    )
    tapped = replace(plain, name="tapped", participant="other", spotlight=PRESETS["motr"])
    page = TextPage(name="a", title="T", body="Trams need new gearboxes")
    design = Design(title="T", consent="C", steps=(Task(text="Read"),), stimuli=(page,))
    without, under = load_texts(store, fill(store, [plain, tapped], design=design).study).texts
    assert (without.name, without.readings.moved.tolist()) == ("a", [False])
    assert (under.name, under.readings.moved.tolist()) == ("a (spotlight)", [True])
    assert under.readings.times().total_ms.tolist() == [[300, 600, 0, 500]]
