"""Pictures, creatives and the built-in pages, as researchers build them and participants meet them."""

import base64
import re

import numpy as np
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from core.recordings.measures import main_boxes
from core.recordings.recording import Kind
from core.store.recordings import load_recordings
from core.store.tables import participants_table, recordings_table
from core.studies.design import Design, Screening, Task
from core.studies.stimuli.pictures import Picture
from core.studies.stimuli.saved import SavedPage
from core.workflows import new_pages
from core.workflows.results import load_data
from harness.builder import Builder
from harness.dashboard import drawn, settle
from harness.designs import SAMPLE, build_and_open
from harness.pictures import colour_at, picture
from harness.server import wait_for
from harness.tracking import await_stimulus, end_task, start_task, stored_recording

# A screenshot of a dense display, with a grey ad on it.
WIDTH, HEIGHT, AD = 2400, 1200, (1400, 200, 2000, 700)
MOCK_UP = picture(WIDTH, HEIGHT, "white", [(0, 0, WIDTH, 120, "navy"), (*AD, "gray")], dpi=(144, 144))
COLOURS = {"blue": (0, 0, 255), "red": (255, 0, 0)}
PHONE = {
    "viewport": {"width": 390, "height": 700},
    "device_scale_factor": 3,
    "is_mobile": True,
    "has_touch": True,
}
DEVICES = [{}, {"viewport": {"width": 1024, "height": 700}, "device_scale_factor": 2}, PHONE]


def drag(page, start, end):
    """Drag between two places on the mock-up, given in its own pixels."""
    shown = page.locator(".drawing img").bounding_box()
    scale = shown["width"] / WIDTH
    page.mouse.move(shown["x"] + start[0] * scale, shown["y"] + start[1] * scale)
    page.mouse.down()
    page.mouse.move(shown["x"] + end[0] * scale, shown["y"] + end[1] * scale, steps=3)
    page.mouse.up()


def build_two_creatives_on_a_picture(builder):
    page = builder.page
    builder.create("My own pictures", ("home.png", MOCK_UP), uploader="Pictures")

    def is_near(corners):
        slots = builder.design.stimuli[0].slots
        return "ad:0" in slots and np.allclose(slots["ad:0"].corners, corners, atol=6)

    # Drawn backwards and in the wrong place, then selected, moved and resized.
    page.locator(".drawing img").scroll_into_view_if_needed()
    drag(page, (600, 500), (200, 300))
    builder.saved(lambda design: is_near((200, 300, 600, 500)))
    page.locator('.drawing [data-slot="ad:0"]').click()
    drag(page, (300, 400), (1500, 300))
    builder.saved(lambda design: is_near((1400, 200, 1800, 400)))
    drag(page, (1790, 390), AD[2:])
    builder.saved(lambda design: is_near(AD))

    builder.section("Creatives")
    builder.upload("Pictures of ads", "notes.png", b"Not a picture")
    builder.press("Add the creatives")
    expect(page.get_by_text("notes.png is not a picture")).to_be_visible()
    page.get_by_role("button", name="Remove notes.png").click()
    for name, colour in COLOURS.items():
        builder.upload("Pictures of ads", f"{name}.png", picture(300, 250, colour))
    builder.press("Add the creatives")
    builder.saved(lambda design: len(design.creatives) == 2)

    builder.section("Conditions")
    builder.press("Add a factor")
    builder.saved(lambda design: len(design.cells) == 2)
    for number, name in enumerate(COLOURS):
        page.get_by_role("button", name="More").nth(number).click()
        builder.select("Creative in ad", name)
        builder.saved(lambda design, number=number: design.all_variants()[number].creatives)
        page.get_by_role("heading", name="Build").click()
        expect(page.get_by_role("combobox", name="Creative in ad")).to_have_count(0)

    builder.section("Steps")
    builder.press("Questions")
    builder.press("Add a question")
    builder.select("Kind of answer", "Recognition of creatives")
    builder.saved(lambda design: len(design.steps) == 2 and design.steps[1].questions)
    builder.section("Recruiting")
    page.get_by_text("Phones and tablets too").click()
    builder.saved(lambda design: design.screening.phones)
    builder.press("Open")
    page.get_by_text("Anyone with the link").wait_for()


