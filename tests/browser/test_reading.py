"""The reading study in Chromium, from scripted readers' pointers to the Keywords page."""

import secrets

import numpy as np
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from core.recordings.reading_times import Thresholds
from core.store.keys import create_key
from core.store.studies import create_study, get_study
from core.store.tables import recordings_table
from core.studies.design import Design, Task
from core.studies.stimuli.text import TextPage
from core.workflows.readings import load_texts
from harness.dashboard import select
from harness.server import wait_for
from tests.readers import READING, reading_study

LISTED = "Gearbox; STAFF changes\ntrusted, repair logs, alarm, tram, vibration, sensors"
BOXES = """(word) => [...document.querySelectorAll(`[data-w="${word}"]`)]
  .flatMap((span) => [...span.getClientRects()]).filter((box) => box.width)
  .map((box) => [box.left + box.width / 2, box.top + box.height / 2])"""


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def index_of(page, word):
    return int(page.locator("[data-w]").get_by_text(word, exact=True).first.get_attribute("data-w"))


def point(page, word, ms):
    """Come from the margin, and rest on each piece of the word."""
    for x, y in page.evaluate(BOXES, word):
        page.mouse.move(5, y)
        page.wait_for_timeout(20)
        page.mouse.move(x, y)
        page.wait_for_timeout(ms)
    page.mouse.move(5, 5)


def finished(server, name, count):
    def done():
        table = recordings_table(server.store, get_study(server.store, name))
        return (table.status == "finished").sum() == count

    wait_for(done)
    return load_texts(server.store, get_study(server.store, name)).texts[0]


def tracer(page):
    for word in range(30):
        page.mouse.move(*page.evaluate(BOXES, word)[0])
        page.wait_for_timeout(60)
    page.mouse.move(5, 5)


def lingerer(page):
    point(page, index_of(page, "gearbox"), 2200)
    point(page, index_of(page, "staff"), 1200)
    page.mouse.dblclick(*page.evaluate(BOXES, index_of(page, "trusted"))[0])
    page.mouse.move(5, 5)


def still(page):
    page.wait_for_timeout(1500)


def take_part(page, link, habit, read):
    """The sample's whole procedure. The second text is only opened."""
    page.goto(link)
    press(page, "I agree, start the study")
    page.get_by_label(habit).check()
    page.get_by_label("Mouse").check()
    press(page, "Continue")
    for text, act in zip(READING.stimuli, (read, lambda page: None), strict=False):
        page.get_by_label(text.title).check()
        press(page, "Continue")
        press(page, "Start")
        expect(page.get_by_role("timer")).to_contain_text("left")
        act(page)
        page.get_by_role("button", name="Finish").click()
        page.get_by_label("Yes").check()
        page.get_by_role("textbox").fill(LISTED)
        press(page, "Continue")
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()


def ranking(page, method):
    return page.locator(f'[data-method="{method}"] li > bdi')


def test_three_readers_give_the_expected_measures_and_rankings(server, new_page, researcher):
    for habit, read in (("Usually", tracer), ("Occasionally", lingerer), ("Never", still)):
        take_part(new_page(), f"{server.url}/s/sample-reading", habit, read)
    text = finished(server, "sample-reading", 6)
    readings, names = text.readings, text.readers.participant
    gearbox, staff, trusted = map(text.text.words.index, ("gearbox", "staff", "trusted"))

    # The tracer comes to the first word of each line from the right, and that is not counted.
    assert set(readings.passes[0, :30]) == {0, 1}
    assert 26 <= readings.passes[0].sum() == readings.passes[0, :30].sum()
    assert np.flatnonzero(readings.dwell_s[1] > 1).tolist() == [gearbox, staff]
    assert readings.dwell_s[1, gearbox] >= 2.15
    assert np.flatnonzero(readings.selections[1]).tolist() == [trusted]
    times = readings.times(Thresholds(1000, 60_000, opening_words=0))
    assert np.flatnonzero(times.total_ms[1] > 1100).tolist() == [gearbox, staff]
    assert not readings.dwell_s[2].any()
    assert readings.moved.tolist() == [True, True, False]

    page = researcher
    page.goto(f"{server.url}/keywords?study=sample-reading")
    expect(page.get_by_text("from 2 readers who moved the pointer")).to_be_visible()
    expect(ranking(page, "heedlab").first).to_have_text("trusted")
    select(page, "Reader", names[1], exact=False)
    expect(ranking(page, "paper")).to_have_count(3)
    assert set(ranking(page, "paper").all_inner_texts()) == {"trusted", "gearbox", "staff"}
    assert set(ranking(page, "heedlab").all_inner_texts()[:4]) >= {"trusted", "gearbox", "staff"}
    expect(page.locator('[data-method="paper"] .listed')).to_have_count(3)
    tip = f"Dwell {readings.dwell_s[1, gearbox].astype(float).round(3):.2f} s, passes 1, selections 0"
    expect(page.locator(f'[data-w="{gearbox}"][style]')).to_have_attribute("title", tip)

    select(page, "Reader", names[0], exact=False)
    expect(ranking(page, "paper")).to_have_count(10)
    assert set(ranking(page, "paper").all_inner_texts()) <= {*text.text.words[:30], "repair"}
    select(page, "Reader", f"{names[2]} (still)", exact=False)
    expect(ranking(page, "paper")).to_have_count(0)
    blended = ranking(page, "heedlab").all_inner_texts()

    page.get_by_role("tab", name="Evaluation").click()
    expect(page.get_by_text("over 6 readings by 3 participants")).to_be_visible()
    page.get_by_role("tab", name="Any text").click()
    page.get_by_label("Paste any text").fill(text.text.plain)
    page.get_by_role("button", name="Find keywords").click()
    expect(page.get_by_text("TF-IDF compares them with general text")).to_be_visible()
    expect(ranking(page, "heedlab")).to_have_text(blended)


