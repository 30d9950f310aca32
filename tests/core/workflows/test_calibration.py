from dataclasses import replace

import numpy as np
import pytest

import heedlab
from core.attention.evaluation.checks import beside_baselines
from core.attention.inference.card_words import measured_on
from core.attention.inference.cards import Calibration
from core.attention.inference.estimates import estimate, seconds_factors
from core.attention.inference.model import load_model, shipped_model
from core.attention.training.scaling import calibrated_out_of_fold, chained, fit_calibration
from core.recordings.labels.eye import fixation_seconds
from core.store.studies import get_study
from core.workflows import calibration, library
from harness.files import read_recordings
from tests.core.attention.made import add_study, frame_of, people
from tests.core.attention.models.default.visits import tracked_visits


def aucs(results):
    return {r.predictor: r.figures["auc"].value for r in results if r.group == results[0].group}


def test_on_real_self_reports_hover_time_stands_beside_the_model_and_recalibrating_keeps_the_auc(
    store, shared
):
    study = add_study(store, "yahoo", list(read_recordings(shared / "yahoo-module")))
    results = calibration.agreement(store, study, shipped_model()).results("shipped")
    before = aucs(results)
    assert before["Hover time"] == pytest.approx(0.72, abs=0.01)
    assert "Exposure alone" in before
    assert beside_baselines(results[: len(before)]).endswith("cannot tell which is better.")
    card = library.get_model(store, calibration.recalibrate(store, study)).card
    assert aucs(card.results)["yahoo-calibrated"] == before["shipped"] > 0.6
    assert (measured_on(card), card.calibration.seconds_by_kind) == ("yahoo", {})


def test_with_an_eye_tracker_recalibrating_corrects_the_seconds(store):
    def brief(recording):
        eyes = recording.fixations
        return replace(recording, fixations=replace(eyes, duration=eyes.duration // 2))

    made, others = ([brief(one) for one in tracked_visits(24, seed)] for seed in (0, 1))
    model = library.get_model(store, calibration.recalibrate(store, add_study(store, "s", made)))
    fixated = sum(fixation_seconds(one).sum() for one in others)
    assert estimate(shipped_model(), others).attention_s.sum() / fixated > 1.3
    assert estimate(model, others).attention_s.sum() / fixated == pytest.approx(1, abs=0.15)
    after, before = (result.seconds["organic_result"].value for result in model.card.results[:2])
    assert abs(after - 1) < 0.15 < 0.3 < before - 1

    chances_only = Calibration(model.card.calibration.slope, model.card.calibration.intercept)
    card = type(model.card)(family="heedlab", calibration=chances_only)
    assert load_model(model.onnx, card).version != model.version


def test_each_kind_gets_its_own_factor_out_of_fold_and_two_calibrations_multiply():
    random = np.random.default_rng(0)
    slots = np.tile(["native_ad:0", "banner_ad:0"], 200)
    rows = frame_of(np.arange(400) // 2 % 2, random.uniform(0.1, 0.9, 400), np.arange(400) // 10).assign(
        slot=slots, in_view_s=5, p_exposure=np.nan, attention_s=random.uniform(1, 3, 400)
    )
    rows["fixation_s"] = rows.attention_s * np.where(slots == "native_ad:0", 0.5, 2)
    totals = calibrated_out_of_fold(rows).groupby("slot")[["attention_s", "fixation_s"]].sum()
    assert (totals.attention_s / totals.fixation_s).tolist() == pytest.approx([1, 1], abs=0.06)
    once, kinds = fit_calibration(rows), ["native_ad:1", "banner_ad:0", "dd_top:0"]
    assert seconds_factors(kinds, once) == pytest.approx([0.5, 2, 1.25], abs=0.05)
    assert seconds_factors(kinds, chained(once, once)) == pytest.approx(seconds_factors(kinds, once) ** 2)


def test_models_measured_on_different_data_are_in_different_tables(store):
    calibration.recalibrate(store, add_study(store, "s", people(20)))
    tables = library.accuracy_tables(store)
    assert {title.partition(":")[0]: table.Name.tolist() for title, table in tables.items()} == {
        "adserp": ["shipped"],
        "s": ["s-calibrated"],
    }
    assert not any("AUC" in column for column in library.library_table(store))


def test_the_python_api_checks_and_recalibrates(store):
    add_study(store, "s", people(20))
    study = heedlab.open_study("s", data=store.folder)
    table = study.agreement().set_index("predictor")
    assert list(table.index) == ["shipped", "Exposure alone", "Hover time", "Time in view"]
    assert table.auc["Hover time"] == 1
    assert study.recalibrate(name="mine") == get_study(store, "s").model == "mine"
    with pytest.raises(heedlab.HeedlabError, match="no fair figure"):
        study.agreement()
