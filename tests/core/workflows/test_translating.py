"""Studies that start from a template in another language."""

import pytest
import regex
from msgspec.structs import replace

from core.base.names import free_name
from core.studies.design import Design, Questions
from core.studies.design_data import data_of
from core.studies.languages import SHIPPED
from core.studies.questions import Question
from core.studies.wording import Words
from core.workflows import new_pages, templates
from core.workflows.translating import has_machine_made_consent, in_language, language_notices
from harness.pictures import picture

SHOWN = ("title", "consent", "text", "options")


def made_from_templates():
    pictures = templates.pictures_template([("a.png", picture(30, 20, "red"))]).design
    article = new_pages.article_stimulus("記事", "本文", ())
    return [
        replace(templates.search_template(), stimuli=(), steps=(templates.demographics(),)),
        templates.search_template(),
        templates.reading_template(),
        replace(pictures, stimuli=(article,)),
    ]


def shown_texts(data, is_shown=False):
    if isinstance(data, dict):
        is_sample = data.get("type") in ("results", "text") and "name" in data
        return [] if is_sample else [t for name, one in data.items() for t in shown_texts(one, name in SHOWN)]
    if isinstance(data, list):
        return [text for item in data for text in shown_texts(item, is_shown)]
    return [data] if is_shown else []


@pytest.mark.parametrize("design", made_from_templates())
def test_no_english_is_left_in_a_template_and_none_is_lost_on_the_way_back(design):
    texts = " ".join(shown_texts(data_of(in_language(design, "ja"))))
    assert set(regex.findall(r"\p{Latin}+", texts)) <= {"IP", "query", "title"}
    changed = design
    for language in (*SHIPPED, "en"):
        changed = in_language(changed, language)
    assert changed == design


def test_what_the_researcher_wrote_stays_and_a_check_keeps_its_right_answer():
    template = templates.search_template()
    check = Question(id="c", text="Mine?", type="check", options=("Yes", "No"), correct="No")
    design = replace(template, consent=template.consent + "\n\nMine.", steps=(Questions(questions=(check,)),))
    german = in_language(design, "de")
    assert german.consent.endswith("gelöscht werden.\n\nMine.")
    assert german.steps[0].questions[0] == replace(check, options=("Ja", "Nein"), correct="Nein")


def notices(design):
    return " ".join(language_notices(design))


def test_the_researcher_is_told_of_whatever_is_in_another_language():
    english = templates.search_template()
    german = in_language(english, "de")
    without_samples = replace(german, stimuli=(), steps=())
    assert notices(english) == notices(without_samples) == ""
    assert notices(german).startswith("The sample pages are in English: headphones")
    assert "still in English, such as “A short search task”" in notices(replace(english, language="fr"))
    assert "seems to be in German" in notices(replace(german, language="en"))
    own = "We record the way in which you move the mouse, and that is all there is to it."
    assert "seems to be in English" in notices(replace(without_samples, consent=own))


def test_a_language_without_a_catalogue_says_how_much_is_left_to_reword():
    design = Design(title="Studie", consent="Akkoord?", language="nl")
    everything = {entry.name: entry.shipped for entry in Words("nl").entries()}
    assert f"{len(everything)} of its {len(everything)} messages" in notices(design)
    assert notices(replace(design, wording=everything)) == ""


def test_a_consent_is_called_machine_made_until_it_is_rewritten():
    english = templates.search_template()
    german = in_language(english, "de")
    designs = (english, german, replace(german, consent="Von uns geschrieben."))
    assert list(map(has_machine_made_consent, designs)) == [False, True, False]


def test_a_page_keeps_the_letters_of_its_title_in_its_name():
    names = [free_name(title, ["ete"]) for title in ("Große Mützen", "Été", "帽子")]
    assert names == ["grosse-mutzen", "ete-2", "untitled"]
