"""A German 2 x 3 experiment within participants, from an empty dashboard to its export."""

import re

import pandas as pd
from msgspec.structs import replace
from playwright.sync_api import expect

from core.store.tables import recordings_table
from core.studies.design_file import Package
from core.workflows import building, templates
from core.workflows.exports import export_study
from harness.builder import Builder
from harness.dashboard import drawn, settle
from harness.participant import Participant
from harness.pictures import picture
from harness.server import wait_for

THINGS = "Kappen Mützen Stiefel Socken Lampen Tische Kessel Uhren Taschen Zelte Räder Stühle Stifte".split()  # noqa: SIM905
ROWS = ("result,Gute {}", "result,Günstige {}", "result,Alte {}", "ad,{} zum halben Preis", "product,Neue {}")
TABLE = "query,kind,title\n" + "".join(f"{thing},{row.format(thing)}\n" for thing in THINGS for row in ROWS)


def close_menus(page):
    """Click on the empty margin, once for a list of options and once for a popover around it."""
    for _ in range(2):
        page.mouse.click(300, 20)
    expect(page.get_by_role("option")).to_have_count(0)


def add_pages(builder):
    builder.press("Add pages")
    builder.page.get_by_text("A table of results").click()
    builder.upload("Table", "pages.csv", TABLE.encode())
    builder.page.get_by_text("Remove the pages that the study has now").click()
    builder.page.get_by_role("button", name="Add", exact=True).click()
    builder.saved(lambda design: len(design.stimuli) == 13)


def add_creatives(builder):
    builder.section("Creatives")
    for name, colour in (("sommer", "gold"), ("winter", "blue")):
        builder.upload("Pictures of ads", f"{name}.png", picture(300, 90, colour))
    builder.press("Add the creatives")
    builder.saved(lambda design: len(design.creatives) == 2)


def add_factors(builder):
    page = builder.page
    builder.section("Conditions")
    page.get_by_role("button", name="More").nth(1).click()
    builder.select(re.compile("Creative in dd.{1,2}top"), "sommer")
    builder.saved(lambda design: design.conditions[1].creatives == {"dd_top:0": "sommer"})
    close_menus(page)
    builder.type("Factor", "format")
    builder.saved(lambda design: design.factors)
    builder.press("Add a factor")
    second = page.locator(".st-key-factor-2")
    builder.type("Factor", "length", second)
    builder.saved(lambda design: design.factors[-1].name == "length")
    for number, name in enumerate(("long", "short")):
        builder.type("Level", name, second.locator("[class*=st-key-row-]").nth(number))
        builder.saved(lambda design, name=name: name in [level.name for level in design.factors[1].levels])
    second.get_by_role("button", name="Changes").last.click()
    page.get_by_role("combobox", name="Removes").fill("organic_result:2")
    page.get_by_role("option", name="organic_result:2").click()
    builder.saved(lambda design: design.factors[1].levels[1].remove)
    close_menus(page)
    for number in range(2):
        page.get_by_text("Each participant meets every level").nth(number).click()
        builder.saved(lambda design, number=number: design.factors[number].within)
    expect(page.get_by_text("must be a multiple of 6")).to_be_visible()


def add_steps(builder):
    builder.section("Steps")
    builder.page.get_by_text("2. Zu Ihrer Person").click()
    builder.press("Remove step")
    builder.saved(lambda design: len(design.steps) == 1)
    builder.page.get_by_text("1. Task").click()
    builder.type("Pages for each participant", "12")
    builder.saved(lambda design: design.trials == 12)
    builder.press("A practice task")
    builder.page.get_by_text("not in the study yet").wait_for()
    settle(builder.page)
    builder.type("Briefing", "Zur Übung: {query}.")
    builder.page.get_by_text("must name the pages").wait_for()
    builder.select("Pages to draw from", "kappen")
    builder.saved(lambda design: design.tasks[0].practice)
    close_menus(builder.page)
    builder.press("Questions")
    builder.press("Add a question")
    builder.select("Kind of answer", "Recognition of creatives")
    builder.saved(lambda design: len(design.steps) == 3 and design.steps[2].questions)


def reword(builder):
    builder.section("Language")
    expect(builder.page.get_by_text("This translation is machine-made")).to_be_visible()
    field = builder.page.get_by_role("textbox", name="I agree").first
    for typed, outcome in (("Ja, {name}", "is not a placeholder"), ("Ja, los geht’s", "Reworded: 1")):
        field.fill(typed)
        field.press("Tab")
        expect(builder.page.get_by_text(outcome)).to_be_visible()
    builder.saved(lambda design: design.wording == {"agree": "Ja, los geht’s"})


