import json
import re
from collections import Counter
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.base.archives import zipped
from core.base.errors import HeedlabError
from core.recordings.recording import is_ad, slot_kind
from core.studies.markup import parse
from core.studies.stimuli import render
from core.studies.stimuli.saved import Finder, SavedPage, locate, safe_page
from core.studies.stimuli.slots import with_elements, with_selector
from core.studies.stimuli.variant import Variant
from core.workflows.new_pages import saved_stimuli

ELSEWHERE = "https://elsewhere.example/x"
ACTIVE = [
    "<script>go()</script>",
    "<svg><script>go()</script></svg>",
    "<img src=x onerror=go()>",
    "<a href='javascript:go()'>a</a>",
    f"<iframe src={ELSEWHERE} srcdoc='<script>go()</script>'></iframe>",
    f"<object data={ELSEWHERE}></object><embed src={ELSEWHERE}>",
    f"<meta http-equiv=refresh content='0;url={ELSEWHERE}'><base href={ELSEWHERE}>",
    f"<link rel=preload href={ELSEWHERE}><link rel=stylesheet href={ELSEWHERE}>",
    f"<picture><source srcset={ELSEWHERE}><img srcset='{ELSEWHERE} 2x'></picture>",
    f"<video src={ELSEWHERE} poster={ELSEWHERE}></video><table background={ELSEWHERE}></table>",
    f"<form action={ELSEWHERE}><button formaction={ELSEWHERE}></button></form>",
    f"<style>@import '{ELSEWHERE}';a{{b:u\\72l({ELSEWHERE});c:image-set('{ELSEWHERE}' 1x)}}</style>",
    f"<p style='background:URL( \"{ELSEWHERE}\" )'>",
    f"<svg><use href={ELSEWHERE} /><image xlink:href={ELSEWHERE} /><g fill='url({ELSEWHERE})'/></svg>",
    "<svg><a><set attributeName=href to='javascript:go()'/></a></svg>",
    "<template shadowrootmode=open><script>go()</script></template>",
    "<p data-heed-slot=ad:9 data-heed-finish>",
]
CONFUSING = [
    *("<svg>", "</svg>", "<math>", "<mtext>", "<mglyph>", "<style>", "</style>", "<noscript>", "</noscript>"),
    *("<table>", "<form>", "</form>", "<select>", "<title>", "<xmp>", "<plaintext>", "<!--", "<![CDATA["),
    *("<textarea>", "&lt;img src=x onerror=go()&gt;", "<p title='", "'>"),
]


@pytest.mark.parametrize("part", ACTIVE)
def test_nothing_is_left_that_runs_or_loads(part):
    html = safe_page(f"<p>Kept</p>{part}".encode()).html
    assert "Kept" in html
    html = html.replace(
        ' data-heed-served="false"></canvas>', "></canvas>"
    )  # Heedlab's own mark on a frame's box
    assert not re.search(r"go\(\)|elsewhere|data-heed|<(script|iframe|object|embed|base)", html)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(ACTIVE) | st.sampled_from(CONFUSING), max_size=8))
def test_however_it_is_nested_only_the_servers_own_script_is_one(parts):
    html = safe_page(("<p>Kept</p>" + "".join(parts)).encode()).html
    tree = parse(html + "<script id=own></script>")
    assert [script.id for script in tree.css("script")] == ["own"]
    assert not [name for node in tree.css("*") for name in node.attributes if name.startswith("on")]


def test_an_escape_that_is_no_character_can_still_be_sent():
    assert b"Kept" in safe_page(rb"<style>p::after{content:'\d800'}</style><p>Kept").html.encode()


def test_the_report_says_what_was_removed():
    page = safe_page(f"<script></script><script></script><img src={ELSEWHERE} onload=a>".encode())
    assert page.report() == (
        "Removed from the page: scripts (2), pictures and fonts from elsewhere (1), event handlers (1)."
    )
    assert safe_page(b"<p>Plain").report() == "Nothing had to be removed."


