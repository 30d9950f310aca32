"""An eye tracker's fixations once they are lined up with a recording, as the store keeps them.

They are kept in the window and not on the page, so they still hold when late events tell of more scrolling.
"""

from dataclasses import replace
from typing import Literal

import msgspec
import numpy as np

from core.base.errors import HeedlabError
from core.recordings.batches import Time
from core.recordings.eye_trackers.window import Window
from core.recordings.recording import Fixations, Recording
from core.recordings.timeline import timeline

Evidence = Literal["cursor", "clicks", "clock", "given"]


class Fit(msgspec.Struct, frozen=True):
    """How a recording, or a stretch of it, lines up with an export."""

    offset_ms: float  # the eye tracker's time at the recording's time 0
    window: Window
    by: Evidence  # what gave the offset: `clock` is the time since another recording or stretch
    matched: int = 0  # moves or presses that both sides logged in the same place at the same time
    compared: int = 0
    error_px: float | None = None  # the median distance between the two sides' positions, in CSS pixels


class Gaze(msgspec.Struct, frozen=True):
    """What is attached to one recording."""

    tracker: str
    in_pixels: bool  # the unit of the fit's window
    fit: Fit  # of the recording's longest stretch
    tracked_share: float  # of the recording's time, in fixations
    # The start and duration in the recording's milliseconds, and x and y in CSS pixels of the window.
    fixations: list[tuple[Time, float, float, Time]]


def pack_gaze(gaze: Gaze) -> bytes:
    return msgspec.msgpack.encode(gaze)


def unpack_gaze(body: bytes) -> Gaze:
    try:
        return msgspec.msgpack.decode(body, type=Gaze)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise HeedlabError(f"The attached fixations are damaged: {error}") from error


def with_gaze(recording: Recording, gaze: Gaze | None) -> Recording:
    """The recording with these fixations on its page, each where the page had scrolled to when it began."""
    if gaze is None:
        return replace(recording, fixations=None)
    t, x, y, duration = np.array(gaze.fixations, float).reshape(-1, 4).T
    line = timeline(recording)
    x, y = (np.array([x, y]) + line.scroll[line.rows_at(t)].T).astype(np.float32)
    return replace(recording, fixations=Fixations(t.astype(np.int32), x, y, duration.astype(np.int32)))
