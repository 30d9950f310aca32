"""The Build page, driven as a researcher would."""

import re
from collections import Counter

import pandas as pd
from playwright.sync_api import expect
from sqlalchemy import update

from core.store.schema import participants, recordings
from core.store.studies import current_design, find_study, get_study
from core.studies.design_file import Package, format_design, read_package
from core.studies.stimuli.results import Listing
from core.workflows import building, templates
from core.workflows.exports import export_study
from harness.builder import Builder
from harness.dashboard import double_click, drawn, settle
from harness.participant import Participant
from harness.server import wait_for
from harness.tracking import end_task, start_task, sweep

SHOP = """<!doctype html><title>Hats</title><script>document.title = "ran"</script>
<style>body { margin: 0 180px } div, aside { height: 90px } #deal { height: 120px }</style>
<input name=q value="straw hats">
<section id=deal><div><a href=/deal>Hats at half price</a></div></section>
<div data-text-ad><a href=/sponsor>A sponsor</a></div>
<aside class=partner>A partner</aside>
<main id=rso><div class=g><a href=/one>A result</a></div><div class=g>Another</div></main>"""


def build_from_a_saved_page(builder):
    page = builder.page
    builder.create("My own saved pages", ("hats.html", SHOP.encode()))
    expect(page.get_by_text("Removed from the page")).to_contain_text("scripts (1)")
    expect(page.locator(".box span")).to_have_text(["native_ad:0", "organic_result:0", "organic_result:1"])

    scale = page.locator(".sheet").bounding_box()["width"] / 1422
    page.locator(".sheet").click(position={"x": 220 * scale, "y": 32 * scale})
    builder.press("Larger")
    page.get_by_label("Kind of the new slot").select_option("dd_top")
    builder.press("Make it a slot")
    expect(page.locator(".box span")).to_have_count(4)
    builder.type("Or add by CSS selector", ".partner")
    builder.press("Add slots")
    builder.saved(lambda design: "ad:0" in design.stimuli[0].slots)
    assert builder.design.stimuli[0].slots.items() >= {"dd_top:0": "#deal", "ad:0": ".partner"}.items()

    builder.section("Conditions")
    for count in (2, 3):
        builder.press("Add a level")
        expect(page.get_by_role("combobox", name="Shows")).to_have_count(count)
    builder.section("Recruiting")
    builder.type("Quota", "30")
    builder.saved(lambda design: design.quota == 30)
    builder.type("Code", "0123", page.locator(".st-key-ending-finished"))
    builder.saved(lambda design: design.finished.code == "0123")
    builder.press("Open")
    page.get_by_text("Anyone with the link").wait_for()
    builder.section("Launch")
    return page.locator("code", has_text="PROLIFIC_PID").inner_text()


def take_in_chromium(page, link, row, finish):
    start_task(page, link.replace("{{%PROLIFIC_PID%}}", f"chromium-{row}"))
    assert page.title() == "Hats"
    assert page.locator("[data-heed-slot]").count() == 3  # one ad and the two results
    places = sweep(page, 15, row)
    end_task(page)
    page.get_by_label("Somewhat").check()
    if finish:
        page.get_by_role("button", name="Continue").click()
        for question in ("gender", "education", "employment"):
            page.locator(f"[name=q-{question}]").first.check()
        page.get_by_role("button", name="Continue").click()
        page.get_by_text("0123").wait_for()
    return places


