import re
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from core.recordings.recording import Fixations
from core.recordings.spotlight import PRESETS
from core.results.prices import Prices
from core.store.files import add_file
from core.store.keys import create_key
from core.store.studies import get_study
from core.studies.design import Design, Questions
from core.studies.questions import Question
from core.studies.stimuli.saved import SavedPage
from dashboard.report.document import report as make_report
from harness.dashboard import drawn, pick
from tests.core.results.made_up import fill, two_formats, visit

# Its ad is drawn 40 px lower than it was recorded, as it might be with other fonts.
PAGE = b'<body style="margin:0"><p id="ad" style="margin:140px auto;width:600px;height:200px">Red shoes</p>'
PRIVATE = (b"who-", b"rec-", b"my secret", b"unusual", b"rare-condition", b"other-study")


@pytest.fixture(scope="module", autouse=True)
def studies(server):
    design = Design(
        title="Shoes",
        consent="Agreed",
        steps=(Questions(questions=(Question(id="why", text="Why?", type="text"),)),),
        stimuli=(SavedPage(name="shoes", file="shoes.html", slots={"dd_top:0": "#ad"}),),
    )
    gaze = Fixations(*(np.array([value]) for value in (1000, 500, 150, 600)))
    odd = visit("odd", condition="rare-condition", scroll=600, fixations=gaze, traits={"gender": "unusual"})
    visits = [
        replace(r, traits=r.traits | {"why": f"my secret {n % 2}"}) for n, r in enumerate(two_formats())
    ]
    data = fill(server.store, [*visits, odd], "shoes", design, simulated=True)
    add_file(server.store, data.study, "shoes.html", PAGE)
    fill(server.store, [visit(1)], "other-study")


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return started.value


def test_filters_hold_in_the_url_and_across_pages(researcher, server):
    page = researcher
    page.goto(f"{server.url}/results?study=shoes&noticed=Self-reported&by_gender=female")
    expect(
        page.get_by_role("heading", name="top display ad was noticed most: a self-reported 80%")
    ).to_be_visible()
    expect(page.get_by_text("20 participants, 20 recordings")).to_be_visible()
    page.get_by_text("Tables and downloads").first.click()
    table = download(page, page.get_by_role("button", name="Download CSV").first)
    assert table.suggested_filename.endswith("-simulated.csv")
    assert table.path().read_text().splitlines()[1].startswith("Top display ad,80,")

    page.get_by_role("button", name="Filters", exact=True).click()
    pick(page.get_by_role("combobox", name="Condition"), "top", exact=True)
    expect(page.get_by_text("10 participants, 10 recordings")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Recordings").click()
    expect(page.get_by_text("1 of 10")).to_be_visible()
    expect(page).to_have_url(re.compile("recordings.*condition=top"))
    page.get_by_role("button", name="Clear filters").click()
    expect(page.get_by_text("of 41")).to_be_visible()
    expect(page).not_to_have_url(re.compile("condition|gender"))


def test_a_recording_plays_over_its_page(researcher, server):
    page = researcher
    page.goto(f"{server.url}/recordings?study=shoes&recording=rec-odd")
    expect(page.get_by_text("Self-report says that it was noticed.")).to_be_visible()
    outline, ad = page.locator("[data-slot='dd_top:0']"), page.frame_locator(".sheet iframe").locator("#ad")
    expect(outline).to_contain_text(re.compile(r"est\. [<>]?\d+%"))
    expect(ad).to_have_css("translate", "0px -40px")
    assert page.locator(".sheet iframe").get_attribute("sandbox") == "allow-same-origin"

    scrubber, click, fixation = page.get_by_role("slider"), page.locator(".click"), page.locator(".fixation")
    scrubber.fill("1200")
    expect(fixation).to_be_visible()
    expect(click).to_be_hidden()
    page.get_by_label("Speed").select_option("4")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator(".clock")).to_have_text("0:04.0 / 0:04.0")
    expect(click).to_be_visible()
    expect(fixation).to_be_hidden()
    assert page.locator(".view").evaluate("view => view.scrollTop") > 100
    paused = "play => [1, 2].map(() => (play.click(), play.textContent))"
    assert page.locator(".play").evaluate(paused) == ["Pause", "Play"]

    page.get_by_role("button", name="Previous").click()
    expect(page).to_have_url(re.compile("recording=rec-right-19"))
    expect(fixation).to_have_count(0)
    page.goto(f"{server.url}/recordings?study=shoes&recording=nobody")
    expect(page.get_by_text("“nobody” under Recording, which is not available")).to_be_visible()


