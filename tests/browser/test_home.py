"""From Home to the first results, for each thing that people come to do."""

from playwright.sync_api import expect

from harness.builder import Builder
from harness.dashboard import double_click, drawn
from harness.participant import Participant
from harness.site import consent
from harness.tracking import sweep
from tests.logs import write_logs


def begin(page, server, button):
    page.goto(server.url)
    drawn(page)  # until then the buttons still move, and a click can miss
    page.get_by_role("button", name=button).click()


def open_and_take_part(page, server, name):
    page.get_by_text("The study can run").wait_for()
    page.get_by_role("button").filter(has_text="Open").click()
    assert f"/s/{name}?" in page.get_by_role("link", name="Take part yourself").get_attribute("href")
    ending = Participant(server.url, name).consent().finish().text
    page.get_by_role("link", name="See the results of").click()
    return ending


def test_comparing_ads(researcher, server):
    begin(researcher, server, "Start an ad study")
    double_click(researcher, researcher.get_by_role("button", name="Create"))
    open_and_take_part(researcher, server, "ad-formats")
    expect(researcher.get_by_text("ad-formats · 1 participant")).to_be_visible()


def test_studying_the_reading_of_your_own_text(researcher, server):
    begin(researcher, server, "Start a reading study")
    researcher.get_by_text("My own texts").click()
    researcher.get_by_label("Paste a text").fill(
        "Bees\n\nHoney bees dance to tell the hive of distant flowers."
    )
    researcher.get_by_role("radio", name="Compare ads").click()
    researcher.get_by_text("My own ads").wait_for()
    researcher.go_back()
    expect(researcher.get_by_label("Paste a text")).to_contain_text("Honey bees")
    researcher.get_by_role("button", name="Create").click()
    assert "invented" not in open_and_take_part(researcher, server, "my-texts")
    expect(researcher.get_by_role("heading", name="Keywords", exact=True)).to_be_visible()
    drawn(researcher)


def test_measuring_your_own_site(researcher, server, site, page):
    begin(researcher, server, "Get the tag")
    researcher.get_by_label("Your site's address").fill(f"{site.origin}/news/")
    researcher.get_by_role("button", name="Create").click()
    tag = researcher.locator("code", has_text='data-study="my-site"').inner_text()
    site.html = f"<!doctype html>{tag}"
    page.goto(site.origin)
    consent(page)
    sweep(page, 10)
    page.goto("about:blank")
    expect(researcher.get_by_text("Page views so far: 1")).to_be_visible()
    Builder(researcher, server, "my-site").press("Pause")
    researcher.get_by_role("link", name="See the results of 1 recording").click()
    expect(researcher.get_by_text("my-site · 1 ")).to_be_visible()
    researcher.get_by_test_id("stSidebarNav").get_by_role("link", name="Participants").click()
    researcher.get_by_role("link", name="Get the script tag").click()
    expect(researcher.locator("code", has_text='data-study="my-site"')).to_be_visible()


def test_analysing_logs(researcher, server, tmp_path):
    begin(researcher, server, "Import logs")
    researcher.get_by_role("radio", name="Name a folder").click()
    researcher.get_by_label("Folder or file").last.fill(str(write_logs(tmp_path)))
    researcher.get_by_role("button", name="Import").last.click()
    researcher.get_by_role("link", name="Browse the recordings").click()
    expect(researcher.get_by_text("1 of 3")).to_be_visible()
