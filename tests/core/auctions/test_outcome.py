import csv
import tracemalloc
from dataclasses import replace
from math import factorial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

from core.auctions.attention import beta, fit_beta, fixed, observed, parse_attention
from core.auctions.outcome import revenues, simulate
from core.auctions.paper import check_claims
from core.auctions.scenario import Scenario
from core.auctions.schemes import SCHEMES
from core.auctions.summary import who_earns_what
from core.auctions.sweeps import revenue_curves, winner_map
from core.base.errors import HeedlabError


def measure(key, scenario, auctions=2**16):
    return {name: found.value for name, found in simulate(scenario, auctions).measures[key].items()}


def second_highest(n, factors):
    """The mean second highest of n products of so many uniform draws."""

    def above(t):
        below = t * sum((-np.log(t)) ** k / factorial(k) for k in range(factors))
        return 1 - below**n - n * below ** (n - 1) * (1 - below)

    return integrate.quad(above, 0, 1)[0]


def test_revenues_agree_with_the_reference_table(shared):
    with (shared / "auction-reference.csv").open() as file:
        rows = list(csv.DictReader(file))
    settings = ([float(row[name]) for name in ("bidders", "ctr", "rho", "alpha")] for row in rows)
    scenarios = [
        Scenario(*own, parse_attention(row["attention"])) for own, row in zip(settings, rows, strict=True)
    ]
    found = revenues(scenarios, 2**18, 0)
    for name in ("ppa", "ppc", "ppi"):
        theirs, error = np.array([[row[name], row["standard_error"]] for row in rows], float).T
        assert (abs(found.of(name) - theirs) < 4 * np.hypot(error, found.margin(name) / 2)).all()


@pytest.mark.parametrize("n", [2, 5, 10])
def test_closed_forms(n):
    always_clicked = measure("revenue", Scenario(n, ctr=1), 2**18)
    assert always_clicked["ppa"] == pytest.approx(50 * second_highest(n, 2), rel=0.003)
    assert always_clicked["ppi"] == pytest.approx(100 * second_highest(n, 3), rel=0.003)
    framed = measure("revenue", Scenario(n, ctr=0.2, alpha=1), 2**18)
    assert framed["ppc"] == pytest.approx(0.2 * 50 * second_highest(n, 2), rel=0.003)


def test_intervals_cover_the_true_value_about_95_times_in_100():
    found = [simulate(Scenario(2, ctr=1), 2000, seed).measures["revenue"]["ppa"] for seed in range(100)]
    assert 88 <= sum(low <= 50 * 7 / 54 <= high for _, low, high in found) <= 99


@pytest.mark.parametrize(("n", "lead", "leaders"), [(2, 0.25, 2), (5, 0, 4), (10, -0.12, 2)])
def test_ppa_does_not_always_beat_ppi(n, lead, leaders):
    outcome = simulate(Scenario(n))
    earned = outcome.measures["revenue"]
    assert earned["ppa"].value / earned["ppi"].value - 1 == pytest.approx(lead, abs=0.006)
    assert len(outcome.leaders) == leaders and ("ppa" in outcome.leaders) == (lead >= 0)


@pytest.mark.parametrize("name", SCHEMES)
def test_every_measure_agrees_with_playing_each_impression_out(name):
    rng, shape, x, shares = np.random.default_rng(1), (200_000, 4), 0.3, np.array([1, 0.6])
    p, gamma, q, v = rng.random((4, *shape))
    v = 100 * np.where(rng.random((shape[0], 1)) < 0.4, 1 - p, v)
    vpa, centre = (x * gamma + (1 - x) * q) * v, np.minimum(1.1 * p, 1)
    estimate = centre + 0.8 * rng.uniform(-1, 1, shape) * np.minimum(centre, 1 - centre)
    score, floor = {
        "ppa": (vpa, 5 / 0.5),
        "ppc": (np.where(rng.random(shape) < 0.5, gamma * v, vpa / x), 5 / 0.5 / x),
        "ppi": (p * vpa, 5),
        "ppa_ranked": (estimate * vpa, 5),
    }[name]
    order = np.argsort(-score, axis=1)
    ranked = np.take_along_axis(score, order, 1)
    best = (np.sort(p * vpa)[:, :-3:-1] @ shares).mean()
    p, gamma, q, v, estimate = (np.take_along_axis(a, order[:, :2], 1) for a in (p, gamma, q, v, estimate))
    sold = ranked[:, :2] >= floor
    noticed = sold & (rng.random(p.shape) < p * shares)
    clicked = noticed & (rng.random(p.shape) < x)
    sales = (v * (noticed & (rng.random(p.shape) < np.where(clicked, gamma, q)))).sum(axis=1)
    units = {"ppa": estimate * shares, "ppc": clicked}.get(name, shares)
    bills = sold * np.maximum(ranked[:, 1:3], floor) * units
    paid = bills.sum(axis=1)
    played = {
        "revenue": paid.mean(),
        "surplus": (sales - paid).mean(),
        "efficiency": sales.mean() / best,
        "publisher_risk": paid.std(),
        "advertiser_risk": (sales - paid).std(),
        "unnoticed_spend": bills[~noticed].sum() / paid.sum(),
    }
    scenario = Scenario(4, x, -0.4, 0.5, reserve=5, positions=(1, 0.6), noise=0.8, bias=0.1)
    assert {key: measure(key, scenario)[name] for key in played} == pytest.approx(played, rel=0.015)


