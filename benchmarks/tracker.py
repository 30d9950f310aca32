"""The tracker's size, its bytes on the wire, and its share of the main thread on a light and a heavy page."""

import gzip
import json
import math
import tempfile
import time

from playwright.sync_api import sync_playwright

from core.recordings.recording import Kind
from core.studies.scripts import task_script, tracker_script
from harness.browser import launch_chromium
from harness.heavy_pages import WINDOW_WIDTHS, crowded_shop, long_text
from harness.recording_page import START, sent_batches, start_recording
from harness.server import Server
from harness.tracking import start_task

SECONDS = 20
SCROLL_PX_PER_S = 1500
WORDS = 45_000
WINDOW = {"width": 1280, "height": 800}


def script_clock(page):
    """A function that gives the seconds of processor time that the page's scripts have taken so far."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def seconds():
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ScriptDuration")

    return seconds


def moving(browser):
    """A participant who never stops moving on the sample result page."""
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        page = browser.new_page()
        time.sleep(3)  # for the work that a first start does in the background
        start_task(page, f"{server.url}/s/sample-serp")
        requests = []
        page.on("requestfinished", lambda request: requests.append(request))
        script_seconds = script_clock(page)
        before, start = script_seconds(), time.perf_counter()
        while (elapsed := time.perf_counter() - start) < SECONDS:
            page.mouse.move(480 + 300 * math.sin(elapsed * 1.3), 400 + 250 * math.sin(elapsed * 0.7))
        share = (script_seconds() - before) / elapsed
        sizes = [request.sizes() for request in requests]
        kinds = [kind for request in requests for kind in json.loads(request.post_data)["k"]]
        page.close()
    pointer_events = sum(kind <= Kind.UP for kind in kinds)
    return {
        f"main thread, {kinds.count(Kind.MOVE) / SECONDS:.0f} moves a second": f"{share:.2%}",
        "body bytes a pointer event": f"{sum(s['requestBodySize'] for s in sizes) / pointer_events:.1f}",
        "the same with headers and replies": f"{sum(sum(s.values()) for s in sizes) / pointer_events:.1f}",
    }


def scroll_down_and_up(session):
    """Returns the seconds that it took."""
    start = time.perf_counter()
    for direction in (-1, 1):
        gesture = {"x": 500, "y": 400, "yDistance": direction * SCROLL_PX_PER_S * SECONDS / 2}
        session.send("Input.synthesizeScrollGesture", gesture | {"speed": SCROLL_PX_PER_S})
    return time.perf_counter() - start


def scrolling(browser):
    """Unbroken scrolling of a crowded page that keeps changing, less what its own script takes."""
    page = browser.new_page(viewport=WINDOW)
    page.set_content(crowded_shop())
    page.mouse.move(500, 400)
    script_seconds = script_clock(page)
    session = page.context.new_cdp_session(page)
    before = script_seconds()
    elapsed = scroll_down_and_up(session)
    at_first = script_seconds()
    page_share = (at_first - before) / elapsed
    page.add_script_tag(content=tracker_script())
    page.evaluate(f"void setTimeout(() => {{ {START} }})")  # the clock leaves out what is evaluated directly
    page.wait_for_function("window.sent")
    before = script_seconds()
    elapsed = scroll_down_and_up(session)
    share = (script_seconds() - before) / elapsed - page_share
    elements = page.evaluate("document.querySelectorAll('*').length")
    bodies = sent_batches(page)
    page.close()
    scrolls = sum(json.loads(body)["k"].count(Kind.SCROLL) for body in bodies)
    return {
        f"main thread, {elements:,} elements, {scrolls / elapsed:.0f} scrolls a second": f"{share:.2%}",
        "starting on that page, once": f"{(before - at_first) * 1000:.0f} ms",
        "body bytes a second there": f"{sum(map(len, bodies)) / elapsed:,.0f}",
    }


def resizing(browser):
    """Nine changes of the window's width, in the middle of a very long text."""
    page = browser.new_page(viewport=WINDOW)
    page.clock.install(time=0)
    page.set_content(long_text(WORDS))
    page.clock.pause_at(3600)
    page.evaluate("scrollTo(0, document.body.scrollHeight / 2)")
    start_recording(page, task_script)
    first = page.evaluate("sent.join('').length")
    for width in WINDOW_WIDTHS:
        page.set_viewport_size({"width": width, "height": WINDOW["height"]})
        page.clock.run_for(1000)
    later = sum(map(len, sent_batches(page))) - first
    page.close()
    return {
        f"bytes for the first layout of {WORDS:,} words": f"{first:,}",
        f"bytes for {len(WINDOW_WIDTHS)} resizes of it": f"{later:,}",
    }


def main() -> None:
    print("| the tracker in Chromium | |\n|---|---|")
    print(f"| /tracker.js, gzipped | {len(gzip.compress(tracker_script().encode())):,} bytes |")
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for measure in (moving, scrolling, resizing):
            for what, figure in measure(browser).items():
                print(f"| {what} | {figure} |")


if __name__ == "__main__":
    main()
