"""The spotlight in a browser: what is sharp on the screen, and what is measured of it."""

import re
import secrets

import numpy as np
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from core.recordings.spotlight import spot_path
from core.recordings.timeline import timeline
from core.results.backdrop import page_of
from core.results.replay import playback
from core.store.recordings import load_recordings
from core.store.tables import recordings_table, slots_table
from core.studies.design import Design, Screening, Task
from core.studies.design_file import Package
from core.studies.spotlight import SpotlightSetting
from core.studies.stimuli.saved import SavedPage
from core.workflows import building
from core.workflows.backdrops import stimulus_html
from core.workflows.readings import load_texts
from dashboard.charts.stage import bundle
from harness import languages
from harness.browser import PHONE, is_firefox
from harness.builder import Builder
from harness.dashboard import start_trying
from harness.participant import Participant
from harness.screen import greys
from harness.server import wait_for

# Stripes are black only where they are sharp. The page's styles try to get out from under a veil.
STRIPED = b"""<!doctype html><meta name="viewport" content="width=device-width"><style>
html { transform: translateZ(0) } body { margin: 0; height: 3000px; opacity: 1 !important }
:not(:defined), html > :not(body) { display: none !important } ::backdrop { background: #000 }
#menu::backdrop { background: none } a { -webkit-tap-highlight-color: transparent; color: transparent }
body, div, a, button { background: repeating-linear-gradient(90deg, #000 0 2px, #fff 2px 4px); border: 0 }
div, a, button { position: absolute; left: 100px; width: 200px; height: 100px; margin: 0; padding: 0 }
</style><body style="opacity: 1 !important">
<a id="first" href="x" style="top: 100px">Buy</a><a id="second" href="x" style="top: 1100px">Buy</a>
<div style="position: fixed; top: 500px; z-index: 2147483647"></div>
<button popovertarget="menu" style="top: 300px"></button><div id="menu" popover style="top: 620px"></div>"""
PANE_PX = 128
# The veil is one pane with a GPU, which machines for tests seldom have.
CLAIM_A_GPU = """const { getContext } = HTMLCanvasElement.prototype;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
  if (kind != "webgl") return getContext.call(this, kind, ...rest);
  return { getParameter: () => "A graphics card", getExtension: () => null };
};"""


def striped_task(server, preset):
    """A new study of the striped page, and the address at which a participant is about to be shown it."""
    page = SavedPage(name="stripes", file="stripes.html", slots={"ad:0": "#first", "ad:1": "#second"})
    task = Task(text="Look", spotlight=SpotlightSetting(preset=preset))
    design = Design(title="T", consent="C", steps=(task,), stimuli=(page,), screening=Screening(phones=True))
    study = building.create(server.store, secrets.token_hex(4), Package(design, {page.file: STRIPED}))
    building.open_study(server.store, study)
    briefing = Participant(server.url, study.name).consent()
    assert "The page will be blurred" in briefing.text
    return study, briefing


def start(page, briefing):
    """Press Start, with the page's clock stopped so that every time is known."""
    page.clock.install(time=0)
    page.goto(str(briefing.response.url))
    page.clock.pause_at(3600)
    with page.expect_navigation():
        page.get_by_role("button", name="Start").click()
    page.wait_for_selector("heed-veil", state="attached")


def sharp_area(page):
    """The middle, width and height of all that is sharp on the screen, or None if nothing is."""
    down, across = np.nonzero(greys(page) < 3)
    if not len(down):
        return None
    middle = (across.min() + across.max() + 1) / 2, (down.min() + down.max() + 1) / 2
    return (*middle, np.ptp(across) + 1, np.ptp(down) + 1)


def spot(x, y, size):
    return pytest.approx((x, y, size, size), abs=4)


def scroll_to(page, y):
    page.evaluate("y => new Promise((done) => { addEventListener('scroll', done); scrollTo(0, y) })", y)


def finish(page, server, study):
    """The slots' measures, once the participant has reached the last screen."""
    page.clock.resume()
    page.get_by_role("heading", name="Thank you").wait_for()
    wait_for(lambda: slots_table(server.store, study).clicked.sum(), 20)
    slots = slots_table(server.store, study)
    assert slots.p_noticed.isna().all() and set(slots.reason) == {"made under a spotlight"}
    return slots[["sharp_s", "first_look_s", "looks", "spotlight", "clicked"]].to_numpy().tolist()


