"""Results of studies whose conditions differ in a creative, which the estimate cannot see."""

import numpy as np
import pandas as pd
import pytest

from core.results.comparisons import BLIND_TO_CREATIVES, answer, conditions, factors
from core.results.data import Filters, narrow
from core.results.measures import MEASURES, known_measures
from core.results.recognition import recognition
from core.results.sensitivity import sensitivity_gap
from core.studies.design import Questions, Task
from core.studies.factors import Factor, Level
from core.studies.layouts import advice
from core.studies.questions import Question
from tests.core.results.creatives import (
    COLOUR,
    PEOPLE,
    RED,
    STICKY,
    TEXT,
    design_with,
    results_of,
)

ESTIMATE = MEASURES["estimate"]


def test_the_estimate_names_no_winner_and_no_tie_between_creatives():
    data = results_of(design_with(COLOUR))
    section = answer(data, ESTIMATE)
    assert section.sentences[0] == BLIND_TO_CREATIVES
    assert section.charts[0].bars.group.tolist() == ["red or blue"]
    assert "Differences" not in section.tables
    assert conditions(data, ESTIMATE) is None
    assert "red or blue" not in answer(narrow(data, Filters(("red",))), ESTIMATE).sentences[0]


def test_the_estimate_still_compares_the_other_factor():
    data = results_of(design_with(COLOUR, TEXT))
    assert answer(data, ESTIMATE).sentences[0].startswith("The condition “red / b or blue / b” was noticed")
    assert len(conditions(data, ESTIMATE).tables["Differences"]) == 1
    colour, text = factors(data, ESTIMATE)
    assert (colour.sentences[0], colour.charts) == (BLIND_TO_CREATIVES, [])
    assert text.sentences[0] == "The two levels differ clearly."


def test_results_lead_with_the_labels_that_cover_the_most_people():
    data = results_of(design_with(COLOUR), eye=2, reported=PEOPLE)
    assert known_measures(data) == ["reported", "eye", "estimate"]
    assert answer(data, MEASURES["reported"]).sentences[0].startswith("The condition “blue” was noticed most")
    assert known_measures(results_of(design_with(TEXT), reported=PEOPLE))[0] == "estimate"


def test_a_creative_that_only_looks_familiar_does_not_win():
    """Everyone says yes to red. Blue has fewer hits, and no false alarms."""
    answers = pd.DataFrame(
        {
            "participant": str(person),
            "recording": person,
            "creative": creative,
            "was_shown": (person < PEOPLE) == (creative == "red"),
            "said_seen": creative == "red" or person >= PEOPLE + 2,
        }
        for person in range(2 * PEOPLE)
        for creative in ("red", "blue")
    )
    section = recognition(results_of(design_with(COLOUR), answers))
    assert section.charts[0].bars.set_index("group").rate.to_dict() == pytest.approx(
        {"red, shown": 1, "red, not shown": 1, "blue, shown": 0.9, "blue, not shown": 0, "All foils": 0.5}
    )
    lead, how_sure, *_ = section.sentences
    assert lead == "“blue” was recognised best, with a d′ of 3.16 against 0.00 for “red”."
    assert how_sure.startswith("That gap is unlikely to be chance")


def test_equally_memorable_creatives_seldom_differ_clearly():
    random, people, studies = np.random.default_rng(0), 60, 200
    clear = 0
    for _ in range(studies):
        readiness, saw_red = random.uniform(-0.2, 0.2, people), np.arange(people) % 2 == 0
        red, blue = (
            pd.DataFrame({"participant": range(people), "was_shown": shown}).assign(
                said_seen=random.random(people) < 0.25 + 0.4 * shown + readiness
            )
            for shown in (saw_red, ~saw_red)
        )
        gap = sensitivity_gap(red, blue, comparisons=1)
        clear += not gap.low <= 0 <= gap.high
    assert 0 < clear / studies < 0.08


NOTICED = Question(id="noticed", text="?", type="likert", options=tuple("abcde"), about="ad")
SEEN = Question(id="seen", text="?", type="recognition")
PLACES = Factor(name="place", levels=(RED, Level(name="low", creatives={STICKY: "red"})))


@pytest.mark.parametrize(
    ("design", "is_advised"),
    [
        (design_with(COLOUR), True),
        (design_with(COLOUR, TEXT), True),
        (design_with(PLACES), False),
        (design_with(TEXT), False),
        (design_with(COLOUR, steps=(Task(text="Go", questions=(NOTICED,)),)), False),
        (design_with(COLOUR, steps=(Task(text="Go"), Questions(questions=(SEEN,)))), False),
    ],
)
def test_a_measure_is_suggested_only_where_creatives_need_one(design, is_advised):
    assert len(list(advice(design))) == is_advised