def test_a_study_built_from_a_saved_page_fills_its_quota_evenly(researcher, server, new_page, tmp_path):
    builder = Builder(researcher, server, "hats")
    link = build_from_a_saved_page(builder)
    assert {condition.show for condition in builder.design.conditions} == {"native_ad:0", "dd_top:0", "ad:0"}

    with researcher.expect_popup() as preview:
        researcher.get_by_role("link", name="Preview this").click()
    preview.value.get_by_role("button", name="I agree").click()
    preview.value.get_by_role("button", name="Start", exact=True).wait_for()

    swept = {f"chromium-{row}": take_in_chromium(new_page(), link, row, finish=row > 0) for row in range(3)}
    people = {}

    def arrive():
        name = f"quick-{len(people)}"
        people[name] = Participant(server.url, "hats", PROLIFIC_PID=name).consent()
        return people[name]

    # Six more drop out: all but one from the same condition, which replacements must make up for.
    quitters = 0
    for _ in range(27):
        person = arrive().to_stimulus()
        if quitters < 6 and (quitters == 0 or "A sponsor" in person.text):
            quitters += 1
            person.step()
        else:
            person.finish()
    assert "Every place" in Participant(server.url, "hats").text  # nobody sent this one
    with server.store.write() as connection:  # an hour passes
        connection.execute(update(participants).values(seen_at=participants.c.seen_at - 3600))
        connection.execute(update(recordings).values(touched_at=recordings.c.touched_at - 3600))
    for _ in range(7):
        assert "0123" in arrive().finish().text
    assert builder.study.state == "closed"
    researcher.get_by_text("Its quota is filled, so nobody new can begin. 30 of a quota of 30").wait_for()
    builder.press("Open")
    researcher.get_by_text("stays as it is").wait_for()
    assert builder.study.state == "closed" and "The study can run" not in researcher.inner_text("body")

    export_study(server.store, builder.study, "csv", tmp_path)
    everyone, events = (pd.read_csv(tmp_path / f"{table}.csv") for table in ("participants", "events"))
    assert Counter(everyone.status) == {"finished": 30, "abandoned": 7}
    assert everyone[everyone.status == "finished"].condition.value_counts().tolist() == [10, 10, 10]
    by_person = dict(
        list(events.groupby(events.participant.map(everyone.set_index("participant").external_id)))
    )
    assert {name: len(by_person[name]) for name in people} == {n: p.events_sent for n, p in people.items()}
    for name, places in swept.items():
        moves = by_person[name].query("event == 'move' and x < 120 and 200 <= y < 300")
        assert list(zip(moves.x, moves.y, strict=True)) == places


def test_steps_and_result_pages_are_edited_without_code(researcher, server):
    building.create(server.store, "edited", Package(templates.search_template()))
    builder = Builder(researcher, server, "edited")
    builder.section("Steps")
    researcher.get_by_text("1. Task").click()
    builder.type("Time limit (seconds)", "45")
    builder.saved(lambda design: design.tasks[0].time_limit_s == 45)
    builder.type("Time limit (seconds)", "")
    builder.saved(lambda design: design.tasks[0].time_limit_s is None)

    researcher.get_by_test_id("stExpander").click()
    builder.type("Question", "Did you see it?")
    expect(researcher.locator("details[open] summary")).to_contain_text("Did you see it?")

    builder.press("Add a question")
    researcher.get_by_text("not in the study yet").wait_for()
    expect(researcher.locator("textarea[aria-label=Question]:visible")).to_have_count(2)
    builder.type("Question", "Pick *Agree*")
    researcher.locator("summary", has_text="Pick *Agree*").wait_for()
    builder.saved(lambda design: len(design.tasks[0].questions) == 2)
    builder.select("Kind of answer", "Attention check")
    builder.select("The right option", "Strongly agree")
    builder.saved(lambda design: design.tasks[0].questions[1].correct == "Strongly agree")
    builder.press("Remove step")
    builder.saved(lambda design: not design.tasks)
    builder.press("Undo")
    builder.saved(lambda design: design.tasks and design.tasks[0].questions[1].text == "Pick *Agree*")

    builder.section("Pages")
    builder.press("Add pages")
    researcher.get_by_text("A table of results").click()
    builder.upload("Table", "hats.csv", b"query,title,url\nhats,Red hats,a.example\n")
    researcher.get_by_text("Remove the pages that the study has now").click()
    researcher.get_by_role("button", name="Add", exact=True).click()
    researcher.get_by_text("1. hats").wait_for()
    settle(builder.page)
    frame = researcher.frame_locator(".sheet iframe")
    expect(frame.locator("h3")).to_have_text(["Red hats"])
    researcher.get_by_test_id("stDataFrame").first.dblclick(position={"x": 150, "y": 52})
    researcher.locator(".gdg-input").fill("Blue hats")
    researcher.keyboard.press("Enter")
    expect(frame.locator("h3")).to_have_text(["Blue hats"])
    assert [page.results for page in builder.design.stimuli] == [
        (Listing(title="Blue hats", url="a.example"),)
    ]

    builder.press("Open")
    researcher.get_by_text("cannot open yet").wait_for()
    assert builder.study.state == "draft"


