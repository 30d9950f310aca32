"""Pictures as pages and as creatives, and what every kind of page must do."""

import base64
import io
import re
import zipfile
from typing import get_args
from urllib.parse import quote

import pytest
from PIL import ExifTags, Image, ImageSequence, PngImagePlugin

from core.base.errors import HeedlabError
from core.studies.design import Design, Task
from core.studies.design_file import file_names, package_files, unpack_package
from core.studies.factors import Level
from core.studies.markup import parse
from core.studies.picture_notes import without_notes
from core.studies.readiness import problems
from core.studies.stimuli import Stimulus, render
from core.studies.stimuli.article import Advert, ArticlePage
from core.studies.stimuli.image import WHOLE_PICTURE, Box, ImagePage
from core.studies.stimuli.pictures import Picture, check_picture, decoded, picture_url
from core.studies.stimuli.results import Listing, Product, ResultPage
from core.studies.stimuli.saved import SavedPage, safe_page
from core.studies.stimuli.text import TextPage
from core.studies.stimuli.variant import Creative, Variant
from core.workflows import building
from harness.pictures import picture

WORDS = '<i>"a"</i> & {{ 7 * 7 }}'
FILES = {
    "mock.png": picture(400, 300, "navy", [(10, 10, 110, 60, "red")]),
    "ad.png": picture(30, 20, "gold"),
    "shop.html": b"<div id=a><b>Ad</b></div><iframe id=b width=300></iframe><img id=c class=k><p id=d>Text",
}
CREATIVE = Creative(name="gold", file="ad.png", description=WORDS)
BOX = Box(left=10, top=10, width=100, height=50)
PAGES = [
    ResultPage(
        name="results",
        query=WORDS,
        results=(Listing(title=WORDS, url=WORDS),),
        ads=(Listing(title="Ad"),),
        answer=WORDS,
        carousel=(Product(title=WORDS),),
    ),
    ArticlePage(
        name="article",
        **dict.fromkeys(("title", "body", "summary", "byline", "site"), WORDS),
        ads=tuple(Advert(place=place, title=WORDS, text=WORDS) for place in ("sticky", "in_text", "in_text")),
    ),
    SavedPage(
        name="saved", file="shop.html", slots={"ad:0": "#a", "ad:1": "#b", "ad:2": "#c", "area:0": "#d"}
    ),
    ImagePage(name="image", title=WORDS, file="mock.png", slots={"ad:0": BOX, "area:0": BOX}),
    TextPage(name="text", title=WORDS, body=WORDS),
]


def slots_of(page, variant):
    tree = parse(render(page, variant, FILES.get))
    assert not tree.css("i, script")
    found = {node.attributes["data-heed-slot"]: node for node in tree.css("[data-heed-slot]")}
    found.pop(WHOLE_PICTURE, None)
    assert sorted(found) == sorted(page.shown_slots(variant))
    return found


def design_of(page, **settings):
    return Design(title="T", consent="C", steps=(Task(text="Go"),), stimuli=(page,), **settings)


def test_every_kind_of_page_is_tried_here():
    assert {type(page) for page in PAGES} == set(get_args(Stimulus))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_any_slot_can_be_removed_or_filled_and_the_others_stay(page):
    every = set(slots_of(page, Variant()))
    for slot in page.slots_to_fill():
        assert set(slots_of(page, Variant(remove=(slot,), creatives={slot: CREATIVE}))) == every - {slot}
        filled = slots_of(page, Variant(creatives={slot: CREATIVE}))
        assert set(filled) == every | {slot}
        assert filled[slot].css_first("img").attributes["alt"] == WORDS


def test_a_creative_in_a_frame_or_a_picture_takes_its_size_and_classes():
    filled = slots_of(PAGES[2], Variant(creatives={"ad:1": CREATIVE, "ad:2": CREATIVE}))
    assert "width:300px" in filled["ad:1"].attributes["style"]
    assert filled["ad:2"].attributes["class"] == "k"


def test_a_removed_slot_of_a_picture_is_painted_in_the_colour_around_it():
    assert "rgb(0 0 128)" not in render(PAGES[3], None, FILES.get)
    assert "rgb(0 0 128)" in render(PAGES[3], Variant(remove=("ads",)), FILES.get)


