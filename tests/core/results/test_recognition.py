import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from core.results.sensitivity import sensitivity


def answers(rows):
    return pd.DataFrame(rows, columns=["participant", "was_shown", "said_seen"])


def test_d_prime_is_the_gap_between_the_corrected_rates():
    rows = [(n, True, n < 16) for n in range(20)] + [(n, False, n < 4) for n in range(20)]
    found = sensitivity(answers(rows))
    assert found.d_prime == pytest.approx(norm.ppf(16.5 / 21) - norm.ppf(4.5 / 21))
    assert 0 < found.low < found.d_prime < found.high


def test_perfect_answers_have_a_finite_d_prime_and_an_interval():
    found = sensitivity(answers([(n, shown, shown) for n in range(10) for shown in (True, False)]))
    assert found.d_prime == pytest.approx(2 * norm.ppf(10.5 / 11))
    assert found.high - found.low > 1


def test_there_is_no_d_prime_without_foils():
    assert np.isnan(sensitivity(answers([(1, True, True), (2, True, False)])).d_prime)


def test_the_interval_holds_the_truth_when_people_differ_in_memory_and_in_readiness():
    chance = np.random.default_rng(0)
    people, each, memory_spread, readiness_spread = 30, 6, 1.0, 0.5
    hit_rate = norm.cdf(0.5 / np.sqrt(1 + memory_spread**2 + readiness_spread**2))
    truth = norm.ppf(hit_rate) - norm.ppf(norm.cdf(-0.5 / np.sqrt(1 + readiness_spread**2)))
    person = np.repeat(np.arange(people), 2 * each)
    shown = np.tile([True, False], people * each)
    covered = []
    for _ in range(400):
        memory = chance.normal(1, memory_spread, people)[person]
        familiarity = shown * memory + chance.normal(0, readiness_spread, people)[person]
        said = familiarity + chance.normal(size=len(person)) > 0.5
        found = sensitivity(pd.DataFrame({"participant": person, "was_shown": shown, "said_seen": said}))
        covered.append(found.low <= truth <= found.high)
    assert 0.92 <= np.mean(covered) <= 0.985
