import io
import json
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from core.auctions.schemes import SCHEMES
from core.store.keys import create_key
from harness.dashboard import drawn, pick, select, settle
from tests.command import run_command
from tests.core.auctions.studies import priced_study
from tests.core.results.made_up import fill, two_formats


@pytest.fixture(scope="module")
def priced(server):
    return priced_study(server.store)


def expect_figures_of_command(page, server, options):
    done = run_command("auction", "--json", "--data", server.data, *options.split())
    printed = json.loads(done.stdout)
    expect(page.locator(".st-key-answer")).to_have_text(printed["summary"])
    cells = page.locator(".st-key-measures tr", has_text="Revenue").locator("td")
    expect(cells).to_contain_text([f"{printed['revenue'][name]:.3f} ±" for name in SCHEMES])


def test_a_slider_and_a_studys_attention_give_the_command_lines_figures(server, researcher, priced):
    page = researcher
    page.goto(f"{server.url}/auctions?alpha=0.5")
    page.locator(".st-key-bidders").get_by_role("slider").press("ArrowRight")
    expect_figures_of_command(page, server, "--bidders 6 --alpha 0.5")

    pick(page.locator(".st-key-attention").get_by_role("combobox"), "Study: fitted Beta")
    expect(page.get_by_text("80 estimates, with a mean of")).to_be_visible()
    page.get_by_role("button", name="Filters", exact=True).click()
    pick(page.get_by_role("combobox", name="Condition"), "bright")
    expect(page.get_by_text("40 estimates, with a mean of")).to_be_visible()
    page.reload()
    expect_figures_of_command(page, server, "--bidders 6 --alpha 0.5 --study priced --condition bright")

    page.get_by_role("button", name="Figure 4").click()
    expect(page.get_by_text("Half are framed")).to_be_visible()
    expect(page).to_have_url(re.compile("attention=The.+paper"))
    for tab, text in {
        "Who earns most": "Tie: PPI = Ranked PPA",
        "One auction": "Bikes wins at 48.00 per noticed impression",
        "The paper": "nothing here is tuned",
    }.items():
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_text(text)).to_be_visible()
    expect(page.get_by_test_id("stException")).to_have_count(0)


def test_uploaded_bids_are_replayed_and_download(server, researcher, priced):
    page, (_, first) = researcher, priced
    page.goto(f"{server.url}/auctions?study=priced&view=Replay a study")
    bids = {"name": "bids.csv", "mimeType": "text/csv", "buffer": b"advertiser;bid\nAcme;30\nBolt;10\n"}
    page.locator("input[type=file]").set_input_files(bids)
    expect(page.get_by_test_id("stMetricValue").first).to_have_text(f"{15 * first.sum():.2f}")
    settle(page)
    with page.expect_download() as saved:
        page.locator(".st-key-download-replay-impressions button:visible").click()
    bills = pd.read_csv(io.BytesIO(saved.value.path().read_bytes()))
    assert bills.ppa_bill.tolist() == pytest.approx((10 * bills.p_noticed).tolist()) and len(bills) == 80


def type_bid(page, row, bid):
    """The table is drawn on a canvas, so its cells are reached by position."""
    canvas = page.locator("[data-testid=data-grid-canvas]", has_text="Bid per noticed impression")
    expect(canvas).to_be_attached()
    canvas.click(position={"x": canvas.bounding_box()["width"] / 2, "y": 35 * (row + 1.5)}, force=True)
    page.keyboard.press("Enter")
    page.locator(".gdg-input").fill(bid)
    page.keyboard.press("Enter")


