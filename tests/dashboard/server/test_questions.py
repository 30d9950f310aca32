"""Questions as scripted participants answer them on a real server."""

import base64
import secrets

import pytest
from msgspec.structs import replace
from sqlalchemy import func, select

from core.base.errors import HeedlabError
from core.results.recognition import recognition
from core.results.summary import summarise
from core.store.schema import labels, recordings
from core.store.tables import answers_table, participants_table, recordings_table, slots_table
from core.studies.design import Design, Questions, Screening, Task
from core.studies.design_file import gather
from core.studies.factors import Factor, Level
from core.studies.questions import Question
from core.studies.stimuli.results import Listing, ResultPage
from core.studies.stimuli.variant import Creative
from core.workflows import building
from core.workflows.results import load_data
from harness.participant import Participant
from harness.pictures import picture
from harness.server import wait_for

FILES = {f"{colour}.png": picture(30, 20, colour) for colour in ("red", "blue", "green", "gold")}
CREATIVES = tuple(Creative(name=name.removesuffix(".png"), file=name) for name in FILES)
PAGES = tuple(
    ResultPage(name=name, query=name, results=(Listing(title="A result"),), ads=(Listing(title="An ad"),))
    for name in ("hats", "caps", "pins")
)
TASK = Task(text="Go")
RECOGNITION = Questions(questions=(Question(id="seen", text="Did you see it?", type="recognition"),))
RED, BLUE = (Level(name=name, creatives={"dd_top:0": name}) for name in ("red", "blue"))


def opened(server, *steps, **settings):
    design = Design(title="T", consent="C", stimuli=PAGES, steps=steps, **settings)
    study = building.create(server.store, f"study-{secrets.token_hex(4)}", gather(design, FILES.get))
    building.open_study(server.store, study)
    return study


def at_questions(server, study):
    person = Participant(server.url, study.name).consent()
    while not person.page.fieldset:
        person.step()
    return person


def pictures_on(person):
    names = {body: name.removesuffix(".png") for name, body in FILES.items()}
    return [names[base64.b64decode(img["src"].partition(",")[2])] for img in person.page.select("img")]


def scored(server, study, count):
    wait_for(lambda: len(recordings_table(server.store, study)) == count)
    return slots_table(server.store, study)


def test_several_pictures_can_be_chosen_within_the_limits(server):
    files = ("red.png", "blue.png", "gold.png")
    question = Question(
        id="like", text="?", type="several", options=("r", "b", "g"), pictures=files, maximum=2
    )
    study = opened(server, TASK, Questions(questions=(question,)))
    person = at_questions(server, study)
    assert pictures_on(person) == ["red", "blue", "gold"]
    assert "Please answer" in person.submit().text
    assert person.page.select_one("legend + .note").get_text(strip=True) == "Please choose at most 2."
    person.submit(**{f"q-like.{n}": "yes" for n in (1, 2, 3)})
    assert "at most 2" in person.page.select_one(".problem").text
    assert len(person.page.select("input[checked]")) == 3
    person.submit(**{"q-like.3": "yes", "q-like.1": "yes", "q-like.9": "yes"})
    assert answers_table(server.store, study).value.tolist() == ["r; g"]


@pytest.mark.parametrize(("answer", "failed"), [({}, 0), ({"q-check": "b"}, 1), ({"q-check": "a"}, 0)])
def test_an_optional_check_fails_only_on_a_wrong_answer(server, answer, failed):
    check = Question(id="check", text="?", type="check", options=("a", "b"), correct="a", required=False)
    study = opened(server, TASK, Questions(questions=(check,)))
    at_questions(server, study).submit(**answer)
    assert participants_table(server.store, study).failed_checks.tolist() == [failed]


@pytest.mark.parametrize("about", ["ad", "native_ad:0"])
def test_an_ad_that_was_not_shown_gets_no_label(server, about):
    question = Question(id="noticed", text="?", type="likert", options=tuple("abcde"), about=about)
    levels = (Level(name="with"), Level(name="without", remove=("ads",)))
    study = opened(server, Task(text="Go", questions=(question,)), conditions=levels)
    for _ in levels:
        Participant(server.url, study.name).consent().finish(noticed="5")
    slots = scored(server, study, 2)
    assert slots[slots.reported.notna()].slot.tolist() == ["native_ad:0"]
    assert count_labels(server.store, study) == 1
    assert len(answers_table(server.store, study)) == 2


def count_labels(store, study):
    query = select(func.count()).select_from(labels.join(recordings)).where(recordings.c.study_id == study.id)
    with store.read() as connection:
        return connection.scalar(query)


def test_recognition_gives_hits_false_alarms_and_labels(server):
    study = opened(server, TASK, RECOGNITION, conditions=(RED, BLUE), creatives=CREATIVES[:3])
    orders = set()
    for _ in range(10):
        person = at_questions(server, study)
        order = pictures_on(person)
        orders.add(tuple(order))
        assert "every picture" in person.submit(**{"q-seen.red": "yes"}).text
        assert pictures_on(person) == order
        person.submit(**{"q-seen.red": "yes", "q-seen.blue": "no", "q-seen.green": "no"}).finish()
    assert len(orders) > 1

    scored(server, study, 10)
    data = load_data(server.store, study)
    labelled = data.slots[data.slots.recognised.notna()]
    assert set(labelled.slot) == {"dd_top:0"}
    assert labelled.groupby("condition").recognised.sum().to_dict() == {"red": 5, "blue": 0}
    assert data.traits.columns.empty
    section = recognition(data)
    table = section.tables["By creative"].set_index("Creative")
    counts = table[["Hits", "Asked when shown", "False alarms", "Asked as a foil"]]
    assert counts.T.to_dict("list") == {"All": [5, 10, 5, 20], "blue": [0, 5, 0, 5], "red": [5, 5, 5, 5]}
    # Everyone says yes to red, shown or not, which is no memory of it.
    assert table.loc["red", "d′"] == 0
    assert "recognised 50%" in section.sentences[1]
    assert "25% of the foils" in section.sentences[1]
    assert summarise(data).sections[0].sentences[0].startswith("“blue” and “red” were recognised equally")


def test_a_creative_that_is_still_to_come_is_not_asked_about_and_foils_can_be_few(server):
    asking = Questions(questions=(replace(RECOGNITION.questions[0], foils=1),))
    factor = Factor(name="colour", within=True, levels=(RED, BLUE))
    study = opened(server, TASK, asking, TASK, factors=(factor,), creatives=CREATIVES)
    person = Participant(server.url, study.name).consent().to_stimulus()
    (shown,) = pictures_on(person)
    asked = set(pictures_on(person.step()))
    assert asked in ({shown, "green"}, {shown, "gold"})


@pytest.mark.parametrize(
    ("steps", "creatives", "message"),
    [
        ((RECOGNITION, TASK), CREATIVES, "none is shown before"),
        ((TASK, RECOGNITION), CREATIVES[:1], "no foil"),
    ],
)
def test_recognition_needs_something_shown_and_a_foil(server, steps, creatives, message):
    with pytest.raises(HeedlabError, match=message):
        opened(server, *steps, conditions=(RED,), creatives=creatives)


@pytest.mark.parametrize(
    ("phones", "pointer", "admitted"),
    [(True, "touch", True), (True, "mouse", False), (False, "touch", False)],
)
def test_a_study_for_phones_still_refuses_a_small_window_on_a_computer(server, phones, pointer, admitted):
    study = opened(server, TASK, screening=Screening(phones=phones))
    person = Participant(server.url, study.name).consent(pointer=pointer, width=390, height=660)
    assert ("Your task" in person.text) == admitted
