import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from core.base.errors import HeedlabError
from core.keywords.document import Document
from core.studies.markup import parse
from core.studies.texts import MAX_WORDS, page_text, prepare_text
from tests.readers import numbered_words


def marked_words(text):
    words = {}
    for span in BeautifulSoup(text.html, "lxml").select("[data-w]"):
        words[int(span["data-w"])] = words.get(int(span["data-w"]), "") + span.text
    return tuple(words[index] for index in range(len(words)))


def test_words_run_through_hyphens_accents_and_inline_markup():
    text = prepare_text(
        "<p>Eye-tracking key<b>word</b>s, cafe\u0301<sup>1</sup> H<sub>2</sub>O</p><p>x</p>", True
    )
    assert text.words == marked_words(text) == ("Eye-tracking", "keywords", "café", "1", "H2O", "x")
    assert text.html.count('data-w="1"') == 3


def test_plain_text_stays_text_and_words_broken_at_line_ends_are_rejoined():
    text = prepare_text("<i>a</i> extrac-\r\ntion by eye-\ntracking.\n\nC++ 3.5", False)
    assert text.words == ("i", "a", "i", "extraction", "by", "eye-tracking", "C++", "3.5")
    assert "<i>" not in text.html
    assert text.html.count("<p>") == 2


def test_a_part_limits_tracking_and_the_rest_is_still_shown():
    text = prepare_text(
        "<h1>Title</h1><my-box id=a>One <i class=b>two</i></my-box><p class=b>Three", True, "#a, .b"
    )
    assert text.words == marked_words(text) == ("One", "two", "Three")
    assert "<h1>Title</h1>" in text.html


def test_nothing_runs_or_loads_and_the_authors_own_marks_are_dropped():
    body = (
        '<link href="/a.css"><script>go()</script><p style="background:url(/b)" onclick="go()">'
        '<span data-w="7">Safe</span> <a href="/c">link</a><img src="/d.png"><iframe src="/e">f</iframe>'
        "<span hidden>unseen</span>"
    )
    assert (
        prepare_text(body, True).html
        == '<p><span data-w="0">Safe</span> <span data-w="1">link</span><img></p>'
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("<p>a</p>", True, "#none"), "matches nothing"),
        (("<p>a</p>", True, "p["), "not a CSS selector"),
        (("a", False, "p"), "Only an HTML text"),
        ((" … ", False), "no words"),
        (("a " * (MAX_WORDS + 1), False), "over the limit"),
    ],
)
def test_bad_texts_name_their_cause(arguments, cause):
    with pytest.raises(HeedlabError, match=cause):
        prepare_text(*arguments)


def test_a_web_page_gives_its_main_content():
    page = "<title>T</title><nav>Menu</nav><main><h1>Heading</h1><p>Body</p></main><p>Cookies</p>"
    assert page_text(page) == "Heading\n\nBody"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("<title/><script src='a.js' />One <iframe /> two<br/>three", "One two three"),
        ("One <math><mi>x</mi><mo>+</mo></math> two", "One two"),
        ("a<ruby>b<rt>c</rt></ruby>d", "ab d"),
        ("<table>One<tr><td>two</table>three", "One two three"),
        ("key<!-- note -->word <span hidden>no</span>end", "keyword end"),
    ],
)
def test_words_keep_the_numbers_that_stored_readings_refer_to(body, words):
    assert prepare_text(body, True).words == tuple(words.split())


@pytest.mark.parametrize("part", ["table > tr", "#prices>tr > td", "table > tbody > tr"])
def test_a_part_may_name_rows_as_the_source_or_as_the_browser_has_them(part):
    body = "<p>Before</p><table id=prices><tr><td>one<td>two</table>"
    assert prepare_text(body, True, part, 1).words == ("one", "two")


@pytest.mark.parametrize(
    "html", ["<div>a " * 20_000, "<div></b>a " * 20_000, "<div>a " * 2_100], ids=range(3)
)
def test_html_that_is_nested_past_the_limit_is_refused(html):
    with pytest.raises(HeedlabError, match="2,000 elements nested"):
        page_text(html)


@pytest.mark.parametrize("piece", ["<li><dd>", "<div title='</div>'>", "<div><table></div></table>"])
def test_nesting_is_refused_before_the_slow_parse_however_it_is_written(piece):
    with pytest.raises(HeedlabError, match="nested"):
        parse(piece * 20_000)


def test_a_long_page_with_a_large_drawing_and_markup_in_a_script_is_not_taken_for_deep():
    drawing = "<svg>" + "<path d='M0 0'/>" * 15_000 + "</svg>"
    script = "<script>" + "'<div><\\/div>'," * 15_000 + "</script>"
    assert len(parse(drawing + script + "<div><p><font>a</div>" * 15_000).css("p")) == 15_000


def test_deep_html_below_the_limit_and_tags_left_open_are_read_whole():
    assert len(page_text("<div>a " * 1_900).split()) == 1_900
    assert len(page_text("<p><font>a " * 3_000).split()) == 3_000


PIECES = [
    "AT&T",
    "<b>",
    "</b>",
    "<p>",
    "<br>",
    "<td>",
    "<table>",
    "&amp;",
    "&#xfdd0;",
    "<",
    "-",
    "'",
    " ",
    "\n",
    "é",
    "a",
    "1.",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)), st.booleans())
def test_page_and_methods_number_the_words_alike(pieces, is_html):
    text = prepare_text("Start " + "".join(pieces), is_html)
    document = Document(text.plain, "english")
    assert text.words == marked_words(text) == numbered_words(document)
