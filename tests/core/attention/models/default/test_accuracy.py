"""The shipped model's headline figures, worked out again from AdSERP."""

import numpy as np
import onnx
import onnxruntime
import pytest
from sklearn.metrics import roc_auc_score

from core.attention.evaluation.side_by_side import EXPOSURE_ALONE
from core.attention.inference.estimates import estimate
from core.attention.inference.model import shipped_model
from core.attention.models.default.pairs import FORMATS, feeds_of, slot_pairs
from core.attention.models.default.training import left_out_by_members
from core.attention.models.default.variations import without_cursor
from core.attention.models.family import Example
from core.attention.training.dataset import make_dataset
from core.attention.training.recipes import Recipe
from core.attention.training.source import Source
from core.attention.training.train import evaluate
from core.recordings.labels.eye import fixation_seconds
from core.recordings.recording import slot_kind
from harness.coverage import COMMON_KINDS, hiding_labels, try_correction
from tests.core.attention.models.marks import slow


def headline(results, predictor):
    [result] = [one for one in results if (one.predictor, one.group) == (predictor, "viewable slots")]
    return result


def assert_ad_seconds_are_within_15_percent(results):
    for predictor in ("Heedlab", EXPOSURE_ALONE):
        ratios = headline(results, predictor).seconds
        for kind in FORMATS:
            assert ratios[kind].value == pytest.approx(1, abs=0.15)


def test_the_cards_out_of_fold_seconds_are_right_for_each_ad_format():
    assert_ad_seconds_are_within_15_percent(shipped_model().card.results)


def test_the_shipped_weights_give_each_ad_format_its_seconds(adserp):
    """On the training data, so this guards the code that scores. The card has the figures out of fold."""
    slots = estimate(shipped_model("cpu"), adserp)
    slots["fixation_s"] = np.concatenate([fixation_seconds(recording) for recording in adserp])
    totals = slots.groupby(slots.slot.map(slot_kind))[["attention_s", "fixation_s"]].sum().loc[list(FORMATS)]
    assert (totals.attention_s / totals.fixation_s).tolist() == pytest.approx([1, 1, 1], abs=0.15)


def unseen_seconds(adserp, basis):
    """AdSERP's slots, each with its `seconds` by the shipped network that never learned from its participant.

    Each of the networks left out a fifth of the people, so they make five folds with no refit.
    """
    model = shipped_model("cpu")
    graph = onnx.load_from_string(model.onnx)
    graph.graph.output.add(name=f"{basis}_shares")
    session = onnxruntime.InferenceSession(graph.SerializeToString(), providers=["CPUExecutionProvider"])
    dataset = make_dataset(adserp)
    examples = dataset.examples(np.ones(len(dataset.table), bool))
    left_out = left_out_by_members(examples, model.card.settings["members"], np.random.default_rng(0))

    seconds = []
    for example, unseen in zip(examples, left_out.T, strict=True):
        recording = example.recording if basis == "cursor" else without_cursor(example.recording)
        pairs = slot_pairs(Example(recording, example.slots))
        [shares] = session.run([f"{basis}_shares"], feeds_of(pairs))
        seconds.append(np.bincount(pairs.box, shares[unseen].ravel() * pairs.seconds, pairs.boxes))
    return dataset.table.assign(seconds=np.concatenate(seconds))


@pytest.mark.parametrize(("basis", "predictor"), [("cursor", "Heedlab"), ("exposure", EXPOSURE_ALONE)])
def test_the_shipped_weights_reach_the_cards_auc_on_people_they_never_learned_from(adserp, basis, predictor):
    """One network does a little worse than the ensemble of five that the card measures."""
    viewable = unseen_seconds(adserp, basis).query("viewable == 1")
    on_the_card = headline(shipped_model().card.results, predictor).figures["auc_pooled"].value
    assert roc_auc_score(viewable.label, viewable.seconds) == pytest.approx(on_the_card, abs=0.01)


def test_corrected_intervals_hold_the_truth_when_most_labels_are_hidden(adserp):
    """A slot's chance comes from its seconds by a curve that no label has fitted: a half at half a second."""
    rows = unseen_seconds(adserp, "cursor")
    rows = rows.assign(kind=rows.slot.map(slot_kind), p_noticed=rows.seconds / (rows.seconds + 0.5))
    rows = rows.loc[rows.kind.isin(COMMON_KINDS), ["participant", "kind", "p_noticed", "label"]]
    truth, study_of = rows.groupby("kind").label.mean(), hiding_labels(rows)
    random, everyone = np.random.default_rng(0), rows.participant.nunique()
    # People are drawn with replacement, or the labels that are kept would be a large part of the truth.
    found = try_correction(lambda: study_of(random.choice(everyone, 60), 12), truth, studies=300)
    assert found.covered.between(0.92, 0.98).all(), found
    assert (found.narrower > 0.03).all(), found


@slow
def test_refitting_in_five_folds_gives_the_cards_figures(adserp):
    report = evaluate(Source("AdSERP", adserp, ""), Recipe())
    for predictor in ("Heedlab", EXPOSURE_ALONE):
        now, on_the_card = (headline(one.results, predictor) for one in (report, shipped_model().card))
        assert now.figures["auc"].value == pytest.approx(on_the_card.figures["auc"].value, abs=0.003)
    assert_ad_seconds_are_within_15_percent(report.results)
    for now, on_the_card in zip(report.placebo, shipped_model().card.placebo, strict=True):
        assert now.estimate.value == pytest.approx(on_the_card.estimate.value, abs=0.02)