def take_part(page, link, is_phone):
    """Look at the creative, check where it is, and recognise it. Returns its name."""
    press = "tap" if is_phone else "click"
    page.goto(link)
    for button in ("I agree", "Start"):
        getattr(page.get_by_role("button", name=button, exact=button == "Start"), press)()
    await_stimulus(page)
    whole, ad = (page.locator(f'[data-heed-slot="{slot}"]').bounding_box() for slot in ("picture:0", "ad:0"))
    assert whole["width"] == min(WIDTH / 2, page.viewport_size["width"])
    x, y = ad["x"] + ad["width"] / 2, ad["y"] + ad["height"] / 2
    colour = colour_at(page.screenshot(scale="css"), x, y)
    (seen,) = (name for name in COLOURS if COLOURS[name] == colour)
    for step in range(12):
        page.mouse.move(x + step, y)
        page.wait_for_timeout(100)
    getattr(page.get_by_role("button", name="Finish"), press)()

    expect(page.locator(".recognition")).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    for name in COLOURS:
        page.locator(f'input[name$=".{name}"][value={"yes" if name == seen else "no"}]').check()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    return seen


def test_two_uploaded_creatives_are_compared_on_one_image(researcher, new_page, server):
    researcher.set_viewport_size({"width": 1280, "height": 1100})
    builder = Builder(researcher, server, "creatives")
    build_two_creatives_on_a_picture(builder)
    devices = [*DEVICES, {}]
    seen = [take_part(new_page(**one), f"{server.url}/s/creatives", one is PHONE) for one in devices]
    assert sorted(seen) == ["blue", "blue", "red", "red"]

    # At every width and density, the slot was recorded where it was drawn on the picture.
    wait_for(lambda: len(recordings_table(server.store, builder.study)) == len(devices))
    for recording in load_recordings(server.store, builder.study):
        boxes = dict(zip(recording.slots.names, main_boxes(recording), strict=True))
        left, top, right, _ = boxes["picture:0"]
        filled = builder.design.stimuli[0].slots["ad:0"].fitted(Picture(300, 250, 1))
        expected = np.multiply(filled.corners, (right - left) / WIDTH)
        assert np.allclose(boxes["ad:0"] - [left, top, left, top], expected, atol=1)
    slots = load_data(server.store, builder.study).slots
    assert slots.groupby("condition").recognised.sum().to_dict() == {"a": 2, "b": 2}

    page = researcher
    page.goto(f"{server.url}/results?study=creatives")
    expect(page.get_by_text("People recognised 100% of the creatives")).to_be_visible()
    assert "0% of the foils" in drawn(page)
    page.get_by_role("tab", name="Maps").click()
    for side, colour in enumerate(COLOURS.values()):
        backdrop = page.locator(".map").nth(side).frame_locator("iframe")
        source = backdrop.locator('[data-heed-slot="ad:0"] img').get_attribute("src")
        assert colour_at(base64.b64decode(source.partition(",")[2]), 0, 0) == colour
    settle(page)
    page.goto(f"{server.url}/recordings?study=creatives")
    expect(page.frame_locator(".sheet iframe").locator('[data-heed-slot="ad:0"] img')).to_be_attached()


def link_to(server, stimulus, files=None, task=None, **settings):
    design = Design(title="T", consent="C", steps=(task or Task(text="Go"),), stimuli=(stimulus,), **settings)
    study = build_and_open(server.store, design, files or {})
    return study, f"{server.url}/s/{study.name}"


def clicks_at_the_end(page, server, study):
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    recording = stored_recording(server.store, study)
    return int((recording.events.kind == Kind.CLICK).sum())


RESULTS = replace(SAMPLE.stimuli[0], answer="A long answer. " * 80, carousel=SAMPLE.stimuli[0].products * 2)