def test_ranking_by_attention_restores_efficiency_unless_the_predictor_is_noisy():
    exact = measure("efficiency", Scenario())
    assert exact["ppa_ranked"] == pytest.approx(1) and exact["ppa"] < 0.85
    assert measure("efficiency", Scenario(noise=1))["ppa_ranked"] < 0.97


def test_bias_moves_ppa_bills_and_noise_moves_only_their_risk():
    exact = Scenario(attention=fixed(0.5))
    before = measure("revenue", exact)
    raised = {name: 1.2 * before[name] for name in ("ppa", "ppa_ranked")}
    assert measure("revenue", replace(exact, bias=0.2)) == pytest.approx(before | raised)
    noisy = replace(exact, noise=1)
    assert measure("revenue", noisy)["ppa"] == pytest.approx(before["ppa"], rel=0.01)
    assert measure("publisher_risk", noisy)["ppa"] > 1.5 * measure("publisher_risk", exact)["ppa"]


def edges(*values):
    return st.sampled_from(values)


@given(
    st.builds(
        Scenario,
        edges(2, 3),
        edges(1e-6, 1),
        edges(-1, 0, 1),
        edges(0, 1),
        edges(fixed(0), fixed(1), fixed(1e-300), observed([0, 0, 1]), beta(0.001, 1e6), beta(0.001, 0.001)),
        edges(0, 1e6),
        edges((1,), (1, 1, 1, 1e-9)),
        edges("gsp", "vcg"),
        edges(0, 1),
        edges(-1, 0, 1),
    )
)
@pytest.mark.filterwarnings("error")
def test_edge_values_give_numbers(scenario):
    outcome = simulate(scenario, 1000)
    found = np.array([list(row.values()) for row in outcome.measures.values()])
    assert np.isfinite(found).all() and (found[..., 1] <= found[..., 2]).all()
    assert outcome.leaders and "nan" not in who_earns_what(outcome)


@pytest.mark.parametrize(
    "setting",
    [
        {"bidders": 1},
        {"bidders": 2.5},
        {"ctr": 0},
        {"ctr": 1.1},
        {"rho": float("nan")},
        {"alpha": -0.1},
        {"reserve": -1},
        {"noise": 2},
        {"bias": 2},
        {"rule": "first"},
        {"positions": (0.5, 1)},
    ],
)
def test_impossible_settings_are_refused_by_name(setting):
    with pytest.raises(HeedlabError, match=f"^{next(iter(setting))}"):
        Scenario(**setting)


@pytest.mark.parametrize("text", ["normal", "beta:1", "beta:0,1", "beta:a,b", "beta:nan,1", "fixed:2"])
def test_impossible_attention_is_refused(text):
    with pytest.raises(HeedlabError, match=r"^attention"):
        parse_attention(text)


@pytest.mark.parametrize(("a", "b"), [(15.07, 6.65), (0.5, 0.5), (0.02, 50), (500, 1)])
def test_a_betas_table_keeps_its_mean_and_spread(a, b):
    assert beta(a, b).mean == pytest.approx(a / (a + b))
    assert beta(a, b).values.std() == pytest.approx(stats.beta.std(a, b), rel=0.01)


def test_the_fit_recovers_a_beta_and_refuses_equal_estimates():
    assert fit_beta(np.random.default_rng(0).beta(15.07, 6.65, 20_000)) == pytest.approx(
        (15.07, 6.65), rel=0.03
    )
    assert max(fit_beta(np.array([0, 0.2, 1]))) < 1
    with pytest.raises(HeedlabError, match="too few or too alike"):
        fit_beta(np.full(10, 0.4))


def test_a_whole_figure_is_within_half_a_percent():
    curves, exact = revenue_curves(Scenario()), revenue_curves(Scenario(), auctions=2**20, seed=1)
    assert len(curves.points()) == 21 * 3
    for name in SCHEMES:
        assert curves.revenues.of(name) == pytest.approx(exact.revenues.of(name), rel=0.005)


def test_the_map_shows_ties_as_ties():
    found = winner_map(Scenario(alpha=0.5), "rho", "bidders")
    leaders = dict(zip(found.points(), found.revenues.leaders(), strict=True))
    assert leaders[0, 2] == ("ppa",) and leaders[0, 10] == ("ppi", "ppa_ranked")
    with pytest.raises(HeedlabError, match="two different"):
        winner_map(Scenario(), "rho", "rho")


def test_the_papers_percentages_stand_beside_the_models():
    against_ppi = {
        check.claim.quoted: check.least for check in check_claims(2, 0.5) if check.claim.rival == "ppi"
    }
    assert against_ppi == pytest.approx({"the same": 0.249, "about +8%": 0.328, "+9%": 0.391}, abs=0.006)


def test_the_sentence_follows_the_result():
    assert who_earns_what(simulate(Scenario())).startswith("Every scheme earns the publisher about the same")
    assert who_earns_what(simulate(Scenario(attention=fixed(0)))).startswith("No scheme earns")
    sentence = who_earns_what(simulate(Scenario(rho=0.5, alpha=0.5)))
    assert sentence.startswith("Charging per attention earns the publisher most, 21.3")
    assert sentence.endswith("earns 8% less, per click 26% less.")


def test_memory_stays_flat():
    peaks = []
    for auctions in (2**17, 2**20):
        tracemalloc.start()
        simulate(Scenario(3), auctions)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]
