"""What the tracker makes of scrolling, frames, fingers and texts, in Chromium."""

import numpy as np
import pytest

from core.recordings.exposure import visible_share
from core.recordings.measures import slot_measures
from core.recordings.recording import Kind
from core.recordings.timeline import timeline
from core.recordings.words import word_measures
from core.studies.scripts import task_script
from core.studies.stimuli import render
from core.studies.stimuli.saved import SavedPage
from core.studies.stimuli.variant import Creative, Variant
from harness.browser import PHONE
from harness.heavy_pages import WINDOW_WIDTHS, crowded_shop, long_text
from harness.pictures import picture
from harness.recording_page import end_recording, sent_batches, serving, start_recording

SCROLL_TO = "(y) => new Promise((done) => (addEventListener('scroll', done, { once: true }), scrollTo(0, y)))"


def ad(number, style=""):
    return f'<div data-heed-slot="ad:{number}" style="width:300px;height:200px;{style}">Offer</div>'


def begin(page, html, **options):
    """Record a page on which time passes only by `page.clock.run_for`."""
    page.clock.install(time=0)
    page.set_content(f'<!doctype html><meta name="viewport" content="width=device-width">{html}')
    page.add_style_tag(content="body { margin: 0 }")
    page.clock.pause_at(3600)
    start_recording(page, **options)


def test_sticky_and_fixed_ads_stay_in_view_through_brisk_scrolling(page):
    sticky, fixed = ad(0, "position:sticky;top:0"), ad(1, "position:fixed;right:0;bottom:0")
    begin(page, f'<div style="height:9000px;padding-top:300px">{sticky}{ad(2)}</div>{fixed}')
    for step in range(1, 31):
        page.clock.run_for(50)
        page.evaluate(SCROLL_TO, step * 250)
    recording = end_recording(page)
    in_view = dict(zip(recording.slots.names, slot_measures(recording).in_view_s, strict=True))
    assert in_view == pytest.approx({"ad:0": 1.5, "ad:1": 1.5, "ad:2": 0.15})
    assert len(recording.slots.t) <= 5


def test_an_ad_that_scrolls_in_behind_a_wall_is_never_seen(page):
    wall = '<div style="position:fixed;inset:0;background:teal"></div>'
    begin(page, f'<div style="height:3000px;padding-top:1000px">{ad(0)}</div>{wall}')
    for offset in range(210, 1400, 70):
        page.clock.run_for(50)
        page.evaluate(SCROLL_TO, offset)
    recording = end_recording(page)
    assert not visible_share(recording, timeline(recording)).any()


def test_a_click_on_a_wall_is_no_click_on_the_ad_under_it(page):
    begin(page, ad(0) + '<div style="position:fixed;inset:0;background:teal" onclick="this.remove()"></div>')
    page.mouse.move(100, 100)
    page.clock.run_for(2000)
    page.mouse.click(100, 100)
    page.clock.run_for(1200)
    measures = slot_measures(end_recording(page))
    assert measures.clicked[0] == 0 and measures.hover_s[0] == measures.in_view_s[0] == pytest.approx(1)


def test_changes_to_a_crowded_page_are_found_at_the_next_look(page):
    cover = (
        '<div id="cover" hidden style="position:absolute;inset:0;background:teal;pointer-events:none"></div>'
    )
    begin(page, crowded_shop() + cover)
    page.clock.run_for(1000)
    page.evaluate("""() => {
      const host = document.createElement("div");
      host.attachShadow({ mode: "open" }).innerHTML =
        '<p data-heed-slot="late:0" style="position:fixed;bottom:0;z-index:9">Late</p>';
      document.body.append(host);
      cover.hidden = false;
    }""")
    page.clock.run_for(1200)
    recording = end_recording(page)
    in_view = dict(zip(recording.slots.names, slot_measures(recording).in_view_s, strict=True))
    assert (in_view["ad:29"], in_view["late:0"]) == pytest.approx((1.2, 1))


# The frame has another origin but the same site. Chromium runs another site's frame in a process of its own,
# and a scripted mouse then goes straight to it, where a real one tells the page around it first.
def test_a_pointer_that_enters_a_frame_is_on_its_ad(page, tmp_path):
    with serving(tmp_path) as port, serving(tmp_path) as other_port:
        (tmp_path / "ad.html").write_text("Offer")
        frame = f'<iframe src="http://127.0.0.1:{other_port}/ad.html" height="200"></iframe>'
        (tmp_path / "page.html").write_text(
            f'<!doctype html><p data-heed-slot style="margin:100px">{frame}</p>'
        )
        page.goto(f"http://127.0.0.1:{port}/page.html")
        page.screenshot()  # the browser routes the pointer by what it last drew
        start_recording(page)
        for x, y in [(20, 200), (250, 200), (260, 210)]:
            page.mouse.move(x, y)
        page.wait_for_timeout(100)
        recording = end_recording(page)
    assert timeline(recording).cursor[-1].tolist() in ([250, 200], [260, 210])
    assert slot_measures(recording).hover_s[0] > 0


