"""Section 3 of the pay-per-attention paper, and its extensions, on any bidders."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from core.auctions.attention import fixed
from core.auctions.clearing import highest, place_bids, sell
from core.auctions.scenario import Scenario
from core.auctions.scheme import Bidders
from core.auctions.schemes import SCHEMES
from core.auctions.single import Bidder, charges, run_auction
from core.base.errors import HeedlabError

chance = st.integers(1, 1000).map(lambda n: n / 1000)
bidder = st.builds(Bidder, st.just("A"), chance, chance, chance, chance.map(lambda share: 100 * share))
fields = st.lists(bidder, min_size=2, max_size=7)
positions = st.lists(chance, min_size=1, max_size=4).map(lambda shares: tuple(sorted(shares, reverse=True)))


def vpa(b, x):
    return (x * b.sale_if_clicked + (1 - x) * b.sale_if_noticed) * b.sale_value


def revenues(bidders, scenario):
    return {name: sum(w.payment for w in r.wins) for name, r in run_auction(bidders, scenario).items()}


def first_and_second(bidders, worth):
    first, second = sorted(bidders, key=worth, reverse=True)[:2]
    assume(worth(first) > worth(second) * (1 + 1e-9))
    return first, second


@pytest.mark.parametrize("name", SCHEMES)
@given(fields, chance, positions, st.floats(0, 30))
def test_no_bid_does_better_than_the_truthful_one(name, bidders, x, shares, reserve):
    scheme, factors = SCHEMES[name], np.r_[1, 0, np.geomspace(0.01, 100, 60)]
    numbers = np.array([[b.attention, b.sale_if_clicked, b.sale_if_noticed, b.sale_value] for b in bidders])
    types = Bidders(*np.repeat(numbers.T[:, :, None], len(factors), axis=2), x)
    bids = place_bids(scheme, types, None).copy()
    bids[0] *= factors
    scenario = Scenario(ctr=x, reserve=reserve, positions=shares, rule="vcg")
    sale = sell(scheme, scenario, bids, types.attention, types.attention)
    payoffs = ((sale.notice * vpa(bidders[0], x) - sale.payment) * (sale.winner < len(factors))).sum(axis=0)
    assert payoffs[0] >= max(payoffs.max(), 0) - 1e-9


@given(fields, chance, chance, positions, st.sampled_from(["gsp", "vcg"]), st.sampled_from([0, 3.14159]))
def test_proposition_3_3_equal_attention_gives_equal_results(bidders, x, p, shares, rule, reserve):
    alike = [replace(b, attention=p) for b in bidders]
    scenario = Scenario(ctr=x, attention=fixed(p), positions=shares, rule=rule, reserve=reserve)
    results = run_auction(alike, scenario)
    payoffs = {name: [n for w in r.wins for n in (w.payment, w.surplus)] for name, r in results.items()}
    for name in SCHEMES:
        assert payoffs[name] == pytest.approx(payoffs["ppa"], abs=1e-9)


@given(fields, chance)
def test_proposition_3_4_revenues_with_each_bidders_own_attention(bidders, x):
    first, second = first_and_second(bidders, lambda b: vpa(b, x))
    per_impression = sorted(b.attention * vpa(b, x) for b in bidders)[-2]
    earned = revenues(bidders, Scenario(ctr=x))
    assert [earned["ppa"], earned["ppc"]] == pytest.approx([first.attention * vpa(second, x)] * 2)
    assert [earned["ppi"], earned["ppa_ranked"]] == pytest.approx([per_impression] * 2)


@given(fields, chance)
def test_proposition_3_5_framing_changes_only_pay_per_click(bidders, x):
    first, second = first_and_second(bidders, lambda b: b.sale_if_clicked * b.sale_value)
    per_click = first.attention * x * second.sale_if_clicked * second.sale_value
    framed = revenues([replace(b, framed=True) for b in bidders], Scenario(ctr=x))
    assert framed == pytest.approx(revenues(bidders, Scenario(ctr=x)) | {"ppc": per_click})


@given(fields, chance, positions)
def test_gsp_never_earns_less_than_vcg_on_the_same_bids(bidders, x, shares):
    gsp, vcg = (revenues(bidders, Scenario(ctr=x, positions=shares, rule=rule)) for rule in ("gsp", "vcg"))
    assert all(gsp[name] >= vcg[name] - 1e-9 for name in SCHEMES)


@pytest.mark.parametrize(("rule", "payments"), [("gsp", [8, 2.5]), ("vcg", [6.5, 2.5])])
def test_two_slots_by_hand(rule, payments):
    bidders = [Bidder("A", 1, 1, 1, value) for value in (5, 10, 8)]
    wins = run_auction(bidders, Scenario(positions=(1, 0.5), rule=rule))["ppa"].wins
    assert [(win.bidder, win.payment) for win in wins] == list(zip([1, 2], payments, strict=True))


def test_the_reserve_sets_the_price_or_stops_the_sale():
    bidders = [Bidder("A", 0.5, 1, 1, 40), Bidder("B", 0.5, 1, 1, 10)]
    assert revenues(bidders, Scenario(reserve=12)) == pytest.approx(dict.fromkeys(SCHEMES, 12))
    assert not any(result.wins for result in run_auction(bidders, Scenario(reserve=21)).values())


def test_a_tie_is_a_fair_lottery():
    bidders = [Bidder("A", 0.5, 1, 1, value) for value in (40, 10, 40, 40)]
    wins = [run_auction(bidders, Scenario(), seed)["ppa"].wins[0] for seed in range(300)]
    assert all(win.tied and win.price == 40 for win in wins)
    assert np.bincount([win.bidder for win in wins]) == pytest.approx([100, 0, 100, 100], abs=25)


@given(st.integers(1, 200), st.integers(1, 11))
def test_highest_agrees_with_sorting(rows, count):
    scores = np.random.default_rng(rows).integers(0, 30, (rows, 20)) / 7
    assert np.array_equal(highest(scores, count) // 20, np.argsort(-scores, axis=0, kind="stable")[:count])


def test_one_impression_is_charged_by_each_scheme():
    def bills(*impression):
        return [charges(*impression, price=10, ctr=0.1)[name].bill for name in ("ppa", "ppc", "ppi")]

    assert bills(0.8, False) == [8, 0, 5]
    assert bills(0.2, True) == [2, 100, 5]
    assert bills(None, True) == bills(float("nan"), True) == [0, 0, 0]
    with pytest.raises(HeedlabError, match="p_noticed"):
        charges(1.2, False)
