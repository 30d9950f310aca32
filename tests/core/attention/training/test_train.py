from dataclasses import replace

import numpy as np
import pytest

from core.attention.evaluation.out_of_fold import summarise
from core.attention.evaluation.tables import by_group
from core.attention.inference.cards import encode_card, fingerprints
from core.attention.models import zeror
from core.attention.models.settings import parse_axes, parse_settings
from core.attention.training import train as training
from core.attention.training.dataset import age_group, make_dataset
from core.attention.training.recipes import Recipe
from core.base.errors import HeedlabError
from core.recordings.recording import Fixations, Slots
from core.workflows.sources import path_source
from tests.core.attention.made import QUICK_FOREST, frame_of, people, source

ZEROR = Recipe(family="zeror")


def alter_zeror(monkeypatch, **fields):
    monkeypatch.setitem(zeror.FAMILIES, "zeror", replace(zeror.FAMILIES["zeror"], **fields))


def test_a_card_holds_its_data_command_and_figures_and_repeats():
    made, recipe = people(30), Recipe(family="forest", changes=QUICK_FOREST, split="60-10-30", seed=3)
    made += people(20, seed=1)
    shares = []
    model = training.train(source(made), recipe, watch=lambda share, *_: shares.append(share))
    card = model.card
    assert card.data == "made: 50 labelled slots in 50 recordings by 30 participants"
    assert card.command == (
        "heedlab train made --family forest --set trees=5 --set features=0.2 --set epsilon=0 "
        "--split 60-10-30 --seed 3"
    )
    assert [result.predictor for result in card.results] == ["Random forest", "Hover time", "Time in view"]
    own, hover, in_view = (result.figures for result in card.results)
    assert own["auc"].value > 0.9 > in_view["auc"].value
    assert own["gain"].value == pytest.approx(own["auc"].value - hover["auc"].value, abs=2e-4)
    assert card.label == "reported"
    assert set(fingerprints(made[0])) <= set(card.seen.split())
    assert shares == sorted(shares)
    again = training.train(source(made[::-1]), recipe)
    assert (again.version, encode_card(again.card)) == (model.version, encode_card(card))


@pytest.mark.parametrize("split", ["folds", "60-10-30", "10x70-30"])
def test_a_fit_never_sees_whom_it_is_tested_on(monkeypatch, split):
    fits = []

    def fit(train, validation, settings, run):
        learned, checked = set(train.participants), set(validation.participants if validation else ())
        assert not learned & checked
        fitted = zeror.fit(train, validation, {"known": sorted(map(str, learned | checked))}, run)
        fits.append([])
        return fitted

    def encode(examples, settings):
        fits[-1].append({one.recording.participant in settings["known"] for one in examples})
        return zeror.encode(examples, settings)

    alter_zeror(monkeypatch, fit=fit, encode=encode)
    training.evaluate(source(people(20, each=3)), Recipe(family="zeror", split=split))
    assert [calls[-1] for calls in fits] == [{False}] * {"folds": 5, "60-10-30": 1, "10x70-30": 10}[split]


def test_an_export_that_is_wrong_at_one_batch_size_is_refused(monkeypatch):
    def fit(*arguments):
        fitted = zeror.fit(*arguments)
        return replace(
            fitted, original=lambda feeds: fitted.original(feeds) + 2e-4 * (len(feeds["zeros"]) == 7)
        )

    alter_zeror(monkeypatch, fit=fit)
    with pytest.raises(HeedlabError, match=r"differs from the original by 0\.0002 at a batch of 7"):
        training.train(source(people(20)), ZEROR)


def test_unscored_slots_count_at_the_base_rate_and_boxless_ones_are_skipped():
    made = people(40)
    made[:3] = [replace(one, pointer="touch") for one in made[:3]]
    made[3:7] = [replace(one, slots=Slots.fixed({"ad:0": [np.nan] * 4})) for one in made[3:7]]
    own, boxed, hover, _ = training.evaluate(source(made), Recipe(family="zeror", split="10x70-30")).results
    assert (own.unscored, own.skipped, own.figures["auc"].value) == (3, 0, 0.5)
    assert hover.group == boxed.group == "labelled ads with a known hover time"
    assert hover.slots == boxed.slots == own.slots - 4
    own, *_ = training.evaluate(source(made), Recipe(changes={"updates": 2})).results
    assert (own.slots, own.unscored, own.skipped) == (36, 0, 4)  # it scores touch from exposure