def test_a_reading_study_is_built_opened_copied_and_deleted(researcher, server):
    builder = Builder(researcher, server, "reading")
    builder.create("A reading task")
    builder.press("Add pages")
    researcher.get_by_text("Text files").click()
    builder.upload(
        "HTML or plain text",
        "paper.html",
        b"<title>Mice</title><p>Untracked words</p><p id=abstract>Only these three",
    )
    researcher.get_by_role("button", name="Add", exact=True).click()
    researcher.get_by_text("5 words are tracked").wait_for()
    builder.type("Track only this part", "#abstract")
    researcher.get_by_text("3 words are tracked").wait_for()

    for button, state in [("Open", "open"), ("Pause", "paused"), ("Close", "closed")]:
        builder.press(button)
        builder.saved(lambda _, state=state: builder.study.state == state)
    builder.section("Launch")
    with researcher.expect_download() as download:
        builder.press("Download the design")
    assert read_package(download.value.path()).design == builder.design

    builder.press("Copy")
    builder.press("Make the copy")
    researcher.get_by_text("Only you can see it").wait_for()
    assert current_design(server.store, get_study(server.store, "reading-copy")) == builder.design
    settle(builder.page)
    builder.press("Delete")
    builder.type("Type its name to confirm", "reading-copy")
    builder.press("Delete the study")
    wait_for(lambda: not find_study(server.store, "reading-copy"))
    assert find_study(server.store, "reading")


def test_no_edit_is_lost_to_an_incomplete_step_another_study_back_or_a_reload(researcher, server):
    page, foot = researcher, researcher.get_by_test_id("stBottom")
    building.create(server.store, "kept", Package(templates.search_template()))
    builder = Builder(page, server, "kept")
    builder.section("Steps")
    double_click(page, page.get_by_role("button", name="Instructions"))
    expect(foot).to_contain_text("Step 3, Text: it is empty.")
    builder.type("Heading", "Nearly done")
    page.get_by_text("3. Nearly done").wait_for()
    builder.section("Recruiting")
    builder.type("Quota", "30")
    builder.saved(lambda design: design.quota == 30 and len(design.steps) == 2)
    builder.section("Launch")
    expect(page.get_by_test_id("stAlert").filter(has_text="Before the study")).to_contain_text("Step 3")
    assert "The study can run" not in drawn(page)

    builder.select("Study", "sample-serp")
    expect(foot).to_contain_text("All changes are saved")
    for view in ("study=kept", "view=Recruiting", "view=Steps"):
        drawn(page)
        page.go_back()
        expect(page).to_have_url(re.compile(view))
    page.reload()
    expect(page.get_by_label("Heading")).to_have_value("Nearly done")
    builder.type("Text", "One more screen.")
    builder.saved(lambda design: len(design.steps) == 3 and design.steps[-1].title == "Nearly done")

    builder.section("Pages")
    page.get_by_role("radiogroup", name="Page").get_by_text("3. ").click()
    third, query = builder.design.stimuli[2], page.get_by_role("textbox", name="Query")
    expect(query).to_have_value(third.query)
    query.fill("straw hats")
    expect(foot.get_by_text("All changes are saved")).to_be_hidden()
    query.press("Enter")
    builder.saved(lambda design: design.stimuli[2].query == "straw hats")
    expect(foot.get_by_text("All changes are saved")).to_be_visible()
    double_click(page, page.get_by_role("button", name="Undo"))
    expect(query).to_have_value(third.query)
    before = builder.design
    assert before.stimuli[2] == third and len(before.steps) == 3

    builder.section("Creatives")
    builder.upload("Pictures of ads", "words.png", b"Just words")
    builder.press("Add the creatives")
    expect(foot).to_contain_text("words.png is not a picture")

    builder.section("Launch")
    builder.press("Open")
    page.get_by_text("Anyone with the link").wait_for()
    builder.press("Replace the design")
    builder.upload("Design file", "other.yaml", format_design(templates.reading_template()).encode())
    replace = page.get_by_role("button", name="Replace", exact=True)
    expect(replace).to_be_disabled()
    page.get_by_text("Replace it while it is open").click()
    replace.click()
    builder.saved(lambda design: design == templates.reading_template())
    page.reload()
    builder.press("Undo")
    builder.saved(lambda design: design == before)
