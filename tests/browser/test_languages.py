"""What a study in another language needs of a real browser: the scripts' words, direction and typing."""

import re

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from core.store.tables import answers_table
from core.studies.design import Questions, Screening
from core.studies.wording import Words
from harness.builder import Builder
from harness.languages import every_screen, open_with_pictures
from harness.tracking import await_stimulus

PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
OVERFLOWS = "document.documentElement.scrollWidth > innerWidth"


def result_page_then_a_number(server, language, **settings):
    design = every_screen(language, screening=Screening(phones=True), **settings)
    task, number = replace(design.tasks[1], questions=()), design.steps[-2].questions[0]
    return open_with_pictures(server.store, replace(design, steps=(task, Questions(questions=(number,)))))


@pytest.mark.parametrize(("language", "device", "typed"), [("ar", {}, "٢٫٥"), ("ja", PHONE, "２．５")])
def test_the_scripts_speak_the_language_and_a_number_is_typed_in_it(
    new_page, server, language, device, typed
):
    words, page = Words(language), new_page(**device)
    study = result_page_then_a_number(server, language, wording={"clock": "<b>$&</b> {time}"})
    page.goto(f"{server.url}/s/{study.name}")
    for name in ("agree", "start"):
        button = page.get_by_role("button", name=words(name), exact=True)
        expect(button).to_be_visible()  # the screen before may still be there
        assert not page.evaluate(OVERFLOWS)
        button.press("Enter")
    await_stimulus(page)
    assert not page.evaluate(OVERFLOWS)
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"^<b>\$&</b> \d:\d\d$"))
    if words.direction == "rtl":
        assert page.locator("main").bounding_box()["x"] > page.viewport_size["width"] / 4
        page.get_by_role("button", name=words("next_products")).click()
        expect(page.get_by_role("button", name=words("previous_products"))).to_be_visible()

    page.route("**/healthz", lambda route: route.abort())
    page.clock.install()
    page.locator(".listing a").first.click()
    expect(page).to_have_title(words("saving"))
    page.clock.run_for(5000)
    expect(page.get_by_role("status")).to_have_text(words("waiting"))
    page.unroute("**/healthz")

    # The browser is English, and would say this in English if it checked the form itself.
    page.get_by_role("button", name=words("continue")).click()
    expect(page.get_by_role("alert")).to_have_text(words("answer_needed"))
    expect(page.get_by_role("textbox")).to_be_focused()
    page.keyboard.insert_text(typed)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name=words("finished_heading"))).to_be_visible()
    assert answers_table(server.store, study).value.tolist() == ["2.5"]


def test_changing_the_language_in_the_builder_takes_the_template_along(researcher, server):
    builder = Builder(researcher, server, result_page_then_a_number(server, "en").name)
    builder.section("Language")
    builder.select("Language", "French")
    builder.saved(lambda design: design.language == "fr")
    assert "La participation est volontaire" in builder.design.consent
    expect(researcher.get_by_role("textbox", name="I do not agree")).to_have_value("Je refuse")
    builder.press("Undo")
    builder.saved(lambda design: design.language == "en" and "voluntary" in design.consent)
