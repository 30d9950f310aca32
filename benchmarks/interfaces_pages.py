"""The dashboard's part of `benchmarks.interfaces`."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.interfaces_studies import Timing, cpu_seconds
from core.store.revisions import note_edit
from core.store.studies import get_study, recording_counts
from dashboard.navigation import VIEWS
from harness.browser import launch_chromium
from harness.dashboard import drawn, settle
from harness.participant import Participant
from harness.server import Server, wait_for

Action = Callable[[Page], object]
PATIENCE_S = 120
ARRIVAL_EVERY_S = 1.0
CATCHING_UP = ("results", "recordings", "keywords", "sharing")  # the pages that hold arrivals back
# From the last press of the mouse or a key, to the frame that shows the last message, chart or picture.
STOPWATCH = """
let start;
for (const press of ["pointerup", "keydown"])
  addEventListener(press, () => { start = performance.now(); }, true);
const lap = () =>
  requestAnimationFrame(() => setTimeout(() => { window.taken = performance.now() - start; }));
new MutationObserver(lap).observe(document, {subtree: true, attributeFilter: ["data-test-script-state"]});
const isChart = (node) => node.matches?.(".js-plotly-plot *");
new MutationObserver((changes) => changes.some(({target}) => isChart(target)) && lap())
  .observe(document, {subtree: true, childList: true});
document.addEventListener("load", ({target}) => target.tagName === "IMG" && lap(), true);
window.WebSocket = class extends WebSocket {
  constructor(...given) { super(...given); this.addEventListener("message", lap); }
};
"""
ALL_DRAWN = """() => !document.querySelector(
  "[data-testid=stSkeleton], [data-testid=stPlotlyChart]:not(:has(.main-svg))"
) && [...document.images].every((picture) => picture.complete || picture.loading === "lazy")"""
NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(window.taken))))"
FINISHED = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)


def _click(role: str, name: str) -> Action:
    return lambda page: page.get_by_test_id("stMain").get_by_role(role, name=name, exact=True).first.click()


def _type(label: str, text: str) -> Action:
    def enter(page: Page) -> None:
        page.get_by_label(label, exact=True).fill(text)
        page.keyboard.press("Enter")

    return enter


def _search_recordings(page: Page) -> None:
    page.get_by_text("Recordings and their flags").click()
    _type("Find a recording or participant", "simulated-01")(page)


# By page, in the order in which they are used. Each is timed at its first use, which is its slowest.
CONTROLS: dict[str, dict[str, Action]] = {
    "try": {"another task": _click("radio", "Read a text")},
    "build": {"the Steps tab": _click("tab", "Steps")},
    "study": {"find a recording": _search_recordings},
    "results": {
        "another measure": lambda page: page.locator(".st-key-noticed").get_by_role("radio").last.click(),
        "the Maps tab": _click("tab", "Maps"),
        "the map of clicks": _click("radio", "Clicks"),
        "the map of estimated gaze": _click("radio", "Estimated gaze"),
    },
    "recordings": {"the next recording": lambda page: page.get_by_role("button", name="Next").click()},
    "keywords": {
        "another shading": _click("radio", "Passes"),
        "phrases": _click("radio", "Phrases"),
        "Evaluation": _click("tab", "Evaluation"),
    },
    "auctions": {
        "one more bidder": lambda page: page.get_by_role("slider").first.press("ArrowRight"),
        "replay the study": _click("tab", "Replay a study"),
    },
    "models": {"check against labels": _click("tab", "Check against your labels")},
    "data": {"another source": _click("radio", "Name a folder")},
    "sharing": {"make a link": _type("Who is it for?", "Timing")},
    "connect": {"create a key": _type("What is the key for?", "Timing")},
}


def time_pages(data: Path, paths: Iterable[str] = VIEWS) -> Iterator[Timing]:
    """In Chromium, from the click to the frame in which the page is whole, with its charts and pictures.

    Someone takes the whole study about once a second throughout. Cold is in a new server and browser profile
    that have shown one other page, which reads no study. Warm is after someone more has been scored.
    """
    expect.set_options(timeout=PATIENCE_S * 1000)
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for path in paths:
            start = time.perf_counter()
            with Server(data) as server, browser.new_page(viewport={"width": 1280, "height": 900}) as page:
                if path == "home":
                    ready = time.perf_counter() - start
                    yield Timing("`heedlab serve`, until it listens", ready, cpu_seconds(server.process.pid))
                study = "reading" if path == "keywords" else "search"
                with _arrivals(server, study):
                    yield from _visit(server, page, path, study)


@contextmanager
def _arrivals(server: Server, study: str) -> Iterator[None]:
    """While the block runs, scripted participants take the study one after another."""
    stop = threading.Event()

    def keep_arriving() -> None:
        while not stop.wait(ARRIVAL_EVERY_S):
            Participant(server.url, study).consent().finish()

    with ThreadPoolExecutor(1) as pool:
        arriving = pool.submit(keep_arriving)
        try:
            yield
        finally:
            stop.set()
        arriving.result()


def _visit(server: Server, page: Page, path: str, study: str) -> Iterator[Timing]:
    title, other = VIEWS[path].title, "sharing" if path == "connect" else "connect"
    endings: list[int] = []

    def note(frame: bytes | str) -> None:
        if isinstance(frame, bytes) and (message := ForwardMsg.FromString(frame)).HasField("script_finished"):
            endings.append(message.script_finished)

    def ended() -> bool:
        page.wait_for_timeout(1)  # lets Playwright deliver the frames
        return any(ending in FINISHED for ending in endings)

    def timed(name: str, action: Action) -> Timing:
        endings.clear()
        before = cpu_seconds(server.process.pid)
        action(page)
        wait_for(ended, PATIENCE_S)
        settle(page)
        page.wait_for_function(ALL_DRAWN)
        seconds = page.evaluate(NEXT_FRAME) / 1000
        drawn(page)
        return Timing(f"{title}: {name}", seconds, cpu_seconds(server.process.pid) - before)

    page.on("websocket", lambda socket: socket.on("framereceived", note))
    page.add_init_script(STOPWATCH)
    page.request.get(f"{server.url}/?token={server.token}")
    page.goto(f"{server.url}/{other}?study={study}")
    drawn(page)
    yield timed("cold", partial(_open, path))
    timed("away", partial(_open, other))
    _await_arrival(server, study)
    yield timed("warm", partial(_open, path))
    if path in CATCHING_UP:
        # A large study's figures stand for a while. This is the wait when they are worked out again.
        timed("away", partial(_open, other))
        with server.store.write() as connection:
            note_edit(connection, get_study(server.store, study).id)
        yield timed("with the newest arrivals", partial(_open, path))
    for name, action in CONTROLS.get(path, {}).items():
        yield timed(name, action)


def _await_arrival(server: Server, study: str) -> None:
    before = recording_counts(server.store)[study]

    def has_arrived() -> bool:
        time.sleep(ARRIVAL_EVERY_S / 2)  # counting takes a core from the server
        return recording_counts(server.store)[study] > before

    wait_for(has_arrived)


def _open(path: str, page: Page) -> None:
    page.get_by_test_id("stSidebarNavLink").filter(has_text=VIEWS[path].title).click()
