import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core.base.intervals import differences_of, means, rates


def frame(group, participant, value):
    return pd.DataFrame({"group": group, "participant": participant, "value": np.array(value, float)})


def test_different_people_get_welchs_test():
    rng = np.random.default_rng(0)
    a, b = rng.uniform(0.3, 1, 14), rng.uniform(0, 0.9, 23)
    pair = differences_of(means(frame(["a"] * 14 + ["b"] * 23, range(37), [*a, *b]), "group", "value")).iloc[
        0
    ]
    welch = stats.ttest_ind(a, b, equal_var=False)
    assert (pair.p, pair.low, pair.high) == pytest.approx((welch.pvalue, *welch.confidence_interval()))


def test_the_same_people_get_the_paired_test():
    rng = np.random.default_rng(1)
    b = rng.uniform(0, 0.8, 12)
    a = b + rng.uniform(-0.05, 0.15, 12)
    pair = differences_of(
        means(frame(["a"] * 12 + ["b"] * 12, [*range(12)] * 2, [*a, *b]), "group", "value")
    ).iloc[0]
    assert pair.p == pytest.approx(stats.ttest_rel(a, b).pvalue)


def test_repeating_each_participant_adds_no_certainty():
    once = frame(["a", "b"] * 8, range(16), np.random.default_rng(2).random(16))
    often = pd.concat([once] * 50)
    assert differences_of(means(often, "group", "value")).p[0] == pytest.approx(
        differences_of(means(once, "group", "value")).p[0]
    )
    assert rates(often, "group", "value").low.tolist() == pytest.approx(
        rates(once, "group", "value").low.tolist()
    )


def test_intervals_cover_and_tests_keep_their_level_when_people_differ():
    rng, covered, alarms = np.random.default_rng(3), [], []
    for _ in range(300):
        person = np.repeat(np.arange(24), rng.integers(1, 15, 24))
        rows = frame(person % 2, person, rng.random(len(person)) < rng.beta(1, 2, 24)[person])
        bars = rates(rows, "group", "value")
        covered += list((bars.low < 1 / 3) & (bars.high > 1 / 3))
        alarms.append(differences_of(means(rows, "group", "value")).p[0] < 0.05)
    assert 0.92 < np.mean(covered) < 0.99
    assert np.mean(alarms) < 0.08


def test_unanimous_answers_are_not_certainty():
    rows = frame(["a"] * 10 + ["b"] * 10, range(20), [1] * 10 + [0] * 10)
    assert 0.6 < rates(rows, "group", "value").low[0] < 0.75
    assert 1e-9 < differences_of(means(rows, "group", "value")).p[0] < 0.001


def test_one_participant_gets_no_interval_and_no_test():
    rows = frame(["a", "a", "b", "b"], [0, 0, 1, 2], [0.1, 0.3, 0.5, 0.9])
    assert rates(rows, "group", "value").low.isna().tolist() == [True, False]
    assert differences_of(means(rows, "group", "value")).p.isna().all()


@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 6), st.floats(0, 1) | st.none()), max_size=30)
)
def test_an_interval_holds_its_rate_and_stays_a_share(rows):
    table = frame(*([row[column] for row in rows] for column in range(3)))
    bars = rates(table, "group", "value")
    assert bars.rate.tolist() == pytest.approx(table.groupby("group").value.mean().dropna().tolist())
    bars = bars[bars.people > 1]
    assert ((bars.low >= 0) & (bars.low <= bars.rate) & (bars.rate <= bars.high) & (bars.high <= 1)).all()
    assert (differences_of(means(table, "group", "value")).difference >= 0).all()
