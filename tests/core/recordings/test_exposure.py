"""What could be seen of a slot, from the tracker's batches and from the scoring API."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base.errors import HeedlabError
from core.recordings.assembling import assemble
from core.recordings.batches import decode_batch
from core.recordings.exposure import clear_boxes, visible_share
from core.recordings.measures import main_boxes, slot_measures
from core.recordings.packing import pack, unpack
from core.recordings.posted import read_posted
from core.recordings.recording import Kind
from core.recordings.timeline import timeline
from harness.participant import batch

BOX = [100, 100, 300, 200]
WINDOW = (Kind.RESIZE, 0, 1000, 600)
POINT_AND_CLICK = [(Kind.MOVE, 0, 150, 150), (Kind.CLICK, 3000, 150, 150)]


def tracked(events, *changes):
    """The recording of one batch, after a trip through the store's format."""
    sent = decode_batch(json.dumps(batch([WINDOW, *events], v=changes)).encode())
    return unpack(pack(assemble([sent])), name="", participant="")


def posted(slots, **more):
    events = [[5000, "move", 150, 150], [8000, "click", 150, 150]]
    body = {"recordings": [{"viewport": [1000, 600], "slots": slots, "events": events, **more}]}
    return read_posted(json.dumps(body).encode())[0]


def credit(recording):
    """For each slot: seconds in view, viewable, seconds hovered and clicked."""
    measures = slot_measures(recording)
    return np.column_stack(
        [measures.in_view_s, measures.viewable, measures.hover_s, measures.clicked]
    ).tolist()


def test_a_hidden_or_empty_slot_gets_no_credit():
    places = {"ad:0": [BOX], "ad:1": [BOX, 0, 0, []], "ad:2": [BOX, 0, 1]}
    from_api = {"ad:0": BOX, "ad:1": {"box": BOX, "visible": []}, "ad:2": {"box": BOX, "served": False}}
    for recording in (tracked(POINT_AND_CLICK, [0, places]), posted(from_api)):
        assert credit(recording) == [[3, 1, 3, 1], [0, 0, 0, 0], [0, 0, 0, 0]]
        assert recording.slots.served.tolist() == [True, True, False]


def test_the_pointer_is_on_a_slot_only_where_it_is_clear():
    recording = tracked(POINT_AND_CLICK, [0, {"ad:0": [BOX, 0, 0, [[80, 0, 200, 100]]]}])
    assert credit(recording) == [[3, 1, 0, 0]]
    assert slot_measures(recording).closest_px == pytest.approx([30])
    assert clear_boxes(recording, timeline(recording))[0, 0] == pytest.approx([180, 100, 300, 200])


def test_time_counts_from_when_a_wall_goes_or_a_lazy_ad_arrives():
    first = {"ad:0": [BOX, 0, 0, []], "ad:1": [BOX, 0, 1]}
    recording = tracked(POINT_AND_CLICK, [0, first], [1000, {"ad:0": [BOX]}], [2500, {"ad:1": [BOX]}])
    from_api = posted(
        {"ad:0": {"box": BOX, "visible": []}, "ad:1": {"box": BOX, "served": False}},
        changes=[[6000, {"ad:0": BOX}], [7500, {"ad:1": BOX}]],
    )
    assert credit(recording) == credit(from_api) == [[2, 1, 2, 1], [0.5, 0, 0.5, 1]]
    assert recording.slots.served.all()


def test_a_pinned_slot_stays_in_view_and_keeps_its_own_place_on_maps():
    scrolls = [(Kind.SCROLL, t, 0, t * 3) for t in range(100, 3001, 100)]
    changes = [0, {"ad:0": [BOX], "ad:1": [BOX]}], [100, {"ad:0": [[100, 0, 300, 100], 1]}]
    recording = tracked(scrolls, *changes)
    assert slot_measures(recording).in_view_s == pytest.approx([3, 0.1])
    assert main_boxes(recording).tolist() == [BOX, BOX]


def test_a_new_load_of_the_page_forgets_the_slots_of_the_last():
    loads = [
        batch([WINDOW, (Kind.HIDE, 1000, 0, 0)], stream=1, v=[[0, {"ad:0": [BOX]}]]),
        batch([(Kind.SHOW, 0, 0, 0), (Kind.END, 2000, 0, 0)], stream=2, v=[[0, {"ad:1": [BOX]}]]),
    ]
    recording = assemble([decode_batch(json.dumps(load).encode()) for load in loads])
    assert slot_measures(recording).in_view_s.tolist() == [1, 2]


@given(st.lists(st.booleans(), min_size=8, max_size=8), st.integers(0, 400), st.booleans())
def test_the_share_is_the_count_of_visible_pixels(clear, scroll, pinned):
    cells = [(x, y, x + 50, y + 50) for x in range(0, 200, 50) for y in (0, 50)]
    parts = [cell for cell, is_clear in zip(cells, clear, strict=True) if is_clear]
    recording = tracked([(Kind.SCROLL, 0, 0, scroll)], [0, {"ad:0": [BOX, int(pinned), 0, parts]}])
    pixels = np.zeros((100, 200))
    for left, top, right, bottom in parts:
        pixels[top:bottom, left:right] = 1
    pixels[: 0 if pinned else max(scroll - BOX[1], 0)] = 0
    assert visible_share(recording, timeline(recording))[0, -1] == pytest.approx(pixels.mean(), abs=1e-5)


def test_visible_parts_that_overlap_are_refused():
    with pytest.raises(HeedlabError, match="visible parts of ad:0 overlap"):
        posted({"ad:0": {"box": BOX, "visible": [BOX, BOX]}})