def test_breakdowns_by_condition_gender_and_age():
    report = training.evaluate(source(people(42, each=2)), ZEROR)
    assert [part.group.removeprefix("labelled ads; ") for part in report.breakdowns] == [
        *("condition left", "condition right", "gender female", "gender male"),
        *("age 18-23", "age 30-35", "age 48+"),
    ]
    assert {"F1 by gender", "Each split's AUC"} <= {test.question for test in report.tests}
    assert [age_group(age) for age in ("23", "24", "54-59", "25-34", "")] == [
        "18-23",
        "24-29",
        "48+",
        "25-34",
        "",
    ]


@pytest.mark.parametrize(
    ("made", "recipe", "message"),
    [
        (people(4, each=5), ZEROR, "Too little data: 12 noticed and 8 unnoticed slots from 4 participants"),
        ([one for one in people(20) if one.labels["reported"]["ad:0"]], ZEROR, "One class only"),
        ([replace(one, labels={}) for one in people(9)], ZEROR, "no labels"),
        (people(20), Recipe(family="zeror", label="eye"), "no slot has one that is eye-tracked"),
        (people(20), Recipe(family="zeror", condition="top"), "Conditions: left, right"),
        (people(20), Recipe(family="zeror", split="half"), "not a split"),
        (people(20), Recipe(family="zeror", changes={"epochs": 1}), "no setting 'epochs'"),
        (people(20), Recipe(family="zeror", preset="mine"), "no preset"),
        (people(20), Recipe(family="svm"), "no family"),
    ],
)
def test_what_cannot_be_measured_gets_a_message(made, recipe, message):
    with pytest.raises(HeedlabError, match=message):
        training.evaluate(source(made), recipe)


def test_asking_for_cuda_is_never_ignored():
    with pytest.raises(HeedlabError, match="Cannot train ZeroR on CUDA"):
        training.evaluate(source(people(20)), ZEROR, "cuda")


def test_a_small_group_gets_words_and_no_number():
    result = summarise("m", "g", frame_of([0, 1, 1, 1, 1, 1], [0.5] * 6))
    assert result.note.startswith("Too little data: 5 noticed and 1 unnoticed")
    assert not (result.figures or result.roc)


def test_eye_labels_leave_out_slots_with_no_box():
    [one] = people(1)
    slots = Slots.fixed({"ad:0": (0, 0, 9, 9), "ad:1": [np.nan] * 4, "organic_result:0": (0, 5000, 9, 5009)})
    one = replace(one, slots=slots, fixations=Fixations(*(np.array([v]) for v in (0, 5, 5, 600))))
    assert make_dataset([one]).table[["slot", "label"]].to_numpy().tolist() == [
        ["ad:0", 1],
        ["organic_result:0", 0],
    ]
    assert make_dataset([one], slots="viewable").table.slot.tolist() == ["ad:0"]
    assert make_dataset([one], "reported").table.slot.tolist() == ["ad:0"]


def test_settings_as_they_are_typed():
    assert parse_settings(["a=1e-3", "b = True", "c=[1,2]", "d=x=y"]) == {
        "a": 0.001,
        "b": True,
        "c": [1, 2],
        "d": "x=y",
    }
    assert parse_axes(["a=x, y", "a=x", "c=[1,2]"]) == {"a": ["x", "y"], "c": [[1, 2]]}
    assert (
        Recipe(family="vgg19", changes={"weights": "/home/me/w.safetensors"})
        .options()
        .endswith("=w.safetensors")
    )
    with pytest.raises(HeedlabError, match="NAME=VALUE"):
        parse_settings(["epochs"])


def test_the_baselines_give_the_benchmarks_figures(shared):
    found = path_source(shared / "adserp")
    assert (found.argument, "AdSERP" in found.credit) == ("adserp", True)
    aucs = {(r.group, r.predictor): r.figures["auc"].value for r in training.evaluate(found, ZEROR).results}
    assert aucs["viewable slots", "Hover time"] == pytest.approx(0.77, abs=0.006)
    assert aucs["viewable slots", "Time in view"] == pytest.approx(0.74, abs=0.006)
    assert aucs["viewable ads", "Time in view"] == pytest.approx(0.78, abs=0.006)


def test_the_self_report_path_on_real_logs(shared):
    report = training.evaluate(path_source(shared / "yahoo-module"), ZEROR)
    own, boxed, hover = report.results[:3]
    assert (report.label, own.slots, own.noticed) == ("reported", 107, 87)
    assert own.figures["auc"].value == 0.5 > own.figures["auc_pooled"].value
    assert own.group != hover.group == boxed.group
    assert hover.slots == boxed.slots < 107 - 30
    assert len({(result.group, result.slots) for result in report.results}) == len(by_group(report.results))