def test_bids_and_the_scenario_outlast_choices_tabs_studies_back_and_a_reload(server, researcher, priced):
    fill(server.store, two_formats(people=5), "formats")
    page = researcher
    page.set_viewport_size({"width": 1280, "height": 2400})  # a table out of view is not drawn
    page.goto(f"{server.url}/auctions?study=formats&view=Replay a study&reserve=1")
    expect(page.get_by_text("From the made-up bids below")).to_be_visible()
    drawn(page)
    per_attention = page.get_by_test_id("stMetricValue").first
    made_up = per_attention.inner_text()
    type_bid(page, 1, "39")
    expect(page.get_by_text("From the bids that you typed below")).to_be_visible()
    expect(per_attention).not_to_have_text(made_up)
    typed = per_attention.inner_text()
    select(page, "Kind of ad", "Right display ad")
    expect(page.get_by_text("Billed for 5 impressions")).to_be_visible()
    page.get_by_role("tab", name="Measures").dblclick()
    expect(page.locator(".st-key-measures")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("From the bids that you typed below")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("Billed for 10 impressions")).to_be_visible()
    expect(per_attention).to_have_text(typed)

    body = b"Advertiser,Bid,Page,Slot\nAcme,0.004,shoes,Top display ad\nBolt,0.003,,\nCogs,9,hats,\n"
    page.locator("input[type=file]").set_input_files(
        {"name": "b.csv", "mimeType": "text/csv", "buffer": body}
    )
    expect(page.get_by_text("Nothing was sold, of 10 impressions")).to_be_visible()
    expect(page.get_by_text("line 4 was not used: none of these ads has the page “hats”")).to_be_visible()
    select(page, "Study", "priced")
    expect(page.get_by_text("From the made-up bids below")).to_be_visible()
    select(page, "Study", "formats")
    expect(page.get_by_text("From the bids in b.csv")).to_be_visible()

    page.locator(".st-key-bidders").get_by_role("slider").press("ArrowRight")
    expect(page).to_have_url(re.compile("bidders=6"))
    page.get_by_role("link", name="Results").first.click()
    expect(page.get_by_role("tab", name="Overview")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("From the bids in b.csv")).to_be_visible()
    page.reload()
    expect(page.get_by_text("From the bids in b.csv")).to_be_visible()
    page.get_by_role("button", name="Remove").click()
    expect(per_attention).to_have_text(typed)
    page.reload()
    expect(page.get_by_text("From the bids that you typed below")).to_be_visible()
    expect(per_attention).to_have_text(typed)
    expect(page.locator(".st-key-bidders")).to_contain_text("6")
    expect(page).to_have_url(re.compile("reserve=1"))


def test_the_filters_of_results_hold_in_the_replay(server, researcher, priced):
    page = researcher
    page.goto(f"{server.url}/results?study=priced&condition=bright&by_gender=female")
    expect(page.get_by_text("10 participants, 10 recordings")).to_be_visible()
    page.get_by_role("link", name="Auctions").click()
    page.get_by_role("tab", name="Replay a study").click()
    expect(page.get_by_text("Billed for 20 impressions")).to_be_visible()
    expect(page).to_have_url(re.compile("auctions.*by_gender=female"))


def test_a_stakeholder_on_a_phone_sees_only_totals(server, new_page, priced):
    page = new_page(viewport={"width": 390, "height": 800})
    page.request.get(f"{server.url}/share/{create_key(server.store, 'share', 'Client', priced[0])}")
    page.goto(f"{server.url}/auctions?attention=Study: its own figures")
    expect(page.get_by_text("The estimates themselves are not shared")).to_be_visible()
    page.goto(f"{server.url}/auctions?view=Replay a study&attention=Study: fitted Beta&by_gender=female")
    expect(page.get_by_text("Billed for 80 impressions")).to_be_visible()
    expect(page.locator(".st-key-spread .scatterlayer .trace")).to_have_count(1)
    expect(page.locator(".st-key-spread .barlayer .trace")).to_have_count(0)
    expect(page.get_by_text("“female” under Gender, which is not available here")).to_be_visible()
    page.get_by_role("button", name="Dismiss").click()
    expect(page.get_by_role("button", name="Dismiss")).to_have_count(0)
    settle(page)
    assert not re.search(r"person-\d|visit-\d|replay-impressions|gender", page.content())
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