def test_a_filled_slot_of_a_picture_is_the_creative_and_not_the_blank_beside_it():
    slot = slots_of(PAGES[3], Variant(creatives={"ad:0": CREATIVE}))["ad:0"]
    expected = Box(left=22, top=10, width=75, height=50)  # 30 x 20 pixels, fitted into 100 x 50
    assert slot.attributes["style"] == expected.position(Picture(400, 300, 1))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "MPO", "WEBP", "GIF"])
def test_every_kind_of_picture_loses_its_notes_and_keeps_every_frame(kind):
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "A. Researcher"
    text.add_text("Author", "A. Researcher")
    frames = [Image.effect_noise((40, 20), spread).convert("RGB") for spread in (30, 90)]
    notes = {"exif": exif, "xmp": b"<x>Researcher</x>", "comment": b"Researcher", "pnginfo": text}
    more = (
        {"progressive": True}
        if kind == "JPEG"
        else {"save_all": True, "append_images": frames[1:], "loop": 0}
    )
    frames[0].save(file := io.BytesIO(), kind, **notes, **more)
    body = file.getvalue() + b"A. Researcher's film"
    sent = base64.b64decode(picture_url("a.png", lambda name: body).partition(",")[2])
    assert b"Researcher" in file.getvalue() and b"Researcher" not in sent
    assert decoded(sent).tobytes() == decoded(body).tobytes()
    if kind in ("PNG", "WEBP", "GIF"):
        before, after = (
            [one.tobytes() for one in ImageSequence.Iterator(Image.open(io.BytesIO(its)))]
            for its in (body, sent)
        )
        assert after == before and len(after) == 2


def test_participants_get_a_photo_the_right_way_up_and_without_where_it_was_taken():
    notes = Image.Exif()
    notes[ExifTags.Base.Orientation], notes[ExifTags.Base.Artist] = 6, "A. Researcher"
    notes.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (52.0, 31.0, 7.0)
    photo = picture(40, 20, "navy", [(0, 0, 9, 9, "red")], kind="JPEG", exif=notes, xmp=b"<x>Researcher</x>")
    sent = base64.b64decode(picture_url("a.jpg", lambda name: photo).partition(",")[2])
    assert photo.count(b"Researcher") == 2 and b"Researcher" not in sent
    assert dict(Image.open(io.BytesIO(sent)).getexif()) == {ExifTags.Base.Orientation: 6}
    assert decoded(sent).tobytes() == decoded(photo).tobytes()


def signed_photo(kind):
    notes = Image.Exif()
    notes[ExifTags.Base.Artist] = "A. Researcher"
    notes[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSMapDatum: "Researcher's home"}
    return picture(40, 20, "navy", kind=kind, exif=notes.tobytes(), xmp=b"<x>Researcher</x>")


def files_in(text):
    """Every file that is written into a page, and into those files."""
    for found in re.findall(r"base64,([A-Za-z0-9+/=]+)", text):
        yield (body := base64.b64decode(found))
        yield from files_in(body.decode("latin-1"))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF"])
def test_pictures_in_a_saved_page_or_a_text_lose_their_notes_however_they_got_there(kind):
    photo = signed_photo(kind)
    address = f"data:image/{kind.lower().replace('avif', 'png')};base64,{base64.b64encode(photo).decode()}"
    wrapped = "&#10;".join(re.findall(".{1,76}", address))
    drawing = (
        '<svg sodipodi:docname="Researcher.svg"><metadata id="a"/><metadata><dc:creator>Researcher'
        f'</dc:creator></metadata><image href="{wrapped}"/></svg>'
    )
    ways = [
        "<img src=files/photo>",
        "<img srcset='files/photo 2x'>",
        "<p style='background:url(files/photo)'>",
        "<img src=files/drawing.svg>",
        f"<img src='{address.rstrip('=')}'>",
        f"<img src='data:image/jpeg,{quote(photo)}'>",
        f"<img data-src='{address}'>",
        f"<style>p {{background:url({address})}}</style>",
        f"<svg><metadata>Researcher</metadata><image href='{address}'/></svg>",
    ]
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as bundle:
        bundle.writestr("page.html", "".join(ways))
        bundle.writestr("files/photo", photo)
        bundle.writestr("files/drawing.svg", drawing)
    text = TextPage(name="a", title="A", body=f"<p>Words <img src='{address}'>", is_html=True)
    sent = safe_page(saved.getvalue()).html + text.prepared().html
    files = list(files_in(sent))
    assert photo.count(b"Researcher") >= 2
    assert "Researcher" not in sent and b"Researcher" not in b"".join(files)
    shown = [Image.open(io.BytesIO(body)).tobytes() for body in files if not body.startswith(b"<svg")]
    assert shown == [Image.open(io.BytesIO(photo)).tobytes()] * (len(ways) + 1)


