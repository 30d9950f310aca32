"""Plain measures of a recording and of each of its slots."""

from dataclasses import dataclass

import numpy as np

from core.recordings.exposure import distance_to_slots, visible_share
from core.recordings.polling import poll
from core.recordings.recording import Kind, Recording, Slots, slot_kind
from core.recordings.timeline import Timeline, timeline

VIEWABLE_SHARE = 0.5
VIEWABLE_MS = 1000
STICKY_KIND = "sticky_ad"


@dataclass(frozen=True, eq=False)
class SlotMeasures:
    """One value a slot; NaN where the recording cannot tell, for want of a box, a scroll offset or clicks."""

    in_view_s: np.ndarray  # time with half of the slot visible, while someone was there
    viewable: np.ndarray  # 1 if that lasted for an unbroken second, else 0
    hover_s: np.ndarray
    closest_px: np.ndarray  # the cursor's closest approach to a visible part of the slot; 0 on it
    clicked: np.ndarray  # 1 or 0; NaN for a slot that held a frame, whose clicks the page never hears of
    sticky: np.ndarray  # 1 if it stayed in the window as the page scrolled, or is a `sticky_ad`; else 0


def has_box(recording: Recording) -> np.ndarray:
    """For each slot, whether its place on the page is known at any time."""
    return ~np.isnan(recording.slots.boxes[..., 0]).all(axis=0)


def main_boxes(recording: Recording) -> np.ndarray:
    """[slots, 4]: where each slot stood on the page for longest, or NaN if it was never shown.

    A sticky slot has the place that it had before it stuck, and a fixed one its place before any scrolling.
    """
    slots = recording.slots
    if len(slots.t) == 1:
        return slots.boxes[0]
    lasted = np.diff(slots.t, append=max(recording.duration, slots.t[-1]))[:, None]
    if slots.sight:
        lasted = lasted - slots.sight.pinned * (lasted.sum() + 1)  # any other layout comes first
    longest = np.where(np.isnan(slots.boxes[..., 0]), -np.inf, lasted).argmax(axis=0)
    return slots.boxes[longest, np.arange(len(slots))]


def slot_measures(
    recording: Recording, line: Timeline | None = None, visible: np.ndarray | None = None
) -> SlotMeasures:
    """Pass the recording's timeline and its `visible_share` if they are already at hand."""
    line = line or timeline(recording)
    visible = visible_share(recording, line) if visible is None else visible
    seconds = line.dt * line.present / 1000

    in_view = visible >= VIEWABLE_SHARE
    in_view &= line.present & line.scroll_known
    # A run in view began where the last row out of view ended.
    ends = (line.t + line.dt).astype(np.int32)
    viewable = (ends - np.maximum.accumulate(ends * ~in_view, axis=1)).max(axis=1) >= VIEWABLE_MS
    unknown = 0.0 if line.scroll_known.all() else np.nan

    distance = distance_to_slots(recording, line, *line.cursor.T.copy())
    events = recording.events
    clicks = events.kind == Kind.CLICK.value
    rows = line.rows_at(events.t[clicks])
    clicked = (distance_to_slots(recording, line, events.x[clicks], events.y[clicks], rows) == 0).any(axis=1)

    boxless = np.where(has_box(recording), 0.0, np.nan)
    return SlotMeasures(
        in_view_s=in_view @ seconds + unknown + boxless,
        viewable=np.where(viewable, 1.0, unknown) + boxless,
        hover_s=(distance == 0) @ seconds + boxless,
        closest_px=np.fmin.reduce(distance, axis=1).astype(np.float64),
        clicked=np.where(_shows_clicks(recording), clicked, np.nan) + boxless,
        sticky=_is_sticky(recording.slots) + boxless,
    )


def _shows_clicks(recording: Recording) -> np.ndarray:
    """For each slot, whether a click on it would have been recorded.

    A click beside a slot's frame is recorded, but does not count: the slot's click rate would be 100%.
    """
    framed = recording.slots.framed
    return np.array([recording.logs_clicks and name not in framed for name in recording.slots.names], bool)


def _is_sticky(slots: Slots) -> np.ndarray:
    by_kind = np.array([slot_kind(name) == STICKY_KIND for name in slots.names], bool)
    return by_kind | slots.sight.pinned.any(axis=0) if slots.sight else by_kind


def cursor_positions(recording: Recording) -> int:
    """How many positions of the cursor the papers would count. A finger on a touch screen is no cursor."""
    return 0 if recording.pointer == "touch" else len(poll(recording))