def recruit(server, name):
    """24 finish. Six more give up, each at another screen, and the platform sends others in their place."""
    consent = Participant(server.url, name).text
    assert "Die Teilnahme ist freiwillig" in consent and "Ja, los geht’s Ich stimme nicht zu" in consent
    people = [Participant(server.url, name, PROLIFIC_PID=f"id{n}").consent() for n in range(24)]
    quitters = people[1::4]
    for number, person in enumerate(quitters):
        for _ in range(3 * number):
            person.step()
    stayers = [person.step() for person in people if person not in quitters]
    for number in range(len(quitters)):
        stayers.append(Participant(server.url, name, PROLIFIC_PID=f"new{number}").consent())
    for person in stayers:
        while "Haben Sie diese Anzeige" not in person.text:
            person.step(attention=4).response.raise_for_status()
        assert "Vielen Dank" in person.finish(**{"question.winter": "no"}).text


def test_a_german_within_design_is_built_without_code_and_comes_out_balanced(researcher, server, tmp_path):
    builder = Builder(researcher, server, "within")
    builder.create("A search task", language="German")
    expect(researcher.get_by_text("The sample pages are in English")).to_be_visible()
    add_pages(builder)
    expect(researcher.get_by_text("would see two languages")).to_have_count(0)
    add_creatives(builder)
    add_factors(builder)
    add_steps(builder)
    reword(builder)
    builder.section("Recruiting")
    builder.type("Quota", "24")
    builder.saved(lambda design: design.quota == 24)
    builder.section("Conditions")
    with researcher.expect_download() as download:
        builder.press("Download CSV")
    plan = pd.read_csv(download.value.path()).filter(like="Trial")
    researcher.get_by_text("How many people do I need?").click()
    expect(researcher.get_by_text("simulated studies of that size")).to_be_visible()
    builder.press("Open")
    builder.saved(lambda _: builder.study.state == "open")

    recruit(server, "within")
    assert builder.study.state == "closed"
    wait_for(lambda: (~recordings_table(server.store, builder.study).excluded).sum() == 24 * 12)
    export_study(server.store, builder.study, "csv", tmp_path)
    trials = pd.read_csv(tmp_path / "recordings.csv").query("~excluded")
    cell = ["factor_format", "factor_length"]
    assert trials.groupby(["participant", *cell]).size().tolist() == [2] * 24 * 6
    assert trials.groupby(["stimulus", *cell]).size().tolist() == [4] * 12 * 6
    assert trials.groupby(["trial", *cell]).size().tolist() == [4] * 12 * 6
    assert "kappen" not in set(trials.stimulus)
    seen = (trials.stimulus + ": " + trials.condition).groupby(trials.participant).agg(tuple)
    assert sorted(seen) == sorted(map(tuple, plan.to_numpy()))
    slots = pd.read_csv(tmp_path / "slots.csv")
    assert set(slots.query("slot == 'organic_result:2'").factor_length) == {"long"}
    answers = pd.read_csv(tmp_path / "answers.csv").query("question.str.startswith('question.')")
    assert answers.groupby(["question", "value"]).size().to_dict() == {
        ("question.sommer", "hit"): 24 * 4,  # one for each trial that showed it
        ("question.winter", "correct_rejection"): 24,
    }

    researcher.goto(f"{server.url}/study?study=within")
    drawn(researcher)
    researcher.get_by_text("Whom to pay").click()
    expect(researcher.get_by_text("24 IDs to paste")).to_be_visible()
    assert "Trials that count" in drawn(researcher)

    researcher.goto(f"{server.url}/results?study=within&factor_length=short")
    expect(researcher.get_by_text("24 participants, 144 recordings · length: short")).to_be_visible()
    expect(researcher.get_by_text("Levels of “format” compared")).to_be_visible()


def test_a_refused_name_leaves_each_page_in_its_task(researcher, server):
    design = templates.search_template()
    first, second = (page.name for page in design.stimuli[:2])
    task = replace(design.tasks[0], stimuli=(first, second))
    building.create(server.store, "renamed", Package(replace(design, steps=(task,))))
    builder = Builder(researcher, server, "renamed")
    builder.section("Pages")
    builder.type("Name in the data", second)
    researcher.get_by_text("Two pages are called").wait_for()
    builder.type("Name in the data", "third")
    builder.saved(lambda design: design.stimuli[0].name == "third")
    assert builder.design.tasks[0].stimuli == ("third", second)
