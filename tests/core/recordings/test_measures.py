import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from core.recordings.labels.eye import EYE
from core.recordings.measures import cursor_positions, main_boxes, slot_measures
from core.recordings.recording import Events, Kind, Recording, Slots

TOP_AND_LOW = Slots.fixed({"ad:0": (100, 100, 300, 200), "ad:1": (100, 1100, 300, 1200)})


def made(*events, slots=TOP_AND_LOW):
    kind, t, x, y = zip(*((*event, 0, 0)[:4] for event in events), strict=True)
    return Recording("r", "p", Events.of(t, kind, x, y), (1000, 600), (1000, 3000), slots)


def test_a_still_cursor_travels_with_the_viewport():
    recording = made((Kind.MOVE, 0, 150, 150), (Kind.SCROLL, 500, 0, 1000), (Kind.END, 2500))
    measures = slot_measures(recording)
    assert measures.hover_s.tolist() == measures.in_view_s.tolist() == [0.5, 2.0]
    assert measures.viewable.tolist() == [0, 1] and cursor_positions(recording) == 1


@given(st.lists(st.integers(0, 999), max_size=50))
def test_dwell_is_weighted_by_time_and_not_by_events(times):
    jitter = [(Kind.MOVE, t, 150 + t % 7, 150) for t in times]
    recording = made((Kind.MOVE, 0, 150, 150), *jitter, (Kind.MOVE, 1000, 300, 230), (Kind.END, 4000))
    assert slot_measures(recording).hover_s == pytest.approx([1, 0])


@pytest.mark.parametrize(("away", "back"), [(Kind.BLUR, Kind.FOCUS), (Kind.HIDE, Kind.SHOW)])
def test_time_away_neither_counts_nor_joins_two_halves_of_a_second(away, back):
    measures = slot_measures(made((away, 600), (back, 5000), (Kind.END, 5600)))
    assert measures.in_view_s[0] == pytest.approx(1.2) and measures.viewable[0] == 0


def test_a_cursor_off_the_window_hovers_nothing():
    measures = slot_measures(made((Kind.MOVE, 0, 150, 150), (Kind.LEAVE, 250), (Kind.END, 9000)))
    assert measures.hover_s.tolist() == [0.25, 0] and measures.closest_px.tolist() == [0, 950]


def test_a_layout_shift_moves_the_slot_from_under_the_cursor():
    boxes = np.array([[[100, 100, 300, 200]], [[100, 400, 300, 500]]], np.float32)
    shifting = Slots(("ad:0",), np.array([0, 700], np.int32), boxes)
    recording = made((Kind.MOVE, 0, 150, 150), (Kind.CLICK, 3000, 150, 150), slots=shifting)
    measures = slot_measures(recording)
    assert (measures.hover_s[0], measures.clicked[0]) == (0.7, 0)
    assert main_boxes(recording).tolist() == [[100, 400, 300, 500]]


def test_an_unknown_scroll_offset_is_not_taken_for_the_top():
    measures = slot_measures(
        made((Kind.SCROLL, 1500, np.nan, np.nan), (Kind.MOVE, 2000, 150, 1150), (Kind.END, 4000))
    )
    np.testing.assert_equal(measures.viewable, [1, np.nan])
    assert np.isnan(measures.in_view_s).all() and measures.hover_s[1] == 2


def test_the_published_hover_baseline_is_reproduced(adserp):
    measures = [slot_measures(recording) for recording in adserp]
    viewable = np.concatenate([one.viewable for one in measures]) == 1
    hover = np.concatenate([one.hover_s for one in measures])
    noticed = np.concatenate([EYE.labels(recording) for recording in adserp])
    assert len(viewable) == 1559 and viewable.sum() == pytest.approx(1241, abs=5)
    assert roc_auc_score(noticed[viewable], hover[viewable]) == pytest.approx(0.77, abs=0.005)
