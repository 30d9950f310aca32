from dataclasses import replace

import numpy as np
import pytest

from core.attention.inference.cards import fingerprints
from core.attention.inference.estimates import estimate
from core.attention.inference.model import shipped_model
from core.attention.training.scaling import fit_scaling
from core.base.errors import HeedlabError
from core.recordings.recording import Slots
from core.store.recordings import set_decision
from core.store.scores import mark_pending
from core.store.studies import get_study
from core.store.tables import slots_table
from core.workflows import calibration, library
from core.workflows.scoring import score_pending
from tests.core.attention.made import add_study, constant_model, people


def use(store, name, model):
    library.add_model(store, name, model)
    library.choose_model(store, get_study(store, "s"), name)
    return get_study(store, "s")


def test_a_chosen_model_scores_its_study_and_cannot_be_removed(store):
    study = add_study(store, "s", people(3))
    assert library.model_for(store, study) is shipped_model()
    study = use(store, "mine", constant_model())
    assert (slots_table(store, study).p_noticed != 0.25).all()
    mark_pending(store, study)
    score_pending(store, study)
    assert slots_table(store, study).p_noticed.tolist() == [0.25] * 3
    assert library.library_table(store)[["Name", "Scores"]].to_numpy().tolist() == [
        ["shipped", ""],
        ["mine", "s"],
    ]
    with pytest.raises(HeedlabError, match="scores s"):
        library.remove_model(store, "mine")
    library.choose_model(store, study, "shipped")
    library.remove_model(store, "mine")
    library.add_model(store, "mine", constant_model(0.5))
    assert library.get_model(store, "mine").version == constant_model(0.5).version


def test_names(store):
    library.add_model(store, "a", constant_model())
    assert [library.free_name(store, stem) for stem in ("a", "b", "shipped")] == ["a-2", "b", "shipped-2"]
    for name in ("a", "shipped", "../a", ""):
        with pytest.raises(HeedlabError, match=r"already|cannot name"):
            library.add_model(store, name, constant_model())
    with pytest.raises(HeedlabError, match="Models: shipped, a"):
        library.get_model(store, "b")


def test_agreement_leaves_out_the_excluded_and_whoever_the_model_has_seen(store):
    made = people(15, each=2)
    add_study(store, "s", made)
    study = use(store, "m", constant_model(seen=" ".join(fingerprints(made[0]))))
    set_decision(store, study, [made[-1].name], "exclude")
    found = calibration.agreement(store, study, library.model_for(store, study))
    result = found.results("m")[0]
    assert (found.left_out, result.slots, result.figures["mean"].value) == (2, 27, 0.25)


def test_agreement_skips_a_recording_with_no_box_even_if_it_has_no_estimate_anyway(store):
    made = people(15)
    made[0] = replace(made[0], pointer="touch", slots=Slots.fixed({made[0].slots.names[0]: [np.nan] * 4}))
    results = calibration.agreement(store, add_study(store, "s", made), shipped_model()).results("m")
    assert [(result.slots, result.skipped, result.unscored) for result in results] == [(14, 1, 0)] * 4


def test_recalibration_predicts_the_studys_label_and_then_shows_no_figure_on_it(store):
    made = people(50)
    made[0] = replace(made[0], pointer="touch")
    add_study(store, "s", made)
    name = calibration.recalibrate(store, use(store, "m", constant_model(label="eye")))
    study = get_study(store, "s")
    model = library.model_for(store, study)
    assert (study.model, model.card.label) == (name, "reported")
    assert estimate(model, made[1:2]).p_noticed[0] == pytest.approx(0.6, abs=0.02)
    after, before = (result.figures["ece"].value for result in model.card.results[:2])
    assert after < 0.1 < 0.3 < before
    assert "fitted or calibrated on these" in calibration.agreement(store, study, model).obstacle
    with pytest.raises(HeedlabError, match="fitted or calibrated on these"):
        calibration.recalibrate(store, study)

    turned = [
        replace(one, labels={"reported": {"ad:0": not one.labels["reported"]["ad:0"]}})
        for one in people(50, seed=1)
    ]
    library.choose_model(store, add_study(store, "t", turned), name)
    twice = library.get_model(store, calibration.recalibrate(store, get_study(store, "t")))
    assert estimate(twice, made[1:2]).p_noticed[0] == pytest.approx(0.4, abs=0.02)


def test_scaling_recovers_known_weights_and_keeps_the_order():
    random = np.random.default_rng(0)
    odds = random.normal(0, 2, 20_000)
    p, truth = 1 / (1 + np.exp(-odds)), random.random(20_000) < 1 / (1 + np.exp(-0.5 * odds - 1))
    scaling = fit_scaling(p, truth)
    assert (scaling.slope, scaling.intercept) == pytest.approx((0.5, 1), abs=0.05)
    assert fit_scaling(p, ~truth).slope > 0


def test_a_study_without_labels_says_so(store):
    study = add_study(store, "s", [replace(one, labels={}) for one in people(2)])
    with pytest.raises(HeedlabError, match="has no labels"):
        calibration.recalibrate(store, study)


def test_the_shipped_model_shows_no_figure_on_its_own_data(store, adserp):
    study = add_study(store, "renamed", [replace(one, name=f"x{one.name}") for one in adserp[:5]])
    found = calibration.agreement(store, study, shipped_model())
    assert (found.left_out, len(found.predictions)) == (5, 0)


@pytest.mark.parametrize("simulated", [False, True])
def test_a_removed_models_estimates_stay_unless_it_learned_from_simulated_data(store, simulated):
    add_study(store, "s", people(2))
    study = use(store, "mine", constant_model(simulated=simulated))
    mark_pending(store, study)
    score_pending(store, study)
    library.choose_model(store, study, "shipped")
    assert ("will be replaced" in library.remove_model(store, "mine")) == simulated
    score_pending(store, get_study(store, "s"))
    assert (slots_table(store, study).p_noticed == 0.25).tolist() == [not simulated] * 2
