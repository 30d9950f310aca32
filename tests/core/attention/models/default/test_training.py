"""Fitting the default family, on simulated visits with known answers."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from core.attention.inference.estimates import estimate
from core.attention.inference.gaze_map import gaze_points, has_gaze_map
from core.attention.models.default.features import ALL_ROWS
from core.attention.models.default.lessons import joined, lessons_of
from core.attention.models.default.network import new_network
from core.attention.models.default.training import gradients
from core.attention.models.families import settings_for
from core.attention.models.family import Example, Run
from core.attention.training.dataset import make_dataset
from core.attention.training.fitting import Candidate, fit_model
from core.base.errors import HeedlabError
from core.recordings.labels.eye import EYE, fixation_seconds
from core.recordings.recording import Slots
from tests.core.attention.models import planted
from tests.core.attention.models.default.visits import tracked_visits


def fitted(recordings, run=None, label="auto", **changes):
    dataset = make_dataset(recordings, label)
    settings = settings_for("heedlab", "", {"members": 2, "updates": 80} | changes)
    return fit_model(
        Candidate("it", "heedlab", settings), dataset, run or Run(), np.ones(len(dataset.table), bool)
    )


def test_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    lesson = joined(lessons_of(Example(tracked_visits(1)[0], np.arange(4)), 0, None, rng))
    network = new_network(lesson.features, ALL_ROWS, 2, [4, 3], rng)
    doubles = {
        name: [one.astype(float) + 0.1 for one in getattr(network, name)] for name in ("weights", "biases")
    }
    network = replace(network, head=network.head.astype(float), **doubles)
    given = (
        network,
        lesson,
        network.standardised(lesson.features) / 5,
        rng.random((2, len(lesson.noticed))) < 0.8,
        True,
    )
    for values, slopes in zip(network.parameters, gradients(*given)[1], strict=True):
        nudge = 1e-3 * slopes / np.linalg.norm(slopes)
        values += nudge
        above = gradients(*given)[0]
        values -= 2 * nudge
        below = gradients(*given)[0]
        values += nudge
        assert above - below == pytest.approx(
            np.sum(slopes * nudge), rel=0.03
        )  # the loss is a mean of two members


def test_fixations_teach_labels_seconds_and_a_map():
    model, others = fitted(tracked_visits(30), updates=200), tracked_visits(10, seed=1)
    found = estimate(model, others)
    assert roc_auc_score(np.concatenate([EYE.labels(one) for one in others]), found.p_noticed) > 0.95
    assert np.abs(found.attention_s - np.concatenate([fixation_seconds(one) for one in others])).mean() < 0.4
    _, y, seconds = gaze_points(model, others[0]).T
    assert np.average(y, weights=seconds) == pytest.approx(others[0].fixations.y.mean(), abs=80)


def test_seconds_are_corrected_for_an_ad_format_that_holds_the_eyes_longer():
    def with_a_display_ad(recording):
        slots, eyes = recording.slots, recording.fixations
        return replace(
            recording,
            slots=replace(slots, names=("dd_top:0", *slots.names[1:])),
            fixations=replace(eyes, duration=np.where(eyes.y < 280, 240, 120).astype(np.int32)),
        )

    def plain(recording):
        return replace(recording, fixations=replace(recording.fixations, duration=np.full(24, 120, np.int32)))

    made, others = tracked_visits(60), tracked_visits(10, seed=1)
    model = fitted([*map(with_a_display_ad, made[:20]), *map(plain, made[20:])], updates=60)
    with_ads = [with_a_display_ad(one) for one in others]
    as_ad, as_result = (estimate(model, recordings)[::4] for recordings in (with_ads, others))
    fixated = sum(fixation_seconds(one)[0] for one in with_ads)
    assert as_result.attention_s.sum() < 0.8 * fixated
    assert as_ad.attention_s.sum() == pytest.approx(fixated, rel=0.2)
    assert as_ad.p_noticed.tolist() == as_result.p_noticed.tolist()


def test_self_reports_alone_give_probabilities_but_no_seconds_and_no_map():
    model, others = fitted(planted.recordings(80)), planted.recordings(60, seed=1)
    found = estimate(model, others)
    assert roc_auc_score([one.labels["reported"]["ad:0"] for one in others], found.p_noticed) > 0.9
    assert found.attention_s.isna().all()
    assert not has_gaze_map(model)
    assert gaze_points(model, others[0]).shape == (0, 3)


def test_shuffled_labels_give_the_base_rate():
    found = estimate(fitted(planted.shuffled(planted.recordings(150))), planted.recordings(60, seed=1))
    assert np.abs(found.p_noticed - 0.6).mean() < 0.1


def test_fixations_do_not_teach_a_model_of_self_reports():
    made = [
        replace(one, labels={"reported": {"organic_result:0": n % 2 == 0}})
        for n, one in enumerate(tracked_visits(10))
    ]
    blind = [replace(one, fixations=None) for one in made]
    assert fitted(made, label="reported", updates=5).onnx == fitted(blind, updates=5).onnx


def test_a_seed_repeats_its_model_and_another_does_not():
    first, again, other = (fitted(tracked_visits(6), Run(seed), updates=3).onnx for seed in (1, 1, 2))
    assert first == again != other


def test_progress_rises_and_the_loss_falls():
    reports = []
    fitted(
        tracked_visits(6),
        Run(report=lambda share, curves: reports.append((share, curves["loss"]))),
        updates=50,
    )
    shares, losses = zip(*reports, strict=True)
    assert shares == (0.4, 0.8, 1)
    assert losses[-1] < losses[0]


@pytest.mark.parametrize(("name", "value"), [("units", [8, "many"]), ("members", 0), ("rate", "fast")])
def test_a_wrong_setting_is_named(name, value):
    with pytest.raises(HeedlabError, match=name):
        fitted(tracked_visits(4), **{name: value})


def test_slots_that_never_came_into_view_are_refused():
    below = Slots.fixed({"ad:0": (0, 5000, 600, 5200)})
    with pytest.raises(HeedlabError, match="came into view"):
        fitted([replace(one, slots=below) for one in planted.recordings(10)])


def test_scoring_imports_no_training_library_and_fitting_no_torch():
    script = """
import sys
from core.attention.inference.estimates import estimate
from core.attention.inference.model import shipped_model
from tests.core.attention.models.default.visits import tracked_visits
estimate(shipped_model("cpu"), tracked_visits(1))
print(sorted({"torch", "sklearn", "onnx"} & set(sys.modules)))
from tests.core.attention.models.default.test_training import fitted
fitted(tracked_visits(4), updates=1)
print("torch" in sys.modules)
"""
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=Path(__file__).parents[4], text=True
    )
    assert printed.split() == ["[]", "False"]