def test_clicks_are_not_known_where_a_slot_holds_a_frame(page):
    frame = '<iframe srcdoc="Offer" height="40"></iframe>'
    page.set_content(f"""<body style="margin:0">
      <div data-heed-slot="ad:0">From our partners {frame}</div>
      <iframe data-heed-slot="ad:1" srcdoc="Offer" height="40"></iframe>
      <div data-heed-slot="ad:2"><template shadowrootmode="open">{frame}</template></div>
      <div data-heed-slot="ad:3">Offer <iframe width="1" height="1" style="border:0"></iframe></div>
      <div data-heed-slot="ad:4">Offer <iframe hidden></iframe></div>""")
    start_recording(page)
    page.mouse.click(10, 40)  # beside the first frame
    page.locator("[data-heed-slot='ad:3']").click()
    clicked = slot_measures(end_recording(page)).clicked
    assert clicked.tolist() == pytest.approx([float("nan")] * 3 + [1, 0], nan_ok=True)


def test_the_box_that_stands_for_a_saved_pages_frame_is_empty_until_it_has_a_creative(page):
    files = {
        "news.html": b"<div id=a>Ad<iframe></iframe></div><iframe id=b></iframe><iframe id=c></iframe>",
        "ad.png": picture(30, 20, "gold"),
    }
    saved = SavedPage(name="news", file="news.html", slots={"ad:0": "#a", "ad:1": "#b", "ad:2": "#c"})
    variant = Variant(creatives={"ad:2": Creative(name="gold", file="ad.png")})
    page.set_content(render(saved, variant, files.get))
    start_recording(page)
    assert end_recording(page).slots.served.tolist() == [False, False, True]


def test_pinch_zoom_narrows_the_view(new_page):
    page = new_page(**PHONE)
    begin(page, ad(0) + ad(1, "margin-top:300px"))
    page.clock.run_for(1000)
    page.context.new_cdp_session(page).send("Emulation.setPageScaleFactor", {"pageScaleFactor": 2})
    page.evaluate("visualViewport.scale")
    page.clock.run_for(1000)
    recording = end_recording(page)
    shares = visible_share(recording, timeline(recording))
    assert shares[:, 0].tolist() == [1, 1] and shares[:, -1] == pytest.approx([2 / 3, 0])


def test_a_swipe_on_a_laptop_with_a_mouse_is_no_cursor(new_page):
    page = new_page(has_touch=True)
    begin(page, f'<div style="touch-action:none">{ad(0)}</div>')
    page.mouse.move(600, 500, steps=9)
    session = page.context.new_cdp_session(page)
    for kind, x in [("touchStart", 50), ("touchMove", 120), ("touchMove", 250), ("touchEnd", None)]:
        session.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": 100}] if x else []}
        )
        page.clock.run_for(300)
        # In real time too: a quick swipe is a fling, and the tap that stops a fling is no click.
        page.wait_for_timeout(300)
    page.touchscreen.tap(100, 100)
    page.clock.run_for(1000)
    recording = end_recording(page)
    swiped = (recording.events.kind == Kind.MOVE) & (recording.events.y == 100)
    assert recording.pointer == "mouse" and not swiped.any()
    assert slot_measures(recording).clicked[0] == 1 and np.isnan(timeline(recording).cursor[-1]).all()


def word(number, style=""):
    return f'<span data-w="{number}" style="{style}">wordword</span> '


def dwell_on(page, numbers):
    """Rest the pointer for a second on the place of each of these words in turn."""
    for number in numbers:
        box = page.locator(f'[data-w="{number}"]').evaluate("(word) => word.getBoundingClientRect().toJSON()")
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.clock.run_for(1000)


def test_only_words_that_can_be_seen_are_read(page):
    cover = '<i style="position:absolute;inset:0;background:teal;pointer-events:none"></i>'
    lines = [
        word(0) + word(1, "opacity:0") + word(2),
        f'<div style="position:relative">{word(3)}{cover}</div>',
        f'<div style="width:20px;overflow:hidden;white-space:nowrap">{word(4, "margin-left:200px")}</div>',
        word(5, "margin-left:300px"),
    ]
    begin(page, f'<div data-heed-text style="line-height:3">{"".join(lines)}</div>', script=task_script)
    dwell_on(page, range(6))
    assert word_measures(end_recording(page), 6).dwell_s.tolist() == [1, 0, 1, 0, 0, 1]


def test_resizing_a_long_text_costs_few_bytes_and_its_words_are_still_found(page):
    begin(page, long_text(6000), script=task_script)
    first = page.evaluate("sent.join('').length")
    for width in WINDOW_WIDTHS:
        page.set_viewport_size({"width": width, "height": 800})
        page.clock.run_for(600)
    page.locator('[data-w="4000"]').evaluate("(word) => word.scrollIntoView({ block: 'center' })")
    page.clock.run_for(200)
    dwell_on(page, [4000])
    assert sum(map(len, sent_batches(page))) - first < 10_000 * len(WINDOW_WIDTHS)
    assert np.flatnonzero(word_measures(end_recording(page), 6000).dwell_s).tolist() == [4000]
