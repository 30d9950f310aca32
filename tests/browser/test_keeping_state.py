"""Choices and typed work against a second click, another tab, another study, Back and a reload."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from core.store.keys import create_key, find_key, revoke_key
from core.store.studies import get_study
from harness.dashboard import drawn, select, settle
from tests.core.results.made_up import fill, two_formats
from tests.readers import READING, reading_study


@pytest.fixture(scope="module", autouse=True)
def studies(server):
    fill(server.store, two_formats(), "shoes")
    fill(server.store, two_formats(people=6), "hats")
    reading_study(server.store)


def expect_view(page, shows, path, **query):
    """Wait until the address is exactly this, and the page has been drawn with the text `shows`."""
    wanted = {name: [value] for name, value in query.items()}
    page.wait_for_url(lambda url: (urlsplit(url).path, parse_qs(urlsplit(url).query)) == (path, wanted))
    expect(page.get_by_text(shows).first).to_be_visible()
    drawn(page)


def test_one_back_undoes_one_choice_and_no_filter_follows_into_another_study(researcher, server):
    page = researcher
    page.goto(f"{server.url}/results?study=shoes")
    everyone = {"path": "/results", "shows": "shoes · 40 participants", "study": "shoes"}
    expect_view(page, **everyone)

    page.get_by_role("button", name="Filters", exact=True).click()
    select(page, "Gender", "female")
    women = everyone | {"shows": "shoes · 20 participants", "by_gender": "female"}
    expect_view(page, **women)
    page.keyboard.press("Escape")
    page.get_by_role("tab", name="Maps").click()
    maps = women | {"shows": "Side by side", "view": "Maps"}
    expect_view(page, **maps)
    select(page, "Study", "hats")
    hats = {"path": "/results", "shows": "hats · 12 participants", "study": "hats", "view": "Maps"}
    expect_view(page, **hats)

    for view in (maps, women, everyone):
        page.go_back()
        expect_view(page, **view)
    expect(page.get_by_role("tab", name="Overview")).to_have_attribute("aria-selected", "true")
    for view in (women, maps):
        page.go_forward()
        expect_view(page, **view)

    page.get_by_role("link", name="Participants").click()
    expect_view(page, "Erase a participant", "/study", study="shoes")
    page.get_by_role("link", name="Results").first.click()
    expect_view(page, **maps)
    page.go_back()
    expect_view(page, "Erase a participant", "/study", study="shoes")
    page.go_back()
    expect_view(page, **maps)
    page.reload()
    expect_view(page, **maps)

    page.get_by_role("button", name="Clear filters").dblclick()
    expect_view(page, **everyone, view="Maps")
    page.get_by_role("tab", name="Overview").click()
    expect_view(page, **everyone)
    page.get_by_role("button", name="Filters", exact=True).click()
    expect(page.get_by_test_id("stPopoverBody").get_by_text("female")).to_have_count(0)

    # A filter that is undone while its menu is closed must not come back with the next click.
    select(page, "Gender", "female")
    expect_view(page, **women)
    page.locator("h1").click()  # closes the menu
    expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)
    page.get_by_role("button", name="Clear filters").click()
    expect_view(page, **everyone)
    page.get_by_role("tab", name="Maps").click()
    expect(page.get_by_text("Side by side")).to_be_visible()
    expect_view(page, **everyone, view="Maps")


class SlowLine:
    """Holds back what the server sends, as a slow network would."""

    def __init__(self, page):
        self.page, self.held = page, None
        page.route_web_socket("**/_stcore/stream", self._connect)

    def _connect(self, browser_side):
        self.browser_side = browser_side
        browser_side.connect_to_server().on_message(
            lambda message: browser_side.send(message) if self.held is None else self.held.append(message)
        )

    def hold(self):
        self.held = []

    def wait_for(self, text):
        while not any(text in message for message in self.held):
            self.page.wait_for_timeout(50)

    def release(self):
        while self.held:
            self.browser_side.send(self.held.pop(0))
        self.held = None


def test_a_second_choice_or_back_may_come_before_the_first_choice_is_answered(researcher, server):
    page, line = researcher, SlowLine(researcher)
    page.goto(f"{server.url}/results?study=shoes")
    expect_view(page, "shoes · 40 participants", "/results", study="shoes")
    line.hold()
    page.get_by_role("radio", name="Self-reported").click()
    line.wait_for(b"noticed=Self")
    page.get_by_role("tab", name="Maps").click()
    line.wait_for(b"view=Maps")
    line.release()
    expect_view(page, "Side by side", "/results", study="shoes", noticed="Self-reported", view="Maps")

    line.hold()
    select(page, "Study", "hats")
    line.wait_for(b"study=hats")
    page.go_back()
    line.release()
    expect(page.get_by_role("tab", name="Overview")).to_have_attribute("aria-selected", "true")
    expect_view(page, "shoes · 40 participants", "/results", study="shoes")


def test_an_address_that_names_what_is_not_there_says_so(researcher, server):
    page = researcher
    page.goto(f"{server.url}/results?study=sheos")
    expect(page.get_by_text("There is no study called “sheos”")).to_be_visible()
    settle(page)
    assert "participants" not in page.get_by_test_id("stMain").inner_text()
    page.get_by_role("button", name="Open shoes").click()
    expect_view(page, "shoes · 40 participants", "/results", study="shoes")

    page.goto(f"{server.url}/results?study=shoes&condition=tpo&by_height=tall&view=Mpas")
    for unknown in ("“tpo” under Condition", "“tall” under Height", "“Mpas” under Tab"):
        expect(page.get_by_text(unknown)).to_be_visible()
    page.locator(".st-key-dismiss-condition button").click()
    expect_view(page, "“tall”", "/results", study="shoes", by_height="tall", view="Mpas")
    expect(page.get_by_text("“tpo”")).to_have_count(0)


def attach(page, label, name, body):
    uploader = page.get_by_test_id("stFileUploader").filter(has_text=label)
    uploader.locator("input").set_input_files({"name": name, "mimeType": "text/csv", "buffer": body})
    expect(uploader.get_by_text(name)).to_be_visible()
    expect(page.get_by_test_id("stFileChipIconSpinner")).to_have_count(0)


def open_page(page, title):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    expect(page.get_by_role("heading", name=title, level=1)).to_be_visible()


def test_keywords_keeps_its_text_and_reader_and_what_was_pasted(researcher, server):
    page, first = researcher, READING.stimuli[0].name
    page.goto(f"{server.url}/keywords?study=reading")
    everyone = {"path": "/keywords", "study": "reading", "text": first}
    expect_view(page, "6 readers who moved", **everyone)
    page.get_by_role("combobox", name="Reader").click()
    reader = page.get_by_role("option").nth(1).inner_text()
    page.get_by_role("option").nth(1).click()
    expect_view(page, "this reader’s pointer", **everyone, reader=reader)

    page.get_by_role("tab", name="Regions").click()
    page.get_by_role("textbox", name="Regions").fill("half: typed")
    page.get_by_role("tab", name="Any text").click()
    page.get_by_role("button", name="Your corpus").click()
    attach(page, "CSV or JSON Lines with", "mine.csv", b"text\nwind farms\ntidal power\n")
    page.keyboard.press("Escape")
    page.get_by_label("Paste any text").fill("Solar panels and wind farms")
    page.get_by_role("tab", name="Texts").click()
    expect_view(page, "this reader’s pointer", **everyone, reader=reader)

    open_page(page, "Share links")
    open_page(page, "Keywords")
    page.get_by_role("tab", name="Regions").click()
    expect(page.get_by_role("textbox", name="Regions")).to_have_value("half: typed")
    page.get_by_role("tab", name="Any text").click()
    expect_view(page, "your corpus of 2 texts", **everyone, reader=reader, view="Any text")
    expect(page.get_by_label("Paste any text")).to_have_value("Solar panels and wind farms")
    page.go_back()
    expect_view(page, "One region a line", **everyone, reader=reader, view="Regions")
    page.go_back()
    for _ in range(2):  # the work is on a tab that neither of these draws
        page.reload()
        expect_view(page, "this reader’s pointer", **everyone, reader=reader)
    page.get_by_role("tab", name="Any text").click()
    expect_view(page, "your corpus of 2 texts", **everyone, reader=reader, view="Any text")
    expect(page.get_by_label("Paste any text")).to_have_value("Solar panels and wind farms")


def test_back_returns_to_the_recording_before(researcher, server):
    page = researcher
    page.goto(f"{server.url}/recordings?study=hats&participant=who-top-2")
    third = {"path": "/recordings", "study": "hats", "recording": "rec-top-2"}
    expect_view(page, "3 of 12", **third)
    page.get_by_role("button", name="Next").dblclick()
    expect_view(page, "4 of 12", **third | {"recording": "rec-top-3"})
    page.go_back()
    expect_view(page, "3 of 12", **third)
    page.get_by_role("button", name="Filters", exact=True).click()
    select(page, "Condition", "right")
    expect_view(page, "1 of 6", **third | {"recording": "rec-right-0"}, condition="right")
    page.go_back()
    page.reload()
    expect_view(page, "3 of 12", **third)


def test_forms_and_new_secrets_outlast_a_change_of_page_and_of_study(researcher, server):
    page = researcher
    page.goto(f"{server.url}/data?study=hats")
    attach(page, "Table of labels", "labels.csv", b"recording,noticed\nrec-top-0,1\n")
    page.get_by_role("textbox", name="Into the study").fill("pilot")
    open_page(page, "Eye tracker")
    attach(page, "The eye tracker's export", "gaze.csv", b"x\n")
    open_page(page, "Site and API")
    page.get_by_role("button", name="Create an API key").dblclick()
    expect(page.get_by_text("The key is made")).to_be_visible()
    expect(page.get_by_text("Copy it now")).to_have_count(1)
    select(page, "Study", "shoes")
    expect_view(page, "Copy it now", "/connect", study="shoes")
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("The key “Unnamed” is revoked")).to_be_visible()

    open_page(page, "Eye tracker")
    assert "gaze.csv" not in drawn(page)
    select(page, "Study", "hats")
    expect(page.get_by_text("Using gaze.csv")).to_be_visible()
    open_page(page, "Import and export")
    expect(page.get_by_role("textbox", name="Into the study")).to_have_value("pilot")
    expect(page.get_by_text("Using labels.csv")).to_be_visible()
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Using labels.csv")).to_have_count(0)


def test_two_share_links_in_two_tabs_each_keep_their_study(page, server):
    tabs = {"shoes": page, "hats": page.context.new_page()}
    secrets = {
        name: create_key(server.store, "share", "board", get_study(server.store, name)) for name in tabs
    }
    for name, tab in tabs.items():
        tab.goto(f"{server.url}/share/{secrets[name]}")
    page.reload()
    for name, tab in tabs.items():
        expect_view(tab, f"{name} · ", "/results", study=name)

    revoke_key(server.store, find_key(server.store, "share", secrets["shoes"]))
    page.get_by_role("tab", name="Maps").click()
    expect(page.get_by_text("This link no longer works")).to_be_visible()
    tabs["hats"].reload()
    expect_view(tabs["hats"], "hats · ", "/results", study="hats")


def test_work_outlasts_a_reload_and_reaches_no_other_tab_or_viewer(page, server):
    def share(name):
        secret = create_key(server.store, "share", "board", get_study(server.store, name))
        page.request.get(f"{server.url}/share/{secret}")

    def pasted(tab):
        drawn(tab)
        return tab.get_by_label("Paste any text")

    page.request.get(f"{server.url}/?token={server.token}")
    page.goto(f"{server.url}/keywords?study=reading&view=Any text")
    pasted(page).fill("A secret draft")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("button", name="Download CSV").first).to_be_visible()
    page.reload()
    expect(pasted(page)).to_have_value("A secret draft")

    copied_link = page.context.new_page()
    copied_link.goto(page.url)
    expect(pasted(copied_link)).not_to_have_value("A secret draft")
    copied_link.close()

    page.context.clear_cookies()
    share("reading")
    page.reload()
    expect(pasted(page)).not_to_have_value("A secret draft")
