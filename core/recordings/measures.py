"""Plain measures of a recording and of each of its slots."""

from dataclasses import dataclass

import numpy as np

from core.recordings.exposure import distance_to_slots, visible_share
from core.recordings.polling import poll
from core.recordings.recording import Kind, Recording, Slots
from core.recordings.timeline import Timeline, timeline

VIEWABLE_SHARE = 0.5
VIEWABLE_MS = 1000
STICKY_KIND = "sticky_ad"


@dataclass(frozen=True, eq=False)
class SlotMeasures:
    """The plain measures, each with a value for every slot.

    A value is NaN where the recording cannot tell, because it lacks a box, the scroll offset or clicks.
    """

    in_view_s: np.ndarray  # time with half of the slot visible, while someone was there
    viewable: np.ndarray  # 1 if that lasted for an unbroken second, else 0
    hover_s: np.ndarray
    closest_px: np.ndarray  # the cursor's closest approach to a visible part of the slot; 0 on it
    clicked: np.ndarray  # 1 or 0; NaN for a slot that held a frame, whose clicks the page never hears of
    sticky: np.ndarray  # 1 if it stayed in the window as the page scrolled, or is a `sticky_ad`; else 0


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
    """Measure every slot of the recording.

    Pass its timeline, and the `visible_share` in the timeline's views, if they are already at hand.
    """
    line, slots = line or timeline(recording), recording.slots
    visible = visible_share(recording, line, line.views) if visible is None else visible
    scroll_known = line.scroll_known[line.views]
    in_view = (visible >= VIEWABLE_SHARE) & (line.present[line.views] & scroll_known)
    # A run in view began where the last view without the slot ended.
    ends = line.view_ms.cumsum()
    viewable = (ends - np.maximum.accumulate(ends * ~in_view, axis=1)).max(axis=1) >= VIEWABLE_MS
    unknown = 0.0 if scroll_known.all() else np.nan  # adding NaN to a value blanks it

    distance = distance_to_slots(recording, line, *line.cursor.T.copy())
    measures = {
        "in_view_s": in_view @ line.view_ms / 1000 + unknown,
        "viewable": np.where(viewable, 1.0, unknown),
        "hover_s": (distance == 0) @ (line.dt * line.present / 1000),
        "closest_px": np.fmin.reduce(distance, axis=1),
        "clicked": _clicked(recording, line),
        "sticky": _is_sticky(slots),
    }
    boxless = np.where(slots.has_box, 0.0, np.nan)
    return SlotMeasures(**{name: values + boxless for name, values in measures.items()})


def _clicked(recording: Recording, line: Timeline) -> np.ndarray:
    """For each slot, 1 if it was clicked, 0 if not, and NaN if a click on it would not have been recorded.

    A click beside a slot's frame is recorded, but does not count: the slot's click rate would be 100%.
    """
    events, slots = recording.events, recording.slots
    clicked = np.full(len(slots), 0.0 if recording.logs_clicks else np.nan)
    clicks = events.rows_of(Kind.CLICK)
    if len(clicks) and recording.logs_clicks:
        rows = line.rows_at(events.t[clicks])
        distance = distance_to_slots(recording, line, events.x[clicks], events.y[clicks], rows)
        clicked[(distance == 0).any(axis=1)] = 1
    if slots.framed:
        clicked[[name in slots.framed for name in slots.names]] = np.nan
    return clicked


def _is_sticky(slots: Slots) -> np.ndarray:
    by_kind = np.array([kind == STICKY_KIND for kind in slots.kinds], bool)
    return by_kind | slots.sight.pinned.any(axis=0) if slots.sight else by_kind


def cursor_positions(recording: Recording) -> int:
    """How many positions of the cursor the papers would count. A finger on a touch screen is no cursor."""
    return 0 if recording.pointer == "touch" else len(poll(recording))
