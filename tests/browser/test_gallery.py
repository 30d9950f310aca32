"""The tracker against the screen, on small pages whose answer is plain to the eye.

Each page in gallery/ has a striped ad, and states in a <meta> how much of it can be seen. The truth comes
from two screenshots with the stripes' colours swapped: a pixel of the ad is seen if it changes by over
half of the way from black to white. A page that defines `act()` is changed by it during the recording.
"""

import random
from pathlib import Path

import numpy as np
import pytest

from core.recordings.exposure import distance_to_slots, visible_share
from core.recordings.timeline import timeline
from harness.recording_page import end_recording, serving, start_recording
from harness.screen import greys

GALLERY = Path(__file__).with_name("gallery")
PAGES = sorted(page.stem for page in GALLERY.glob("*.html"))
SHAPED = {"clip-path-circle", "layer-round", "layer-rotated"}  # the tracker tests these on a grid of points
SWAP_COLOURS = "document.documentElement.style.cssText += '--ink: #fff; --paper: #000'"
# The test's clock stops requestAnimationFrame, but a new observer still reports in the next frame.
NEXT_FRAME = "new Promise((done) => new ResizeObserver(() => done()).observe(document.documentElement))"
AD_AREA = {"transform-scaled": 600 * 400, "zoom": 600 * 400}
POINT_STEP_PX = 7
RANDOM_PAGES = 20
RANDOM_RULES = {  # and the chance that a box has each
    "background: teal": 0.6,
    "margin-top: -60px": 0.3,
    "overflow: hidden": 0.2,
    "pointer-events: none": 0.15,
    "transform: translate(10px, 10px)": 0.12,
    "opacity: 0.97": 0.08,
    **dict.fromkeys(["display: grid", "display: flex", "display: inline-block", "float: left"], 0.06),
    **dict.fromkeys(["isolation: isolate", "contain: paint", "contain: layout"], 0.04),
}


@pytest.fixture(scope="module")
def open_page(browser):
    """Opens a page of the gallery, with time standing still. Its frames come from another site."""
    with serving(GALLERY) as port, serving(GALLERY) as other_port:
        context = browser.new_context(viewport={"width": 800, "height": 600})
        page = context.new_page()
        page.clock.install(time=0)
        page.clock.pause_at(3600)

        def open_(name):
            page.goto(f"http://127.0.0.1:{port}/{name}.html?elsewhere=http://localhost:{other_port}")
            return page

        yield open_
        context.close()


def seen_pixels(page):
    """[height, width]: which of the window's pixels show the ad."""
    for _ in range(2):  # what is scrolled to is noticed in one frame, and drawn in the next
        page.evaluate(NEXT_FRAME)
    before = greys(page).astype(float)
    for frame in page.frames:
        frame.evaluate(SWAP_COLOURS)
    return np.abs(greys(page) - before) > 128  # half of 255, as the screen rounds it


def random_style(rng):
    style = [
        f"width: {rng.randrange(150, 400, 10)}px; height: {rng.randrange(40, 260, 10)}px",
        f"left: {rng.randrange(0, 90, 10)}px; top: {rng.randrange(0, 90, 10)}px",
        f"position: {rng.choice(['static', 'static', 'relative', 'absolute', 'fixed', 'sticky'])}",
        f"z-index: {rng.choice(['auto', 'auto', -1, 0, 1, 2])}",
    ]
    return "; ".join(style + [rule for rule, chance in RANDOM_RULES.items() if rng.random() < chance])


def random_page(seed):
    """A random tree of boxes that are placed, stacked and clipped at random, with the ad somewhere in it."""
    rng = random.Random(seed)
    children = [[]]
    for box in range(1, rng.randint(3, 7)):
        rng.choice(children).append(box)
        children.append([])
    siblings = rng.choice(children)
    siblings.insert(rng.randint(0, len(siblings)), "ad")

    def markup(box):
        if box == "ad":
            return '<div data-heed-slot="ad:0" style="flex: none"><div class="creative"></div></div>'
        return f'<div style="{random_style(rng)}">{"".join(map(markup, children[box]))}</div>'

    return "".join(map(markup, children[0]))


@pytest.mark.parametrize("seed", range(RANDOM_PAGES))
def test_the_tracker_agrees_with_the_screen_on_a_random_layout(open_page, seed):
    page = open_page("plain")
    page.evaluate("(html) => (document.body.innerHTML = html)", random_page(seed))
    start_recording(page)
    recording = end_recording(page)
    share = visible_share(recording, timeline(recording))[0, 0]
    assert share == pytest.approx(seen_pixels(page).sum() / (300 * 200), abs=0.005)


@pytest.mark.parametrize("name", PAGES)
def test_the_tracker_agrees_with_the_screen(open_page, name):
    page = open_page(name)
    start_recording(page)
    changes = page.evaluate("typeof act == 'function' && (act(), true)")
    pixels = seen_pixels(page)
    page.clock.run_for(1200)
    recording = end_recording(page)

    line = timeline(recording)
    ad = recording.slots.names.index("ad:0")
    stated = page.get_attribute("meta[name=seen]", "content")
    truth = pixels.sum() / AD_AREA.get(name, 300 * 200)
    assert recording.slots.served[ad] == (stated != "not served")
    assert truth == pytest.approx(0 if stated == "not served" else float(stated), abs=0.011)

    # A page that does not change must be right from the first look on.
    shares = visible_share(recording, line)[ad]
    tolerance = 0.05 if name in SHAPED else 0.005
    assert shares[-1 if changes else 0 :] == pytest.approx(truth, abs=tolerance)

    # The same places are seen, and not only as many.
    y, x = (axis.ravel() for axis in np.mgrid[3:600:POINT_STEP_PX, 3:800:POINT_STEP_PX])
    left, top = line.scroll[-1] + 0.5
    on_ad = distance_to_slots(recording, line, x + left, y + top, np.full(len(x), -1))[ad] == 0
    assert (on_ad != pixels[y, x]).sum() * POINT_STEP_PX**2 <= 300 * 200 * tolerance * 2
