import io
import zipfile

import pytest
from PIL import Image

from core.base.errors import HeedlabError
from core.keywords.document import analyse
from core.keywords.files import read_entries, typed_entry
from core.studies.stimuli import render
from core.workflows.new_pages import uploaded_text

WORDS = ["Tidal", "power", "Turbines", "turn", "in", "the", "current"]
MARKDOWN = (
    "---\nlayout: post\n---\n# Tidal power\n\n**Turbines** turn in [the current](https://example.org/sea).\n"
)
HTML = '<h1>Tidal power</h1><div class="lead">Turbines turn in <a href="/sea">the current</a>.</div>'


def pdf(*pages):
    """A PDF with these lines on its pages. It has no table of offsets, which readers rebuild."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for lines in pages:
        stream = "BT /F 12 Tf 14 TL 50 750 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>"
        )
    kids = " ".join(f"{5 + 2 * page} 0 R" for page in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def docx(*paragraphs, closed=True):
    runs = ("".join(f'<r><t xml:space="preserve">{run}</t></r>' for run in one) for one in paragraphs)
    body = "".join(f"<p>{paragraph}</p>" for paragraph in runs)
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    xml = f'<document xmlns="{namespace}"><body>{body}</body>{"</document>" if closed else ""}'
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", xml)
    return saved.getvalue()


def words(text):
    document = analyse(text)
    return [document.written[token] for token in document.words]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.pdf", pdf(["Tidal power", "Turbines turn in the cur-", "rent."])),
        ("a.docx", docx(["Tidal power"], ["Tur", "bines turn in the current."])),
        ("misnamed.txt", docx(["Tidal power"], ["Turbines turn in the current."])),
        ("a.MD", MARKDOWN.encode()),
        ("a.html", HTML.encode()),
    ],
)
def test_every_format_gives_the_same_words_to_rank_and_to_track(name, data):
    [entry] = read_entries(data, name)
    assert words(entry.text) == WORDS
    assert list(uploaded_text(name, data, ()).prepared().words) == WORDS


@pytest.mark.parametrize("pasted", [HTML, 'Tidal power<br>Turbines turn in <a href="/sea">the current</a>.'])
def test_pasted_html_gives_its_prose(pasted):
    assert words(typed_entry(pasted, "The text").text) == WORDS


def test_a_listing_of_code_is_not_ranked():
    [entry] = read_entries(f"{MARKDOWN}\n```python\nimport tides\n```\n".encode(), "a.md")
    assert words(entry.text) == WORDS


@pytest.mark.parametrize("size", [2, 7])
def test_a_running_head_counts_once(size):
    pages = [[f"Journal of Tides, page {page}", f"About {word}"] for page, word in enumerate(WORDS[:size])]
    found = words(read_entries(pdf(*pages), "a.pdf")[0].text)
    assert (found.count("Journal"), found.count("About")) == (1, size)


def scan():
    Image.new("L", (200, 300), "white").save(saved := io.BytesIO(), "PDF")
    return saved.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (scan(), "is a scanned PDF"),
        (pdf(["Tidal power"])[:40], "PDF that cannot be opened"),
        (docx(["Tidal"], closed=False), "Word file that cannot be opened"),
        (b"\xd0\xcf\x11\xe0 an old .doc", "Save it as PDF, DOCX"),
    ],
)
def test_a_file_without_readable_text_says_why(data, cause):
    with pytest.raises(HeedlabError, match=cause):
        read_entries(data, "file")
    with pytest.raises(HeedlabError, match=cause):
        uploaded_text("file", data, ())


def test_a_page_may_declare_its_charset_after_a_long_script():
    page = f"<script>{' ' * 5000}</script><meta charset=windows-1251><p>Прилив"
    assert read_entries(page.encode("cp1251"), "a.html")[0].text == "Прилив"


def test_a_japanese_text_keeps_its_paragraphs_and_tells_the_browser_its_language():
    page = uploaded_text("a.txt", "潮が満ちる。\n風が吹く。".encode(), ())
    assert page.prepared().plain == "潮が満ちる。\n\n風が吹く。"
    assert '<article lang="ja">' in render(page, None, lambda name: None)
