"""Takes the manual's pictures from a running Heedlab: `python -m harness.screenshots`."""

import tempfile

from playwright.sync_api import expect, sync_playwright

from core.base.paths import ROOT
from harness.browser import launch_chromium
from harness.builder import Builder
from harness.dashboard import drawn
from harness.server import Server
from harness.tracking import start_task

FOLDER = ROOT / "docs" / "images"
WINDOW = {"width": 1280, "height": 860}
PATIENCE_MS = 120_000
PAINT_MS = 2000  # charts and frames draw after the page's script has ended
# Each picture's name, and the page of the dashboard that it shows.
PAGES = {
    "participants": "study?study=simulated-serp",
    "results": "results?study=simulated-serp",
    "maps": "results?study=simulated-serp&view=Maps",
    "recording": "recordings?study=simulated-serp",
    "keywords": "keywords?study=simulated-reading",
    "auctions": "auctions?study=simulated-serp",
}


def take(page, name):
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    page.wait_for_timeout(PAINT_MS)
    page.screenshot(path=FOLDER / f"{name}.png")


def main():
    expect.set_options(timeout=PATIENCE_MS)
    with tempfile.TemporaryDirectory() as data, Server(data) as server, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport=WINDOW)
        page.set_default_timeout(PATIENCE_MS)
        page.goto(f"{server.url}/?token={server.token}")
        builder = Builder(page, server, "ad-formats")
        builder.create("A search task")
        take(page, "builder")
        for section in ("Conditions", "Launch"):
            builder.section(section)
            drawn(page)
            take(page, section.lower())
        start_task(page, f"{server.url}/s/ad-formats?preview=1&condition=display-top-left")
        take(page, "task")
        for name, path in PAGES.items():
            page.goto(f"{server.url}/{path}")
            drawn(page)
            take(page, name)


if __name__ == "__main__":
    main()
