"""The demo's memory while ten visitors hold it open, having each tried the search and seen every page."""

import tempfile

import psutil
from playwright.sync_api import sync_playwright

from harness.browser import launch_chromium
from harness.dashboard import drawn, try_the_search
from harness.server import Server

VISITORS = 10


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, "--demo") as demo,
        sync_playwright() as playwright,
    ):
        browser = launch_chromium(playwright)
        process, peak = psutil.Process(demo.process.pid), 0
        for _ in range(VISITORS):
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.goto(f"{demo.url}/try")
            try_the_search(page)
            for link in page.get_by_test_id("stSidebarNavLink").all():
                link.click()
                page.wait_for_timeout(200)
                drawn(page)
                peak = max(peak, process.memory_info().rss)
        torch = any("libtorch" in region.path for region in process.memory_maps())
    print(f"| the demo with {VISITORS} visitors | |\n|---|---|")
    print(f"| most resident memory | {peak / 1e6:.0f} MB |\n| torch loaded | {'yes' if torch else 'no'} |")


if __name__ == "__main__":
    main()
