"""A participant's page in Chromium: double clicks, ads that the page hides itself, and closing it."""

import pytest
from playwright.sync_api import expect

from core.recordings.recording import Kind
from core.store.files import add_file
from core.store.participants import find_participant
from core.store.tables import participants_table, recordings_table, slots_table
from core.studies.stimuli.saved import SavedPage
from harness.designs import open_study
from harness.participant import Participant
from harness.server import wait_for
from harness.tracking import answer_and_finish, await_stimulus, end_task, start_task, stored_recording


def study_on(server, html):
    slots = {"ad:0": "#ad", "organic_result:0": "#result"}
    page = SavedPage(name="own", file="pages/own.html", slots=slots)
    study = open_study(server.store, stimuli=(page,), conditions=())
    add_file(server.store, study, page.file, f"<!doctype html><p id=result>A result</p>{html}".encode())
    return study


@pytest.mark.parametrize("storage", ["works", "is blocked"])
def test_a_double_click_on_start_is_no_click_on_the_ad(page, server, storage):
    study = study_on(server, "<div id=ad style='height: 2000px'>An ad</div>")
    # The page's clock stands still, so that a slow machine does not make the two clicks far apart.
    page.add_init_script("Object.defineProperty(PointerEvent.prototype, 'timeStamp', { value: 0 })")
    if storage == "is blocked":
        page.add_init_script("Object.defineProperty(window, 'sessionStorage', { get() { throw Error() } })")
    page.goto(f"{server.url}/s/{study.name}")
    page.get_by_role("button", name="I agree").click()
    page.get_by_role("button", name="Start", exact=True).click()
    await_stimulus(page)
    clicks = {"click_count": 2 if storage == "is blocked" else 1}
    page.mouse.down(**clicks)
    page.mouse.up(**clicks)
    expect(page.get_by_text("An ad")).to_be_visible()
    end_task(page)
    answer_and_finish(page)
    events = stored_recording(server.store, study).events
    assert (events.kind == Kind.CLICK).sum() == 1 and events.y[events.kind == Kind.CLICK] < 60


@pytest.mark.parametrize(
    "html",
    [
        "<style>@media (max-width: 1300px) { nav { display: none !important } }</style><nav><p id=ad>Ad",
        "<div hidden><p id=ad>Ad</div>",
    ],
)
def test_an_ad_that_the_page_hides_is_not_blamed_on_a_blocker_and_gets_no_label(page, server, html):
    study = study_on(server, html)
    start_task(page, f"{server.url}/s/{study.name}")
    page.evaluate("new Promise((done) => setTimeout(done, 800))")  # a timer that ends after the check's own
    end_task(page)
    answer_and_finish(page)
    assert participants_table(server.store, study).status.tolist() == ["finished"]
    wait_for(lambda: len(recordings_table(server.store, study)))
    assert slots_table(server.store, study).reported.isna().all()


def test_a_replacement_takes_the_place_of_someone_who_closed_the_page(page, server):
    study = open_study(server.store, quota=3)
    for name in ("reads-slowly", "reads-slowly-too"):
        Participant(server.url, study.name, PROLIFIC_PID=name).consent()
    start_task(page, f"{server.url}/s/{study.name}?PROLIFIC_PID=leaves")

    def is_away():
        return find_participant(server.store, study, external_id="leaves").away

    with page.expect_response(lambda response: response.status == 204 and "/s/" in response.url):
        page.reload()
    wait_for(lambda: not is_away())
    page.goto("about:blank")
    wait_for(is_away)
    Participant(server.url, study.name, PROLIFIC_PID="replacement").consent()
    conditions = participants_table(server.store, study).set_index("external_id").condition
    assert conditions.replacement == conditions.leaves


@pytest.mark.parametrize("way", ["Back", "the link again", "closing a second tab"])
def test_someone_who_is_still_there_keeps_their_place(page, server, way):
    study = open_study(server.store)
    link = f"{server.url}/s/{study.name}?PROLIFIC_PID=stays"
    start_task(page, link)
    with page.expect_response(lambda response: response.status == 204 and "/s/" in response.url):
        if way == "Back":
            page.go_back()
        elif way == "the link again":
            page.goto(link)
        else:
            second = page.context.new_page()
            second.goto(link)
            await_stimulus(second)
            second.goto("about:blank")
    wait_for(lambda: not find_participant(server.store, study, external_id="stays").away)