def test_the_spotlight_follows_the_pointer_and_its_times_are_measured(server, new_page):
    page = new_page(viewport={"width": 900, "height": 800})
    study, briefing = striped_task(server, "mouseview")
    start(page, briefing)
    assert sharp_area(page) is None
    page.clock.run_for(1200)
    page.mouse.move(200, 150)
    assert sharp_area(page) == spot(200, 150, 72)
    assert greys(page)[:30, 400:].min() > 100  # no stripe shows through at the window's edge
    page.clock.run_for(400)
    scroll_to(page, 1000)
    assert sharp_area(page) == spot(200, 150, 72)
    page.clock.run_for(700)
    scroll_to(page, 0)
    page.mouse.click(200, 350)  # opens a popover, which is above every z-index
    page.clock.run_for(300)
    assert page.locator("#menu").is_visible() and sharp_area(page) == spot(200, 350, 72)

    page.set_viewport_size({"width": 1280, "height": 900})
    page.mouse.move(1220, 850)
    assert sharp_area(page) == spot(1220, 850, 72)
    if not is_firefox(page.context.browser):  # whose scripted pointer cannot leave the window
        page.mouse.move(-10, 150)
        assert sharp_area(page) is None
    page.reload()
    assert sharp_area(page) is None
    page.clock.run_for(1100)
    page.mouse.move(200, 150)
    page.clock.run_for(50)
    page.mouse.click(200, 150)
    assert finish(page, server, study) == [[0.4, 1.2, 1, 0, 1], [0.7, 1.6, 1, 1, 0]]


def test_a_click_moves_a_bubble_and_only_a_second_click_there_chooses(server, page):
    study, briefing = striped_task(server, "bubbleview")
    page.add_init_script(CLAIM_A_GPU)
    start(page, briefing)
    page.mouse.move(200, 150)
    assert sharp_area(page) is None
    page.clock.run_for(2000)
    page.mouse.click(150, 150)
    page.clock.run_for(500)
    page.mouse.click(180, 150)  # inside the bubble, as when reading on
    page.mouse.move(900, 600)
    assert sharp_area(page) == spot(180, 150, 60)
    page.clock.run_for(750)
    scroll_to(page, 1000)
    page.mouse.click(180, 150)  # the same place in the window, but another on the page
    page.clock.run_for(300)
    page.mouse.click(183, 152)
    assert finish(page, server, study) == [[1.25, 2, 1, 1, 0], [0.3, 3.25, 1, 0, 1]]

    (recording,) = load_recordings(server.store, study)
    html = stimulus_html(server.store, study, study.design_id, "stripes", "")
    page.goto("about:blank")
    page.set_viewport_size({"width": 1400, "height": 1000})
    page.set_content(f"<style>{bundle('css', 'replay')} .view {{ max-width: none !important }}</style><div>")
    page.add_script_tag(content=bundle("js", "replay"))
    replay = playback(recording) | {"page": page_of(recording, {}, html, "")}
    page.evaluate("data => drawReplay(add(document.body, 'div', 'holder'), data)", replay)
    page.add_style_tag(content=".bar, .key, svg, .slot { opacity: 0 }")
    page.frame_locator("iframe").locator("#first").wait_for()
    corner = page.locator(".sizer").bounding_box()
    page.get_by_role("slider").fill("1000")
    assert sharp_area(page) is None
    page.get_by_role("slider").fill("3400")  # scrolled, with the bubble on the second ad
    assert sharp_area(page) == spot(corner["x"] + 180, corner["y"] + 150, 60)


def test_on_a_phone_a_tap_moves_the_spotlight_and_pinching_keeps_it_as_measured(server, new_page):
    study, briefing = striped_task(server, "mouseview")
    page = new_page(**PHONE)
    start(page, briefing)
    page.clock.run_for(1500)
    page.touchscreen.tap(140, 150)
    assert sharp_area(page) == spot(140, 150, 72)
    page.clock.run_for(800)
    session = page.context.new_cdp_session(page)
    session.send("Input.synthesizePinchGesture", {"x": 300, "y": 600, "scaleFactor": 2})
    page.screenshot()  # after which the page has heard of the gesture's end
    page.clock.run_for(1000)
    scale, left, top = page.evaluate("['scale', 'pageLeft', 'pageTop'].map((name) => visualViewport[name])")
    x, y, *_ = sharp_area(page)
    session.send("Emulation.setPageScaleFactor", {"pageScaleFactor": 1})
    page.clock.run_for(1000)
    for _ in range(2):
        page.touchscreen.tap(250, 150)
    assert finish(page, server, study)[0][1:] == [1.5, 2, 1, 1]
    (recording,) = load_recordings(server.store, study)
    line = timeline(recording)
    measured = spot_path(recording, line)[line.rows_at(np.array([3200]))[0]]
    assert scale > 1.5 and measured == pytest.approx((left + x / scale, top + y / scale), abs=4)


