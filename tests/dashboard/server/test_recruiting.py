"""People who come by a platform's link: who they are, where they are put, how they leave and who is paid."""

import httpx
import pytest
from msgspec.structs import replace

from core.base.errors import HeedlabError
from core.recordings.recording import Kind
from core.store.recordings import set_decision
from core.store.studies import get_study, save_design, set_state
from core.store.tables import answers_table, recordings_table, slots_table
from core.store.visits import Visit, start_visit
from core.studies.design import ENDINGS, Ending, Questions, Recruitment
from core.studies.factors import Factor, Level
from core.studies.questions import Question
from core.workflows import building
from core.workflows.balance import group_table
from core.workflows.payments import find_people, ids_to_approve, payment_table
from core.workflows.standing import standing_of
from harness.designs import SAMPLE, open_study
from harness.participant import Participant, batch
from tests.dashboard.server.stored import people, scored

CODES = {way: Ending(code=f"{way.upper()}1", redirect=f"http://127.0.0.1/{way}") for way in ENDINGS}
TASK = SAMPLE.tasks[0]
WITHIN = {
    "conditions": (),
    "factors": (Factor(name="format", within=True, levels=SAMPLE.conditions),),
    "steps": (replace(TASK, count=3),),
}


def arrive(server, study, pid="", **link):
    return Participant(server.url, study.name, PROLIFIC_PID=pid, **link)


def test_people_with_one_unfilled_placeholder_are_different_people(server):
    study = open_study(server.store, **CODES)
    arrive(server, study, "${e://Field/PID}").consent().finish()
    second = arrive(server, study, "${e://Field/PID}")
    assert "FINISHED1" not in second.text
    second.consent()
    assert people(server, study).external_id.isna().tolist() == [True, True]


def test_an_id_alone_neither_erases_nor_reveals_the_token(server):
    study = open_study(server.store, **CODES)
    waiting = arrive(server, study, "known")
    owner = arrive(server, study, "known").consent()
    token = owner.response.url.path.rpartition("/")[2]
    for other in (waiting.consent(), arrive(server, study, "known").finish()):
        replies = [*other.response.history, other.response]
        assert not any(token in reply.text + str(reply.headers) for reply in replies)
        assert not other.page.select("a[href*=withdraw]") and not other.http.cookies
    assert "FINISHED1" in other.text  # someone who only changed browsers is not stuck
    assert owner.http.get(f"/s/{study.name}", params={"PROLIFIC_PID": "known"}).url.path.endswith(token)


def test_where_the_link_had_more_than_an_id_it_takes_the_whole_link_to_go_on(server):
    study = open_study(server.store)
    arrive(server, study, "known", STUDY_ID="s", SESSION_ID="secret").consent()
    assert arrive(server, study, "known", STUDY_ID="s").response.status_code == 403
    assert arrive(server, study, "known", STUDY_ID="s", SESSION_ID="guess").response.status_code == 403
    assert "Your task" in arrive(server, study, "known", STUDY_ID="s", SESSION_ID="secret").text


def test_consent_counts_only_for_the_words_that_were_shown(server):
    study = open_study(server.store)
    early, unaffected = arrive(server, study), arrive(server, study)
    save_design(server.store, study, replace(SAMPLE, quota=9))
    assert "Your task" in unaffected.consent().text
    save_design(server.store, study, replace(SAMPLE, consent="We also sell your data."))
    assert "We also sell" in early.consent().text and "was changed" in early.text
    assert len(people(server, study)) == 1
    assert "Your task" in early.consent().text


def test_a_replacement_takes_the_place_of_whoever_has_been_silent_longest(server):
    study = open_study(server.store, quota=3, **WITHIN)
    first, _, third = (arrive(server, study, pid).consent() for pid in ("first", "returned", "third"))
    first.step()
    third.step()
    assert arrive(server, study).response.status_code == 409
    for person in (arrive(server, study, "replacement").consent(), first, third):
        assert "Thank you" in person.finish().text
    sequences = people(server, study).set_index("external_id").sequence
    assert sequences.replacement == sequences.returned and set(sequences) == {0, 1, 2}
    assert get_study(server.store, study.name).state == "closed"


def test_every_way_of_leaving_has_its_code_and_link(server):
    study = open_study(server.store, quota=1, recruitment=Recruitment(replaces=False), **CODES)

    def assert_left(person, way):
        assert f"{way.upper()}1" in person.text and person.page.a["href"] == f"http://127.0.0.1/{way}"

    late, inside = arrive(server, study, "late"), arrive(server, study, "inside").consent()
    assert_left(late.consent(), "full")
    for state in ("paused", "closed"):
        set_state(server.store, study, state)
        assert_left(arrive(server, study, "later"), state)
    assert_left(inside._show(inside.http.post(f"{inside.response.url}/withdraw")), "withdrawn")


