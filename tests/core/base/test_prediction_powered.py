import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from core.base.intervals import differences_of, means, rates_of
from core.base.prediction_powered import corrected_means
from harness.biased_model import biased_study, true_rates

AT_ONCE = 20  # studies that are worked out as the groups of one


def one_row_each(slope, labelled=200, unlabelled=2000):
    random, people = np.random.default_rng(0), np.arange(labelled + unlabelled)
    seen = random.normal(0, 1.8, len(people))
    label = np.where(people < labelled, random.random(len(people)) < expit(seen), np.nan)
    return pd.DataFrame({"participant": people, "kind": "", "p": expit(slope * seen + 0.8), "label": label})


@pytest.mark.parametrize(
    ("slope", "theirs"), [(0.6, (0.5080, 0.4497, 0.5663)), (0.15, (0.5171, 0.4520, 0.5822))]
)
def test_one_row_a_person_gives_the_figures_of_the_authors_package(slope, theirs):
    """`theirs` are from ppi_mean_pointestimate and ppi_mean_ci of ppi-python 0.2.3, on these same rows."""
    ours = rates_of(corrected_means(one_row_each(slope), "kind", "p", "label")).iloc[0]
    assert (ours.rate, ours.low, ours.high) == pytest.approx(theirs, abs=0.0005)


@pytest.mark.parametrize("slope", [0, -1])
def test_a_useless_model_leaves_the_labels_as_they_are(slope):
    rows = one_row_each(slope)
    corrected, alone = (
        rates_of(corrected_means(rows, "kind", "p", "label")),
        rates_of(means(rows, "kind", "label")),
    )
    pd.testing.assert_frame_equal(corrected[["rate", "low", "high"]], alone[["rate", "low", "high"]])


def test_repeating_each_persons_rows_adds_no_evidence():
    rows = one_row_each(0.6, 30, 100)
    once, thrice = (rates_of(corrected_means(r, "kind", "p", "label")) for r in (rows, pd.concat([rows] * 3)))
    pd.testing.assert_frame_equal(once[["rate", "low", "high"]], thrice[["rate", "low", "high"]])


@pytest.mark.parametrize(("labelled", "within"), [(20, False), (10, True), (40, True)])
def test_intervals_hold_the_truth_although_the_model_is_biased(labelled, within):
    random, truth = np.random.default_rng(1), true_rates()
    rates, gaps, alone = [], [], []
    for _ in range(30):
        studies = [biased_study(random, labelled, 60, within) for _ in range(AT_ONCE)]
        rows = pd.concat(studies, keys=range(AT_ONCE), names=["study"]).reset_index()
        rows["participant"] += rows.study * 1000
        rows["group"] = rows.study * 2 + (rows.kind == "second")
        groups = corrected_means(rows, "group", "p_noticed", "label")
        rates.append(rates_of(groups))
        gaps.append(differences_of(groups))
        alone.append(rates_of(means(rows, "group", "label")))
    rates, gaps, alone = (pd.concat(found) for found in (rates, gaps, alone))
    gaps = gaps[gaps.higher // 2 == gaps.lower // 2]

    def true_rate(groups):
        return truth.to_numpy()[groups.to_numpy(int) % 2]

    true_gap = true_rate(gaps.higher) - true_rate(gaps.lower)
    assert (
        0.92
        <= ((rates.low <= true_rate(rates.group)) & (true_rate(rates.group) <= rates.high)).mean()
        <= 0.98
    )
    assert 0.92 <= ((gaps.low <= true_gap) & (true_gap <= gaps.high)).mean() <= 0.98
    assert (rates.high - rates.low).mean() < 0.95 * (alone.high - alone.low).mean()
