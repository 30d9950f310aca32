import pytest
from msgspec.structs import replace

from core.base.errors import HeedlabError
from core.store.files import files_of
from core.store.studies import get_design, get_study
from core.studies.design import Design, Questions, Task
from core.studies.design_file import Package
from core.studies.factors import Level
from core.studies.layouts import advice
from core.studies.plan import balanced_quota
from core.studies.readiness import problems
from core.studies.stimuli import render
from core.studies.stimuli.results import Product
from core.studies.stimuli.text import TextPage
from core.workflows import building, new_pages, templates
from harness.pictures import picture

PAGE = b"<div id=top><div id=one data-text-ad>First</div></div><div data-text-ad>Second</div>"


def saved(page=PAGE, **changes):
    package = templates.saved_pages_template([("shop.html", page)])
    stimulus = replace(package.design.stimuli[0], **changes)
    return Package(replace(package.design, stimuli=(stimulus,)), package.files)


def test_the_templates_can_run():
    assert problems(templates.search_template(), {}.get) == []
    assert problems(templates.reading_template(), {}.get) == []
    assert problems(saved().design, saved().files.get) == []


def test_the_search_template_hides_its_purpose_and_asks_the_demographics():
    design = templates.search_template()
    told = f"{design.title} {design.consent} {design.tasks[0].text}".lower().split()
    assert not {"ad", "ads", "advert", "advertising"} & {word.strip(".,") for word in told}
    assert "a few questions" in design.consent
    assert {"gender", "age", "education"} <= {question.id for question in design.steps[-1].questions}


@pytest.mark.parametrize(
    ("slots", "message"),
    [
        ({"native_ad:0": "#gone"}, "matches no elements"),
        ({"native_ad:0": "div"}, "matches 3 elements"),
        ({"native_ad:0": "div["}, "not a CSS selector"),
        ({"native_ad:0": "#one", "ad:0": "#top > div"}, "the same element"),
        ({"native_ad:0": "#one", "ad:0": "#top"}, "inside ad:0"),
        ({"ad:0": "#one"}, "shows native_ad:0, but 'shop' has no such ad"),
    ],
)
def test_a_study_with_a_bad_slot_does_not_open(store, slots, message):
    study = building.create(store, "s", saved(slots=slots))
    with pytest.raises(HeedlabError, match=message):
        building.open_study(store, study)
    assert get_study(store, "s").state == "draft"


def test_other_things_that_keep_a_study_from_running():
    search = templates.search_template()
    pictured = replace(search.stimuli[0], products=(Product(title="A", picture="boat"),))
    text = TextPage(name="t", title="T", body="<p>Words</p>", is_html=True, part="#abstract")
    for design, message in [
        (replace(search, steps=()), "no task"),
        (replace(search, steps=(*search.steps, Questions(questions=()))), "Step 3 has no questions"),
        (replace(search, conditions=(Level(name="all"),)), "would show 2"),
        (replace(search, stimuli=(pictured,)), "the picture 'boat'"),
        (Design(title="T", consent="C", steps=(Task(text="Read"),), stimuli=(text,)), "matches nothing"),
    ]:
        assert message in problems(design, {}.get)[0]


def test_an_open_study_takes_no_change_that_would_stop_it(store):
    study = building.create(store, "s", saved())
    building.open_study(store, study)
    with pytest.raises(HeedlabError, match="Pause it first"):
        building.revise(store, study, saved(slots={}))
    assert building.package_of(store, get_study(store, "s")) == saved()


def test_a_new_file_of_the_same_name_leaves_the_earlier_page_as_it_was(store):
    before = building.create(store, "s", saved())
    building.revise(store, before, saved(PAGE.replace(b"First", b"Changed")))
    after = get_study(store, "s")
    old, new = (
        render(get_design(store, study.design_id).stimuli[0], None, files_of(store, study))
        for study in (before, after)
    )
    assert "First" in old and "Changed" not in old
    assert "Changed" in new


def test_uploaded_texts_get_a_title_a_name_and_a_language():
    html = "<title>Über Mäuse</title><p>Die Maus ist ein Gerät, mit dem man auf etwas zeigt und es wählt.</p>"
    text = new_pages.uploaded_text("My paper.HTML", html.encode("cp1252"), ["my-paper"])
    assert (text.name, text.title, text.is_html, text.language) == (
        "my-paper-2",
        "Über Mäuse",
        True,
        "german",
    )
    with pytest.raises(HeedlabError, match=r"a\.txt is a PDF that cannot be opened"):
        new_pages.uploaded_text("a.txt", b"%PDF-1.7", [])


def test_a_picture_is_not_taken_for_a_text():
    with pytest.raises(HeedlabError, match="is a picture"):
        new_pages.uploaded_text("scan.txt", b"\x89PNG\r\n\x1a\n some bytes", ())


def test_the_templates_of_your_own_ads_texts_and_site_can_run():
    ads = [("Red.png", picture(30, 20, "red")), ("blue.png", picture(30, 20, "blue"))]
    texts = templates.texts_template([("notes.txt", b"Bees dance.")], "Ants march\n\nin long lines.")
    for package in (
        templates.creatives_template(ads),
        texts,
        Package(templates.site_template("example.org")),
    ):
        assert problems(package.design, package.files.get) == [] and not list(advice(package.design))
    assert [page.title for page in texts.design.stimuli] == ["Ants march", "notes"]
    with pytest.raises(HeedlabError, match="two or more different"):
        templates.creatives_template([ads[0], ("copy.png", ads[0][1])])
    with pytest.raises(HeedlabError, match=r"words\.png is not a picture"):
        templates.creatives_template([*ads, ("words.png", b"Just words")])


@pytest.mark.parametrize(
    ("typed", "origins"),
    [
        (" Example.org/news/?a=1 ", ("https://example.org", "https://www.example.org")),
        ("HTTPS://www.example.co.uk:443/", ("https://www.example.co.uk", "https://example.co.uk")),
        ("http://localhost:8000", ("http://localhost:8000",)),
        ("localhost:8000/news", ("http://localhost:8000",)),
        ("http://[::1]:8000/", ("http://[::1]:8000",)),
        ("shop.bücher.example", ("https://shop.xn--bcher-kva.example",)),
    ],
)
def test_a_site_is_taken_as_people_type_it(typed, origins):
    assert templates.site_template(typed).origins == origins


@pytest.mark.parametrize("typed", ["my site", "ftp://example.org", "https://", "example.org:port", "a..b"])
def test_what_is_no_site_is_refused(typed):
    with pytest.raises(HeedlabError, match="not a site's address"):
        templates.site_template(typed)


def test_a_quota_is_rounded_up_to_a_balanced_plan():
    design = templates.search_template()  # three conditions and five pages
    assert [balanced_quota(design, people) for people in (1, 15, 18, 177)] == [15, 15, 30, 180]
