"""Attentive seconds and their cost, on studies whose seconds are known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.base.errors import HeedlabError
from core.base.intervals import means
from core.base.prediction_powered import corrected_means
from core.recordings.recording import Events, Fixations, Kind, Slots
from core.results.prices import Prices, checked_prices, parse_prices
from core.results.seconds import PER_THOUSAND, RIVALS_TOGETHER, attentive_seconds
from core.results.seconds_figures import seconds_per_thousand
from core.results.summary import summarise
from core.store.studies import get_study
from core.workflows.sharing.snapshots import publish
from tests.core.results.creatives import BANNER, COLOUR, design_with
from tests.core.results.made_up import fill, visit

TOP, BELOW_THE_FOLD = (300, 100, 900, 300), (300, 1500, 900, 1700)


def watched(name, seconds, ad=TOP, kind="dd_top:0", **about):
    """A visit in which the eye tracker saw the ad for so many seconds. A native ad never came into view."""
    x, y = (ad[0] + ad[2]) / 2, (ad[1] + ad[3]) / 2
    gaze = Fixations(*(np.array([value]) for value in (100, x, y, round(1000 * seconds))))
    slots = Slots.fixed({kind: ad, "native_ad:0": (0, 1800, 600, 1900)})
    return visit(name, noticed=None, slots=slots, fixations=gaze, **about)


@pytest.fixture
def data(store):
    """Ten people look for 2 s and ten for 0.4 s. Five more have no eye tracker, and one leaves at once."""
    visits = [watched(n, (2, 0.4)[n % 2], stimulus=("shoes", "hats")[n % 2]) for n in range(20)]
    visits += [replace(watched(n, 1), fixations=None) for n in range(20, 25)]
    brief = Events.of([0, 500], [Kind.MOVE, Kind.END], [0, 0], [0, 0])
    return fill(store, [*visits, replace(watched(25, 1), fixations=None, events=brief)])


def column(section, table, heading):
    found = section.tables[table]
    return dict(zip(found.iloc[:, 0], found[heading], strict=True))


def test_seconds_are_shared_among_all_impressions_that_the_evidence_covers(data):
    section = attentive_seconds(data, "eye", Prices(6))
    by_format = {"All": 600, "Top display ad": 1200, "Native ad": 0}
    assert column(section, "Attentive seconds by format", PER_THOUSAND) == by_format
    assert column(section, "Attentive seconds by page", "Attentive seconds in all") == {
        "All": 24,
        "shoes": 20,
        "hats": 4,
    }
    costs = section.tables["Cost of attention by format"].set_index("Format")
    assert costs.loc["Top display ad", "Cost per thousand attentive seconds"] == 5
    assert costs.loc["Top display ad", "Cost per noticed ad"] == 0.012
    assert costs.loc["All", "Per thousand seconds, low"] < 10 < costs.loc["All", "Per thousand seconds, high"]
    assert costs.loc["Native ad"].filter(like="Cost").isna().all()
    told = " ".join([*section.sentences, *section.notes])
    for words in (
        "get 600 attentive seconds",
        "cost 10.00",
        "costs 0.024",
        "eye tracker's",
        "40 of 52",
    ):
        assert words in told


def test_an_estimate_counts_a_brief_visit(data):
    data = replace(data, slots=data.slots.assign(eye=np.nan, fixation_s=np.nan))
    section = attentive_seconds(data, "estimate", Prices(6))
    ads = data.slots[data.slots.is_ad]
    overall = section.tables["Attentive seconds by format"].iloc[0]
    assert (overall.Impressions, overall.Evidence) == (52, "Estimate")
    assert overall[PER_THOUSAND] == pytest.approx(1000 * ads.attention_s.sum() / 52, abs=0.1)
    noticed = column(section, "Cost of attention by format", "Viewable and noticed (%)")["All"]
    assert noticed == pytest.approx(100 * ads.p_noticed.sum() / 52, abs=0.1)
    assert "an estimated" in section.sentences[0]


def test_labels_correct_seconds_and_costs_as_they_do_the_answer(data):
    """The model sees no gaps between these visits, so the correction comes to the eye tracker's figures."""
    answer, *rest = summarise(data, "estimate", Prices(6)).sections
    section = next(one for one in rest if one.name == "seconds")
    noticed = column(section, "Cost of attention by format", "Viewable and noticed (%)")["Top display ad"]
    assert noticed == pytest.approx(100 * answer.charts[0].bars.rate.max(), abs=2.1)  # the brief visit is 0
    seconds = section.tables["Attentive seconds by format"].set_index("Format")
    assert seconds.loc["Top display ad", PER_THOUSAND] == pytest.approx(1200, rel=0.05)
    assert set(seconds.Evidence) == {"Corrected estimate"} and "corrected estimate" in section.charts[0].axis
    assert "Participants' labels correct the seconds and the share noticed." in section.notes