def test_a_share_link_shows_aggregates_on_a_phone_until_it_is_revoked(researcher, new_page, server, tmp_path):
    researcher.goto(f"{server.url}/sharing?study=shoes")
    drawn(researcher)
    researcher.get_by_role("button", name="Make a link").click()
    link = researcher.locator("code").inner_text()

    phone, received = new_page(viewport={"width": 390, "height": 800}, is_mobile=True), []
    phone.on("websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(frame)))
    phone.request.get(link)
    phone.goto(f"{server.url}/?study=other-study&by_gender=unusual&condition=rare-condition&recording=x")
    expect(phone.get_by_text("You have no link to a study called “other-study”")).to_be_visible()
    phone.get_by_role("button", name="Open shoes").click()
    expect(phone).to_have_url(re.compile("study=shoes$"))
    phone.goto(f"{server.url}/?study=shoes&by_gender=unusual&condition=rare-condition&recording=x")
    expect(phone.get_by_text("which is not available here")).to_have_count(2)
    expect(phone.get_by_text("41 participants, 41 recordings")).to_be_visible()
    expect(phone.get_by_text("Completion and exclusions")).to_be_visible()
    assert phone.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= 390")
    report = download(phone, phone.get_by_role("button", name="Report")).path().read_bytes()
    assert b"made for sharing" in report

    # What the URL asked for is echoed to it, so start on the frames of a plain visit.
    received.clear()
    phone.goto(server.url)
    expect(phone.get_by_text("Completion and exclusions")).to_be_visible()
    phone.get_by_role("tab", name="Maps").click()
    expect(phone.locator(".heat")).to_have_count(1)
    everything = b"".join([*received, report])
    assert b"Top display ad" in b"".join(received)
    assert not [word for word in PRIVATE if word in everything]

    researcher.get_by_role("button", name="Revoke").click()
    expect(researcher.get_by_text("Nobody has a link to this study")).to_be_visible()
    phone.get_by_role("tab", name="Overview").click()
    expect(phone.get_by_text("This link no longer works")).to_be_visible()
    assert phone.goto(link).status == 403

    (tmp_path / "report.html").write_bytes(report)
    offline = new_page(offline=True)
    offline.goto((tmp_path / "report.html").as_uri())
    expect(offline.locator(".heat")).to_have_count(4)
    expect(offline.frame_locator("iframe").last.get_by_text("Red shoes")).to_be_attached()


def test_a_long_name_pushes_nothing_off_the_report(new_page, server):
    visits = [replace(one, condition=one.condition * 30) for one in two_formats(people=6)]
    data, page = fill(server.store, visits, "long-names"), new_page()
    page.set_content(make_report(server.store, data, "reported", Prices()))
    expect(page.locator(".panels figure").first).to_contain_text(visits[-1].condition)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    differences = page.locator(".table", has_text="p (Holm)").filter(has_text=visits[-1].condition).first
    assert differences.evaluate("table => table.scrollWidth <= table.clientWidth")


def test_every_column_of_the_report_fits_on_paper(new_page, server):
    visits = [replace(visit(n), condition=f"Campaign_{n % 6}_" * 5) for n in range(24)]
    lit = [visit(f"lit-{n}", condition="top", spotlight=PRESETS["mouseview"]) for n in range(6)]
    data, page = fill(server.store, [*visits, *lit, *two_formats()], "on-paper"), new_page()
    page.set_viewport_size({"width": 688, "height": 1000})  # A4, less the margins
    page.emulate_media(media="print")
    page.set_content(make_report(server.store, data, "estimate", Prices(4.5)))
    expect(page.get_by_text("Looks at every slot")).to_be_visible()  # the widest table
    widths = page.locator("table").evaluate_all("tables => tables.map((table) => table.offsetWidth)")
    assert len(widths) > 10 and max(widths) == 688


def test_the_researcher_sees_what_a_stakeholder_sees_and_their_report_is_the_safe_one(
    researcher, new_page, server
):
    stakeholder = new_page()
    secret = create_key(server.store, "share", "board", get_study(server.store, "shoes"))
    stakeholder.goto(f"{server.url}/share/{secret}")
    expect(stakeholder.get_by_text("“Conditions compared”")).to_be_visible()
    researcher.goto(f"{server.url}/sharing?study=shoes")
    expect(researcher.get_by_text("They are up to date")).to_be_visible()
    researcher.goto(researcher.get_by_role("link", name="See what they see").get_attribute("href"))
    expect(researcher.get_by_text("“Conditions compared”")).to_be_visible()
    for page in (researcher, stakeholder):
        expect(page.get_by_role("button", name="Report")).to_be_visible()
        expect(page.locator(".bars")).to_have_count(4)  # the answer, two funnels, the seconds
    assert researcher.get_by_role("dialog").count() == stakeholder.get_by_role("dialog").count() == 0
    scope = "41 participants, 41 recordings"
    assert drawn(researcher).split(scope)[1] == drawn(stakeholder).split(scope)[1]

    researcher.get_by_role("button", name="Back to your own view").click()
    expect(researcher.get_by_text("rare-condition").first).to_be_visible()
    report = download(researcher, researcher.get_by_role("button", name="Report")).path().read_bytes()
    assert not [word for word in PRIVATE if word in report]
    researcher.get_by_role("button", name="More").click()
    full = download(researcher, researcher.get_by_role("button", name="Full version"))
    assert "private" in full.suggested_filename and b"unusual" in full.path().read_bytes()
