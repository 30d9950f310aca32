"""Positions, screening and the task's rules, in Chromium."""

import numpy as np
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from core.recordings.measures import slot_measures
from core.recordings.recording import Kind
from core.recordings.timeline import timeline
from core.store.tables import participants_table, recordings_table, slots_table
from core.studies.design import Ending
from harness.designs import SAMPLE, open_study
from harness.server import wait_for
from harness.site import consent
from harness.tracking import answer_and_finish, end_task, moves, start_task, stored_recording, sweep, swept

RESULT = '[data-heed-slot="organic_result:1"]'
BOX = """(element) => {
  const box = element.getBoundingClientRect();
  return [box.left, box.top + scrollY, box.right, box.bottom + scrollY];
}"""


def begin(page, server, **changes):
    study = open_study(server.store, **changes)
    start_task(page, f"{server.url}/s/{study.name}")
    return study


def ended(page, server, study):
    end_task(page)
    expect(page.get_by_label("Somewhat")).to_be_visible()
    return stored_recording(server.store, study)


# To a page, browser zoom is a fractional pixel ratio and a smaller window.
@pytest.mark.parametrize("ratio", [1.25, 2])
def test_positions_under_density_scroll_resize_and_layout_shift(new_page, server, ratio):
    page = new_page(device_scale_factor=ratio)
    study = begin(page, server)
    first = page.locator(RESULT).evaluate(BOX)
    page.mouse.move(50, 400)
    page.evaluate("scrollTo(0, 300)")
    page.wait_for_timeout(300)
    page.mouse.move(60, 410)
    page.evaluate("scrollTo(0, 0)")
    page.set_viewport_size({"width": 1100, "height": 700})
    page.evaluate("document.body.style.paddingTop = '90px'")
    page.wait_for_timeout(500)
    last = page.locator(RESULT).evaluate(BOX)
    recording = ended(page, server, study)

    assert {(50, 400), (60, 710)} <= set(moves(recording))
    line = timeline(recording)
    assert [50, 700] in line.cursor.tolist()
    assert recording.viewport == (1280, 800) and line.viewport[-1].tolist() == [1100, 700]
    boxes = recording.slots.boxes[:, recording.slots.names.index("organic_result:1")]
    assert boxes[0] == pytest.approx(first, abs=0.51) and boxes[-1] == pytest.approx(last, abs=0.51)
    assert last[1] == first[1] + 90


def test_a_fast_mouse_is_kept_to_60_a_second_and_its_last_place_is_kept(page, server):
    study = begin(page, server)
    session = page.context.new_cdp_session(page)
    start = page.evaluate("(performance.timeOrigin + performance.now()) / 1000")
    for step in range(100):
        moved = {"type": "mouseMoved", "x": 20 + step, "y": 200, "timestamp": start + step / 500}
        session.send("Input.dispatchMouseEvent", moved)
    stored = swept(ended(page, server, study))
    assert 10 <= len(stored) <= 0.2 * 60 + 4 and stored[-1] == (119, 200)


