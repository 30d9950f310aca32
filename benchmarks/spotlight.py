"""The spotlight's frames on a long saved page, beside the way in which MouseView.js 0.4 draws its overlay.

MouseView.js is in no package registry, so `MOUSEVIEW_WAY` does what its CSS renderer does: two layers of the
window's size, a blur and a tint, each masked by a gradient of many stops whose centre follows the pointer.
Both sides get the same blur. Processor time is that of all of Chromium's processes, so without a GPU it holds
the blurring itself.
"""

import statistics
import time

from playwright.sync_api import sync_playwright

from core.recordings.spotlight import PRESETS
from core.studies.scripts import task_script
from core.studies.stimuli.saved import safe_page
from core.studies.veil import veil_settings
from harness.browser import launch_chromium
from harness.heavy_pages import crowded_shop

WINDOW = {"width": 1280, "height": 800}
FRAMES = 30
ROUNDS = 3

HEEDLAB = """(spotlight) => {
  const moveSpot = addVeil(spotlight);
  window.point = (x, y) => moveSpot({ x, y });
}"""
MOUSEVIEW_WAY = """({ blur }) => {
  const stop = (_, px) => `rgba(0,0,0,${1 / (1 + Math.exp((40 - px) / 6))}) ${px}px`;
  const stops = Array.from({ length: 82 }, stop);
  const layers = [`backdrop-filter: blur(${blur}px)`, "background: #000c"].map((paint) => {
    const layer = document.body.appendChild(document.createElement("div"));
    layer.style.cssText = `position: fixed; inset: 0; z-index: 99999; pointer-events: none; ${paint};
      mask-image: radial-gradient(circle at var(--x) var(--y), ${stops})`;
    return layer;
  });
  window.point = (x, y) => layers.forEach(({ style }) => {
    style.setProperty("--x", `${x}px`);
    style.setProperty("--y", `${y}px`);
  });
}"""
NO_SPOTLIGHT = "() => (window.point = () => {})"
SCROLL_PX = {"moving": 0, "moving and scrolling": 12}  # in each frame
ANIMATE = """async ([frames, scrollPx]) => {
  for (let frame = 0; frame < frames; frame++) {
    point(640 + 400 * Math.sin(frame / 20), 400 + 250 * Math.sin(frame / 33));
    scrollBy(0, scrollPx);
    await new Promise(requestAnimationFrame);
  }
}"""


def measure(browser, html, way, spotlight, scroll_px):
    """Frames a second, and milliseconds a frame on the page's main thread and in the whole browser."""
    page = browser.new_page(viewport=WINDOW)
    page.set_content(html)
    page.add_script_tag(content=task_script())
    page.evaluate(way, veil_settings(spotlight) | {"blur": spotlight.blur})
    page.evaluate(ANIMATE, [10, scroll_px])
    of_page, of_browser = page.context.new_cdp_session(page), browser.new_browser_cdp_session()
    of_page.send("Performance.enable", {"timeDomain": "threadTicks"})

    def clocks():
        metrics = {one["name"]: one["value"] for one in of_page.send("Performance.getMetrics")["metrics"]}
        processes = of_browser.send("SystemInfo.getProcessInfo")["processInfo"]
        return time.perf_counter(), metrics["ThreadTime"], sum(process["cpuTime"] for process in processes)

    before = clocks()
    page.evaluate(ANIMATE, [FRAMES, scroll_px])
    wall_s, thread_s, processor_s = (after - start for start, after in zip(before, clocks(), strict=True))
    page.close()
    return FRAMES / wall_s, 1000 * thread_s / FRAMES, 1000 * processor_s / FRAMES


def main() -> None:
    html = safe_page(crowded_shop().encode()).html
    ways = {"no spotlight": NO_SPOTLIGHT, "Heedlab": HEEDLAB, "MouseView.js's way": MOUSEVIEW_WAY}
    cases = {
        f"{name}, {action}": (way, PRESETS["mouseview"], scroll_px)
        for action, scroll_px in SCROLL_PX.items()
        for name, way in ways.items()
    }
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        rounds = [[measure(browser, html, *case) for case in cases.values()] for _ in range(ROUNDS)]
    print("| | frames a second | main thread, ms a frame | all processes, ms a frame |\n|---|---|---|---|")
    for name, results in zip(cases, zip(*rounds, strict=True), strict=True):
        rate, thread_ms, processor_ms = map(statistics.median, zip(*results, strict=True))
        print(f"| {name} | {rate:.0f} | {thread_ms:.2f} | {processor_ms:.1f} |")


if __name__ == "__main__":
    main()
