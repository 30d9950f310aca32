"""How the shipped model behaves away from the lab. Nothing here measures its accuracy."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.attention.inference.estimates import estimate
from core.attention.inference.gaze_map import gaze_points
from core.attention.inference.model import SHIPPED, shipped_model
from core.attention.models.default.variations import polled, scaled, without_offsets
from core.attention.models.families import settings_for
from core.recordings.recording import Kind, Slots, Spotlight
from tests.core.attention.models.default.visits import BROWSE, RESULTS, visit, wander

VIEWPORTS = [(800, 600), (1280, 600), (1366, 650), (1920, 950), (2560, 1300), (1080, 1800)]


def scores(recording):
    return estimate(shipped_model("cpu"), [recording])


def chances(recording):
    return scores(recording).p_noticed.to_numpy()


def test_the_card_has_credit_a_command_and_out_of_fold_figures():
    card = shipped_model("cpu").card
    assert "AdSERP" in card.credit
    assert card.command.startswith("heedlab train")
    assert card.settings.items() >= settings_for("heedlab").items()
    auc = {one.predictor: one.figures["auc"] for one in card.results if one.group == "viewable slots"}
    assert auc["Heedlab"].low > auc["Hover time"].high
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 5e6


@pytest.mark.parametrize("viewport", VIEWPORTS)
def test_in_any_window_what_was_read_leads_and_what_was_never_shown_gets_nothing(viewport):
    found = scores(visit(BROWSE, RESULTS | {"ad:0": (160, 2800, 800, 2950)}, viewport))
    assert found.p_noticed[[1, 6]].min() > 0.7
    assert found.p_noticed[[1, 6]].min() > found.p_noticed[[3, 4, 8, 9]].max()
    assert found.p_noticed.iloc[-1] < 0.01
    assert found.attention_s.iloc[-1] == 0
    assert 3 < found.attention_s.sum() < 10


@pytest.mark.parametrize("size", [(300, 250), (728, 90), (160, 600), (600, 120), (970, 250)])
def test_an_ad_of_any_format_is_likelier_noticed_if_the_cursor_went_there(size):
    ad = {"ad:0": (900, 120, 900 + size[0], 120 + size[1])}
    there = wander(900 + size[0] / 2, 120 + size[1] / 2, 4000, 8000)
    visited, passed = (
        chances(visit([*wander(400, 600, 0, 4000), *rest], ad, (1920, 950)))[0]
        for rest in (there, wander(400, 700, 4000, 8000))
    )
    assert visited > 0.6
    assert passed < 0.4


def test_a_slots_estimate_depends_on_no_other_slot_and_not_on_its_kind():
    together = chances(visit(BROWSE))
    for index in (0, 3, 6):
        alone = {"anything:7": RESULTS[f"organic_result:{index}"]}
        assert chances(visit(BROWSE, alone)) == pytest.approx(together[index], abs=1e-5)


def test_a_centred_page_scores_like_one_at_the_left():
    rows = [(t, kind, x + 500 * (kind != Kind.SCROLL), y) for t, kind, x, y in BROWSE]
    boxes = {name: np.add(box, (500, 0, 500, 0)) for name, box in RESULTS.items()}
    assert chances(visit(rows, boxes, (2280, 800))) == pytest.approx(
        chances(visit(BROWSE, viewport=(1400, 800))), abs=1e-4
    )


@pytest.mark.parametrize(
    "change", [polled, partial(scaled, wide=0.7, tall=0.7), partial(scaled, wide=1.4, tall=1.4)]
)
def test_polling_and_zoom_change_little(change):
    assert np.abs(chances(change(visit(BROWSE))) - chances(visit(BROWSE))).mean() < 0.05


def test_an_unknown_scroll_offset_is_inferred_from_the_cursor():
    found = scores(without_offsets(visit(BROWSE)))
    assert found.viewable.isna().any()
    assert found.p_noticed[[1, 6]].min() > 0.6
    assert found.p_noticed.iloc[-4:].max() < 0.01


def test_an_ad_below_the_window_that_was_hovered_in_a_log_with_no_scroll_rows_was_noticed():
    rows = [*wander(400, 300, 0, 2000), *wander(400, 1560, 2000, 8000), (8100, Kind.CLICK, 400, 1560)]
    assert chances(visit(rows, {"ad:0": (160, 1500, 760, 1620)}))[0] > 0.9


def test_eight_moves_and_an_hour_away_earn_a_few_seconds():
    rows = [*((200 * n, Kind.MOVE, 400 + 9 * n, 220) for n in range(8)), (3_600_000, Kind.END, 0, 0)]
    found = scores(visit(rows))
    assert found.attention_s.max() < 7
    assert found.in_view_s.max() == pytest.approx(16.4)


def test_exposure_alone_reads_nothing_of_the_cursor():
    elsewhere = [
        (t, kind, x + 300, y - 200) if kind != Kind.SCROLL else (t, kind, x, y) for t, kind, x, y in BROWSE
    ]
    first, second = scores(visit(BROWSE)), scores(visit(elsewhere))
    assert first.p_exposure.tolist() == second.p_exposure.tolist()
    assert np.abs(first.p_noticed - second.p_noticed).max() > 0.2


def test_on_a_phone_an_ad_that_rests_in_view_for_longer_is_likelier_noticed():
    ads = {"ad:0": (45, 900, 345, 1150), "ad:1": (45, 2700, 345, 2950)}

    def swiped(rest_ms):
        rows = [(2000, Kind.SCROLL, 0, 700), (2000 + rest_ms, Kind.SCROLL, 0, 1500)]
        return scores(visit([*rows, (12_000, Kind.END, 0, 0)], ads, (390, 700), pointer="touch"))

    flicked, rested = swiped(250), swiped(6000)
    assert flicked.p_noticed[0] < 0.3 < 0.7 < rested.p_noticed[0]
    assert rested.attention_s[0] < 6
    assert (rested.p_noticed[1], rested.attention_s[1]) == (0, 0)


def test_a_late_closing_click_and_fixations_change_nothing(adserp):
    late = [*BROWSE[:-1], (11_600, *BROWSE[-1][1:])]
    assert chances(visit(late)) == pytest.approx(chances(visit(BROWSE)), abs=1e-5)
    assert chances(replace(adserp[0], fixations=None)).tolist() == chances(adserp[0]).tolist()


def test_time_out_of_focus_counts_for_nothing():
    away = [(3000, Kind.BLUR, 0, 0), (63_000, Kind.FOCUS, 0, 0)]
    rows = away + [(t + 60_000 * (t >= 3000), *rest) for t, *rest in BROWSE]
    assert chances(visit(rows)) == pytest.approx(chances(visit(BROWSE)), abs=1e-4)
    assert chances(visit([(0, Kind.BLUR, 0, 0), *BROWSE])).max() < 0.01


def test_a_slot_is_scored_where_it_was_at_the_time():
    here, gone = (160, 310, 800, 440), (np.nan,) * 4
    boxes = np.array([[here, here, gone], [here, gone, here]], np.float32)
    slots = Slots(("ad:0", "ad:1", "ad:2"), np.array([0, 250], np.int32), boxes)
    always, early, late = scores(visit(wander(400, 375, 0, 8000), slots)).attention_s
    assert early < 0.25
    assert late == pytest.approx(always, rel=0.15)


@pytest.mark.parametrize("minutes", [10, 45])
def test_a_long_recording_gets_no_more_seconds_than_it_has(minutes):
    rows = [(t * 10, *rest) for t, *rest in wander(400, 375, 0, 6000 * minutes)]
    found = scores(visit(rows))
    assert found.attention_s.idxmax() == 1
    assert 0.2 < found.attention_s.sum() / (60 * minutes) < 1
    assert found.p_noticed.iloc[-1] < 0.01


EVENTS = st.tuples(
    st.integers(0, 20_000), st.sampled_from(Kind), st.integers(-50, 3000), st.integers(-50, 3000)
)
BOXES = st.tuples(*[st.integers(-100, 2000)] * 2, *[st.integers(0, 3000)] * 2)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(st.lists(EVENTS, max_size=30), st.lists(BOXES, min_size=1, max_size=3))
def test_any_recording_gets_a_probability_and_possible_seconds(events, boxes):
    slots = {f"ad:{n}": (x, y, x + width, y + height) for n, (x, y, width, height) in enumerate(boxes)}
    recording = visit([*wander(400, 375, 0, 1500), *events], slots)
    found = scores(recording)
    assert found.p_noticed.between(0, 1).all()
    assert found.attention_s.between(0, recording.duration / 1000).all()
    assert np.isfinite(gaze_points(shipped_model("cpu"), recording)).all()


@pytest.mark.parametrize("slots", [RESULTS, {}])
def test_the_map_lies_where_the_reading_was(slots):
    x, y, seconds = gaze_points(shipped_model("cpu"), visit(BROWSE, slots)).T
    assert seconds.sum() == pytest.approx(9.95)
    assert y.max() < 1600
    read = (np.abs(x - 400) < 300) & (np.minimum(np.abs(y - 375), np.abs(y - 1175)) < 150)
    assert seconds[read].sum() / seconds.sum() > 2.5 * read.mean()


def test_a_recording_with_no_cursor_has_no_map():
    assert gaze_points(shipped_model("cpu"), visit(BROWSE, pointer="touch")).shape == (0, 3)


def test_a_recording_under_a_spotlight_gets_no_estimate_and_no_map():
    recording = replace(visit(BROWSE), spotlight=Spotlight(102, 38, 0, 3.5))
    assert set(estimate(shipped_model("cpu"), [recording]).reason) == {"made under a spotlight"}
    assert gaze_points(shipped_model("cpu"), recording).shape == (0, 3)
