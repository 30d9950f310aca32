from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.recordings.invalid import MAX_MEAN_SPEED_PX_PER_MS, invalid_flag, mean_speed
from core.recordings.recording import Events, Kind, Recording
from harness.files import read_recordings


def made(rows, viewport=(1920, 1080), **about):
    """A recording of (t, kind, x, y) rows."""
    events = Events.of(*np.array(rows, float).reshape(-1, 4).T)
    return Recording("r", "p", events, viewport, (viewport[0], 90_000), **about)


def jumps(count, every_ms, kind=Kind.MOVE, start_ms=0):
    """Events that go back and forth between two places 1,000 px apart."""
    return [(start_ms + step * every_ms, kind, 100 + 1000 * (step % 2), 300) for step in range(count)]


def shaking(width, times_a_second, seconds=10):
    t = np.arange(0, seconds * 1000, 16)
    x = width / 2 * (1 + np.sin(2 * np.pi * times_a_second * t / 1000))
    return [(when, Kind.MOVE, where, 300) for when, where in zip(t, x, strict=True)]


PROGRAMS = {
    "jumps across the page in every frame": made(jumps(60, 16)),
    "is in many places at once": made(jumps(30, 0)),
    "clicks all over the page": made(jumps(12, 30, Kind.CLICK)),
    "clicks one place 200 times a second": made([(5 * step, Kind.CLICK, 9, 9) for step in range(50)]),
}
PEOPLE = {
    "does nothing": made([]),
    "shakes the mouse across the screen": made(shaking(1920, 4)),
    "flicks once": made([(0, Kind.MOVE, 0, 0), (16, Kind.MOVE, 1900, 1000)]),
    "has a glitch": made([*shaking(300, 1), *jumps(30, 0, start_ms=10_000)]),
    "points with a pen": made(jumps(60, 300), pointer="pen"),
    "pinches": made(jumps(200, 8), pointer="touch"),
    "pinches on a laptop's screen": made([(0, Kind.DOWN, 100, 300), *jumps(200, 8)]),
    "holds Enter on a button": made([(30 * step, Kind.CLICK, 9, 9) for step in range(300)]),
    "drums with two thumbs": made(jumps(60, 80, Kind.CLICK), pointer="touch"),
    "spins the wheel": made(
        [(16 * step, kind, 0, 900 * step) for step in range(90) for kind in (Kind.SCROLL, Kind.MOVE)]
    ),
    "is logged in whole seconds": made([(t // 1000 * 1000, *rest) for t, *rest in shaking(1000, 2)]),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_is_flagged(name):
    assert invalid_flag(PROGRAMS[name]) == "impossible_input"


@pytest.mark.parametrize("name", PEOPLE)
def test_a_person_is_not(name):
    assert invalid_flag(PEOPLE[name]) == ""
    assert invalid_flag(replace(PEOPLE[name], automated=True)) == "automated"


@given(st.lists(st.tuples(st.integers(150, 5000), st.integers(0, 1919), st.integers(0, 1079)), max_size=200))
def test_no_path_that_is_polled_every_150_ms_is_flagged(steps):
    times = np.cumsum([wait for wait, _, _ in steps])
    rows = [(t, Kind.MOVE, x, y) for t, (_, x, y) in zip(times, steps, strict=True)]
    assert invalid_flag(made(rows)) == ""


def test_no_real_person_comes_near_the_limit(shared, adserp, monkeypatch):
    real = [*adserp, *read_recordings(shared / "attentive-cursor"), *read_recordings(shared / "yahoo-module")]
    for file in sorted((shared / "motr" / "traces").glob("*.csv")):
        for _, trace in pd.read_csv(file).dropna(subset=["x", "y"]).groupby("para_nr"):
            real.append(made(trace.assign(kind=Kind.MOVE)[["t", "kind", "x", "y"]]))
    assert len(real) > 300 and not any(map(invalid_flag, real))
    monkeypatch.setattr("core.recordings.invalid.MIN_JUDGED_PATH_PX", 1)  # so that short paths are judged too
    assert max(map(mean_speed, real)) < MAX_MEAN_SPEED_PX_PER_MS / 5
