"""Results of studies whose conditions differ in a creative, which the estimate cannot see."""

import numpy as np
import pandas as pd
import pytest

from core.results.comparisons import BLIND_TO_CREATIVES, answer, conditions, factors
from core.results.data import Data, Filters, narrow, titled
from core.results.measures import MEASURES, known_measures
from core.results.recognition import recognition
from core.results.sensitivity import sensitivity_gap
from core.studies.design import Design, Questions, Task
from core.studies.factors import FACTOR_PREFIX, Factor, Level
from core.studies.layouts import advice, layouts
from core.studies.questions import Question
from core.studies.stimuli.article import ArticlePage
from core.studies.stimuli.variant import Creative

PEOPLE = 20  # in each condition
BANNER, STICKY = "banner_ad:0", "sticky_ad:0"
RED, BLUE = (Level(name=name, creatives={BANNER: name}) for name in ("red", "blue"))
COLOUR = Factor(name="colour", levels=(RED, BLUE))
TEXT = Factor(name="text", levels=(Level(name="a", stimuli=("a",)), Level(name="b", stimuli=("b",))))
ESTIMATE = MEASURES["estimate"]


def design_with(*varied, steps=None):
    return Design(
        title="T",
        consent="C",
        steps=steps or (Task(text="Go"),),
        stimuli=tuple(ArticlePage(name=name, title=name, body=name) for name in "ab"),
        creatives=tuple(Creative(name=name, file=f"{name}.png") for name in ("red", "blue")),
        factors=varied,
    )


def results_of(design, answers=None, **labels):
    """The estimate is a steady 2 points higher for red, and 30 on the text b. Each label is 1 for blue."""
    rows = pd.DataFrame(
        {"condition": name} | {FACTOR_PREFIX + factor: level for factor, level in cell.level_names.items()}
        for name, cell in design.cells.items()
        for _ in range(PEOPLE)
    )
    is_red, is_b = rows.condition.str.startswith("red"), rows.condition.str.endswith("/ b")
    rows = rows.assign(participant=rows.index.map(str), recording=rows.index, page="", under_spotlight=0)
    slots = rows.assign(slot=BANNER, kind="banner_ad", is_ad=True)
    slots = slots.assign(**{measure.column: np.nan for measure in MEASURES.values()})
    slots["p_noticed"] = 0.4 + 0.02 * is_red + 0.3 * is_b + 0.001 * (rows.index % 2)
    for source, people in labels.items():
        slots[source] = (1.0 * ~is_red).where(rows.index % PEOPLE < people)
    answered = pd.DataFrame() if answers is None else answers
    return Data(None, None, rows, rows, titled(slots), pd.DataFrame(), answered, layouts(design))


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
