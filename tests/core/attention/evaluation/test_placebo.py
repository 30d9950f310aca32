from dataclasses import replace

import numpy as np
import pytest

from core.attention.evaluation.placebo import BLANK, REAL, estimate_trials, placebo_trials, summarise_placebo
from core.attention.inference.estimates import estimate
from core.attention.inference.model import shipped_model
from core.attention.models import zeror
from core.attention.training.dataset import make_dataset
from core.attention.training.recipes import Recipe
from core.attention.training.train import train
from core.recordings.recording import Sight, Slots
from tests.core.attention.made import people, source
from tests.core.attention.models.default.visits import tracked_visits

RIGHT_AD = (900, 150, 1200, 700)


def with_slots(recording, **boxes):
    given = {f"{kind}:0": box for kind, box in boxes.items()}
    old = dict(zip(recording.slots.names, recording.slots.boxes[0], strict=True))
    return replace(recording, slots=Slots.fixed(old | given))


def box_of(trial):
    return trial.recording.slots.boxes[0, trial.slot].tolist()


def test_on_adserp_it_is_the_published_recipe_and_the_shipped_card_has_it(adserp):
    trials = placebo_trials(make_dataset(adserp))
    assert {tuple(box_of(trial)) for trial in trials if trial.over == BLANK} == {(891, 176, 1136, 1410)}
    measured = summarise_placebo(estimate_trials(shipped_model("cpu"), trials))
    assert [(row.slots, round(row.eye.value, 2)) for row in measured] == [(84, 0.05), (38, 0.68)]
    for now, on_card in zip(measured, shipped_model().card.placebo, strict=True):
        assert (on_card.slots, on_card.eye) == (now.slots, now.eye)
        assert on_card.estimate.low < now.estimate.value < on_card.estimate.high


def test_the_blank_slot_takes_the_real_ads_place_and_never_covers_content():
    made = tracked_visits(6)
    made[0] = with_slots(made[0], dd_right=RIGHT_AD)
    made[1] = with_slots(made[1], ad=(1100, 600, 1250, 800))
    made[2] = replace(made[2], viewport=(1000, 800))
    found = [
        (trial.recording.name, trial.over, box_of(trial)) for trial in placebo_trials(make_dataset(made))
    ]
    blank = [(name, BLANK, list(RIGHT_AD)) for name in ("r003", "r004", "r005")]
    assert found == [*blank, ("r000", REAL, list(RIGHT_AD))]


def test_with_no_real_ad_it_stands_beside_the_results_and_with_no_gaze_or_content_there_is_no_test():
    made = tracked_visits(2)
    assert [box_of(trial) for trial in placebo_trials(make_dataset(made))] == [[840, 176, 1085, 1410]] * 2
    only_ads = [replace(one, slots=Slots.fixed({"ad:0": (160, 150, 800, 280)})) for one in made]
    assert placebo_trials(make_dataset(only_ads)) == []
    assert placebo_trials(make_dataset(people(10))) == []


def test_a_page_that_hides_its_slots_keeps_its_estimates_and_shows_the_blank_slot_whole():
    [plain] = tracked_visits(1)
    top_half = np.array([[[0, 0, 1, 0.5]]], np.float32)
    sight = Sight(np.zeros((1, 4), bool), np.zeros((1, 4), np.int32), top_half, np.ones(4, bool))
    covered = replace(plain, slots=replace(plain.slots, sight=sight))
    before, after, uncovered = (
        estimate(shipped_model("cpu"), [recording]).p_noticed.tolist()
        for recording in (
            covered,
            *(placebo_trials(make_dataset([one]))[0].recording for one in (covered, plain)),
        )
    )
    assert after == pytest.approx([*before, uncovered[-1]], abs=1e-5)


def test_a_new_model_is_tested_on_people_whom_its_fit_never_saw(monkeypatch):
    def fit(training, validation, settings, run):
        return zeror.fit(training, validation, {"known": sorted(map(str, set(training.participants)))}, run)

    def encode(examples, settings):
        placebos = [one.recording for one in examples if "dd_right:0" in one.recording.slots.names]
        met.extend(recording.participant in settings["known"] for recording in placebos)
        return zeror.encode(examples, settings)

    met = []
    monkeypatch.setitem(zeror.FAMILIES, "zeror", replace(zeror.FAMILIES["zeror"], fit=fit, encode=encode))
    [blank] = train(source(tracked_visits(12)), Recipe(family="zeror")).card.placebo
    assert met == [False] * 12
    assert (blank.slots, blank.participants, blank.eye.value, blank.exposure) == (12, 6, 0, None)
    assert blank.estimate.value == pytest.approx(0.75)
