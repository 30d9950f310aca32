import numpy as np
import pandas as pd
import pytest

from core.attention.evaluation.significance import chi_squared, friedman_wilcoxon
from core.base.statistics import holm


def test_holm():
    assert holm(np.array([0.04, 0.01, 0.03, 0.5])) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_a_steady_order_is_found_and_its_pairs_are_corrected():
    steps = np.arange(1, 9)
    omnibus, *pairs = friedman_wilcoxon("q", pd.DataFrame({"a": steps, "b": 2 * steps, "c": 3 * steps}))
    assert (omnibus.statistic, omnibus.p, omnibus.effect) == pytest.approx((16, np.exp(-8), 1))
    assert [pair.between for pair in pairs] == ["a and b", "a and c", "b and c"]
    assert [(pair.p, pair.effect) for pair in pairs] == [pytest.approx((3 * 2 / 2**8, -1))] * 3


def test_pairs_follow_only_a_significant_omnibus_test():
    turns = pd.DataFrame([np.roll([1, 2, 3], turn) for turn in range(6)])
    assert [test.test for test in friedman_wilcoxon("q", turns)] == ["Friedman"]
    assert friedman_wilcoxon("q", turns[:4]) == friedman_wilcoxon("q", turns * 0) == []
    assert len(chi_squared("q", {"a": (0.5, 50), "b": (0.52, 50), "c": (0.5, 50)})) == 1
    assert len(chi_squared("q", {"a": (0.2, 50), "b": (0.8, 50), "c": (0.5, 50)})) == 4


def test_two_proportions_get_the_correction_of_yates():
    [test] = chi_squared("q", {"a": (0.3, 100), "b": (0.5, 100)})
    assert (test.statistic, test.n) == pytest.approx((200 * (2000 - 100) ** 2 / (100 * 100 * 80 * 120), 200))
    assert chi_squared("q", {"a": (1, 9), "b": (1, 9)})[0].p == 1