def test_the_whole_study_by_keyboard_records_no_key(page, server):
    study = open_study(server.store, finished=Ending(code="C0DE"))
    page.goto(f"{server.url}/s/{study.name}")
    for name in ("I agree, start the study", "Start"):
        expect(page.get_by_role("button", name=name, exact=True)).to_be_visible()
        page.wait_for_load_state()
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
    page.locator(f"{RESULT} a").first.focus()
    page.wait_for_load_state()
    page.keyboard.type("secret")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Somewhat")).to_be_visible()
    page.wait_for_load_state()
    for key in ("Tab", "ArrowRight", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#code")).to_have_text("C0DE")
    recording = stored_recording(server.store, study)
    assert slot_measures(recording).clicked[recording.slots.names.index("organic_result:1")] == 1
    assert len(recording.events) < 12


def test_back_does_not_show_the_page_again(page, server):
    study = begin(page, server)
    recording = ended(page, server, study)
    assert recording.events.targets[recording.events.target[recording.events.kind == Kind.CLICK][0]]
    for _ in range(3):
        page.evaluate("history.back()")
        page.wait_for_timeout(400)
        page.wait_for_load_state()
        assert page.locator("[data-heed-slot]").count() == 0


def test_the_time_limit_ends_the_task(page, server):
    study = begin(page, server, steps=(replace(SAMPLE.tasks[0], time_limit_s=3),))
    answer_and_finish(page)
    assert stored_recording(server.store, study).events.kind[-1] == Kind.END


def test_a_tablet_that_claims_to_be_a_desktop_is_screened_out(new_page, server):
    study = open_study(server.store)
    page = new_page(
        has_touch=True, user_agent="Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) Safari/605.1.15"
    )
    page.goto(f"{server.url}/s/{study.name}")
    page.get_by_role("button", name="I agree").tap()
    expect(page.get_by_text("cannot run on this device")).to_be_visible()


@pytest.mark.parametrize("hidden", [".adsbox", '[data-heed-slot^="dd_"], [data-heed-slot^="native"]'])
def test_an_ad_blocker_is_screened_out(page, server, hidden):
    study = open_study(server.store)
    page.add_init_script(f"""const sheet = new CSSStyleSheet();
      sheet.replaceSync('{hidden} {{ display: none !important }}');
      document.adoptedStyleSheets = [sheet];""")
    page.goto(f"{server.url}/s/{study.name}")
    page.get_by_role("button", name="I agree").click()
    if hidden != ".adsbox":
        page.get_by_role("button", name="Start", exact=True).click()
    expect(page.get_by_text("A content blocker hides")).to_be_visible()
    assert participants_table(server.store, study).reason.tolist() == ["ad_blocker"]


def test_a_site_with_a_frame_and_attributes_of_its_own(page, server, site):
    study, address = site.publish("""
      <div data-heed-slot="ad"><iframe srcdoc="Offer" width="600" height="100"></iframe></div>
      <p data-heed-slot="ad:0">Ad <img data-w="50%" width="9" height="9"></p>""")
    page.goto(address)
    consent(page)
    page.mouse.click(100, 50)
    sweep(page, 20)
    assert page.evaluate("document.activeElement.localName") == "iframe"
    page.goto("about:blank")
    wait_for(lambda: len(recordings_table(server.store, study)))
    (row,) = recordings_table(server.store, study).itertuples()
    assert row.focus_share == 1 and not row.missing_batch
    assert stored_recording(server.store, study).slots.names == ("ad:1", "ad:0")


def test_a_slot_with_no_size_of_its_own_has_the_box_of_what_it_shows(page, server, site):
    tile = '<div style="float:left;width:100px;height:50px;background:teal">Offer</div>'
    study, address = site.publish(f"""<body style="margin:0">
      <div data-heed-slot="ad:0"><div>{tile}{tile}</div></div>
      <div data-heed-slot="ad:1" style="display:contents">{tile}</div>
      <div data-heed-slot="ad:2" style="height:0;overflow:hidden">{tile}</div>
      <div data-heed-slot="ad:3" style="visibility:hidden">{tile}</div>""")
    page.goto(address)
    consent(page)
    wait_for(lambda: len(stored_recording(server.store, study).slots))
    slots = stored_recording(server.store, study).slots
    assert slots.names == ("ad:0", "ad:1", "ad:3")
    assert slots.boxes[0, :2].tolist() == [[0, 0, 200, 50], [200, 0, 300, 50]]
    assert np.isnan(slots.sight.shapes[slots.sight.shape[0, 2]]).all()


def test_one_tag_on_another_site_records_only_after_consent(page, server, site):
    study, address = site.publish("""
      <div data-heed-slot="ad" style="height:400px">Offer</div>
      <p data-heed-slot style="margin-top:3000px">Offer""")
    page.goto(f"{address}?email=private")
    sweep(page, 10)
    assert participants_table(server.store, study).empty
    consent(page)
    made = sweep(page, 90, row=1)
    page.goto("about:blank")
    wait_for(lambda: len(recordings_table(server.store, study)))
    assert recordings_table(server.store, study)[["stimulus", "missing_batch"]].to_numpy().tolist() == [
        ["/news.html", False]
    ]
    assert swept(stored_recording(server.store, study)) == made
    seen, unseen = slots_table(server.store, study).itertuples()
    assert (seen.slot, unseen.slot) == ("ad:0", "ad:1") and seen.p_noticed > unseen.p_noticed
