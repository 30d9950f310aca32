"""One recording, as the frames of its replay."""

from typing import Any

import numpy as np

from core.recordings.recording import Kind, Recording, Slots
from core.recordings.spotlight import spot_path
from core.recordings.timeline import timeline
from core.results.alignment import align, main_layout
from core.results.backdrop import plain
from core.studies.veil import veil_style

MOST_FRAMES = 20_000  # over five minutes of unbroken movement; longer recordings are thinned evenly


def playback(recording: Recording) -> dict[str, Any]:
    """The data for assets/replay/replay.js.

    Each frame is (time, x, y, scroll x, scroll y, window width, window height, layout, in focus).
    A layout has each slot's box, whether that box is in the window, and whether the page hid all of the slot.
    Where the page changed, as when an answer expands, `whole` has the frames' cursor, the clicks and the
    fixations again, carried to the one layout on which the whole path is drawn.
    Under a spotlight, `veil` has the CSS that draws it, and its centre on the page in each frame.
    """
    line = timeline(recording)
    frames = np.column_stack([line.t, line.cursor, line.scroll, line.viewport, line.layout, line.focused])
    kept = np.linspace(0, len(frames) - 1, min(len(frames), MOST_FRAMES)).round().astype(int)
    frames, veil = frames[kept], None
    if recording.spotlight:
        veil = {"style": veil_style(recording.spotlight), "spots": plain(spot_path(recording, line)[kept])}
    shown, frames[:, 7] = np.unique(frames[:, 7].astype(int), return_inverse=True)
    events, gaze = recording.events, recording.fixations
    clicks = np.column_stack([events.t, events.x, events.y])[events.kind == Kind.CLICK.value]
    clicks = clicks[:MOST_FRAMES]
    fixations = np.column_stack([gaze.t, gaze.x, gaze.y, gaze.duration]) if gaze else np.empty((0, 4))
    fixations = fixations[:MOST_FRAMES]
    whole = {}
    if len(recording.slots.t) > 1:
        points = {"frames": frames, "clicks": clicks, "fixations": fixations}
        whole = {name: plain(_on_main_layout(recording, rows)) for name, rows in points.items()}
    return {
        "duration": recording.duration,
        "frames": plain(frames),
        "layouts": plain(_layouts(recording.slots)[shown]),
        "clicks": plain(clicks),
        "fixations": plain(fixations),
        "whole": whole,
        "veil": veil,
        "byTouch": recording.pointer == "touch",
        "scrollKnown": bool(line.scroll_known.all()),
    }


def _on_main_layout(recording: Recording, rows: np.ndarray) -> np.ndarray:
    """The time, x and y that each row begins with, with the position as it falls in the main layout."""
    points = rows[:, :3].astype(float)
    known = np.isfinite(points).all(axis=1)
    if known.any():
        points[known, 1:] = align(recording, points[known, 0], points[known, 1:], main_layout(recording))
    return points


def _layouts(slots: Slots) -> np.ndarray:
    pinned = hidden = np.zeros(slots.boxes.shape[:2], bool)
    if slots.sight:
        pinned, hidden = slots.sight.pinned, slots.sight.hidden
    return np.dstack([slots.boxes, pinned, hidden])
