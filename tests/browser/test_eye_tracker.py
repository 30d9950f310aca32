"""A study taken in Chromium, with a made-up eye tracker that knows where everything was on the screen."""

import time

import numpy as np
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from core.store.gaze import attached_gaze
from core.store.tables import recordings_table, slots_table
from harness.dashboard import drawn, pick
from harness.designs import SAMPLE, open_study
from harness.eye_trackers import Session, write_plain, write_tobii_pro_lab
from harness.server import wait_for
from harness.tracking import await_stimulus, start_task

CORNER, ZOOM, SCREEN = np.array([212, 143]), 1.25, (2560, 1440)
TOOLBAR = (600, -60)  # in the window's pixels
NOTE_TIMES = "addEventListener('pointermove', (e) => (window.movedAt = performance.timeOrigin + e.timeStamp))"


class Lab:
    """Drives the mouse, and notes what an eye tracker on the same computer would have logged."""

    def __init__(self, page):
        self.page, self.began_ms = page, time.time() * 1000
        self.cursor, self.fixations = [], []
        self.random = np.random.default_rng(0)
        page.add_init_script(NOTE_TIMES)

    def wander(self):
        for place in self.random.integers((50, 50), (1200, 750), (24, 2)):
            self.page.mouse.move(*place.tolist())
            self.page.wait_for_timeout(120)
            self.cursor.append([self.page.evaluate("window.movedAt") - self.began_ms, *CORNER + ZOOM * place])

    def look(self, place, during):
        start = time.time() * 1000 - self.began_ms
        during()
        for onset in np.arange(start, time.time() * 1000 - self.began_ms - 300, 300):
            self.fixations.append([onset, *CORNER + ZOOM * np.array(place), 280])

    def look_at(self, slot):
        box = self.page.locator(f'[data-heed-slot="{slot}"]').bounding_box()
        self.look((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), self.wander)

    def session(self):
        self.look(TOOLBAR, lambda: self.page.wait_for_timeout(700))
        return Session(SCREEN, np.rint(self.cursor), np.empty((0, 3)), np.rint(self.fixations))


def upload(page, path):
    with page.expect_response(lambda response: "upload_file" in response.url):
        page.locator("input[type=file]").set_input_files(path)
    page.get_by_role("button", name="Line up and attach").click()


def test_a_session_with_scrolling_and_a_reload_is_attached_shown_and_detached(
    server, researcher, new_page, tmp_path
):
    study = open_study(server.store, steps=(replace(SAMPLE.steps[0], count=2, questions=()),))
    researcher.goto(f"{server.url}/eyes?study={study.name}")
    assert "Nobody has a recording" in drawn(researcher)

    page = new_page(device_scale_factor=ZOOM)
    lab = Lab(page)
    start_task(page, f"{server.url}/s/{study.name}?PROLIFIC_PID=lab-07")
    lab.look_at("organic_result:1")
    page.mouse.wheel(0, 450)
    wait_for(lambda: page.evaluate("scrollY") > 449)
    lab.look_at("organic_result:5")
    lab.look(TOOLBAR, lab.wander)  # above the window, where the page has scrolled results out of sight
    page.locator('[data-heed-slot="organic_result:5"]').click()
    page.get_by_role("button", name="Start", exact=True).click()
    await_stimulus(page)
    lab.look_at("organic_result:0")
    page.reload()
    await_stimulus(page)
    lab.look_at("organic_result:2")
    page.locator('[data-heed-slot="organic_result:2"]').click()
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    session = lab.session()
    wait_for(lambda: len(recordings_table(server.store, study)) == 2)

    researcher.reload()
    pick(researcher.get_by_role("combobox", name="Participant"), "ID lab-07")
    upload(researcher, write_plain(session, tmp_path, with_cursor=False))
    expect(researcher.get_by_text("The file has neither the cursor nor clicks")).to_be_visible()
    upload(researcher, write_tobii_pro_lab(session, tmp_path))
    expect(researcher.get_by_text("Attached fixations to 2 of 2 recordings")).to_be_visible()

    for _, _, gaze in attached_gaze(server.store, study):
        window = gaze.fit.window
        assert (window.left, window.top) == pytest.approx(CORNER, abs=2)
        assert window.scale_x == pytest.approx(ZOOM, abs=0.005)
    slots = slots_table(server.store, study)
    noticed = slots[slots.eye == 1].groupby("recording").slot.agg(list).tolist()
    assert noticed == [["organic_result:1", "organic_result:5"], ["organic_result:0", "organic_result:2"]]

    researcher.goto(f"{server.url}/recordings?study={study.name}")
    expect(researcher.get_by_text("Eye-tracker fixations")).to_be_visible()
    researcher.goto(f"{server.url}/results?study={study.name}")
    assert "eye tracker" in drawn(researcher)

    researcher.goto(f"{server.url}/eyes?study={study.name}")
    pick(researcher.get_by_role("combobox", name="Take the fixations away from"), "ID lab-07")
    researcher.get_by_role("button", name="Detach").click()
    expect(researcher.get_by_role("heading", name="Attached")).to_have_count(0)
    assert slots_table(server.store, study).eye.isna().all()
