from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.auctions.bids import example_bids, read_bids
from core.auctions.replay import replay
from core.auctions.scenario import Scenario
from core.auctions.schemes import SCHEMES
from core.auctions.study import click_rate, slot_attention, study_estimates, study_positions
from core.base.errors import HeedlabError
from core.base.money import money
from core.base.tables import to_csv
from core.results.privacy import Clearance
from core.store.recordings import set_decision
from core.workflows.auctions import impressions
from core.workflows.results import load_data
from tests.core.auctions.studies import priced_study

ADS = pd.DataFrame(
    {
        "recording": ["a", "b", "c", "a"],
        "condition": "",
        "stimulus": ["shoes", "hats", "hats", "shoes"],
        "slot": ["native_ad:0"] * 3 + ["dd_top:0"],
        "kind": ["native_ad"] * 3 + ["dd_top"],
        "format": ["Native ad"] * 3 + ["Top display ad"],
        "slot_name": ["Native ad 1"] * 3 + ["Masthead"],
        "p_noticed": [0.8, 0.4, np.nan, 0.1],
        "clicked": [1, 0, 1, np.nan],
    }
)


def billed(table, ads=ADS, **settings):
    return replay(ads, read_bids(table.encode(), "bids.csv"), Scenario(**settings))


def test_each_impression_is_billed_at_the_runner_ups_price_and_none_without_an_estimate():
    result = billed("advertiser,bid\nAcme,30\nBolt,10\nCogs,5")
    assert result.bills.ppa_bill.tolist() == pytest.approx([8, 4, 0, 1])
    assert result.bills.ppc_bill.tolist() == pytest.approx([20, 0, 0, np.nan], nan_ok=True)
    assert result.bills.ppi_bill.tolist() == pytest.approx([6, 6, 0, 1])
    assert result.totals.ppa_bill.tolist() == pytest.approx([13, 0, 0])
    assert result.totals.ppc_impressions.tolist() == [3, 0, 0]
    assert "no estimate, so never billed: 1 of 4" in result.notes[0]


def test_the_bills_follow_the_columns_that_they_always_followed():
    bills = billed("advertiser,bid\nAcme,30", ADS.assign(basis="cursor", impression=[1, 1, 1, 2])).bills
    assert "clicked,ppa_advertiser" in ",".join(bills)
    assert bills.iloc[-1, -3:].to_dict() == {"basis": "cursor", "impression": 2, "slot_name": "Masthead"}


def test_an_advertisers_most_exact_bid_counts():
    result = billed(
        "advertiser,bid,slot,stimulus\nAcme,30,,\nAcme,2,dd_top,\nBolt,10,,\nBolt,40,native_ad:0,hats\nCogs,9,x:1,"
    )
    assert result.bills.ppa_advertiser.dropna().tolist() == ["Acme", "Bolt", "Bolt"]
    assert result.bills.ppa_price.dropna().tolist() == [10, 30, 2]
    assert "The bid on line 6 was not used: none of these ads has the slot “x:1”." in result.notes
    assert result.bids.slot.tolist() == ["", "Top display ad", "", "Native ad 1", "x:1"]
    assert result.bids.impressions.tolist() == [2, 1, 2, 1, 0]


@pytest.mark.parametrize(
    ("column", "typed", "won"),
    [
        *(
            ("slot", typed, 2)
            for typed in ("Native ad", "NATIVE  ADS", "native_ad", "Native ad 1", "Native_Ad:0")
        ),
        *(("slot", typed, 1) for typed in ("masthead", "Top display ad 1", "dd_top:0")),
        ("Format", "Top display ad", 1),
        ("Page", "Hats", 1),
        ("stimulus", "shoes", 2),
    ],
)
def test_a_bid_may_name_its_place_in_the_screens_words(column, typed, won):
    result = billed(f"advertiser,bid,{column},Notes\nAcme,30,{typed},call Jo\nBolt,10,,")
    assert result.totals.ppa_impressions.tolist() == [won, 3 - won]
    assert (result.bids.why_unused == "").all()


def test_pages_that_differ_only_in_capitals_are_told_apart():
    ads = ADS.assign(stimulus=["/a", "/A", "/A", "/a"])
    result = billed("advertiser,bid,page\nAcme,30,/A\nBolt,10,", ads)
    assert result.totals.ppa_impressions.tolist() == [1, 2]


def test_a_bill_per_click_is_not_known_where_the_clicks_are_not():
    result = billed("advertiser,bid,slot\nAcme,30,native_ad\nBolt,20,\nCogs,10,")
    assert result.totals.ppc_bill.tolist() == pytest.approx([40, np.nan, 0], nan_ok=True)
    assert (result.revenue["ppc"].total, str(result.revenue["ppc"])) == (None, "at least 40.00")
    assert str(billed("advertiser,bid\nA,3\nB,2", ADS.assign(clicked=np.nan)).revenue["ppc"]) == "not known"
    assert (
        click_rate(ADS) == pytest.approx(1 / (0.8 + 0.4)) and click_rate(ADS.assign(clicked=np.nan)) is None
    )