def test_self_reports_correct_the_share_noticed_and_leave_the_seconds(data):
    reported = data.slots.assign(reported=data.slots.eye, eye=np.nan, fixation_s=np.nan)
    data = replace(data, slots=reported, estimator=replace(data.estimator, label="reported"))
    section = attentive_seconds(data, "estimate", Prices(6))
    costs, seconds = (
        section.tables[f"{kind} by format"] for kind in ("Cost of attention", "Attentive seconds")
    )
    assert costs["Viewable and noticed (%)"].max() == pytest.approx(50, abs=2.1)
    assert (seconds.Evidence[0], costs.Evidence[0]) == ("Estimate", "Estimate; noticed: Corrected estimate")
    assert "The seconds are not corrected by labels" in " ".join(section.notes)


def test_a_glance_at_an_ad_that_was_never_viewable_is_no_attention(store):
    data = fill(store, [watched(n, 2, ad=(TOP, BELOW_THE_FOLD)[n % 2]) for n in range(4)])
    assert (
        column(attentive_seconds(data, "eye"), "Attentive seconds by format", PER_THOUSAND)["Top display ad"]
        == 1000
    )


def test_a_price_belongs_to_its_impressions(data):
    prices = checked_prices(data, *parse_prices(["2", "top display AD = 10"]))
    section = attentive_seconds(data, "eye", prices)
    assert column(section, "Cost of attention by page", "Price per thousand impressions")["hats"] == 6
    assert column(section, "Cost of attention by page", "Cost per thousand attentive seconds")["hats"] == 30
    partly = attentive_seconds(data, "eye", checked_prices(data, None, {"page:hats": 4}))
    costs = column(partly, "Cost of attention by page", "Cost per thousand attentive seconds")
    assert costs == pytest.approx({"All": np.nan, "shoes": np.nan, "hats": 20}, nan_ok=True)
    for texts, cause in [
        (["-1"], "above 0"),
        (["nan"], "above 0"),
        (["4,50"], "such as 4.50"),
        (["2", "3"], "two prices"),
        (["hats=1", "Native ad=2"], "must all be for formats"),
        (["Banner=1"], "has formats: Native ad, Top display ad"),
    ]:
        with pytest.raises(HeedlabError, match=cause):
            checked_prices(data, *parse_prices(texts))


def test_only_measured_seconds_tell_creatives_in_one_slot_apart(store):
    visits = [watched(n, (3, 1)[n % 2], kind=BANNER, condition=("red", "blue")[n % 2]) for n in range(10)]
    data = fill(
        store, [replace(one, slots=Slots.fixed({BANNER: TOP})) for one in visits], design=design_with(COLOUR)
    )
    measured = next(one for one in summarise(data).sections if one.name == "seconds")
    assert column(measured, "Attentive seconds by creative", PER_THOUSAND) == {
        "All": 2000,
        "red": 3000,
        "blue": 1000,
    }
    estimated = attentive_seconds(data, "estimate")
    assert estimated.tables["Attentive seconds by creative"].Creative.tolist() == ["All", "blue or red"]
    assert RIVALS_TOGETHER in estimated.notes


