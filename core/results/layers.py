"""The kinds of map, and the weighted points that one recording adds to each."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.recordings.polling import has_cursor
from core.recordings.recording import Kind, Recording
from core.recordings.spotlight import spot_path
from core.recordings.timeline import Timeline, timelines

LONGEST_REST_MS = 2000  # a parked cursor counts for no longer than this
GAZE_THREADS = 2
# Gives a model's estimate of a recording's gaze, as rows of x, y and seconds.
EstimateGaze = Callable[[Recording], np.ndarray]


class Points(NamedTuple):
    t: np.ndarray
    xy: np.ndarray
    weight: np.ndarray


@dataclass(frozen=True, eq=False)
class Mapped:
    """Recordings on their way onto one or more maps. What a layer needs is worked out for all at once."""

    recordings: Sequence[Recording]
    estimate_gaze: EstimateGaze

    @cached_property
    def lines(self) -> dict[Recording, Timeline]:
        return dict(zip(self.recordings, timelines(self.recordings), strict=True))

    @cached_property
    def gaze(self) -> dict[Recording, np.ndarray]:
        # Half of the time goes into running the model, which leaves Python free for the next recording.
        with ThreadPoolExecutor(GAZE_THREADS) as pool:
            return dict(zip(self.recordings, pool.map(self.estimate_gaze, self.recordings), strict=True))


@dataclass(frozen=True)
class Layer:
    title: str
    about: str
    scale: tuple[str, str]  # the two ends of the colours, in words
    points: Callable[[Recording, Mapped], Points]
    blur_px: float
    gamma: float = 0.6  # below 1, faint places show more


_NONE = Points(np.empty(0), np.empty((0, 2)), np.empty(0))


def _cursor(recording: Recording, mapped: Mapped) -> Points:
    # Recordings weigh the same, so one parked cursor would be a hot spot.
    if recording.spotlight or not has_cursor(recording):
        return _NONE
    line = mapped.lines[recording]
    return Points(line.t, line.cursor, np.minimum(line.dt, LONGEST_REST_MS) * line.present)


def _spotlight(recording: Recording, mapped: Mapped) -> Points:
    line = mapped.lines[recording]
    return Points(line.t, spot_path(recording, line), line.dt * line.present)


def _estimated_gaze(recording: Recording, mapped: Mapped) -> Points:
    points = mapped.gaze[recording]
    return Points(np.full(len(points), recording.duration / 2), points[:, :2], points[:, 2])


def _clicks(recording: Recording, mapped: Mapped) -> Points:
    events = recording.events
    clicks = events.kind == Kind.CLICK.value
    return Points(events.t[clicks], np.column_stack([events.x, events.y])[clicks], np.ones(clicks.sum()))


def _deepest(recording: Recording, mapped: Mapped) -> Points:
    line = mapped.lines[recording]
    if not line.scroll_known.all():
        return _NONE
    bottom = line.scroll + line.viewport * [0.4, 1]
    row = bottom[:, 1].argmax(keepdims=True)
    return Points(line.t[row], bottom[row], np.ones(1))


def _fixations(recording: Recording, mapped: Mapped) -> Points:
    gaze = recording.fixations
    return Points(gaze.t, np.column_stack([gaze.x, gaze.y]), gaze.duration) if gaze else _NONE


GAZE = "gaze"
SCROLL = "scroll"
EYE = "eye"
SPOTLIGHT = "spotlight"
LAYERS = {
    SPOTLIGHT: Layer(
        "Spotlight",
        "What people made sharp on a page that was otherwise blurred. This is measured.",
        ("Less time", "More time"),
        _spotlight,
        24,
    ),
    "cursor": Layer("Cursor", "Where cursors spent their time.", ("Less time", "More time"), _cursor, 20),
    GAZE: Layer(
        "Estimated gaze",
        "Where people probably looked. This is a model's estimate, for the visits that had a moving cursor. "
        "It never sees what a page shows, so maps that look alike do not show that people looked alike.",
        ("Less time", "More time"),
        _estimated_gaze,
        80,  # the model scores tiles a tenth of the window wide
        1.3,
    ),
    "clicks": Layer("Clicks", "Where people clicked.", ("Fewer clicks", "More clicks"), _clicks, 14),
    SCROLL: Layer(
        "Scroll depth", "How many had each part of the page on screen.", ("0% got here", "100%"), _deepest, 0
    ),
    EYE: Layer(
        "Eye tracker", "Where an eye tracker saw people look.", ("Less time", "More time"), _fixations, 24
    ),
}
