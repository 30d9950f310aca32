"""The tracker's size, its bytes on the wire, and its share of the main thread during constant movement."""

import gzip
import json
import math
import tempfile
import time

from playwright.sync_api import sync_playwright

from core.recordings.recording import Kind
from core.studies.scripts import tracker_script
from harness.browser import launch_chromium
from harness.server import Server
from harness.tracking import start_task

SECONDS = 20


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page()
        time.sleep(3)  # for the work that a first start does in the background
        start_task(page, f"{server.url}/s/sample-serp")
        requests = []
        page.on("requestfinished", lambda request: requests.append(request))
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def script_seconds() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "ScriptDuration")

        before, start = script_seconds(), time.perf_counter()
        while (elapsed := time.perf_counter() - start) < SECONDS:
            page.mouse.move(480 + 300 * math.sin(elapsed * 1.3), 400 + 250 * math.sin(elapsed * 0.7))
        share = (script_seconds() - before) / elapsed
        sizes = [request.sizes() for request in requests]
        kinds = [kind for request in requests for kind in json.loads(request.post_data)["k"]]
    moves = kinds.count(Kind.MOVE)
    pointer_events = sum(kind <= Kind.UP for kind in kinds)
    print(
        f"| {SECONDS} s of constant movement in Chromium, {moves / SECONDS:.0f} moves a second | |\n|---|---|"
    )
    print(f"| all script on the page, as a share of the main thread | {share:.2%} |")
    print(f"| body bytes a pointer event | {sum(s['requestBodySize'] for s in sizes) / pointer_events:.1f} |")
    print(
        f"| the same with headers and replies | {sum(sum(s.values()) for s in sizes) / pointer_events:.1f} |"
    )
    print(f"| /tracker.js, gzipped | {len(gzip.compress(tracker_script().encode())):,} bytes |")


if __name__ == "__main__":
    main()
