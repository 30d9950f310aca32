"""Choices and typed work against a second click, another tab, another study, Back and a reload."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from harness.dashboard import drawn, settle
from tests.core.results.made_up import fill, two_formats


@pytest.fixture(scope="module", autouse=True)
def studies(server):
    fill(server.store, two_formats(), "shoes")
    fill(server.store, two_formats(people=6), "hats")


def select(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def expect_view(page, path, text, **query):
    """Wait until the address is exactly this, and the page has been drawn with this text."""
    wanted = {name: [value] for name, value in query.items()}
    page.wait_for_url(lambda url: (urlsplit(url).path, parse_qs(urlsplit(url).query)) == (path, wanted))
    expect(page.get_by_text(text).first).to_be_visible()
    drawn(page)


def test_one_back_undoes_one_choice_and_no_filter_follows_into_another_study(researcher, server):
    page = researcher
    page.goto(f"{server.url}/results?study=shoes")
    everyone = {"path": "/results", "text": "shoes · 40 participants", "study": "shoes"}
    expect_view(page, **everyone)

    page.get_by_role("button", name="Filters", exact=True).click()
    select(page, "Gender", "female")
    women = everyone | {"text": "shoes · 20 participants", "by_gender": "female"}
    expect_view(page, **women)
    page.keyboard.press("Escape")
    page.get_by_role("tab", name="Maps").click()
    maps = women | {"text": "Side by side", "view": "Maps"}
    expect_view(page, **maps)
    select(page, "Study", "hats")
    hats = {"path": "/results", "text": "hats · 12 participants", "study": "hats", "view": "Maps"}
    expect_view(page, **hats)

    for view in (maps, women, everyone):
        page.go_back()
        expect_view(page, **view)
    expect(page.get_by_role("tab", name="Overview")).to_have_attribute("aria-selected", "true")
    for view in (women, maps):
        page.go_forward()
        expect_view(page, **view)

    page.get_by_role("link", name="Participants").click()
    expect_view(page, "/study", "Erase a participant", study="shoes")
    page.get_by_role("link", name="Results").first.click()
    expect_view(page, **maps)
    page.go_back()
    expect_view(page, "/study", "Erase a participant", study="shoes")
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


def test_a_second_choice_that_is_sent_before_the_first_is_answered_keeps_both(researcher, server):
    page, held, is_holding = researcher, [], False

    def slow_line(browser_side):
        server_side = browser_side.connect_to_server()
        server_side.on_message(
            lambda message: held.append((browser_side, message)) if is_holding else browser_side.send(message)
        )

    page.route_web_socket("**/_stcore/stream", slow_line)
    page.goto(f"{server.url}/results?study=shoes")
    expect_view(page, "/results", "shoes · 40 participants", study="shoes")
    is_holding = True
    page.get_by_role("radio", name="Self-reported").click()
    while not any(b"noticed=Self" in message for _, message in held):
        settle(page)
    page.get_by_role("tab", name="Maps").click()
    while not any(b"view=Maps" in message for _, message in held):
        settle(page)
    while held:
        browser_side, message = held.pop(0)
        browser_side.send(message)
    is_holding = False
    expect_view(page, "/results", "Side by side", study="shoes", noticed="Self-reported", view="Maps")


def test_an_address_that_names_what_is_not_there_says_so(researcher, server):
    page = researcher
    page.goto(f"{server.url}/results?study=sheos")
    expect(page.get_by_text("There is no study called “sheos”")).to_be_visible()
    settle(page)
    assert "participants" not in page.get_by_test_id("stMain").inner_text()
    page.get_by_role("button", name="Open shoes").click()
    expect_view(page, "/results", "shoes · 40 participants", study="shoes")

    page.goto(f"{server.url}/results?study=shoes&condition=tpo&by_height=tall&view=Mpas")
    for unknown in ("“tpo” under Condition", "“tall” under Height", "“Mpas” under Tab"):
        expect(page.get_by_text(unknown)).to_be_visible()
    page.locator(".st-key-dismiss-condition button").click()
    expect_view(page, "/results", "“tall”", study="shoes", by_height="tall", view="Mpas")
    expect(page.get_by_text("“tpo”")).to_have_count(0)