@pytest.fixture
def read(server, page):
    """Runs `act` on a study of one HTML text, and gives that text with its one reader."""

    def run(body, act):
        text = TextPage(name="text", title="A text", body=body, is_html=True)
        design = Design(title="Read", consent="Agree?", steps=(Task(text="Read."),), stimuli=(text,))
        name = create_study(server.store, f"read-{secrets.token_hex(4)}", design, state="open").name
        page.goto(f"{server.url}/s/{name}")
        press(page, "I agree, start the study")
        press(page, "Start")
        act()
        page.get_by_role("button", name="Finish").click()
        return finished(server, name, 1)

    return run


def rested_on(text):
    return [text.text.words[word] for word in np.flatnonzero(text.readings.dwell_s[0] >= 0.25)]


def test_words_stay_right_across_wraps_hyphens_markup_and_accents(page, read):
    long = "-".join(["hyphenated"] * 10)

    def act():
        assert len({y for _, y in page.evaluate(BOXES, 5)}) > 1
        for word in (1, 3, 5, 7):
            point(page, word, 300)

    text = read(f"<p>A key<b>word</b> and cafe\u0301 or {long} then <i>Ångström’s</i> end.</p>", act)
    assert rested_on(text) == ["keyword", "café", long, "Ångström’s"]
    assert text.readings.passes[0, 5] == 1


def test_japanese_is_tracked_word_by_word(page, read):
    text = read("<p>機械学習は人工知能の一分野である。</p>", lambda: point(page, index_of(page, "知能"), 300))
    assert rested_on(text) == ["知能"]


def test_ten_thousand_words_stay_right_through_scrolling_and_resizing(page, read):
    def visit(word):
        page.locator(f'[data-w="{word}"]').evaluate("(span) => span.scrollIntoView({block: 'center'})")
        page.wait_for_timeout(600)
        point(page, word, 300)

    def act():
        visit(3)
        page.mouse.move(*page.evaluate(BOXES, 3)[0])  # and stay there while other words scroll under it
        visit(5000)
        page.set_viewport_size({"width": 700, "height": 600})
        visit(9000)
        page.get_by_role("button", name="Finish").hover()
        page.wait_for_timeout(700)

    paragraphs = (" ".join(f"w{word}" for word in range(at, at + 100)) for at in range(0, 10_000, 100))
    text = read("<p>" + "<p>".join(paragraphs), act)
    assert rested_on(text) == ["w3", "w5000", "w9000"]


def test_a_share_link_on_a_phone_shows_readers_only_together(server, new_page):
    design = replace(READING, stimuli=(replace(READING.stimuli[0], title="<b>*A*</b>"), *READING.stimuli[1:]))
    study = reading_study(server.store, design=design)
    page = new_page(viewport={"width": 390, "height": 800})
    page.goto(f"{server.url}/share/{create_key(server.store, 'share', 'Client', study)}")
    page.goto(f"{server.url}/keywords")
    expect(page.get_by_text("from 6 readers who moved the pointer.")).to_be_visible()
    expect(ranking(page, "paper-multi")).to_have_count(10)
    expect(page.get_by_role("combobox", name="Reader")).to_have_count(0)
    assert page.locator(".heed-rankings").evaluate("(grid) => grid.getBoundingClientRect().right") <= 390
    seen = page.content()
    page.get_by_role("tab", name="Evaluation").click()
    expect(page.get_by_text("The methods differ in F at 10")).to_be_visible()
    assert not any(private in seen + page.content() for private in ("person0", "r0-", "zanzibar"))
    assert "data-w" in seen and 'title="Dwell' not in seen
