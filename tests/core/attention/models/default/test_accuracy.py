"""The shipped model's headline figures, worked out again from AdSERP."""

import os

import numpy as np
import onnx
import onnxruntime
import pytest
from sklearn.metrics import roc_auc_score

from core.attention.inference.estimates import shipped_model
from core.attention.models.default.pairs import feeds_of, slot_pairs
from core.attention.models.default.training import left_out_by_members
from core.attention.models.default.variations import without_cursor
from core.attention.models.family import Example
from core.attention.training.dataset import make_dataset
from core.attention.training.recipes import Recipe
from core.attention.training.source import Source
from core.attention.training.train import EXPOSURE_ALONE, evaluate


def headline(results, predictor):
    [result] = [one for one in results if (one.predictor, one.group) == (predictor, "viewable slots")]
    return result.figures["auc"].value


@pytest.mark.parametrize(("basis", "predictor"), [("cursor", "Heedlab"), ("exposure", EXPOSURE_ALONE)])
def test_the_shipped_weights_reach_the_cards_auc_on_people_they_never_learned_from(adserp, basis, predictor):
    """Each of the shipped networks left out a fifth of the people, so they make five folds with no refit.

    One network does a little worse than the ensemble of five that the card measures.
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
        [shares] = session.run([f"{basis}_shares"], feeds_of([pairs]))
        seconds.append(np.bincount(pairs.box, shares[unseen].ravel(), pairs.boxes) * pairs.seconds)
    viewable = dataset.table.assign(seconds=np.concatenate(seconds)).query("viewable == 1")
    auc = roc_auc_score(viewable.label, viewable.seconds)
    assert auc == pytest.approx(headline(model.card.results, predictor), abs=0.01)


@pytest.mark.skipif(not os.environ.get("HEEDLAB_SLOW_TESTS"), reason="set HEEDLAB_SLOW_TESTS=1")
def test_refitting_in_five_folds_gives_the_cards_figures(adserp):
    report = evaluate(Source("AdSERP", adserp, ""), Recipe())
    for predictor in ("Heedlab", EXPOSURE_ALONE):
        on_the_card = headline(shipped_model().card.results, predictor)
        assert headline(report.results, predictor) == pytest.approx(on_the_card, abs=0.003)