def test_no_stripe_shows_through_on_a_dense_screen_or_in_a_pinch(server, new_page):
    page = new_page(viewport={"width": 400, "height": 300}, device_scale_factor=2)
    start(page, striped_task(server, "mouseview")[1])
    assert greys(page).min() > 100  # blurred stripes are mid-grey
    page.mouse.move(250, 130)  # where four panes meet
    assert sharp_area(page) == pytest.approx((500, 260, 144, 144), abs=8)
    page.mouse.move(-10, 130)
    session = page.context.new_cdp_session(page)
    session.send("Input.synthesizePinchGesture", {"x": 200, "y": 150, "scaleFactor": 2})
    page.mouse.move(-10, 130)
    assert greys(page).min() == 255  # blank until it rests
    page.clock.run_for(1000)
    seen = greys(page)
    assert seen.min() > 100 and seen.mean() < 150


def test_nothing_shows_while_the_page_loads_or_if_its_script_fails(server, page):
    shown = striped_task(server, "mouseview")[1].to_stimulus()
    held = []
    page.route("**/study.js", lambda route: held.append(route))
    page.goto(str(shown.response.url), wait_until="commit")
    page.wait_for_selector("#menu", state="attached")
    message = slice(230, 280)  # the rows that say, after a while, that the page is loading
    assert np.delete(greys(page), message, axis=0).min() == 255
    held[0].abort()
    page.wait_for_load_state()
    page.evaluate("document.getAnimations().forEach((animation) => animation.finish())")
    seen = greys(page)
    assert np.delete(seen, message, axis=0).min() == 255 and 0 < (seen[message] < 128).mean() < 0.05


def roughness(pixels):
    """The largest step in brightness between two neighbouring pixels of one of the veil's panes."""
    steps = np.abs(np.diff(pixels.astype(int), axis=1))
    return np.delete(steps, np.s_[PANE_PX - 1 :: PANE_PX], axis=1).max()


def test_every_kind_of_page_is_blurred_and_a_text_gives_reading_times(server, page):
    design = languages.every_screen("en")
    tasks = [
        Task(text="Look", stimuli=(each.name,), spotlight=SpotlightSetting(preset="motr"))
        for each in design.stimuli
    ]
    study = languages.open_with_pictures(server.store, replace(design, steps=tuple(tasks), conditions=()))
    start(page, Participant(server.url, study.name).consent())
    for stimulus in design.stimuli:
        page.wait_for_selector("heed-veil", state="attached")
        page.clock.run_for(1100)
        assert roughness(greys(page)[:730]) < 40, stimulus.name
        if stimulus.name == "text":
            assert roughness(greys(page)[740:]) > 100  # the Finish button
            for word, ms in ((0, 300), (1, 250), (3, 400), (1, 200), (4, 350)):
                page.locator(f'[data-w="{word}"]').hover()
                page.clock.run_for(ms)
        with page.expect_navigation():
            page.locator("[data-heed-finish], [data-heed-slot^=organic]").first.click()
        if stimulus.name != "text":
            with page.expect_navigation():
                page.get_by_role("button", name="Start").click()
    page.clock.resume()
    page.get_by_role("heading", name="Thank you").wait_for()
    wait_for(lambda: recordings_table(server.store, study).under_spotlight.sum() == len(tasks))
    readings = load_texts(server.store, study).texts[0].readings
    times = readings.times()
    assert readings.under_spotlight.all() and readings.moved.all()
    assert times.total_ms[0, :5].tolist() == [300, 450, 0, 400, 350]
    assert times.go_past_ms[0, :5].tolist() == [300, 250, 0, 600, 350]


def test_build_previews_a_spotlight_and_try_it_offers_one(server, researcher):
    study, _ = striped_task(server, "mouseview")
    builder = Builder(researcher, server, study.name)
    builder.section("Steps")
    researcher.get_by_text("1. Task").click()
    builder.select("Spotlight", "Moves with each click")
    builder.saved(lambda design: design.tasks[0].spotlight.preset == "bubbleview")
    builder.type("Width (px)", "200")
    builder.saved(lambda design: design.spotlight_in(1).height == 200)
    sheet = researcher.locator(".sheet")
    sheet.click(position={"x": 300, "y": 40})
    scale = sheet.bounding_box()["width"] / 1422
    expect(researcher.locator(".veil")).to_have_css("mask-image", re.compile(r"100px.* at \d+"))
    spot_x = researcher.locator(".veil").evaluate(
        "veil => parseFloat(veil.style.getPropertyValue('--spot-x'))"
    )
    assert spot_x == pytest.approx(300 / scale, abs=3)

    researcher.goto(f"{server.url}/try?spotlight=bubbleview")
    ad = start_trying(researcher, "Start the search").locator('[data-heed-slot="dd_top:0"]')
    for _ in range(2):
        ad.click(position={"x": 60, "y": 90})
        researcher.wait_for_timeout(200)
    expect(researcher.get_by_role("heading", name=re.compile("was sharp for .* in 1 look"))).to_be_visible()
