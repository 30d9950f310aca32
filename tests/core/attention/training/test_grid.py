from dataclasses import replace

import numpy as np
import pytest

from core.attention.evaluation.reports import read_report
from core.attention.evaluation.winners import about_the_winner, best, failed, winner
from core.attention.inference.cards import Figure, Result
from core.attention.models import forest
from core.attention.training.grid import run_grid
from core.attention.training.papers import GridPlan, entries
from core.base.errors import HeedlabError
from core.recordings.recording import Slots
from tests.core.attention.made import QUICK_FOREST, people, source

CHANGES = {name: [value] for name, value in QUICK_FOREST.items()}


def test_the_whole_grid_is_the_papers():
    models = entries(GridPlan())
    images = [entry for entry in models if "encoding" in entry.varied]
    assert (len(models), 3 * len(images)) == (48, 120)
    assert {(entry.recipe.preset, entry.recipe.split) for entry in models} == {
        ("representations", "60-10-30"),
        ("pay-per-attention", "10x70-30"),
    }
    assert len({entry.name for entry in entries(GridPlan(split="folds"))}) == 48


def test_a_part_with_other_settings():
    changes = {"encoding": ["heatmap"], "epochs": [5], "gru.epochs": [7], "box": [False, True]}
    models = entries(GridPlan(families=["resnet50", "gru"], changes=changes))
    assert [(entry.name, entry.recipe.changes["epochs"]) for entry in models] == [
        ("ResNet-50 (encoding=heatmap, placeholder=false)", 5),
        ("ResNet-50 (encoding=heatmap, placeholder=true)", 5),
        ("GRU (box=false)", 7),
        ("GRU (box=true)", 7),
    ]
    with pytest.raises(HeedlabError, match="'epoch'"):
        entries(GridPlan(changes={"epoch": [1]}))


def test_a_stopped_grid_resumes_to_the_same_report(tmp_path):
    made, plan = source(people(50)), GridPlan(families=["zeror"], split="folds")

    def stop(share, step, curves):
        if step.startswith("Fit 4 of 10"):
            raise KeyboardInterrupt

    def fits_made(data, plan, folder):
        steps = set()
        report = run_grid(data, plan, folder, watch=lambda share, step, curves: steps.add(step))
        return report, sum(step.startswith("Fit") for step in steps)

    with pytest.raises(KeyboardInterrupt):
        run_grid(made, plan, tmp_path / "a", watch=stop)
    resumed, count = fits_made(made, plan, tmp_path / "a")
    assert count == 7
    assert (resumed, 10) == fits_made(made, plan, tmp_path / "b")
    assert read_report(tmp_path / "a") == resumed
    assert fits_made(source(people(50, seed=1)), plan, tmp_path / "a")[1] == 10


def test_each_condition_has_a_winner_that_can_be_trained(tmp_path):
    plan = GridPlan(
        families=["zeror", "forest"], changes=CHANGES, split="60-10-30", conditions=["left"], pooled=True
    )
    report = run_grid(source(people(90)), plan, tmp_path)
    assert list(report.recipes) == ["labelled ads, left, 60-10-30", "labelled ads, 60-10-30"]
    leader = best(report.results[:2])
    recipe = report.recipes[leader.group][leader.predictor]
    assert report.changed_settings == "trees=5 features=0.2 epsilon=0"
    assert (recipe.family, recipe.condition, recipe.changes) == ("forest", "left", QUICK_FOREST)
    assert {test.test for test in report.tests} == {"Wilcoxon", "Chi-squared"}


def test_a_wrong_value_stops_the_grid_before_any_fit():
    with pytest.raises(HeedlabError, match="`epochs` must be a whole number from 1"):
        entries(GridPlan(changes={"epochs": [5, 0]}))


def test_models_are_ranked_on_the_slots_that_all_of_them_read(tmp_path):
    made = people(30)
    made[:4] = [replace(one, slots=Slots.fixed({"ad:0": [np.nan] * 4})) for one in made[:4]]
    plan = GridPlan(families=["forest", "zeror"], changes=CHANGES, split="folds", pooled=True)
    results = run_grid(source(made), plan, tmp_path).results
    assert [(result.slots, result.skipped) for result in results] == [(26, 4), (26, 4)]


def test_a_cell_that_fails_stops_no_other_leaves_no_false_winner_and_is_tried_again(tmp_path, monkeypatch):
    def run_out_of_memory(*arguments):
        raise MemoryError

    made = source(people(20))
    plan = GridPlan(families=["forest", "zeror"], changes=CHANGES, split="folds", pooled=True)
    with monkeypatch.context() as patch:
        patch.setitem(forest.FAMILIES, "forest", replace(forest.FAMILIES["forest"], fit=run_out_of_memory))
        results = run_grid(made, plan, tmp_path).results
    assert [(result.predictor, "MemoryError" in result.note) for result in failed(results)] == [
        ("Random forest", True)
    ]
    assert (best(results).predictor, winner(results)) == ("ZeroR", None)
    steps = []
    results = run_grid(made, plan, tmp_path, watch=lambda share, step, curves: steps.append(step)).results
    assert steps[0] == "5 of 10 fits were saved earlier"
    assert (failed(results), winner(results).predictor) == ([], "Random forest")


def test_a_condition_with_too_few_labels_says_so(tmp_path):
    small = run_grid(source(people(12)), GridPlan(families=["zeror"]), tmp_path).results
    assert [result.note[:15] for result in small] == ["Too little data"] * 2


def test_the_sentence_on_the_winner_owns_up_to_ties_failures_and_chance():
    def result(name, value, low):
        return Result(predictor=name, group="g", slots=20, figures={"auc": Figure(value, low, 1)})

    good, lucky = result("A", 0.8, 0.7), result("B", 0.6, 0.4)
    broken = Result(predictor="C", group="g", note="It failed.")
    assert about_the_winner([lucky, good]).startswith("A has the highest AUC, 0.800. The best of several")
    assert about_the_winner([good, result("D", 0.8, 0.6)]).startswith("2 models, A first, share the highest")
    assert "of those that could be fitted, 0.600. Its interval" in about_the_winner([lucky, broken])
    assert about_the_winner([result("ZeroR", 0.5, 0.5), broken]) == ""