def test_expanding_the_answer_and_scrolling_the_carousel_choose_nothing(page, researcher, server):
    study, link = link_to(server, RESULTS, task=Task(text="Go", time_limit_s=600))
    start_task(page, link)
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"\d+:\d\d left"))
    expect(page.get_by_role("timer")).to_be_in_viewport()
    answer = page.locator('[data-heed-slot="answer:0"]')
    folded = answer.bounding_box()["height"]
    page.get_by_text("Show more").click()
    assert answer.bounding_box()["height"] > 2 * folded
    back = page.get_by_role("button", name="Previous products")
    expect(back).to_be_hidden()
    page.get_by_role("button", name="Next products").click()
    page.wait_for_function("() => document.querySelector('.carousel .tiles').scrollLeft > 400")
    back.click()
    expect(back).to_be_hidden()
    end_task(page)
    assert clicks_at_the_end(page, server, study) == 1

    # The replay opens the answer when the participant did, and owns up that it cannot turn the carousel.
    wait_for(lambda: len(recordings_table(server.store, study)))
    researcher.goto(f"{server.url}/recordings?study={study.name}")
    expect(researcher.locator(".slot.sideways")).to_have_attribute("data-slot", "carousel:0")
    opened = researcher.frame_locator(".sheet iframe").locator("details[open]")
    for key, count in (("End", 1), ("Home", 0)):
        researcher.get_by_role("slider", name="Time").press(key)
        expect(opened).to_have_count(count)


SHOP = b"""<!doctype html><style>.row { display: flex; width: 400px; overflow: hidden }
.row a { flex: 0 0 150px; height: 90px }</style>
<div id=ad>
  <details><summary>About this ad</summary>Paid for by a shop</details>
  <button aria-expanded=false aria-controls=terms>Terms</button><p id=terms hidden>No returns</p>
  <label><input type=checkbox>Gift wrap</label>
  <div>
    <div class=row><a href=1>One</a><a href=2>Two</a><a href=3>Three</a><a href=4>Four</a></div>
    <button class=slick-next><b>On</b></button>
  </div>
</div>
<p><a class=next href=/2>Next page</a>"""


def test_exploring_a_saved_ad_is_no_click_on_it_and_a_link_called_next_is_a_choice(page, server):
    stimulus = SavedPage(name="shop", file="shop.html", slots={"ad:0": "#ad"})
    study, link = link_to(server, stimulus, {"shop.html": SHOP})
    start_task(page, link)
    page.get_by_text("About this ad").click()
    expect(page.locator("details")).to_have_attribute("open", "")
    page.get_by_text("Terms").click()
    expect(page.get_by_text("No returns")).to_be_visible()
    page.get_by_text("Gift wrap").click()
    expect(page.get_by_role("checkbox")).to_be_checked()
    page.get_by_text("On", exact=True).click()
    page.wait_for_function("() => document.querySelector('.row').scrollLeft > 0")
    page.get_by_text("Next page").click()
    assert clicks_at_the_end(page, server, study) == 1


@pytest.mark.parametrize(
    "stimulus",
    [RESULTS, new_pages.article_stimulus("Trains", "A paragraph on trains.\n" * 40, ())],
    ids=["results", "article"],
)
def test_built_in_pages_fit_a_phone(new_page, server, stimulus):
    study, link = link_to(server, stimulus, screening=Screening(phones=True))
    page = new_page(**PHONE | {"viewport": {"width": 320, "height": 600}})
    page.goto(link)
    expect(page.locator(".warning:visible")).to_have_count(0)
    page.get_by_role("button", name="I agree").tap()
    page.get_by_role("button", name="Start", exact=True).tap()
    await_stimulus(page)
    assert page.evaluate("[innerWidth, document.documentElement.scrollWidth]") == [320, 320]
    page.locator('[data-heed-finish], [data-heed-slot="organic_result:3"]').tap()
    assert clicks_at_the_end(page, server, study) == 1
    assert participants_table(server.store, study).status.tolist() == ["finished"]
