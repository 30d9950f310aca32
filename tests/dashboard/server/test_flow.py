from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from msgspec.structs import replace
from sqlalchemy import func, select, update

from core.store import schema
from core.store.studies import get_study, save_design, set_state
from core.store.tables import answers_table, slots_table
from core.studies.design import Ending, Instructions, Questions, Recruitment
from core.studies.questions import Question
from harness.designs import SAMPLE, open_study
from harness.participant import DESKTOP, Participant, batch, visit_events
from harness.server import wait_for
from tests.dashboard.server.stored import people, scored

TASK = SAMPLE.tasks[0]
ENDINGS = {
    name: Ending(code=f"{name.upper()}1", redirect=f"http://127.0.0.1/{name}")
    for name in ("finished", "declined", "screened_out")
}


def test_nothing_is_stored_without_consent(server):
    study = open_study(server.store, **ENDINGS)
    person = Participant(server.url, study.name, PROLIFIC_PID="undecided")
    assert not person.http.cookies
    person.submit(consent="decline")
    assert "DECLINED1" in person.text and person.page.a["href"] == "http://127.0.0.1/declined"
    assert people(server, study).empty


def test_the_code_comes_last_and_the_answer_labels_the_ad(server):
    study = open_study(server.store, **ENDINGS)
    person = Participant(server.url, study.name, PROLIFIC_PID="abc", STUDY_ID="s", SESSION_ID="t").consent()
    while person.page.form or person.on_stimulus:
        assert "FINISHED1" not in person.response.text
        person.step(attention=5)
    assert "FINISHED1" in person.text
    row = people(server, study).iloc[0]
    assert (row.external_id, row.status) == ("abc", "finished")
    assert row.parameters == {"STUDY_ID": "s", "SESSION_ID": "t"}
    assert not scored(server, study).excluded[0]
    slots = slots_table(server.store, study)
    assert slots[slots.is_ad].reported.tolist() == [1] and slots[~slots.is_ad].reported.isna().all()
    assert slots.p_noticed.between(0, 1).all()


@pytest.mark.parametrize(
    ("device", "reason"),
    [({"pointer": "touch"}, "pointer"), ({"width": 700}, "window"), ({"ads_hidden": 1}, "ad_blocker")],
)
def test_screening(server, device, reason):
    study = open_study(server.store, **ENDINGS)
    assert "SCREENED_OUT1" in Participant(server.url, study.name).consent(**device).text
    assert people(server, study)[["status", "reason", "condition"]].to_numpy().tolist() == [
        ["screened_out", reason, ""]
    ]


def test_a_person_takes_part_once_and_resumes_anywhere(server):
    study = open_study(server.store, recruitment=Recruitment(participant="worker", required=True))
    assert Participant(server.url, study.name).response.status_code == 400
    assert Participant(server.url, study.name, worker="{{%PROLIFIC_PID%}}").response.status_code == 400
    tabs = [Participant(server.url, study.name, worker="w1") for _ in range(2)]
    first, second = (tab.consent() for tab in tabs)
    assert first.page.h1 == second.page.h1
    first.to_stimulus()
    elsewhere = Participant(server.url, study.name, worker="w1")
    assert elsewhere.settings["key"] == first.settings["key"] and elsewhere.settings["stream"] == 2
    first.finish()
    assert "Thank you" in Participant(server.url, study.name, worker="w1").text
    assert len(people(server, study)) == 1


def test_the_page_cannot_be_seen_again_after_the_task(server):
    person = Participant(server.url, open_study(server.store).name).consent().to_stimulus()
    person.send(batch(visit_events(), z=True)).raise_for_status()
    assert not person.reload().on_stimulus and person.page.select("[name=q-attention]")
    assert not person.submit(screen=0).on_stimulus
    assert person.response.headers["cache-control"] == "no-store"


def test_simultaneous_arrivals_are_balanced_and_stop_at_the_quota(server):
    study = open_study(server.store, quota=24, stimuli=SAMPLE.stimuli[:4])
    waiting = [Participant(server.url, study.name) for _ in range(30)]
    with ThreadPoolExecutor(15) as pool:
        statuses = Counter(person.response.status_code for person in pool.map(Participant.consent, waiting))
    assert statuses == {200: 24, 409: 6}
    assert people(server, study).groupby(["condition", "stimuli"]).size().tolist() == [2] * 12


def test_an_abandoned_place_is_refilled_and_the_quota_closes_the_study(server):
    study = open_study(server.store, quota=3)
    leaver, *stayers = (Participant(server.url, study.name).consent() for _ in range(3))
    for person in stayers:
        person.finish()
    assert Participant(server.url, study.name).response.status_code == 409
    with server.store.write() as connection:
        connection.execute(update(schema.participants).filter_by(study_id=study.id).values(seen_at=0))
    Participant(server.url, study.name).consent().finish()
    table = people(server, study)
    assert table.status.tolist() == ["abandoned", "finished", "finished", "finished"]
    assert table.condition[1:].nunique() == 3
    assert get_study(server.store, study.name).state == "closed"
    assert "Thank you" in leaver.finish().text