@pytest.mark.filterwarnings("ignore::UserWarning")  # Pillow remarks on damaged notes
def test_a_font_is_left_alone_a_tiff_is_left_out_and_a_damaged_picture_stops_nothing():
    assert without_notes(b"wOF2 a font") == b"wOF2 a font"
    assert without_notes(picture(4, 4, kind="TIFF")) == b""
    for photo in map(signed_photo, ["JPEG", "PNG", "WEBP", "AVIF"]):
        for at in range(min(len(photo), 450)):
            assert len(without_notes(photo[:at] + b"\xff" + photo[at + 1 :])) < 2 * len(photo)


def test_a_pictures_size_is_as_a_browser_shows_it():
    turned = Image.Exif()
    turned[0x0112] = 6  # the camera was held upright
    assert check_picture("a.jpg", picture(40, 20, kind="JPEG", exif=turned)) == Picture(20, 40, 1)
    assert check_picture("a.png", picture(600, 500, dpi=(144, 144))).css_width == 300
    assert check_picture("a.png", picture(600, 500, kind="JPEG", dpi=(300, 300))).css_width == 600


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (b"", "is not a picture"),
        (b"<svg onload=go()></svg>", "is not a picture"),
        (picture(4, 4, kind="TIFF"), "is not a picture"),
        (FILES["mock.png"][:-200], "is damaged or cut short"),
        (FILES["mock.png"] + bytes(11 * 2**20), "is over the limit of 10 MB"),
    ],
    ids=range(5),
)
def test_what_is_no_whole_picture_is_refused_by_its_name(store, body, message):
    design = "title: T\nconsent: C\ncreatives: [{name: a, file: a.png}]"
    with pytest.raises(HeedlabError, match=rf"a-\w+\.png {message}"):
        building.create(store, "s", unpack_package({"s.yaml": design.encode(), "a.png": body}))


def test_a_design_file_carries_its_pictures():
    design = """
        title: T
        consent: C
        creatives: [{name: gold, file: ad.png}]
        conditions: [{name: gold, creatives: {"ad:0": gold}}]
        steps:
        - type: task
          text: Go
          questions: [{id: q, text: Which, type: choice, options: [a, b], pictures: [ad.png, mock.png]}]
        stimuli:
        - {type: image, name: mock, file: mock.png, slots: {"ad:0": {left: 1, top: 2, width: 30, height: 40}}}
        """
    package = unpack_package({"s.yaml": design.encode(), **FILES})
    assert sorted(file_names(package.design)) == sorted(package.files)
    assert sorted(package.files.values()) == sorted([FILES["ad.png"], FILES["mock.png"]])
    assert problems(package.design, package.files.get) == []
    assert unpack_package(package_files(package, "s.yaml")) == package


@pytest.mark.parametrize(("count", "is_refused"), [(200, False), (201, True)])
def test_no_kind_of_page_opens_with_more_slots_than_are_measured(count, is_refused):
    names = [f"area:{n}" for n in range(count)]
    files = FILES | {"many.html": "".join(f"<p id=p{n}>a" for n in range(count)).encode()}
    for page in (
        SavedPage(name="a", file="many.html", slots={name: f"#p{n}" for n, name in enumerate(names)}),
        ImagePage(name="a", file="mock.png", slots=dict.fromkeys(names, BOX)),
        ResultPage(name="a", query="q", results=(Listing(title="A"),) * count),
    ):
        expected = ["'a' has 201 slots, over the limit of 200 a page."] if is_refused else []
        assert problems(design_of(page), files.get) == expected


@pytest.mark.parametrize(
    ("slots", "level", "message"),
    [
        ({"ad:0": Box(left=350, top=0, width=51, height=9)}, {}, "reaches outside the picture"),
        ({"ad:0": BOX}, {"creatives": {"ad:1": "gold"}}, "has no such slot"),
        ({"ad:0": BOX, "area:0": BOX}, {"remove": ("area",)}, "ad:0 is inside area:0"),
    ],
)
def test_a_picture_whose_slots_are_not_what_they_say_does_not_open(slots, level, message):
    page = ImagePage(name="a", file="mock.png", slots=slots)
    design = design_of(page, creatives=(CREATIVE,), conditions=(Level(name="c", **level),))
    (problem,) = problems(design, FILES.get)
    assert message in problem
