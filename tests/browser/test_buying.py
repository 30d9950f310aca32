"""A buyer's prices, and a live page's screenshot and names, against a second click, Back and a reload."""

import re

from playwright.sync_api import expect

from core.store.screenshots import list_screenshots
from harness.dashboard import drawn, pick
from harness.pictures import picture
from tests.core.results.made_up import fill, two_formats


def png(width, height):
    return {"name": "page.png", "mimeType": "image/png", "buffer": picture(width, height, "teal")}


def test_a_buyer_prices_attention_and_a_researcher_pictures_and_names_a_live_page(server, researcher):
    study, page = fill(server.store, two_formats(people=6), "shop").study, researcher
    page.goto(f"{server.url}/results?study=shop")
    drawn(page)
    page.get_by_role("button", name="Add a price").click()
    for label, price in (("Price per thousand impressions (CPM)", "4"), ("Top display ad", "8")):
        if price == "8":
            pick(page.get_by_role("combobox", name="Other prices for"), "Each format")
        page.get_by_role("spinbutton", name=label).fill(price)
        page.keyboard.press("Enter")
        expect(page.get_by_text(re.compile("At (4|a mean of 6).00 per thousand"))).to_be_visible()
    expect(page.get_by_text("At a mean of 6.00 per thousand")).to_be_visible()
    page.reload()
    expect(page.get_by_text("At a mean of 6.00 per thousand")).to_be_visible()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Report").click()
    assert "At a mean of 6.00 per thousand" in saved.value.path().read_text("utf-8")

    page.get_by_role("tab", name="Maps").click()
    expect(page.get_by_text("this is a wireframe").first).to_be_visible()
    page.get_by_text("Add a screenshot of a page").click()
    add = page.get_by_role("button", name="Add the screenshot")
    page.locator("input[type=file]").set_input_files(png(999, 500))
    add.click()
    expect(page.get_by_text("fits no window that this page was seen in")).to_be_visible()
    page.locator("input[type=file]").set_input_files(png(2530, 4000) | {"name": "retina.png"})
    expect(page.get_by_text("fits no window")).to_have_count(0)
    drawn(page)
    add.dblclick()
    expect(page.get_by_text("Added a screenshot of shoes for windows about 1265 px wide")).to_be_visible()
    expect(page.locator("img.screenshot")).to_have_count(2)
    assert len(list_screenshots(server.store, study)) == 1

    page.get_by_text("Name the slots").click()
    canvas = page.locator(".st-key-slot-names [data-testid=data-grid-canvas]")
    canvas.scroll_into_view_if_needed()
    drawn(page)
    canvas.click(position={"x": canvas.bounding_box()["width"] / 2, "y": 52}, force=True)
    page.keyboard.press("Enter")
    page.locator(".gdg-input").fill("Rail")
    page.keyboard.press("Enter")
    expect(canvas.locator("td", has_text="Rail")).to_have_count(1)
    page.get_by_role("button", name="Save the names").dblclick()
    expect(page.locator("[data-slot='dd_right:0']")).to_contain_text("Rail")
    page.go_back()
    expect(page.get_by_text("At a mean of 6.00 per thousand")).to_be_visible()
    page.goto(f"{server.url}/recordings?study=shop&recording=rec-right-1")
    expect(page.get_by_role("heading", name=re.compile("^Rail "))).to_be_visible()
    expect(page.locator("img.screenshot")).to_be_visible()