def test_without_a_code_people_are_told_what_to_do(server):
    study = open_study(server.store)
    set_state(server.store, study, "closed")
    assert "go back there and return the study" in arrive(server, study, "sent").text


def test_a_corrected_code_reaches_those_under_way_and_those_who_look_again(server):
    study = open_study(server.store, finished=Ending(code="TYPO"))
    done, under_way = arrive(server, study).consent().finish(), arrive(server, study).consent()
    save_design(server.store, study, replace(SAMPLE, finished=Ending(code="RIGHT")))
    assert "RIGHT" in under_way.finish().text and "RIGHT" in done.reload().text


def test_the_list_of_whom_to_pay_and_the_counts(server):
    check = Question(id="check", text="Pick red", type="check", options=("red", "blue"), correct="red")
    study = open_study(server.store, steps=(TASK, Questions(questions=(check,))))
    assert group_table(server.store, study, people(server, study)).Finished.tolist() == [0, 0, 0]
    assert payment_table(server.store, study).empty
    arrive(server, study, "declines").submit(consent="decline").reload()
    arrive(server, study, "good", SESSION_ID="Abc").consent().finish()
    assert sorted(group_table(server.store, study, people(server, study)).Finished) == [0, 0, 1]
    arrive(server, study, "careless").consent().finish(check="blue")
    arrive(server, study, "me,my-friend").consent().finish()
    arrive(server, study, "slow").consent()
    scored(server, study, 3)
    table = payment_table(server.store, study)
    assert table.Verdict.tolist() == ["Under way", "Pay", "Check first", "Pay"]
    assert table.loc[2, ["Failed checks", "Flags"]].tolist() == [1, "Failed an attention check"]
    assert ids_to_approve(table) == ["good"] and ids_to_approve(table, True) == ["careless", "good"]
    assert find_people(table, " CARE")["Platform ID"].tolist() == ["careless"]
    assert find_people(table, "abc")["SESSION_ID (link)"].tolist().count("Abc") == 1
    assert get_study(server.store, study.name).declined == 1


def test_practice_is_in_no_table(server):
    check = Question(id="check", text="Pick red", type="check", options=("blue", "red"), correct="red")
    first = SAMPLE.stimuli[0].name
    practice = replace(TASK, practice=True, stimuli=(first,), questions=(*TASK.questions, check))
    study = open_study(server.store, **WITHIN | {"steps": (practice, *WITHIN["steps"])})
    person = arrive(server, study).consent()
    assert "does not count" in person.text
    person.finish()
    recordings = scored(server, study, 3)
    assert recordings.trial.tolist() == [1, 2, 3] and not recordings.excluded.any()
    assert sorted(recordings.factor_format) == sorted(level.name for level in SAMPLE.conditions)
    assert first not in set(slots_table(server.store, study).stimulus)
    assert answers_table(server.store, study).question.tolist() == ["attention"] * 3


def test_renaming_a_condition_and_a_page_keeps_their_cells_whole(server):
    pages = SAMPLE.stimuli[:2]
    study = open_study(server.store, stimuli=pages)
    for _ in range(3):
        arrive(server, study).consent().finish()
    under_way = arrive(server, study).consent().to_stimulus()
    native, top, right = SAMPLE.conditions
    swapped = (replace(native, name="new"), replace(top, name=right.name), replace(right, name=top.name))
    renamed = replace(SAMPLE, conditions=swapped, stimuli=(replace(pages[0], name="other"), pages[1]))
    save_design(server.store, study, renamed)
    under_way.finish()
    for _ in range(2):
        arrive(server, study).consent().finish()
    recordings = scored(server, study, 6)
    assert recordings.groupby(["condition", "stimulus"]).size().tolist() == [1] * 6
    assert set(recordings.stimulus) == {"other", pages[1].name}
    assert people(server, study).condition.value_counts().tolist() == [2, 2, 2]
    ads = slots_table(server.store, study).query("is_ad")
    assert set(zip(ads.condition, ads.slot, strict=True)) == {(level.name, level.show) for level in swapped}


def test_renaming_and_reordering_factors_keeps_the_cells(server):
    tone = Factor(name="tone", levels=(Level(name="plain"), Level(name="bare", remove=("organic_result:9",))))
    design = replace(SAMPLE, **WITHIN | {"factors": (*WITHIN["factors"], tone)})
    study = open_study(server.store, **WITHIN | {"factors": design.factors})
    arrive(server, study).consent().finish()
    design = replace(design, factors=(replace(tone, name="length"), *WITHIN["factors"]))
    save_design(server.store, study, design)
    arrive(server, study).consent().finish()
    recordings = scored(server, study, 6)
    assert sorted(recordings.condition) == sorted(design.cells)
    assert (recordings.condition == recordings.factor_length + " / " + recordings.factor_format).all()
    assert "factor_tone" not in recordings


