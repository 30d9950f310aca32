import io
import zipfile
from dataclasses import replace

import numpy as np
from PIL import Image
from streamlit.testing.v1 import AppTest

from dashboard.views.gallery import download_name, images_archive
from tests.core.attention.representations.paths import recording_of

MOVES = [(0, 100, 100), (200, 500, 100), (400, 550, 150), (1400, 100, 600)]
SLOTS = {"organic_result:0": (0, 500, 300, 700), "ad:0": (400, 0, 600, 200)}


def gallery(recording, form="Images"):
    def page(recording):
        from dashboard.views.gallery import show_gallery

        show_gallery(recording)

    app = AppTest.from_function(page, args=(recording,), default_timeout=120)
    app.query_params["form"] = form
    assert not app.run().exception
    return app


def feature(app, name):
    return app.dataframe[0].value.set_index("feature").value[name]


def test_it_opens_on_an_ad_and_follows_the_chosen_slot():
    app = gallery(recording_of(MOVES, SLOTS))
    assert len(app.image) == 10
    app = gallery(recording_of(MOVES, SLOTS), "Features")
    assert app.selectbox[0].value == "ad:0"
    assert feature(app, "time_to_hover_s") == np.float32(0.2)
    assert feature(app.selectbox[0].select("organic_result:0").run(), "time_to_hover_s") == np.float32(1.4)


def test_without_a_box_it_shows_what_needs_none():
    boxless = recording_of(MOVES, {"ad:0": [np.nan] * 4})
    assert len(gallery(boxless).image) == 5
    assert len(gallery(boxless, "Time series").get("plotly_chart")) == 2
    assert "has none" in gallery(boxless, "Features").info[0].value


def test_without_movement_it_says_so():
    assert "never moved" in gallery(recording_of([], SLOTS)).info[0].value


def test_the_download_holds_all_ten_images_at_full_size():
    archive = zipfile.ZipFile(io.BytesIO(images_archive(recording_of(MOVES, SLOTS), 1)))
    assert [Image.open(archive.open(name)).size for name in archive.namelist()] == [(1280, 900)] * 10


def test_a_download_is_named_after_its_recording_and_slot():
    recording = replace(recording_of(MOVES, SLOTS), name='../José "2"/b')
    assert download_name(recording, 1, "images") == "José-2-b-ad-0-images"
    assert download_name(recording, None, "series") == "José-2-b-series"