def test_pausing_stops_newcomers_only(server):
    study = open_study(server.store)
    under_way = Participant(server.url, study.name).consent()
    set_state(server.store, study, "paused")
    assert "not open at the moment" in Participant(server.url, study.name).text
    assert "Thank you" in under_way.finish().text


def test_previews_need_the_token_and_never_count(server):
    study = open_study(server.store, quota=1)
    wanted = {"preview": 1, "condition": "display-top-right", "stimulus": SAMPLE.stimuli[2].name}
    person = Participant(server.url, study.name, **wanted)
    assert person.response.status_code == 403
    person.http.get("/", params={"token": server.token})
    person.reload().consent().to_stimulus()
    assert person.page.select('[data-heed-slot="dd_right:0"]')
    assert SAMPLE.stimuli[2].query in person.response.text
    person.finish()
    assert people(server, study).empty and answers_table(server.store, study).empty
    assert get_study(server.store, study.name).state == "open"


def test_an_edit_does_not_reach_those_under_way(server):
    study = open_study(server.store)
    early = Participant(server.url, study.name).consent()
    save_design(server.store, study, replace(SAMPLE, steps=(Instructions(text="<b>New</b> words"), TASK)))
    assert "New" not in early.reload().text
    assert "<b>New</b> words" in Participant(server.url, study.name).consent().text


def test_answers_are_checked_and_a_failed_check_excludes(server):
    questions = (
        Question(id="age", text="Age?", type="number", minimum=18),
        Question(id="words", text="Words?", type="text", minimum=3),
        Question(id="check", text="Pick red", type="check", options=("blue", "red"), correct="red"),
    )
    study = open_study(server.store, steps=(Questions(questions=questions), TASK))
    person = Participant(server.url, study.name).consent().step(age="nan", words="one, two", check="green")
    assert [problem.text for problem in person.page.select(".problem")] == [
        "Please enter a number.",
        "Please enter at least 3 words.",
        "Please pick one of the options.",
    ]
    assert person.page.textarea.text == "one, two"
    person.finish(age="41", words='=a, "b"\r\nc', check="blue")
    answers = answers_table(server.store, study)
    assert answers[answers.recording.isna()].value.tolist() == ["41", '=a, "b"\nc', "blue"]
    assert scored(server, study)[["failed_check", "excluded"]].all(axis=None)


def test_a_participant_chooses_among_unseen_stimuli(server):
    study = open_study(server.store, steps=(replace(TASK, choose=True, count=2),))
    person = Participant(server.url, study.name).consent()
    wanted = SAMPLE.stimuli[1].name
    person.submit(stimulus=wanted).to_stimulus().step().step()
    assert wanted not in [option["value"] for option in person.page.select("[name=stimulus]")]
    person.finish()
    assert sorted(scored(server, study, 2).stimulus) == sorted([wanted, SAMPLE.stimuli[0].name])


def test_a_gap_is_flagged_and_does_not_block_the_code(server):
    study = open_study(server.store, **ENDINGS)
    person = Participant(server.url, study.name).consent().to_stimulus()
    late = person.settings["key"]
    person.send(batch(visit_events()[10:], number=1, z=True)).raise_for_status()
    assert "FINISHED1" in person.submit().finish().text
    assert scored(server, study).missing_batch[0]
    httpx.post(f"{server.url}/c/{late}", json=batch(visit_events()[:10])).raise_for_status()
    wait_for(lambda: not scored(server, study).missing_batch[0])


def test_withdrawing_leaves_no_trace_on_disk(server):
    asked = Questions(questions=(Question(id="why", text="Why?", type="text"),))
    study = open_study(server.store, steps=(TASK, asked))
    person = Participant(server.url, study.name, PROLIFIC_PID="pid-to-forget").consent()
    person.finish(why="answer-to-forget")
    scored(server, study)
    person.http.post(f"{person.response.url}/withdraw").raise_for_status()
    assert person.reload().response.status_code == 404
    assert people(server, study).empty and get_study(server.store, study.name).withdrawn == 1
    with server.store.read() as connection:
        assert (
            connection.scalar(
                select(func.count()).select_from(schema.recordings).filter_by(study_id=study.id)
            )
            == 0
        )
    assert not any(b"to-forget" in file.read_bytes() for file in server.data.glob("heedlab.sqlite*"))


def test_forms_are_bounded_and_need_a_real_token(server):
    link = f"{server.url}/s/{open_study(server.store).name}"
    assert httpx.post(link, content=b"x" * 2_000_000).status_code == 413
    assert httpx.post(link, data={"consent": "agree", "token": "short"} | DESKTOP).status_code == 400
    assert httpx.get(f"{link}/{'x' * 32}").status_code == httpx.get(f"{link}x").status_code == 404