def test_a_name_that_other_data_has_is_refused(server):
    study = open_study(server.store)
    arrive(server, study).consent().finish()
    before = scored(server, study).condition.tolist()
    native, top, _ = SAMPLE.conditions
    save_design(server.store, study, replace(SAMPLE, conditions=(native,)))
    with pytest.raises(HeedlabError, match="would be merged"):
        save_design(server.store, study, replace(SAMPLE, conditions=(replace(native, name=top.name),)))
    assert recordings_table(server.store, study).condition.tolist() == before


def test_a_reload_after_a_form_stays_on_this_host_behind_a_proxy(server):
    person = arrive(server, open_study(server.store)).consent()
    reply = httpx.post(person.response.url, data={"screen": "0"})
    assert reply.headers["location"] == person.response.url.path


def test_without_a_quota_the_row_of_someone_who_closed_the_page_is_given_out_again(server):
    study = open_study(server.store, **WITHIN)
    _, leaver, returner = (arrive(server, study, pid).consent() for pid in ("stays", "leaves", "returns"))
    for person in (leaver, returner):
        assert person.http.post(person.response.url, data={"screen": 0, "away": 1}).status_code == 204
    assert "Your task" in returner.reload().text
    for pid in ("replacement", "next"):
        arrive(server, study, pid).consent()
    sequences = people(server, study).set_index("external_id").sequence
    assert sequences.replacement == sequences.leaves and sequences.next >= 3


def test_someone_who_withdrew_keeps_their_code_on_a_reload_and_in_another_tab(server):
    person = arrive(server, open_study(server.store, **CODES), "leaves").consent()
    own = person.response.url
    replies = [person.http.post(f"{own}/withdraw") for _ in range(2)] + [person.http.get(own)]
    assert all("WITHDRAWN1" in reply.text for reply in replies)
    assert "Nothing is held" in httpx.get(own).text


def test_after_a_change_of_plan_newcomers_are_balanced_among_themselves(server):
    length = Factor(
        name="length", levels=(Level(name="long"), Level(name="short", remove=("organic_result:2",)))
    )
    mixed = WITHIN | {"factors": (length, *WITHIN["factors"])}
    study = open_study(server.store, **mixed)
    design = replace(SAMPLE, **mixed)

    def rows_of_newcomers(prefix, count):
        for number in range(count):
            arrive(server, study, f"{prefix}{number}").consent()
        theirs = people(server, study).query("external_id.str.startswith(@prefix)")
        return theirs.groupby("condition").sequence.agg(sorted).to_dict()

    pilot = rows_of_newcomers("pilot", 4)
    save_design(server.store, study, replace(design, consent="Other words"))
    rest = rows_of_newcomers("rest", 2)
    assert all(sorted(pilot[group] + rest[group]) == [0, 1, 2] for group in ("long", "short"))
    rows_of_newcomers("more", 2)
    save_design(server.store, study, replace(design, stimuli=design.stimuli[1:]))
    assert rows_of_newcomers("main", 6) == {"long": [0, 1, 2], "short": [0, 1, 2]}


def test_neither_a_bot_nor_a_sites_visitor_fills_the_quota_and_a_full_study_stays_closed(server):
    study = open_study(server.store, quota=2)
    start_visit(server.store, study, Visit("home"))
    arrive(server, study, "first").consent().finish()
    bot = arrive(server, study, "bot").consent().to_stimulus()
    jumps = [(Kind.MOVE, step, 1300 * (step % 2), 300) for step in range(1, 100)]
    bot.send(batch([(Kind.RESIZE, 0, 1366, 768), *jumps, (Kind.END, 100, 0, 0)], z=True)).raise_for_status()
    bot.submit().finish()

    def standing():
        return standing_of(server.store, get_study(server.store, study.name))

    assert (standing().word, standing().progress) == ("open", "1 of a quota of 2 has finished.")
    arrive(server, study, "second").consent().finish()
    assert get_study(server.store, study.name).state == "closed"
    assert (standing().word, standing().progress) == ("full", "2 of a quota of 2 have finished.")
    with pytest.raises(HeedlabError, match="quota of 2 is filled"):
        building.open_study(server.store, study)

    recordings = recordings_table(server.store, study)
    set_decision(server.store, study, recordings.recording[recordings.impossible_input], "keep")
    assert standing().progress == "3 have finished, which is more than the quota of 2."
