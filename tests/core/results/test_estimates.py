"""What the results say of an estimate: its parts, its model's error, and its correction by labels."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from core.base.intervals import differences_of
from core.recordings.estimator import Estimator
from core.recordings.model_error import ModelError
from core.results.comparisons import answer, conditions
from core.results.data import Data, titled
from core.results.estimates import SMALL_GAP_PROVES_LITTLE
from core.results.evidence import group_means, group_rates
from core.results.measures import ESTIMATE, known_measures
from dashboard.charts.results import bars_html

ERROR = ModelError(overall=0.3, kinds={"dd_top": 0.2, "dd_right": 0.2}, group=0.1, place=0.1)
MODEL = Estimator(
    name="mine",
    version="abc",
    label="eye",
    simulated=False,
    errors={"p_noticed": ERROR},
    error_is_measured=True,
)


def group_gaps(*arguments):
    return differences_of(group_means(*arguments))


def study(people=200, labelled=0, source="eye", seed=0, familiar=0, **columns):
    """Two conditions with an ad each. The model says about 70% and 50%, where the truth is 30% and 50%."""
    random, person = np.random.default_rng(seed), np.arange(people)
    top = person % 2 == 0
    estimate = np.where(top, 0.7, 0.5) + random.uniform(-0.25, 0.25, people)
    noticed = random.random(people) < estimate - 0.4 * top
    kind = np.where(top, "dd_top", "dd_right")
    rows = pd.DataFrame({"participant": person, "kind": kind, "condition": kind, "p_noticed": estimate})
    rows = rows.assign(is_ad=True, basis="cursor", p_exposure=np.where(top, estimate - 0.06, estimate + 0.03))
    rows = rows.assign(eye=np.nan, reported=np.nan, recognised=np.nan, spotlight=np.nan, familiar=familiar)
    rows = rows.assign(**{source: np.where(person < labelled, noticed, np.nan)}, **columns)
    rows["slot"] = rows.kind + ":0"
    return Data(None, None, rows, rows, titled(rows), pd.DataFrame(), estimator=MODEL)


def width(table):
    return (table.high - table.low).iloc[0]


def test_a_huge_study_keeps_the_models_error_and_what_groups_share_cancels():
    data = study(40_000, p_noticed=0.5 + np.linspace(-0.01, 0.01, 40_000))

    def expected(*parts, of_rate=False):
        plain = 2 * 1.96 * 0.25 * np.sqrt(np.square(parts).sum())
        return pytest.approx(
            plain / np.hypot(1, plain) if of_rate else plain, rel=0.002
        )  # Wilson's, at a half

    assert width(group_rates(data, data.slots, "format", "p_noticed")) == expected(
        0.3, 0.2, 0.1, 0.1, of_rate=True
    )
    assert width(group_gaps(data, data.slots, "format", "p_noticed")) == expected(*[0.2, 0.1, 0.1] * 2)
    one_kind = data.slots.assign(kind="dd_top")
    assert width(group_gaps(data, one_kind, "condition", "p_noticed")) == expected(*[0.1, 0.1] * 2)
    by_touch = one_kind.assign(basis=np.where(one_kind.condition == "dd_top", "exposure", "cursor"))
    assert width(group_gaps(data, by_touch, "condition", "p_noticed")) == expected(0.35, *[0.1, 0.1] * 2)
    measured = data.slots.assign(eye=data.slots.p_noticed)
    assert width(group_rates(data, measured, "format", "eye")) < 0.001


def test_an_estimate_is_shown_as_exposure_plus_the_cursor():
    section = answer(study(p_noticed=[0.7, 0.5] * 100, p_exposure=[0.64, 0.53] * 100), ESTIMATE)
    assert (
        "Exposure alone (place, size and time on screen) predicts 64% for the top display ad and 53% for the "
        "right display ad. The cursor adds 6 points to the first and takes 3 points off the second."
    ) in section.notes
    assert section.tables["By format"]["The cursor adds (points)"].tolist() == [6, -3]
    drawn = BeautifulSoup(bars_html(section.charts[0]), "lxml")
    key = [name.text for name in drawn.select(".bars-key span")]
    assert key == ["Exposure alone", "The cursor adds", "The cursor takes off"]
    assert [(*part["class"], part["style"]) for part in drawn.select(".bar-rail > :not(.bar-interval)")] == [
        ("bar-exposure", "left:0.0%;width:64.0%"),
        ("bar-added", "left:64.0%;width:6.0%"),
        ("bar-exposure", "left:0.0%;width:50.0%"),
        ("bar-taken", "left:50.0%;width:3.0%"),
    ]
    assert not answer(study(p_exposure=np.nan), ESTIMATE).charts[0].parts  # a model that needs a cursor


@settings(max_examples=25)
@given(st.integers(0, 2**32), st.sampled_from([0, 40]))
def test_the_parts_in_the_sentence_add_up_to_the_bars(seed, labelled):
    section = answer(study(60, labelled, seed=seed), ESTIMATE)
    told = next(sentence for sentence in section.notes if sentence.startswith("Exposure alone"))
    table = section.tables["By format"]
    assert list(map(float, re.findall(r"([\d.]+)%", told))) == table["Exposure alone (%)"].tolist()
    steps = table.filter(["The cursor adds (points)", "Labels add (points)"])
    for which, of_bar in zip(("the first", "the second"), steps.to_numpy(), strict=True):
        said = re.findall(rf"(adds|takes) ([\d.]+) points? (?:to|off) (?:{which}|each)", told)
        signed = [float(points) if verb == "adds" else -float(points) for verb, points in said]
        assert signed == [step for step in of_bar if step]
    totals = table["Exposure alone (%)"] + steps.sum(axis=1)
    assert totals.tolist() == pytest.approx(table["Estimated as noticed (%)"].tolist())


def test_a_small_gap_in_the_estimates_is_never_read_as_no_difference():
    data = study(20_000, p_noticed=0.5 + np.tile([0.02, 0, 0.01, -0.01], 5000))
    compared = conditions(data, ESTIMATE)
    assert compared.sentences[0] == "The estimate cannot tell whether the conditions differ."
    assert SMALL_GAP_PROVES_LITTLE in compared.sentences
    assert "could be chance or the model's error" in compared.sentences[1]
    for tied in (data, study(p_noticed=0.5)):
        assert SMALL_GAP_PROVES_LITTLE in answer(tied, ESTIMATE).sentences


def test_labels_of_the_models_kind_put_a_wrong_headline_right():
    assert answer(study(3000), ESTIMATE).sentences[0].startswith("The top display ad was noticed most")
    section = answer(study(3000, labelled=600), ESTIMATE)
    assert section.sentences[0].startswith("The right display ad was noticed most")
    assert "corrected by the eye-tracked labels of 600 participants" in " ".join(section.sentences)
    bars = section.charts[0].bars
    assert ((bars.low < [0.5, 0.3]) & (bars.high > [0.5, 0.3])).all()
    assert bars.note.tolist() == ["1,500 people, 300 with labels"] * 2
    assert "rests on the labels of 12 participants" in answer(study(3000, labelled=24), ESTIMATE).caution


@pytest.mark.parametrize(
    ("data", "is_explained"),
    [
        (study(labelled=100, source="reported"), False),
        (study(labelled=100, familiar=1), False),
        (study(labelled=19), True),  # nine in one group
        (study(labelled=100, basis=["cursor"] * 150 + ["exposure"] * 50), True),  # no phone has a label
        (study(labelled=100, condition=["lab"] * 100 + ["online"] * 100), True),
    ],
)
def test_labels_that_cannot_stand_for_the_rest_correct_nothing(data, is_explained):
    section = answer(data, ESTIMATE)
    assert section.charts[0].bars.rate.tolist() == pytest.approx(
        data.slots.groupby("kind").p_noticed.mean()[::-1]
    )
    assert ("not corrected by eye-tracked labels" in " ".join(section.sentences)) == is_explained


def test_where_everyone_has_the_labels_that_the_model_predicts_they_lead():
    assert known_measures(study(labelled=200)) == ["eye", "estimate"]
    assert known_measures(study(labelled=199)) == ["estimate", "eye"]
    assert known_measures(study(labelled=200, source="reported")) == ["estimate", "reported"]


def test_a_card_without_an_error_is_said_to_lack_it():
    data = replace(study(), estimator=replace(MODEL, error_is_measured=False))
    assert answer(data, ESTIMATE).notes[-1].endswith("so the intervals make a wide allowance.")
