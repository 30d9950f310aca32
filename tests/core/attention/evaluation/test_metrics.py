import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn import metrics as reference

from core.attention.evaluation import bootstrap, curves, metrics
from core.attention.inference.cards import Figure
from tests.core.attention.made import frame_of


@given(st.integers(0, 1000))
def test_weighted_metrics_equal_the_libraries_on_repeated_rows(seed):
    random = np.random.default_rng(seed)
    truth, p = np.arange(30) % 3 // 2 * 1.0, random.integers(0, 11, 30) / 10
    seconds, counts = random.integers(0, 4, 30) * 1.0, random.integers(1, 4, 30)
    y, q, weights = np.repeat(truth, counts), np.repeat(p, counts), counts[None] * 1.0
    wanted = reference.precision_recall_fscore_support(y, q > 0.5, average="weighted", zero_division=0)[:3]
    wanted += (reference.roc_auc_score(y, q), reference.brier_score_loss(y, q))
    found = [
        f(truth, p, weights)[0]
        for f in (metrics.precision, metrics.recall, metrics.f1, metrics.auc, metrics.brier)
    ]
    assert found == pytest.approx(wanted)
    assert metrics.spearman(seconds, p, weights)[0] == pytest.approx(
        spearmanr(np.repeat(seconds, counts), q)[0]
    )


def test_calibration_error_and_curves_of_a_known_case():
    truth, p = np.array([0, 1, 1, 1]), np.array([0.25, 0.25, 0.95, 1.0])
    assert metrics.ece(truth, p, np.ones((1, 4)))[0] == pytest.approx(0.5 * 0.25 + 0.5 * 0.025)
    assert curves.reliability(truth, p) == [(0.25, 0.5, 2), (0.975, 1, 2)]
    assert curves.roc(truth, p) == [(0, 0), (0, 0.333), (0, 0.667), (1, 1)]


def test_intervals_resample_participants_and_not_slots():
    random = np.random.default_rng(0)
    truth = np.arange(40) % 2
    once = frame_of(truth, random.random(40) * 0.7 + 0.3 * truth)
    found = bootstrap.figures(once)["auc"]
    assert found.low < found.value - 0.03 < found.value + 0.03 < found.high
    assert bootstrap.figures(pd.concat([once] * 50))["auc"] == found


def test_repeated_splits_are_averaged_and_folds_are_pooled():
    frame = frame_of([0, 1] * 10, [0.1, 0.2] * 5 + [0.8, 0.9] * 5).assign(split=[0] * 10 + [1] * 10)
    assert bootstrap.figures(frame, pooled=False)["auc"].value == 1
    assert bootstrap.figures(frame)["auc"].value == 0.75


@given(st.integers(0, 1000))
def test_rescaling_each_folds_scores_changes_neither_the_auc_nor_the_roc_curve(seed):
    random = np.random.default_rng(seed)
    truth, fit = np.arange(60) % 2, np.arange(60) // 12
    frame = frame_of(truth, random.random(60) * 0.7 + 0.3 * truth).assign(fit=fit)
    rescaled = frame.assign(score=frame.score * random.uniform(0.01, 1, 5)[fit] + random.random(5)[fit])
    found = bootstrap.figures(rescaled, resamples=20)
    assert found["auc"] == bootstrap.figures(frame, resamples=20)["auc"]
    each = [reference.roc_auc_score(part.label, part.score) for _, part in frame.groupby("fit")]
    assert found["auc"].value == pytest.approx(np.mean(each), abs=1e-4)
    assert found["auc_pooled"].value == pytest.approx(
        reference.roc_auc_score(truth, rescaled.score), abs=1e-4
    )
    assert curves.comparable_scores(rescaled).tolist() == curves.comparable_scores(frame).tolist()


def test_a_split_in_which_nobody_looked_at_a_kind_leaves_its_ratio_of_seconds_finite():
    frame = frame_of([0, 1] * 10, [0.5] * 20).assign(
        slot="ad:0", split=[0] * 10 + [1] * 10, attention_s=2.0, fixation_s=[0.0] * 10 + [1.0] * 10
    )
    assert bootstrap.seconds_by_kind(frame, pooled=False, resamples=50) == {"ad": Figure(2, 2, 2)}
