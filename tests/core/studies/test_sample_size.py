import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.power import TTestIndPower, TTestPower

from core.base.errors import HeedlabError
from core.base.intervals import differences_of, means
from core.studies.sample_size import (
    Assumptions,
    assumptions_from,
    comparison_of,
    formula_power,
    sample_size,
    simulate,
    simulated_power,
)
from tests.core.studies.designs import design, factor


def study(levels, trials, within):
    varied = factor("a", levels, within)
    return design(0, trials, trials, [varied]), varied


def test_one_trial_each_needs_what_a_t_test_needs():
    assumed = Assumptions(spread=0.2, person_share=0.5, consistency=1)
    between = TTestIndPower().solve_power(effect_size=0.1 / 0.2, alpha=0.05, power=0.8)
    assert sample_size(*study(2, 1, False), 0.1, assumed).people == 2 * np.ceil(between) == 128
    within = TTestPower().solve_power(effect_size=0.1 / 0.2, alpha=0.05, power=0.8)
    assert sample_size(*study(2, 2, True), 0.1, assumed).people == np.ceil(within) == 34


@pytest.mark.parametrize("within", [False, True])
@pytest.mark.parametrize(
    ("levels", "trials", "difference", "assumed"),
    [
        (2, 2, 0.2, Assumptions()),
        (3, 12, 0.1, Assumptions(rate=0.2, person_share=0.4, consistency=0.5)),
        (2, 6, 0.05, Assumptions(rate=0.7, person_share=0, spread=0.15)),
    ],
)
def test_the_formula_agrees_with_simulated_studies(within, levels, trials, difference, assumed):
    planned, varied = study(levels, trials, within)
    size = sample_size(planned, varied, difference, assumed)
    comparison = comparison_of(planned, varied, difference, assumed)
    each = size.people if within else size.people // levels
    assert size.people % levels == 0
    assert size.simulated_power == pytest.approx(formula_power(comparison, np.array(each)), abs=0.03)
    assert simulated_power(comparison, each * 3 // 4) < 0.75


def test_results_own_test_finds_the_difference_that_often():
    planned, varied = study(2, 8, True)
    people = sample_size(planned, varied, 0.15, Assumptions()).people
    comparison = comparison_of(planned, varied, 0.15, Assumptions())
    found = []
    for lower, higher in zip(*simulate(comparison, 300, people, np.random.default_rng(5)), strict=True):
        rows = {"participant": [*range(people)] * 2, "level": ["low"] * people + ["high"] * people}
        pair = differences_of(
            means(pd.DataFrame(rows | {"value": [*lower, *higher]}), "level", "value")
        ).iloc[0]
        found.append(pair.higher == "high" and pair.p < 0.05)
    assert np.mean(found) == pytest.approx(0.8, abs=0.06)


def test_a_pilot_gives_back_what_it_was_made_with():
    rng = np.random.default_rng(0)
    trials = pd.MultiIndex.from_product([range(2000), (0, 1), range(3)], names=["participant", "level", "n"])
    trials = trials.to_frame(index=False)
    person, at_level = rng.normal(0, 0.08, 2000), rng.normal(0, 0.06, (2000, 2))
    own = person[trials.participant] + at_level[trials.participant, trials.level]
    found = assumptions_from(trials.assign(value=0.3 + 0.2 * trials.level + own + rng.normal(0, 0.1, 12_000)))
    expected = (0.4, 0.5, 0.64, 0.02**0.5)
    assert (found.rate, found.person_share, found.consistency, found.spread) == pytest.approx(
        expected, rel=0.06
    )


def test_what_cannot_be_is_refused():
    with pytest.raises(HeedlabError, match="30 points apart around a mean of 10%"):
        sample_size(*study(2, 1, False), 0.3, Assumptions(rate=0.1))
    with pytest.raises(HeedlabError, match="more than 5,000 people"):
        sample_size(*study(2, 1, False), 0.01, Assumptions())
