import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from core.recordings.recording import Slots, WordLayout
from core.results.alignment import align, main_layout
from core.store.files import add_file, screenshot_name
from core.workflows.maps import make_map
from core.workflows.results import load_data
from core.workflows.sharing.snapshots import preview
from tests.core.results.made_up import fill, two_formats, visit


def hottest(found):
    row, column = np.unravel_index(found.grid.argmax(), found.grid.shape)
    return column / found.grid.shape[1] * found.page["width"], row / found.grid.shape[0] * found.page[
        "height"
    ]


def carry(points, source, target, t=0):
    return align(source, np.full(len(points), t), np.array(points, float), main_layout(target)).tolist()


def test_a_point_keeps_its_place_in_a_slot_and_its_distance_outside():
    wide = visit(1, slots=Slots.fixed({"ad:0": (400, 100, 1000, 200), "ad:1": (400, 500, 1000, 600)}))
    narrow = visit(2, slots=Slots.fixed({"ad:0": (20, 100, 320, 300), "ad:1": (20, 800, 320, 900)}))
    assert carry([(700, 150), (1010, 480)], wide, narrow) == [[170, 200], [330, 780]]


def test_a_point_is_placed_by_the_layout_of_its_time():
    boxes = np.array([[(0, 0, 100, 100)], [(50, 0, 150, 100)]], np.float32)
    resized = visit(1, slots=Slots(("ad:0",), np.array([0, 500]), boxes))
    assert carry([(10, 10)], resized, resized, t=100) == [[60, 10]]
    assert carry([(60, 10)], resized, resized, t=900) == [[60, 10]]


def test_a_point_follows_its_word_when_a_text_wraps_differently():
    def text(per_line):
        line, column = np.divmod(np.arange(100), per_line)
        boxes = np.column_stack([column * 50, line * 30, column * 50 + 40, line * 30 + 20])
        return visit(per_line, slots=Slots.fixed({}), words=(WordLayout(0, np.arange(100), boxes),))

    assert carry([(170, 70)], text(10), text(7)) == [[120, 100]]  # the middle of word 23


@pytest.mark.parametrize("layer", ["cursor", "clicks"])
def test_three_window_widths_heat_one_spot(store, layer):
    found = make_map(store, fill(store, [visit(w, width=w) for w in (1000, 1280, 1900)]), layer)
    assert hottest(found) == pytest.approx((640, 200), abs=10)
    assert found.grid[:, : found.grid.shape[1] * 4 // 10].max() == 0
    assert "wireframe" in found.caption


def test_estimated_gaze_is_on_the_part_that_was_seen(store):
    assert hottest(make_map(store, fill(store, [visit(1)]), "gaze"))[1] < 800


def test_scroll_depth_is_the_share_that_got_there(store):
    found = make_map(store, fill(store, [visit(n, scroll=700 * (n == 0)) for n in range(4)]), "scroll")
    assert found.grid[(np.array([0.2, 0.6, 0.9]) * len(found.grid)).astype(int), 0].tolist() == [1, 0.25, 0]
    assert [label for _, label in found.marks] == ["100% got this far", "25% got this far"]


def test_many_recordings_are_sampled_and_it_says_so(store, monkeypatch):
    monkeypatch.setattr("core.workflows.maps.SAMPLE", 10)
    assert "random sample of 10 out of 40" in make_map(store, fill(store, two_formats()), "cursor").caption


def test_one_persons_screenshot_is_the_researchers_alone(store):
    study = fill(store, [replace(visit(n), stimulus="") for n in range(6)]).study
    png = io.BytesIO()
    Image.new("RGB", (60, 100)).save(png, "png")
    add_file(store, study, screenshot_name("rec-3"), png.getvalue())
    data = load_data(store, study)
    assert data.pages == ["rec-3"]
    assert make_map(store, data, "cursor").page["image"].startswith("data:image/")
    assert not preview(store, data.study).data.may_filter("page")
    assert make_map(store, preview(store, data.study).data, "cursor").page["image"] == ""


def test_a_broken_screenshot_leaves_a_wireframe(store):
    study = fill(store, [visit(1)]).study
    add_file(store, study, screenshot_name("rec-1"), b"not a picture")
    assert "wireframe" in make_map(store, load_data(store, study), "cursor").caption
