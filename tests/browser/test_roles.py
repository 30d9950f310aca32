"""Every page, as a researcher, a stakeholder and a visitor of the demo."""

import os
import subprocess
import sys
from contextlib import suppress

import httpx
import pytest
from playwright.sync_api import expect

from core.base.paths import ROOT
from core.store.keys import create_key
from core.store.studies import get_study
from core.store.tables import recordings_table
from dashboard.navigation import VIEWS
from harness.dashboard import drawn, glide, start_trying, try_the_search
from harness.participant import Participant
from harness.server import Server, free_port, wait_for
from harness.tracking import answer_and_finish, end_task, start_task, sweep

SHARED = ["Results", "Keywords", "Auctions"]
RESEARCHER_ONLY = {"Build", "Eye tracker", "Share links", "Site and API"}


def pages_of(page):
    """Each page in the navigation, by title, as its text."""
    drawn(page)
    links, texts = page.get_by_test_id("stSidebarNavLink"), {}
    for index in range(links.count()):
        title = links.nth(index).inner_text().splitlines()[-1]
        before = page.get_by_test_id("stMain").locator("h1").first.inner_text()
        links.nth(index).click()
        if index:
            expect(page.get_by_test_id("stMain").locator("h1").first).not_to_have_text(before)
        texts[title] = drawn(page)
    return texts


def assert_filled_and_labelled(texts):
    for title in {"Keywords", *(view.title for view in VIEWS.values() if view.about_study)} & set(texts):
        assert "Simulated data" in texts[title], title
    assert "150 of 150 recordings count" in texts["Participants"] and "of 150" in texts["Recordings"]
    assert "The top keywords are" in texts["Keywords"]


@pytest.fixture(scope="module")
def scored(server):
    wait_for(lambda: len(recordings_table(server.store, get_study(server.store, "simulated-reading"))) == 72)


def test_a_researcher_finds_no_page_empty_on_a_first_start(server, scored, researcher):
    researcher.goto(server.url)
    texts = pages_of(researcher)
    assert list(texts) == [view.title for view in VIEWS.values()]
    assert "this study stays closed" in texts["Build"] and "The link to post" not in texts["Build"]
    assert_filled_and_labelled(texts)


def unfold(page, title):
    """Open an expander, and wait until it has stopped growing: until then, what is in it slides about."""
    expander = page.get_by_test_id("stExpander").filter(has_text=title).locator("details")
    expander.locator("summary").click()
    expect(expander).to_have_attribute("open", "")
    expect(expander).not_to_have_css("overflow", "hidden")
    return expander


def tick_first_row(place):
    """The table is drawn on a canvas, so its rows are reached by position."""
    table = place.get_by_test_id("stDataFrame")
    table.scroll_into_view_if_needed()
    expect(table.locator("canvas tbody tr").first).to_be_attached()
    table.click(position={"x": 16, "y": 50})


def test_whoever_takes_the_sample_study_is_led_to_their_recording_and_can_exclude_it(server, researcher):
    researcher.goto(server.url)
    with researcher.context.expect_page() as opened:
        researcher.get_by_role("link", name="Take the sample study").click()
    tab = opened.value
    tab.wait_for_load_state()
    start_task(tab, tab.url)
    sweep(tab, 10)
    end_task(tab)
    answer_and_finish(tab)
    expect(researcher.get_by_role("link", name="See your recording")).to_be_visible()
    tab.get_by_role("link", name="See your recording").click()
    assert "Somewhat (4 of 5)" in drawn(tab)
    assert "your recording" not in Participant(server.url, "sample-serp").consent().finish().text

    tab.get_by_test_id("stSidebarNav").get_by_role("link", name="Home").click()
    tab.get_by_role("link", name="See the newest recording").click()
    expect(tab.get_by_text("2 of 2", exact=True)).to_be_visible()
    tab.close()

    study = get_study(server.store, "sample-serp")
    first = recordings_table(server.store, study).recording.iloc[0]
    researcher.goto(f"{server.url}/study?study=sample-serp")
    expect(researcher.get_by_text("2 of 2 recordings count")).to_be_visible()
    drawn(researcher)
    tick_first_row(unfold(researcher, "Recordings and their flags"))
    expect(researcher.get_by_text(f"Selected: {first}.")).to_be_visible()
    researcher.get_by_role("button", name="Exclude selected").click()
    expect(researcher.get_by_text("1 of 2 recordings counts")).to_be_visible()
    assert recordings_table(server.store, study).excluded.tolist() == [True, False]


