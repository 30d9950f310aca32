"""Recordings that no person made: those of an automated browser, and input that no hand can give.

Each limit is far beyond what people do, because a recording that passes one is left out of results and
bills. A program that moves at a person's pace is not found here.
"""

import numpy as np

from core.recordings.end_to_end import EndToEnd
from core.recordings.recording import Kind, Recording
from core.recordings.timeline import is_dragging

# Shaking the mouse from one side of a large screen to the other, four times a second, gives about 15.
MAX_MEAN_SPEED_PX_PER_MS = 20
MIN_JUDGED_PATH_PX = 15_000  # a shorter path may be a flick, or a few jumps of a pen or a remote desktop
PAUSE_MS = 1000  # a longer wait between two moves counts as this much movement

BURST_MS = 400
MAX_CLICKS_IN_BURST = 40  # a key that is held on a button clicks it about 30 times a second
MAX_HOPS_IN_BURST = 10  # a hop is a click far from the one before it
HOP_PX = 100


def invalid_flag(recording: Recording) -> str:
    """The quality flag that shows that no person made this recording, or "" if there is none."""
    if recording.automated:
        return "automated"
    too_fast = mean_speed(recording) > MAX_MEAN_SPEED_PX_PER_MS or _clicks_too_fast(recording)
    return "impossible_input" if too_fast else ""


def mean_speed(recording: Recording) -> float:
    """The cursor's speed over all its movement, in pixels a millisecond; 0 if it moved too little to tell.

    A mean over the whole recording forgives a glitch. Drags are left out, because two fingers on a screen
    look like one pointer that jumps between them, and so are steps across a scroll, which moves the page.
    """
    events = recording.events
    moves = events.rows_of(Kind.MOVE)
    x, y = events.x[moves], events.y[moves]
    steps_px = np.hypot(x[1:] - x[:-1], y[1:] - y[:-1])
    # A longer step than the window allows is scrolling that the log does not show.
    steps_px = np.minimum(steps_px, np.hypot(*recording.viewport))
    if recording.pointer == "touch" or steps_px.sum() < MIN_JUDGED_PATH_PX:
        return 0.0

    scrolls_so_far = np.cumsum(events.kind == Kind.SCROLL.value)[moves]
    dragging = is_dragging(EndToEnd.of([recording]))[1:]
    judged = ~dragging[moves[1:]] & (np.diff(scrolls_so_far) == 0)
    path_px = steps_px[judged].sum()
    moving_ms = np.minimum(np.diff(events.t[moves]), PAUSE_MS)[judged].sum()
    return float(path_px / max(moving_ms, 1)) if path_px >= MIN_JUDGED_PATH_PX else 0.0


def _clicks_too_fast(recording: Recording) -> bool:
    events = recording.events
    clicks = events.kind == Kind.CLICK.value
    if np.count_nonzero(clicks) <= MAX_HOPS_IN_BURST:
        return False
    times = events.t[clicks]
    hops = np.hypot(np.diff(events.x[clicks]), np.diff(events.y[clicks])) >= HOP_PX
    return _has_burst(times, MAX_CLICKS_IN_BURST) or _has_burst(times[1:][hops], MAX_HOPS_IN_BURST)


def _has_burst(times: np.ndarray, most: int) -> bool:
    """Whether more than `most` of these sorted times fall within one burst."""
    return bool((times[most:] - times[:-most] <= BURST_MS).any())
