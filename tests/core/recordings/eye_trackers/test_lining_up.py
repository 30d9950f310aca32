from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.base.errors import HeedlabError
from core.recordings.eye_trackers import placing
from core.recordings.eye_trackers.export import GazeExport
from core.recordings.eye_trackers.gaze import with_gaze
from core.recordings.eye_trackers.lining_up import Given, line_up
from core.recordings.labels.eye import fixation_seconds
from core.recordings.recording import Events, Kind
from harness.eye_trackers import WRITERS, lab_session, made_up_trial
from harness.lining_up import DEVELOPED_ON, attach_again, count_labels, sessions_of

CORNER, ZOOM = (140, 95), 1.25
TRIALS = [made_up_trial(f"ann-{number}", number) for number in (1, 2, 3)]
OTHERS = [made_up_trial(f"bob-{number}", 10 + number) for number in (1, 2, 3)]


def session_of(trials, logs=("cursor", "presses"), seed=0, corner=CORNER, zoom=ZOOM):
    """An export of the trials, the time at which each began in it, and the server's times of the same."""
    session, starts = lab_session(trials, np.random.default_rng(seed), corner, zoom)
    times = session.samples().time.to_numpy()
    mouse = {"cursor": np.column_stack([times, session.cursor_at(times)]), "presses": session.presses}
    export = GazeExport("Test", "test.csv", session.fixations, **{name: mouse[name] for name in logs})
    return export, starts, {name: 5000 + start / 1000 for name, start in starts.items()}


def in_seconds(starts):
    return [start_ms / 1000 for start_ms in starts.values()]


def assert_as_seen(trials, outcomes):
    for trial in trials:
        assert not isinstance(outcomes[trial.name], str), outcomes
        seconds = fixation_seconds(with_gaze(trial, outcomes[trial.name]))
        assert np.abs(seconds - fixation_seconds(trial)).sum() <= 0.6  # two fixations on the edge of a slot


@pytest.mark.parametrize("layout", WRITERS)
def test_each_layout_gives_the_seconds_on_each_slot(layout, tmp_path):
    assert_as_seen(TRIALS, attach_again(TRIALS, WRITERS[layout], tmp_path, seed=1))


@settings(max_examples=10)
@given(
    st.tuples(st.integers(0, 900), st.integers(0, 400)),
    st.floats(0.5, 3),
    st.sampled_from(["cursor", "presses"]),
)
def test_any_window_and_zoom_are_found_with_no_help_from_the_server(corner, zoom, logs):
    export, starts, _ = session_of(TRIALS, [logs], corner=corner, zoom=zoom)
    for name, gaze in line_up(TRIALS, [export], {}, Given()).items():
        assert gaze.fit.offset_ms == pytest.approx(starts[name], abs=30)
        assert (gaze.fit.window.left, gaze.fit.window.top) == pytest.approx(corner, abs=2 * zoom)
        assert gaze.fit.window.scale_x == pytest.approx(zoom, abs=0.005)


@pytest.mark.parametrize(
    ("logs", "reason"), [("cursor", placing.OTHER_PATH), ("presses", placing.FEW_CLICKS)]
)
def test_another_persons_export_is_refused(logs, reason):
    assert set(line_up(TRIALS, [session_of(OTHERS, [logs])[0]], {}, Given()).values()) == {reason}


def test_a_cursor_that_jumps_matches_only_its_own_path():
    def jumping(seed):
        places = np.random.default_rng(seed).integers(0, 800, (150, 2))
        return replace(TRIALS[0], events=Events.of(130 * np.arange(150), [Kind.MOVE] * 150, *places.T))

    session, _ = lab_session([jumping(1)], np.random.default_rng(0), CORNER, ZOOM)
    times = session.samples().time.to_numpy()
    latest = np.searchsorted(session.cursor[:, 0], times, side="right") - 1  # it is never between two places
    export = GazeExport(
        "Test", "test.csv", session.fixations, np.column_stack([times, session.cursor[latest, 1:]])
    )
    assert line_up([jumping(1)], [export], {}, Given())["ann-1"].fit.by == "cursor"
    assert line_up([jumping(2)], [export], {}, Given())["ann-1"] == placing.OTHER_PATH


def test_the_right_person_is_found_among_several_in_a_file():
    exports = [session_of(OTHERS)[0], session_of(TRIALS, seed=1)[0]]
    assert_as_seen(TRIALS, line_up(TRIALS, exports, {}, Given()))


def test_one_click_needs_the_window():
    export, _, _ = session_of(TRIALS[:1], ["presses"])
    assert line_up(TRIALS[:1], [export], {}, Given()) == {"ann-1": placing.FEW_CLICKS}
    assert_as_seen(TRIALS[:1], line_up(TRIALS[:1], [export], {}, Given(*CORNER, ZOOM)))


def test_the_servers_clock_tells_two_clicks_in_one_place_apart():
    trials = [*TRIALS, replace(TRIALS[0], name="ann-4")]
    export, starts, started_at = session_of(trials, ["presses"])
    assert line_up(trials, [export], {}, Given())["ann-4"] == placing.SEVERAL
    offsets = {
        name: gaze.fit.offset_ms for name, gaze in line_up(trials, [export], started_at, Given()).items()
    }
    assert offsets == pytest.approx(starts, abs=30)


def test_a_reader_who_kept_the_mouse_still_is_placed_by_the_clock():
    trials = [TRIALS[0], made_up_trial("ann-2", 2, moves=0, clicks=0)]
    export, _, started_at = session_of(trials)
    assert line_up(trials, [export], {}, Given())["ann-2"] == placing.TOO_STILL
    outcomes = line_up(trials, [export], started_at, Given())
    assert outcomes["ann-2"].fit.by == "clock"
    assert_as_seen(trials, outcomes)