@pytest.mark.parametrize(
    ("table", "reserve", "headline"),
    [
        ("advertiser,bid\nA,20", 0, "Billed for 3 impressions"),
        ("advertiser,bid\nA,20", 3, "Billed for 2 of 3 impressions"),
        ("advertiser,bid\nA,20", 50, "Nothing was sold, of 3 impressions"),
        ("advertiser,bid,ppi\nA,20,9", 3, "Billed for 2 to 3 of 3 impressions, depending on the scheme"),
    ],
)
def test_the_headline_counts_what_was_sold(table, reserve, headline):
    result = billed(table, ADS.dropna(subset="p_noticed"), reserve=reserve)
    assert result.headline == headline
    assert any("reached the reserve" in note for note in result.notes) == bool(reserve)


def test_small_sums_keep_their_digits():
    assert str(billed("advertiser,bid\nA,0.004\nB,0.003").revenue["ppa"]) == "0.0039"
    assert list(map(money, [0, 1234.5, 0.05, 0.004123, 4e-7])) == [
        "0.00",
        "1,234.50",
        "0.05",
        "0.00412",
        "0.0000004",
    ]


def test_own_bids_and_attention_change_the_winner():
    first = billed("advertiser,bid,bid_ppc,attention\nAcme,30,1,0.2\nBolt,10,,0.8").bills.iloc[0]
    assert [first[f"{name}_advertiser"] for name in SCHEMES] == ["Acme", "Bolt", "Bolt", "Bolt"]
    assert [first[f"{name}_price"] for name in SCHEMES] == pytest.approx([10, 1, 6, 7.5])


def test_a_lone_bidder_pays_the_reserve_and_bias_moves_the_bill():
    result = billed("advertiser,bid\nAcme,20", reserve=3, bias=0.5)
    assert result.bills.ppi_bill.tolist() == pytest.approx([3, 3, 0, 0])
    assert result.bills.ppa_bill.tolist() == pytest.approx([5, 3, 0, 0])
    assert any("one bidder" in note for note in result.notes)


def test_ties_are_drawn_for_each_impression():
    many, table = pd.concat([ADS[:1]] * 900, ignore_index=True), "advertiser,bid\nA,5\nB,5\nC,1\nD,5"
    assert billed(table, many).totals.ppa_impressions.tolist() == pytest.approx([300, 300, 0, 300], abs=45)
    assert billed(table, many).has_ties and not billed("advertiser,bid\nA,5\nB,1\nC,1", many).has_ties


def test_a_spreadsheets_file_reads_as_a_clean_one():
    saved = "\ufeffOur bids\r\n\r\nBidder; Bid \r\nAcme;30,5\r\n;\r\nBolt;10\r\n"
    pd.testing.assert_frame_equal(billed(saved).totals, billed("advertiser,bid\nAcme,30.5\nBolt,10").totals)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("advertiser,bid\n", "has no bids"),
        ("advertiser,cost\nA,1", "no column called 'bid'"),
        ("advertiser,bid\nA,1\nB,-2", "line 3: 'bid' is below 0"),
        ("advertiser,bid\nA,", "line 2: 'bid' has no value"),
        ("advertiser,bid\nA b,1\na  B,2", "line 3: this advertiser already has a bid"),
        ("advertiser,bid,attention\nA,1,40", "'attention' must be"),
        ("advertiser,bid,slot\nA,1,banner", "No bid is for an ad in this study. On line 2, none .* “banner”"),
        ("advertiser,bid,device\nA,1,phone", "has a column 'device', which a replay cannot use"),
        ("advertiser,bid,page,stimulus\nA,1,hats,shoes", "has a column 'page'"),
        ("advertiser,bid,slot\nA,1,Masthead\nA,2,dd_top:0", "line 3: this advertiser already has a bid"),
    ],
)
def test_bad_bids_are_refused_with_the_cause(table, cause):
    with pytest.raises(HeedlabError, match=cause):
        billed(table)


def test_a_studys_ads_are_chosen_by_condition_and_group(store):
    study, first = priced_study(store)
    set_decision(store, study, ["visit-0"], "exclude")
    data = load_data(store, study)
    ads = impressions(data, "bright", "gender=female")
    assert sorted(study_estimates(ads)) == pytest.approx(sorted([*first[2:20:2], *first[2:20:2] / 2]))
    means = slot_attention(ads, 2)
    assert study_positions(means) == pytest.approx((1, 0.5))
    assert study_estimates(ads, means) == pytest.approx(first[2:20:2])
    assert billed(to_csv(example_bids(ads)).decode(), ads).totals.ppa_impressions.tolist() == [9, 9, 0]
    with pytest.raises(HeedlabError, match="slots is 3"):
        slot_attention(ads, 3)
    with pytest.raises(HeedlabError, match="It has: bright, plain"):
        impressions(data, "dull")
    with pytest.raises(HeedlabError, match="no group called"):
        impressions(replace(data, clearance=Clearance()), group="gender=female")
