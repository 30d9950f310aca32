"""Over random studies and filters, what the sentences claim is read back and checked against their tables."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.results.comparisons import answer, conditions
from core.results.data import Data, Filters, narrow, titled
from core.results.gaps import how_sure
from core.results.groups import breakdowns
from core.results.measures import MEASURES
from core.results.words import listed, percent

KINDS = ["native_ad", "dd_top", "dd_right", "video_ad"]
GAP = r"(about \d+|under one|\d+\.\d) percentage points?"


def random_study(random):
    """Groups are of very different sizes, and rates of 0, 1 and ties are common."""
    size = random.choice([3, 8, 20, 60, 200])
    kind = random.choice(len(KINDS), size, p=random.dirichlet(np.full(len(KINDS), 0.8)))
    chance = random.choice([0, 0, 0.3, 0.6, 1], len(KINDS))[kind]
    people = pd.Index([f"who-{n}" for n in range(size)], name="participant")
    slots = pd.DataFrame({"participant": people, "kind": np.array(KINDS)[kind], "is_ad": True, "page": ""})
    slots = slots.assign(
        slot=slots.kind + ":0", condition=slots.kind, reported=1.0 * (random.random(size) < chance)
    )
    groups = np.where(random.random(size) < 0.7, kind, random.integers(0, 4, size))
    traits = pd.DataFrame({"age": pd.Categorical(np.array(list("abcd"))[groups])}, people)
    data = Data(None, None, slots, slots, titled(slots), traits)
    return narrow(data, Filters(traits=(("age", tuple(random.choice(list("abcd"), 3))),)))


def assert_gap(words, points):
    if words == "under one":
        assert points < 1
    else:
        assert abs(float(words.removeprefix("about ")) - points) <= (0.5 if "about" in words else 0.051)


def named_in(sentence, bars):
    return bars[[f"the {group.lower()}" in sentence.lower() for group in bars.group]]


@settings(max_examples=120)
@given(st.integers(0, 2**32))
def test_sentences_are_true_of_their_tables(seed):
    data, measure = random_study(np.random.default_rng(seed)), MEASURES["reported"]
    if data.slots.format.nunique() < 2:
        return
    section = answer(data, measure)
    bars, (lead, *rest) = section.charts[0].bars, section.sentences
    field = bars[bars.people >= 5] if "with 5 or more participants" in lead else bars
    best = field[np.isclose(field.rate, field.rate.max())]
    assert f"self-reported {percent(best.rate.iloc[0])} of the time" in lead
    if "noticed most" in lead:
        assert len(best) == 1 and best.rate.iloc[0] > 0 and named_in(lead, bars).equals(best)
        pair = section.tables["Differences"].set_index(["Higher", "Lower"])
        pair = pair.loc[best.group.iloc[0], named_in(rest[0], bars).group.iloc[0]]
        assert_gap(re.search(GAP, rest[0])[1], pair["Difference (points)"])
        assert (
            ("unlikely to be chance" in rest[1])
            == (pair.Verdict == "Clear difference")
            == ("but" not in lead)
        )
    elif " tie: " in lead:
        assert len(best) > 1 and named_in(lead, bars).equals(best)
    else:
        assert lead.startswith("No format is ahead") and len(best) == len(bars)
    for sentence in rest:
        if "noticed least" in sentence:
            assert named_in(sentence, bars).equals(bars[np.isclose(bars.rate, bars.rate.min())])

    compared = conditions(data, measure)
    pairs = compared.tables["Differences"].set_index(["Higher", "Lower"])
    for higher, words, lower, verdict in re.findall(
        f"“(\\w+)” is {GAP} above “(\\w+)”, (a clear)?", " ".join(compared.sentences)
    ):
        pair = pairs.loc[higher, lower]
        assert_gap(words, pair["Difference (points)"])
        assert pair["Difference (points)"] > 0 and bool(verdict) == (pair.Verdict == "Clear difference")

    # Gaps within conditions have their own test, in test_effects.py.
    by_age = breakdowns(replace(data, slots=data.slots.assign(condition="")), measure)
    rates = by_age.charts[0].bars.set_index("group").rate
    for higher, words, lower in re.findall(f"“(\\w+)” is {GAP} above “(\\w+)”", by_age.sentences[0]):
        assert_gap(words, round(100 * (rates[higher] - rates[lower]), 1))


@pytest.mark.parametrize(
    ("share", "words"), [(0, "0%"), (0.0001, "<1%"), (0.005, "<1%"), (0.9999, ">99%"), (1, "100%")]
)
def test_a_percentage_is_never_none_or_all_unless_it_is(share, words):
    assert percent(share) == words


def test_an_interval_without_zero_is_not_given_as_the_reason_why_a_gap_could_be_chance():
    pair = pd.Series({"people": 24, "low": 0.06, "high": 0.51, "p": 0.15})
    assert how_sure(pair, 15) == (
        "Among 15 comparisons, that gap could be chance (p = 0.15), although its own 95% interval is 6 to 51 "
        "points."
    )


def test_names_that_run_from_right_to_left_keep_their_place_in_a_list():
    assert listed(["أحمر", "café", "כחול"]) == "\u2068أحمر\u2069, café and \u2068כחול\u2069"
