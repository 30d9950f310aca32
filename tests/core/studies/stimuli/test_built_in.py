import pytest
from bs4 import BeautifulSoup
from msgspec.structs import replace

from core.base.errors import HeedlabError
from core.base.tables import to_csv
from core.studies.stimuli import ad_slots, render
from core.studies.stimuli.results import Listing, Product, ResultPage
from core.studies.stimuli.table import read_result_pages, result_table
from core.studies.stimuli.text import TextPage
from core.studies.stimuli.variant import Variant
from core.workflows.templates import search_template


def shown(stimulus, condition=None, files=None):
    return BeautifulSoup(render(stimulus, condition, (files or {}).get), "lxml")


def test_each_condition_of_the_sample_shows_its_one_ad_and_ten_results():
    design = search_template()
    results = [f"organic_result:{index}" for index in range(10)]
    for stimulus in design.stimuli:
        for condition in design.all_variants():
            slots = [slot["data-heed-slot"] for slot in shown(stimulus, condition).select("[data-heed-slot]")]
            assert sorted(slots) == [condition.show, *results]
            assert ad_slots(stimulus, condition) == [condition.show]


def test_a_researchers_words_stay_text():
    words = "<i>amp</i> & {{ 7 * 7 }} \"'"
    page = ResultPage(
        name="a",
        query=words,
        results=(Listing(title=words, url=words, snippet=words),),
        products=(Product(title=words, price=words, shop=words, picture="../x"),),
    )
    soup = shown(page)
    assert not soup.select("i")
    assert {soup.select_one(place).text for place in ("h3", "p", ".name", ".shop", ".query span")} == {words}


def test_a_products_own_picture_is_put_in_the_page():
    page = ResultPage(name="a", query="q", results=(), products=(Product(title="A", picture="p/a.PNG"),))
    soup = shown(page, Variant(show="dd_right:0"), {"p/a.PNG": b"abc"})
    assert soup.select_one("aside img")["src"] == "data:image/png;base64,YWJj"


def test_a_text_page_tracks_only_its_part_and_can_be_finished():
    text = TextPage(name="a", title="T", body="<p>Out</p><p id=in>Two words</p>", is_html=True, part="#in")
    soup = shown(text)
    assert [word.text for word in soup.select("[data-w]")] == ["Two", "words"]
    assert "Out" in soup.text
    assert soup.select_one("button[data-heed-finish]").text == "Finish"
    assert soup.select_one("[data-heed-clock]").text == ""


def test_result_pages_come_back_from_their_table():
    first, *others = search_template().stimuli
    pages = [replace(first, answer="One.\n\nTwo.", carousel=first.products[:2]), *others]
    assert read_result_pages(to_csv(result_table(pages)), "a.csv") == [replace(p, name="") for p in pages]


def test_a_table_needs_only_queries_and_titles_and_names_a_bad_kind():
    (page,) = read_result_pages(b"Query;Title\nhats;Red hats\nHats;Blue hats\n", "a.csv")
    assert page.results == (Listing(title="Red hats"), Listing(title="Blue hats"))
    with pytest.raises(HeedlabError, match=r"a\.csv, line 2: the kind 'video'"):
        read_result_pages(b"query,kind,title\nhats,video,Hats\n", "a.csv")


def test_a_drawing_is_known_however_its_name_is_typed():
    (page,) = read_result_pages(b"query,kind,title,picture\nq,Carousel,A,Lamp.\nq,product,B,B.PNG\n", "a.csv")
    assert (page.carousel[0].picture, page.products[0].picture) == ("lamp", "B.PNG")
