"""Saved pages as participants get them from the server, beside the same files opened offline."""

import io

import numpy as np
import pytest
from PIL import Image

from core.studies.design import Design, Task
from core.studies.design_file import Package
from core.workflows import building, new_pages
from harness.participant import Participant

WINDOW = {"width": 1422, "height": 900}
BOXES = """selectors => selectors.map(selector => {
  const box = document.querySelector(selector).getBoundingClientRect();
  return [box.left, box.top, box.right, box.bottom];
})"""

# An old doctype, tags left open, rules that count siblings, frames and a picture that is not there.
UNTIDY = """<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">
<style>body > :nth-child(3) { margin: 40px } a:link { font-size: 30px } td { height: 50% }</style>
<body><script></script><p>One <a href="other.html">link<p>Two<div>Three</div>
<noscript><div style="height: 300px"></div></noscript>
<table height=90><tr><td><img src=gone.png alt="A picture that is gone"><td><pre>

Text</pre></table>
<iframe width=50% height=60></iframe><iframe frameborder=0></iframe>
<div data-text-ad>An ad</div>"""


def serve(server, page, name, file):
    """Show the file in `page` as a participant gets it, with all its ads. Gives its slots."""
    (stimulus,) = new_pages.saved_stimuli([(file.name, file.read_bytes())], ())
    design = Design(title="T", consent="C", steps=(Task(text="Look"),), stimuli=(stimulus,))
    study = building.create(server.store, name, Package(design, {stimulus.file: file.read_bytes()}))
    building.open_study(server.store, study)
    page.goto(str(Participant(server.url, name).consent().to_stimulus().response.url))
    return stimulus.slots


def look(page, selectors):
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    return np.array(page.evaluate(BOXES, selectors)), np.asarray(picture)


def compare(browser, page, slots, file):
    """How far any slot's edge has moved, and the share of the first screen's pixels that differ."""
    boxes, pixels = look(page, [f'[data-heed-slot="{slot}"]' for slot in slots])
    with browser.new_context(viewport=WINDOW, offline=True) as context:
        offline = context.new_page()
        offline.goto(file.as_uri())
        true_boxes, true_pixels = look(offline, list(slots.values()))
    assert (true_boxes[:, 2:] > true_boxes[:, :2]).all()
    return np.abs(boxes - true_boxes).max(), (pixels != true_pixels).any(axis=2).mean()


@pytest.mark.parametrize("number", range(6))
def test_adserps_pages_look_as_they_do_offline(shared, server, browser, new_page, number):
    file = sorted((shared / "adserp/serps").glob("*.html"))[number]
    page = new_page(viewport=WINDOW)
    moved, differing = compare(browser, page, serve(server, page, file.stem, file), file)
    print(f"{file.name}: boxes moved by at most {moved} px; {differing:.2%} of pixels differ")
    assert moved <= 2
    assert differing < 0.001


def test_an_untidy_page_keeps_its_layout(server, browser, new_page, tmp_path):
    (file := tmp_path / "untidy.html").write_text(UNTIDY)
    page = new_page(viewport=WINDOW)
    moved, _ = compare(browser, page, serve(server, page, "untidy", file), file)
    assert moved <= 2


def test_a_page_runs_and_loads_nothing_even_without_the_policy(server, new_page, tmp_path):
    bait = f"{server.url}/bait"
    (file := tmp_path / "active.html").write_text(
        f"""<script>window.ran = 1</script><script src={bait}></script><body onload="window.ran = 1">
        <link rel=stylesheet href={bait}><meta http-equiv=refresh content="0;url={bait}">
        <style>@import "{bait}"; body {{ background: url({bait}) }}</style>
        <img src={bait} onerror="window.ran = 1" name=querySelectorAll><iframe src={bait}></iframe>
        <svg><style>&lt;img src={bait}&gt;</style><image href={bait} /></svg><video poster={bait}></video>
        <div data-text-ad><a href={bait} ping={bait} target=_blank>An ad</a></div><plaintext>"""
    )
    page, asked = new_page(bypass_csp=True), []
    page.context.on("request", lambda request: asked.append(request.url))
    serve(server, page, "active", file)
    assert page.evaluate("window.ran") is None
    assert "default-src 'none'" in page.request.get(page.url).headers["content-security-policy"]
    page.get_by_text("An ad").click()
    page.get_by_role("heading", name="Thank you").wait_for()
    assert bait not in asked