def test_a_share_link_has_the_same_figures_or_none(store):
    """Six people saw the page of hats, but its ad was viewable for only one of them."""
    visits = [watched(n, 1 + n / 10) for n in range(10)]
    visits += [watched(n, 3, ad=TOP if n == 10 else BELOW_THE_FOLD, stimulus="hats") for n in range(10, 16)]
    data = fill(store, visits)
    own = attentive_seconds(data, "eye", Prices(6))
    shared = attentive_seconds(publish(store, get_study(store, data.study.name)).data, "eye", Prices(6))
    assert list(shared.tables) == ["Attentive seconds by format", "Cost of attention by format"]
    for title, table in shared.tables.items():
        shown = table.dropna(axis="columns", how="all")
        pd.testing.assert_frame_equal(shown, own.tables[title][shown.columns])
    # Less the shared rate on the page of shoes, the viewable ads that were noticed are that one person's.
    assert "Cost per thousand attentive seconds" in shown and "Cost per noticed ad" not in shown
    assert shared.sentences[-1].endswith("some costs per noticed ad and seconds by page.")


@pytest.mark.parametrize(("people", "labelled"), [(5, 5), (10, 10), (40, 40), (60, 10)])
def test_intervals_cover_the_mean_of_skewed_seconds_from_repeated_people(people, labelled):
    """Simulated: 2,000 studies of people who each have their own pace and see five ads."""
    rng, shape = np.random.default_rng(0), (2000, people, 5)
    seen = rng.exponential(2, shape) * (rng.random(shape) < 0.5)
    seconds = seen * rng.lognormal(-0.125, 0.5, (*shape[:2], 1))
    study, person, _ = np.indices(shape).reshape(3, -1)
    rows = pd.DataFrame({"study": study, "participant": study * people + person, "s": seconds.ravel()})
    groups = means(rows, "study", "s")
    if labelled < people:  # by a model that runs low, and does not see anyone's pace
        rows = rows.assign(estimate=0.6 * seen.ravel(), s=rows.s.where(person < labelled))
        groups = corrected_means(rows, "study", "estimate", "s", np.inf)
    found = seconds_per_thousand(groups)
    assert 0.935 <= ((found.low <= 1000) & (found.high >= 1000)).mean() <= 0.99


def test_two_people_are_too_few_for_an_interval():
    rows = pd.DataFrame({"by": [*"aabbb"], "participant": range(5), "s": [0.1, 7, 1, 2, 3]})
    assert seconds_per_thousand(means(rows, "by", "s")).high.isna().tolist() == [True, False]


def test_no_share_is_given_of_clicks_that_could_not_be_seen(store):
    framed = replace(Slots.fixed({"ad:0": TOP}), framed=("ad:0",))
    summary = summarise(fill(store, [visit(n, noticed=None, slots=framed) for n in range(3)]))
    funnel = next(one for one in summary.sections if one.name == "funnel")
    assert "The recordings cannot tell how many were clicked." in funnel.sentences
    assert "Clicked" not in [*funnel.tables["Funnel"].Stage, *(figure.title for figure in summary.figures)]


def test_a_stage_that_is_partly_known_says_what_it_is_a_share_of(store):
    plain = Slots.fixed({"ad:0": TOP})
    visits = [
        visit(n, noticed=None, slots=replace(plain, framed=("ad:0",)) if n else plain) for n in range(3)
    ]
    funnel = next(one for one in summarise(fill(store, visits)).sections if one.name == "funnel")
    notes = funnel.charts[0].bars.set_index("group").note
    assert (notes["Served"], notes["Clicked"]) == ("3 ads", "1 of 1")
