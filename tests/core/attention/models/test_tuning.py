"""The searches, the pruning and the training loop."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
import torch
from sklearn.metrics import roc_auc_score
from torch.optim.optimizer import register_optimizer_step_pre_hook

from core.attention.models import loop, networks
from core.attention.models.families import get_family, settings_for
from core.attention.models.family import Run
from core.attention.models.forest import prune
from core.attention.models.recurrent import draw_trials
from core.attention.models.tuning import TrainingRows, tuning_pairs
from tests.core.attention.models import planted


def test_pruning_drops_constant_correlated_and_dependent_columns():
    a, b, c, noise = np.random.default_rng(0).normal(size=(4, 400))
    table = np.column_stack([np.ones(400), a, b, -a + noise / 2, c, a + b + c, a + 2 * noise**2])
    assert prune(table.astype(np.float32), 0.8).tolist() == [1, 2, 4, 6]


def test_pruning_keeps_a_high_correlation_that_is_not_significant():
    table = np.array([[1, 1], [2, 3], [3, 2.5], [4, 4]], np.float32)
    assert np.corrcoef(table.T)[0, 1] > 0.8
    assert prune(table, 0.8).tolist() == [0, 1]


@pytest.mark.parametrize("folds", [1, 3, 20])
def test_inner_folds_keep_a_participant_on_one_side(folds):
    part = planted.labelled(
        [replace(one, participant=str(at % 10)) for at, one in enumerate(planted.recordings(60))]
    )
    pairs = tuning_pairs(TrainingRows.of(part.participants, part.labels), part, None, None, folds, seed=0)
    assert len(pairs) == min(folds, 10)
    for learn, judge in pairs:
        assert len(judge) > 0
        assert len(learn) + len(judge) == 60
        assert not set(learn.inputs) & set(judge.inputs)


def test_merged_rows_keep_their_slots_share_and_count():
    merged = TrainingRows.of(np.array([[1], [1], [1], [2]]), np.array([1, 0, 1, 0])).merged()
    assert merged.labels == pytest.approx([2 / 3, 0])
    assert merged.weights.tolist() == [3, 1]


def test_the_random_search_covers_the_papers_ranges():
    trials = draw_trials(settings_for("gru", "representations"), seed=3)
    assert len(trials) == 20
    assert {trial["units"] for trial in trials} == set(range(16, 129, 8))
    assert {trial["learning_rate"] for trial in trials} == {1e-3, 1e-4, 1e-5, 1e-6, 1e-7}
    assert {trial["dropout"] for trial in trials} == {0.1, 0.2, 0.3, 0.4, 0.5}
    assert {trial["batch_size"] for trial in trials} == {16, 32, 64}


def test_the_search_picks_the_rate_that_learns_wherever_it_runs():
    def elsewhere(function, items):
        return [pickle.loads(pickle.dumps(function))(pickle.loads(pickle.dumps(item))) for item in items]

    changes = {"length": 15, "units": 8, "learning_rate": [1e-7, 0.02], "epochs": 4, "trials": 2, "folds": 2}
    settings, part = settings_for("lstm", "", changes), planted.labelled(planted.recordings(80))
    here, there = (get_family("lstm").fit(part, None, settings, Run(map=how)) for how in (map, elsewhere))
    assert here.settings["chosen"]["learning_rate"] == 0.02
    assert here.onnx == there.onnx


@pytest.fixture
def rows():
    inputs = np.random.default_rng(0).normal(size=(200, 3)).astype(np.float32)
    return TrainingRows.of(inputs, inputs.sum(axis=1) > 0)


@pytest.mark.parametrize("monitor", ["validation_loss", "validation_auc"])
def test_early_stopping_waits_and_goes_back_to_the_best_epoch(rows, monitor):
    opposite, curves = replace(rows, labels=1 - rows.labels), []
    with loop.seeded(0, "cpu"):
        network = networks.feed_forward(rows.inputs, 6, 0)
        plan = loop.Schedule(0.01, 64, epochs=50, patience=3, monitor=monitor)
        outcome = loop.train(network, rows, opposite, plan, "cpu", lambda _, figures: curves.append(figures))
    assert (outcome.epoch, len(curves)) == (1, 4)
    estimates = loop.export(network, "x", rows.inputs, {}).original({"x": rows.inputs})
    assert roc_auc_score(opposite.labels, estimates) == pytest.approx(curves[0]["validation_auc"])


def test_the_rate_cycles_between_a_tenth_of_its_peak_and_its_peak(rows):
    rates = []
    with register_optimizer_step_pre_hook(lambda adam, *_: rates.append(adam.param_groups[0]["lr"])):
        network = networks.feed_forward(rows.inputs, 6, 0)
        loop.train(network, rows, None, loop.Schedule(0.01, 100, epochs=4, cycle_epochs=2), "cpu", None)
    assert rates == pytest.approx([0.001, 0.0055, 0.01, 0.0055] * 2)


def test_the_finder_leaves_the_weights_alone_and_finds_a_rate_that_learns(rows):
    with loop.seeded(0, "cpu"):
        network = networks.feed_forward(rows.inputs, 64, 0)
        before = [values.clone() for values in network.parameters()]
        rate = loop.find_learning_rate(network, rows, 32, 60, "cpu", lambda *_: None)
        assert all(map(torch.equal, before, network.parameters()))
        assert loop.train(network, rows, rows, loop.Schedule(rate, 32, 20), "cpu", None).validation_loss < 0.4
