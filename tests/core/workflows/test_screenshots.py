import base64
import io

import pytest
from PIL import Image

import heedlab
from core.base.errors import HeedlabError
from core.results.screenshots import open_screenshot
from core.store.recordings import load_recordings
from core.store.screenshots import Screenshot, list_screenshots, remove_screenshot
from core.store.studies import get_study
from core.workflows.backdrops import replay_picture
from core.workflows.exports import export_study
from core.workflows.importing import import_path
from core.workflows.maps import OTHER_WIDTHS, backdrop_choices, make_map
from core.workflows.screenshots import add_screenshot
from core.workflows.sharing.snapshots import publish
from tests.core.results.made_up import fill, visit

WINDOWS = [1280] * 6 + [1920] * 3 + [700] * 2  # every page is 2,000 CSS pixels tall


@pytest.fixture
def data(store):
    visits = [visit(number, width=width) for number, width in enumerate(WINDOWS)]
    return fill(store, [*visits, visit("alone", width=1280, stimulus="/rare")])


def shot(window, ratio=1, scrollbar=0, height=2000):
    """The page of `visit` as a screenshot shows it, with a red ad."""
    picture = Image.new("RGBA", (round((window - scrollbar) * ratio), round(height * ratio)))
    left = (window - 600) / 2
    picture.paste("red", [round(edge * ratio) for edge in (left, 100, left + 600, 300)])
    return picture


def red_box(url, window):
    """Where the ad is in a backdrop that spans a window of this width."""
    picture = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))
    box = picture.getchannel("G").point(lambda green: 255 * (green < 128)).getbbox()
    return [edge * window / picture.width for edge in box]


@pytest.mark.parametrize(
    ("window", "ratio", "scrollbar"),
    [(1280, 1, 0), (1280, 2, 15), (1280, 1.5, 0), (1920, 1, 0), (700, 2.625, 0)],
)
def test_a_slot_falls_on_its_ad_whatever_the_screen(store, data, window, ratio, scrollbar):
    said = add_screenshot(store, data, "shoes", shot(window, ratio, scrollbar))
    assert said == f"Added a screenshot of shoes for windows about {window - scrollbar} px wide."
    drawn = make_map(store, data, "cursor")
    assert drawn.page["windowWidth"] == window and OTHER_WIDTHS in drawn.caption
    assert red_box(drawn.page["image"], window) == pytest.approx(drawn.page["slots"][0]["box"], abs=2)


def test_each_layout_has_its_own_screenshot(store, data):
    for window in (700, 1280, 1280):
        said = add_screenshot(store, data, "shoes", shot(window))
    assert said.startswith("Replaced")
    wide, narrow = backdrop_choices(store, data)
    assert (wide.width, make_map(store, data, "cursor", narrow).page["windowWidth"]) == (1280, 700)
    replays = {
        (one.stimulus, one.viewport[0]): replay_picture(store, data.study, one)
        for one in load_recordings(store, data.study)
    }
    assert red_box(replays["shoes", 700], 700) == pytest.approx([50, 100, 650, 300], abs=2)
    assert replays["shoes", 1920] == replays["/rare", 1280] == ""
    remove_screenshot(store, data.study, wide)
    assert list_screenshots(store, data.study) == [narrow]


def test_a_width_that_cannot_be_told_is_asked_for(store, data):
    top_only = shot(1280, 1.5, height=800)
    with pytest.raises(HeedlabError, match=r"a window of 1920 or 1280 .*px. Give the width"):
        add_screenshot(store, data, "shoes", top_only)
    with pytest.raises(HeedlabError, match=r"fits no window.* 1280 px \(6 visits\)"):
        add_screenshot(store, data, "shoes", shot(1512))
    with pytest.raises(HeedlabError, match="Nobody saw this page in a window about 1512"):
        add_screenshot(store, data, "shoes", top_only, 1512)
    with pytest.raises(HeedlabError, match=r"no live page called 'hats'. It has: shoes, /rare"):
        add_screenshot(store, data, "hats", top_only)
    assert not list_screenshots(store, data.study)
    add_screenshot(store, data, "shoes", top_only, 1280)
    assert "covers only the top 40% of the page" in make_map(store, data, "cursor").caption


def test_a_file_that_is_no_whole_picture_is_refused():
    png = io.BytesIO()
    shot(700).save(png, "png")
    for body, cause in {
        b"text": "not a picture",
        png.getvalue()[:900]: "cut short",
        bytes(2**25): "30 MB",
    }.items():
        with pytest.raises(HeedlabError, match=f"page.png .*{cause}"):
            open_screenshot(body, "page.png")


def test_a_share_link_has_no_screenshot_of_a_page_that_few_saw(store, data):
    for page in ("shoes", "/rare"):
        add_screenshot(store, data, page, shot(1280))
    assert len(backdrop_choices(store, data)) == 2
    shared = publish(store, get_study(store, data.study.name)).data
    assert backdrop_choices(store, shared) == [Screenshot("shoes", "", 1280)]
    assert make_map(store, shared, "cursor").page["image"]


def test_screenshots_and_names_travel_in_an_archive(store, data, tmp_path):
    shot(1280, 2).save(tmp_path / "shoes.png")
    study = heedlab.Study(store, data.study.name)
    study.add_screenshot("shoes", tmp_path / "shoes.png")
    study.name_slots({"dd_top:0": "Masthead"})
    export_study(store, get_study(store, study.name), "archive", tmp_path / "study.zip")
    import_path(store, tmp_path / "study.zip", "again")
    again = get_study(store, "again")
    assert again.slot_names == {"dd_top:0": "Masthead"}
    assert list_screenshots(store, again) == [Screenshot("shoes", "", 1280)]
