import json
from dataclasses import replace

import numpy as np

from core.attention.inference.estimates import estimate
from core.attention.inference.model import shipped_model
from core.recordings.recording import Events, Kind, Slots
from core.results.backdrop import page_of
from core.results.one_recording import finding, slot_table
from core.results.replay import MOST_FRAMES, playback
from tests.core.attention.made import constant_model
from tests.core.results.made_up import visit


def test_a_replay_holds_the_scroll_and_the_clicks():
    played = playback(visit(1, scroll=300))
    assert played["clicks"] == [[3000, 600, 200]]
    assert played["frames"][-1] == [4000, 600, 500, 0, 300, 1200, 800, 0, 1]


def test_the_whole_path_keeps_a_click_on_its_slot_after_the_page_has_grown():
    """An answer expands late, and pushes the slots down by 90 px."""
    plain_visit = visit(1)
    late = plain_visit.slots.boxes
    slots = Slots(plain_visit.slots.names, np.array([0, 2900]), np.concatenate([late - [0, 90, 0, 90], late]))
    played = playback(replace(plain_visit, slots=slots))
    assert played["clicks"] == [[3000, 600, 200]]
    assert played["whole"]["clicks"] == [[3000, 600, 110]]
    assert len(played["whole"]["frames"]) == len(played["frames"])


def test_a_long_recording_is_thinned_to_its_end():
    t = np.arange(3 * MOST_FRAMES)
    frames = playback(replace(visit(1), events=Events.of(t, t * 0 + Kind.MOVE, t % 500, t % 300)))["frames"]
    assert (len(frames), frames[-1][0]) == (MOST_FRAMES, t[-1])


def test_a_recording_with_no_events_and_no_boxes_is_still_json():
    empty = replace(visit(1), events=Events.of([], [], [], []), slots=Slots.fixed({"ad:0": [np.nan] * 4}))
    text = json.dumps([playback(empty), page_of(empty, {}, "", "")], allow_nan=False)
    assert json.loads(text)[1]["slots"][0]["box"] == [None] * 4


def test_the_own_answer_stands_beside_the_estimate_or_the_reason_for_none():
    mouse, touch = visit(1), visit(2, noticed=False, pointer="touch")
    scored, unscored = estimate(shipped_model(), [mouse]), estimate(constant_model(), [touch])
    assert "unchecked on phones" in finding(touch, estimate(shipped_model(), [touch]))[1]
    row = slot_table(mouse, scored).iloc[0]
    assert (row["Slot"], row["Self-reported"], row["Clicked"]) == ("Top display ad 1", "Noticed", "Yes")
    assert row["Estimated chance noticed (%)"] == round(scored.p_noticed[0] * 100, 1)
    assert slot_table(touch, unscored)["Why no estimate"].tolist() == ["Made by touch"] * 2
    assert finding(touch, unscored) == [
        "Top display ad 1 has no estimate: made by touch.",
        "Self-report says that it was not noticed.",
    ]
