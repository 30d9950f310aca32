"""The tests of effects and of adjusted gaps, against classical tests, a mixed model and simulation."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from core.base.adjusted_gaps import adjusted_gaps
from core.base.intervals import differences_of, means
from harness.experiments import analysed, experiment


def made(layout, people=36, stimuli=12, seed=0, **settings):
    return experiment(np.random.default_rng(seed), layout, people, stimuli, yes_or_no=False, **settings)


def test_two_levels_get_welchs_test_between_people_and_the_paired_test_within():
    trials = made("one page each", 50)
    [effect] = analysed(trials, ("b",))
    welch = stats.ttest_ind(*(part.value for _, part in trials.groupby("b")), equal_var=False)
    assert effect.over_participants[2:] == pytest.approx((welch.df, welch.pvalue), rel=1e-5)

    each = made("within").groupby(["participant", "b"], as_index=False).value.mean().assign(stimulus=0)
    [effect] = analysed(each, ("b",))
    paired = stats.ttest_rel(*(part.value for _, part in each.groupby("b")))
    assert effect.over_participants.p == pytest.approx(paired.pvalue, rel=1e-5)
    assert np.isnan(effect.over_both.p)


def test_effects_agree_with_a_crossed_mixed_model():
    """`python -m benchmarks.effects mixed` wrote the reference, with R's lmerTest."""
    reference = pd.read_csv(Path(__file__).with_name("mixed_model.csv"))
    ours = [
        effect.over_both
        for (seed, layout, people, stimuli), _ in reference.groupby(["seed", "layout", "people", "stimuli"])
        for effect in analysed(made(layout, people, stimuli, seed, effect=0.4))
    ]
    f, p = np.array([(test.f, test.p) for test in ours]).T
    assert np.sqrt(f) == pytest.approx(np.sqrt(reference.f), rel=0.25, abs=0.4)
    assert (p[reference.p < 0.01] < 0.05).all() and (p[reference.p > 0.1] > 0.05).all()


def test_an_effect_of_a_few_pages_is_not_taken_for_one_of_pages_in_general():
    random = np.random.default_rng(3)
    studies = [analysed(experiment(random, "between", 120, 3)) for _ in range(60)]
    p = np.array([(one.over_participants.p, one.over_both.p) for study in studies for one in study])
    these_pages, in_general = (p < 0.05).mean(axis=0)
    assert these_pages > 0.2 and in_general < 0.075


def test_an_unequal_share_of_one_factor_is_not_taken_for_an_effect_of_another():
    trials = made("one page each", 1200, slopes=0, effect=3)
    trials = trials[(trials.participant % 7 == 0) | ((trials.a == 0) == (trials.b == 1))]
    assert analysed(trials, ("a",))[0].over_participants.p < 1e-9
    of_a, of_b, _ = analysed(trials)
    assert of_a.over_participants.p > 0.05 and of_b.over_participants.p < 1e-9


def test_empty_cells_leave_only_the_contrasts_that_can_be_made():
    trials = made("within")
    one_empty = analysed(trials[(trials.a != 0) | (trials.b != 0)])
    assert [effect.contrasts for effect in one_empty] == [2, 1, 1]
    confounded = analysed(trials[trials.a == trials.b])
    assert all(effect.contrasts == 0 and np.isnan(effect.over_participants.p) for effect in confounded)


def gaps(rows):
    return adjusted_gaps(rows, "group", "value", means(rows, "group", "value"))


def test_an_adjusted_gap_is_the_regression_coefficient_with_the_jackknifes_error():
    rows = made("mixed", 20, 6).assign(condition=lambda t: t.a, group=lambda t: t.participant % 3 == 0)

    def coefficient(part):
        return np.linalg.lstsq(np.column_stack([part.group, np.eye(3)[part.condition]]), part.value)[0][0]

    gap = coefficient(rows)
    without = pd.Series({who: coefficient(rows[rows.participant != who]) for who in range(20)})
    sides = ((without - gap) ** 2).groupby(without.index % 3 == 0)
    variances = sides.mean() * (sides.size() - 1)
    freedom = variances.sum() ** 2 / (variances**2 / (sides.size() - 1)).sum()
    found = gaps(rows).iloc[0]
    assert (found.higher, found.difference) == (gap > 0, pytest.approx(abs(gap)))
    assert found.p == pytest.approx(2 * stats.t.sf(abs(gap) / variances.sum() ** 0.5, freedom))


def test_with_one_condition_an_adjusted_gap_is_the_plain_one_and_with_none_in_common_there_is_none():
    rows = made("between", 30, 4).assign(condition="", group=lambda trials: trials.a.astype(str))
    adjusted = gaps(rows).sort_values("p", ignore_index=True)
    plain = differences_of(means(rows, "group", "value")).sort_values("p", ignore_index=True)[
        adjusted.columns
    ]
    order = ["higher", "lower"]
    pd.testing.assert_frame_equal(*(t.sort_values(order, ignore_index=True) for t in (adjusted, plain)))
    assert gaps(rows.assign(condition=rows.group)).empty
