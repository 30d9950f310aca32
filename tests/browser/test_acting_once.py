"""No button or form of the dashboard acts twice, or on another study than the one on screen."""

import re

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

from core.base.paths import ROOT
from core.store.keys import create_key, list_keys
from core.store.studies import delete_study, get_study
from core.store.tables import participants_table
from dashboard.navigation import VIEWS
from harness.dashboard import HUMAN_GAP_MS, double_click, drawn, settle
from tests.core.results.made_up import fill, visit

BUTTONS = ":is(.stButton, .stFormSubmitButton) button:visible:enabled"
PAGES_THAT_ACT = {"build", "study", "data", "sharing", "connect"}


class Wire:
    """Stands between the page and the server, and counts the presses that the page sends."""

    def __init__(self, page, harmless=False):
        self.presses, self.waiting, self.harmless = 0, None, harmless
        page.route_web_socket(re.compile("_stcore/stream"), self._connect)

    def _connect(self, socket):
        self.server = socket.connect_to_server()
        socket.on_message(self._send)

    def _send(self, frame):
        message = BackMsg.FromString(frame)
        for widget in message.rerun_script.widget_states.widgets:
            if widget.trigger_value:
                self.presses += 1
                widget.trigger_value = not self.harmless
        if self.waiting is None:
            self.server.send(message.SerializeToString())
        else:
            self.waiting.append(message.SerializeToString())

    def stall(self):
        self.waiting = []

    def resume(self):
        frames, self.waiting = self.waiting, None
        for frame in frames:
            self.server.send(frame)


def labels(server, purpose):
    return [key.label for key in list_keys(server.store, purpose)]


def test_each_page_sends_one_press_for_a_double_click(server, researcher):
    wire, tried = Wire(researcher, harmless=True), []
    researcher.goto(f"{server.url}/?study=sample-serp")
    heading = researcher.get_by_test_id("stMain").locator("h1").first
    for number, path in enumerate(VIEWS):
        if number:
            before = heading.inner_text()
            researcher.get_by_test_id("stSidebarNavLink").nth(number).click()
            expect(heading).not_to_have_text(before)
        drawn(researcher)
        for closed in researcher.locator(".stExpander details:not([open]) summary:visible").all()[:1]:
            closed.click()
            researcher.wait_for_timeout(HUMAN_GAP_MS)
            settle(researcher)
        buttons = researcher.locator(BUTTONS)
        if path in PAGES_THAT_ACT:
            expect(buttons.first).to_be_visible()
        for button in [buttons.first, buttons.last][: buttons.count()]:
            double_click(researcher, button)
            tried.append(path)
            assert wire.presses == len(tried), path
    assert set(tried) >= PAGES_THAT_ACT


def test_the_dashboard_uses_no_kind_of_button_that_the_guard_does_not_know():
    unguarded = re.compile(r"\b(menu_button|chat_input|ButtonColumn|shortcut=)")
    assert [
        file for file in (ROOT / "dashboard").rglob("*.py") if unguarded.search(file.read_text("utf-8"))
    ] == []


@pytest.mark.parametrize(
    ("path", "field", "button", "purpose"),
    [
        ("sharing", "Who is it for?", "Make a link", "share"),
        ("connect", "What is the key for?", "Create an API key", "api"),
    ],
)
def test_one_secret_is_made_by_a_double_click_two_enters_or_an_impatient_click(
    server, researcher, path, field, button, purpose
):
    wire = Wire(researcher)
    researcher.goto(f"{server.url}/{path}?study=sample-serp")
    field, button = researcher.get_by_label(field), researcher.get_by_role("button", name=button)
    field.fill("Clicked")
    double_click(researcher, button)

    field.fill("Entered")
    field.press("Enter")
    researcher.keyboard.press("Enter")
    expect(researcher.get_by_text("Entered")).to_be_visible()

    field.fill("Waited")
    expect(button).to_be_enabled()
    wire.stall()
    button.click()
    expect(researcher.locator("[data-just-acted]")).to_have_count(0)
    button.click(force=True)
    wire.resume()
    expect(researcher.get_by_text("Waited")).to_be_visible()
    settle(researcher)
    assert labels(server, purpose) == ["Clicked", "Entered", "Waited"]


def test_the_second_click_misses_the_button_that_slid_into_its_place(server, researcher):
    study = get_study(server.store, "simulated-reading")
    for label in ("older", "newer"):
        create_key(server.store, "share", label, study)
    researcher.goto(f"{server.url}/sharing?study={study.name}")
    revoke = researcher.get_by_role("button", name="Revoke")
    revoke.first.click()
    expect(revoke).to_have_count(1)
    expect(researcher.locator("[data-just-acted]")).to_have_count(0)
    researcher.mouse.down(click_count=2)
    researcher.mouse.up(click_count=2)
    expect(researcher.locator("[data-just-acted]")).to_have_count(0)
    settle(researcher)
    assert "older" in labels(server, "share") and "newer" not in labels(server, "share")


@pytest.mark.parametrize("successor", ["replaced", "another"])
def test_erase_does_nothing_once_its_study_is_gone(server, researcher, successor):
    name = "replaced" if successor == "replaced" else "deleted"
    study = fill(server.store, [visit("a")], name).study
    researcher.goto(f"{server.url}/study?study={name}")
    drawn(researcher)
    researcher.get_by_text("Erase a participant").click()
    researcher.get_by_label("Participant, or their ID").fill("who-a")
    delete_study(server.store, study)
    shown_next = fill(server.store, [visit(person) for person in "ab"], successor).study
    researcher.get_by_role("button", name="Erase for good").click()
    expect(researcher.get_by_text(f"“{name}” has been deleted")).to_be_visible()
    settle(researcher)
    assert f"study={successor}" in researcher.url
    assert "who-a" in participants_table(server.store, shown_next).participant.tolist()
    delete_study(server.store, shown_next)