def test_a_condition_keeps_one_ad_and_every_result():
    page = SavedPage(name="a", file="f", slots={"ad:0": "#a", "ad:1": "#b", "organic_result:0": "#c"})
    files = {"f": b"<p id=a>First<p id=b><b>Second</b><p id=c>Third"}

    def slots(condition):
        return [node.text() for node in parse(render(page, condition, files.get)).css("[data-heed-slot]")]

    assert slots(None) == ["First", "Second", "Third"]
    assert slots(Variant(show="ad:0")) == ["First", "Third"]
    assert "Second" not in render(page, Variant(show="ad:0"), files.get)


def test_selectors_are_matched_on_the_page_as_it_was_saved():
    page = safe_page(b"<script></script><a href=/buy>One</a><a href=/read>Two</a>")
    slots = with_selector(page, {}, "a[href='/read']", "ad")
    assert slots == {"ad:0": "a[href='/read']"}
    assert with_selector(page, slots, "a", "ad") == slots | {"ad:1": "body > a:nth-child(1)"}
    with pytest.raises(HeedlabError, match="matches nothing"):
        with_selector(page, slots, "script", "ad")


def test_every_element_gets_a_selector_of_its_own():
    page = safe_page(
        b"<div id=x><p id=x>a<p id=1>b<o:p>c</o:p></div><!--c--><svg><clipPath/></svg><i id=y>d</i>"
    )
    slots = with_elements(page, {}, dict.fromkeys(page.spans, "area"))
    assert list(locate(page, slots).values()) == list(page.spans)
    assert Finder(page).elements[locate(page, {"area:0": "#y"})["area:0"]].text() == "d"


def test_files_saved_with_a_page_are_put_inside_it():
    html = "<link rel=stylesheet href='f/a.css'><img src='f/b c.png'>"
    files = {"f/a.css": b"@import 'c.css' print;p{background:url(b%20c.png)}", "f/c.css": b"i{top:0}"}
    files |= {"f/b c.png": b"abc"}
    message = EmailMessage()
    message.add_related(html, subtype="html", headers=["Content-Location: https://shop.example/"])
    for name, body in files.items():
        kind = ("text", "css") if name.endswith("css") else ("image", "png")
        message.add_related(body, *kind, headers=[f"Content-Location: https://shop.example/{name}"])
    mhtml = bytes(message).replace(b"example/f/b c", b"example/f/b%20c")
    for data in (zipped({"page.html": html.encode(), **files}), mhtml):
        page = safe_page(data)
        assert page.html.count("data:image/png;base64,YWJj") == 2
        assert "@media print {i{top:0}}" in page.html
        assert not page.removed


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "shows nothing"),
        (b"%PDF-1.7", "not a web page"),
        (b"PK\x03\x04cut short", "not a whole zip"),
        (zipped({"a.html": b"<p>a", "b.html": b"<p>b"}), "has 2 pages"),
        (b"<frameset><frame src=a></frameset>", "set of frames"),
        (b"<div>" * 100_000, "nested"),
        (b"<p><style>a{b:url(c)" + b"(" * 50_000, "nested too deeply"),
        (zipped({"a.html": b"<img src=b.png>" * 1000, "b.png": bytes(10**6)}), "over the limit"),
    ],
    ids=range(8),
)
def test_what_is_no_usable_page_is_refused(data, message):
    with pytest.raises(HeedlabError, match=message):
        safe_page(data)


def test_the_suggested_ads_are_those_that_adserp_lists(shared):
    files = sorted((shared / "adserp/serps").glob("*.html"))
    pages = saved_stimuli([(file.name, file.read_bytes()) for file in files], ())
    assert len(pages) == 6
    for page in pages:
        listed = json.loads((shared / f"adserp/ad-boundary-data/{page.name}.json").read_text())
        assert Counter(slot_kind(slot) for slot in page.slots if is_ad(slot)) == +Counter(
            {kind: len(boxes) for kind, boxes in listed.items()}
        )
        assert page.query.startswith("buy ")


@pytest.mark.parametrize(("charset", "word"), [("windows-1251", "Купить"), ("iso-2022-jp", "検索")])
def test_an_mhtml_part_is_read_in_the_charset_of_its_header(charset, word):
    message = EmailMessage()
    message.add_related(f"<meta charset=windows-1252><p>{word}", subtype="html", charset=charset)
    assert f"<p>{word}" in safe_page(bytes(message)).html