def test_a_stakeholder_sees_one_studys_aggregates(server, scored, page):
    secret = create_key(server.store, "share", "board", get_study(server.store, "simulated-reading"))
    received = []
    page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(bytes(frame)))
    )
    page.goto(f"{server.url}/share/{secret}")
    assert list(pages_of(page)) == SHARED
    for path in ("", "recordings", "study", "data", "build", "results"):
        page.goto(f"{server.url}/{path}?recording=simulated-001")
        assert drawn(page).count("Results") and "study=simulated-reading" in page.url
    page.goto(f"{server.url}/results?study=simulated-serp")
    expect(page.get_by_text("You have no link to a study called")).to_be_visible()
    everything = b"".join(received)
    assert b"simulated-reading" in everything
    for private in (b"simulated-01", b"sample-serp", b"display-top-left", server.token.encode()):
        assert private not in everything


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    """The demo as a free host runs it, with no custom routes."""
    port = free_port()
    real = tmp_path_factory.mktemp("real")
    command = [sys.executable, "-m", "streamlit", "run", "dashboard/app.py", "--server.port", str(port)]

    def is_up():
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/_stcore/health").is_success

    with subprocess.Popen(command, cwd=ROOT, env=os.environ | {"HEEDLAB_DATA": str(real)}) as process:
        try:
            wait_for(is_up)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()
    assert not list(real.iterdir())


def test_a_visitor_of_the_hosted_demo_can_look_but_not_change(hosted, page):
    page.goto(hosted)
    texts = pages_of(page)
    assert set(texts) == {view.title for view in VIEWS.values()} - RESEARCHER_ONLY
    assert_filled_and_labelled(texts)
    assert texts["Home"].count("Simulated example") == 4 and "Start an ad study" not in texts["Home"]
    everything = " ".join(texts.values())
    assert not any(
        offer in everything for offer in ("Erase a participant", "Change the rules", "Start training")
    )


def test_a_visitors_search_is_theirs_alone(hosted, new_page):
    visitor, other = new_page(), new_page()
    visitor.goto(f"{hosted}/try")
    try_the_search(visitor)
    assert "would have cost" in drawn(visitor)
    next_search = visitor.get_by_text("For another go").inner_text()
    visitor.get_by_role("button", name="Search again").click()
    task = visitor.frame_locator('iframe[title="The task"]')
    expect(task.locator("html[data-recording]")).to_be_attached()
    glide(visitor, task.locator("[data-heed-slot]").first, 0)
    visitor.mouse.down(click_count=2)  # the second half of a double click, on something to choose
    visitor.mouse.up(click_count=2)
    visitor.get_by_role("button", name="Leave the task").dblclick()
    expect(visitor.locator('iframe[title="The task"]')).to_have_count(0)
    assert next_search in drawn(visitor)
    other.goto(f"{hosted}/try")
    assert "Your path" not in drawn(other)


def test_a_visitors_reading_lifts_the_word_that_they_lingered_on(hosted, page):
    page.goto(f"{hosted}/try")
    drawn(page)
    page.get_by_role("radio", name="Read a text").click()
    frame = start_trying(page, "Start reading")
    for word in ("technicians", "gearbox", "gearbox"):
        glide(page, frame.locator("[data-w]", has_text=word).first, 600)
    frame.get_by_role("button", name="Finish").click()
    expect(page.get_by_text("from the text and from your pointer")).to_be_visible()
    expect(page.get_by_role("heading", name="Your top keywords")).to_contain_text("gearbox")


def test_serve_demo_needs_no_token_and_opens_no_store(tmp_path, page):
    with Server(tmp_path / "real", "--demo") as demo:
        page.goto(f"{demo.url}/results")
        assert "Simulated data" in drawn(page)
        assert httpx.get(f"{demo.url}/s/sample-serp").status_code == 404
    assert not (tmp_path / "real").exists()