def test_a_recording_that_the_export_goes_against_is_not_placed_by_the_clock():
    export, _, started_at = session_of([TRIALS[0], replace(OTHERS[0], name="ann-2")])
    outcomes = line_up(TRIALS[:2], [export], started_at, Given())
    assert (outcomes["ann-1"].fit.by, outcomes["ann-2"]) == ("cursor", placing.OTHER_PATH)


def test_with_no_mouse_the_researcher_gives_each_start():
    export, starts, started_at = session_of(TRIALS, [])
    assert set(line_up(TRIALS, [export], started_at, Given()).values()) == {placing.NO_MOUSE}
    started_at["ann-2"] -= 4  # it was slow to load
    first, second, third = in_seconds(starts)
    assert_as_seen(
        TRIALS, line_up(TRIALS, [export], started_at, Given(*CORNER, ZOOM, [first, second, third]))
    )
    outcomes = line_up(TRIALS, [export], started_at, Given(*CORNER, ZOOM, [first, None, third]))
    assert outcomes["ann-2"] == placing.NO_START
    assert_as_seen(TRIALS[::2], outcomes)


def test_starts_that_cannot_be_right_are_refused():
    export, starts, started_at = session_of(TRIALS, [])
    first, second, third = in_seconds(starts)
    for starts_s, cause in [
        ([first, first + 5], "Page 2 cannot start at .* page 1 starts at .* and was shown for"),
        ([first, third, second], "pages 1 and 2, .* cannot both be right"),
        (list(starts.values()), "Give them in seconds"),
    ]:
        with pytest.raises(HeedlabError, match=cause):
            line_up(TRIALS, [export], started_at, Given(*CORNER, ZOOM, starts_s))


def test_a_start_does_not_force_another_persons_file_on_a_participant():
    export, starts, _ = session_of(OTHERS)
    figures = Given(*CORNER, ZOOM, [starts["bob-1"] / 1000])
    assert set(line_up(TRIALS, [export], {}, figures).values()) == {placing.OTHER_HAND}


def test_a_start_serves_where_the_files_mouse_is_an_idle_one_of_another_computer():
    export, starts, started_at = session_of(TRIALS, ["cursor"])
    idle = replace(export, cursor=export.cursor * (1, 0, 0))
    assert_as_seen(TRIALS, line_up(TRIALS, [idle], started_at, Given(*CORNER, ZOOM, in_seconds(starts))))


@pytest.mark.parametrize("logs", ["cursor", "presses"])
def test_the_mouse_overrules_the_figures_of_a_window_that_has_since_moved(logs):
    export, starts, _ = session_of(TRIALS, [logs])
    for starts_s in ([], [starts["ann-1"] / 1000]):
        assert_as_seen(TRIALS, line_up(TRIALS, [export], {}, Given(0, 250, 1, starts_s)))


def test_a_reload_and_a_change_of_zoom_are_lined_up_apart():
    before, after = (made_up_trial("ann-1", seed) for seed in (1, 2))
    zoomed = replace(after.events, x=np.where(after.events.kind == Kind.RESIZE, 1270, after.events.x))
    hide = Events.of([before.duration], [Kind.HIDE], [0], [0])
    parts = [(before.events, 0), (hide, 0), (zoomed, before.duration)]
    times = np.concatenate([events.t + start for events, start in parts])
    columns = (np.concatenate([getattr(events, name) for events, _ in parts]) for name in ("kind", "x", "y"))
    whole = replace(before, events=Events.of(times, *columns))
    first, second = session_of([before])[0], session_of([after], seed=1, zoom=1.5)[0]
    later = np.array([first.span[1] + 100, 0, 0, 0])
    fixations = np.vstack([first.fixations, second.fixations + later])
    export = GazeExport("Test", "test.csv", fixations, np.vstack([first.cursor, second.cursor + later[:3]]))
    seconds = fixation_seconds(with_gaze(whole, line_up([whole], [export], {}, Given())["ann-1"]))
    assert seconds == pytest.approx(fixation_seconds(before) + fixation_seconds(after), abs=0.3)


def test_a_tracker_that_stopped_or_lost_the_eyes_labels_nothing():
    export, starts, started_at = session_of(TRIALS)
    lost, end = starts["ann-2"], starts["ann-3"] + 12_000
    times = export.fixations[:, 0]
    kept = (times < end) & ~((lost + 2000 < times) & (times < lost + 20_000))
    cut = GazeExport("Test", "test.csv", export.fixations[kept], export.cursor[export.cursor[:, 0] < end])
    outcomes = line_up(TRIALS, [cut], started_at, Given())
    assert outcomes["ann-1"].tracked_share > 0.8
    assert "lost the eyes" in outcomes["ann-2"] and "was running for 6" in outcomes["ann-3"]


@pytest.mark.parametrize(
    ("figures", "cause"),
    [
        ({"left": 0}, "Give all of"),
        ({"starts_s": [3]}, "A start needs them"),
        ({"left": 0, "top": 0, "zoom": 125}, "For 125%, give 1.25"),
        ({"left": float("nan"), "top": 0, "zoom": 1}, "must be numbers"),
    ],
)
def test_figures_that_cannot_be_right_are_refused(figures, cause):
    with pytest.raises(HeedlabError, match=cause):
        Given(**figures)


@pytest.mark.parametrize("layout", WRITERS)
def test_adserps_slots_keep_their_labels(adserp, layout, tmp_path):
    counts = count_labels(sessions_of(adserp)[DEVELOPED_ON:], WRITERS[layout], tmp_path)
    assert counts["same"] >= 0.98 * counts["slots"]
