"""Plain measures of a recording and of each of its slots."""

from dataclasses import dataclass

import numpy as np

from core.recordings.polling import poll
from core.recordings.recording import Kind, Recording
from core.recordings.timeline import Timeline, timeline

VIEWABLE_SHARE = 0.5
VIEWABLE_MS = 1000


@dataclass(frozen=True, eq=False)
class SlotMeasures:
    """One value a slot; NaN where the recording cannot tell, for want of a box or a scroll offset."""

    in_view_s: np.ndarray  # time with half of the slot in the viewport, while someone was there
    viewable: np.ndarray  # 1 if that lasted for an unbroken second, else 0
    hover_s: np.ndarray
    closest_px: np.ndarray  # the cursor's closest approach; 0 inside the slot
    clicked: np.ndarray  # 1 or 0


def distance_to(boxes: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Distance from points to boxes, 0 inside. The arguments broadcast."""
    dx = np.maximum(np.maximum(boxes[..., 0] - x, x - boxes[..., 2]), 0)
    dy = np.maximum(np.maximum(boxes[..., 1] - y, y - boxes[..., 3]), 0)
    return np.sqrt(dx * dx + dy * dy)


def share_in_view(boxes: np.ndarray, scroll: np.ndarray, viewport: np.ndarray) -> np.ndarray:
    """[slots, rows]: the share of each box's pixels that is inside each row's viewport."""
    left, top, right, bottom = (boxes[..., side] for side in range(4))
    near, far = scroll.T.copy(), (scroll + viewport).T.copy()
    width = np.maximum(np.minimum(right, far[0]) - np.maximum(left, near[0]), 0)
    height = np.maximum(np.minimum(bottom, far[1]) - np.maximum(top, near[1]), 0)
    return width * height / np.maximum((right - left) * (bottom - top), 1e-6)


def boxes_at(recording: Recording, layouts: np.ndarray) -> np.ndarray:
    """The slots' boxes in each of these layouts, in a shape that broadcasts as [rows, slots, 4]."""
    boxes = recording.slots.boxes
    return boxes if len(boxes) == 1 else boxes[layouts]


def has_box(recording: Recording) -> np.ndarray:
    """For each slot, whether its place on the page is known at any time."""
    return ~np.isnan(recording.slots.boxes[..., 0]).all(axis=0)


def main_boxes(recording: Recording) -> np.ndarray:
    """[slots, 4]: where each slot stood for longest, or NaN if it was never shown."""
    slots = recording.slots
    if len(slots.t) == 1:
        return slots.boxes[0]
    lasted = np.diff(slots.t, append=max(recording.duration, slots.t[-1]))
    longest = np.where(np.isnan(slots.boxes[..., 0]), -1, lasted[:, None]).argmax(axis=0)
    return slots.boxes[longest, np.arange(len(slots))]


def slot_measures(recording: Recording, line: Timeline | None = None) -> SlotMeasures:
    """Pass `line` if the recording's timeline is already at hand."""
    line = line or timeline(recording)
    boxes = boxes_at(recording, line.layout).swapaxes(0, 1)  # NumPy is fastest along the long, last axis
    seconds = line.dt * line.present / 1000

    in_view = share_in_view(boxes, line.scroll, line.viewport) >= VIEWABLE_SHARE
    in_view &= line.present & line.scroll_known
    # A run in view began where the last row out of view ended.
    ends = (line.t + line.dt).astype(np.int32)
    viewable = (ends - np.maximum.accumulate(ends * ~in_view, axis=1)).max(axis=1) >= VIEWABLE_MS
    unknown = 0.0 if line.scroll_known.all() else np.nan

    distance = distance_to(boxes, *line.cursor.T.copy())
    events = recording.events
    clicks = events.kind == Kind.CLICK.value
    under_clicks = boxes_at(recording, line.layout[line.rows_at(events.t[clicks])])
    clicked = (distance_to(under_clicks, events.x[clicks, None], events.y[clicks, None]) == 0).any(axis=0)

    boxless = np.where(has_box(recording), 0.0, np.nan)
    return SlotMeasures(
        in_view_s=in_view @ seconds + unknown + boxless,
        viewable=np.where(viewable, 1.0, unknown) + boxless,
        hover_s=(distance == 0) @ seconds + boxless,
        closest_px=np.fmin.reduce(distance, axis=1).astype(np.float64),
        clicked=clicked + boxless,
    )


def cursor_positions(recording: Recording) -> int:
    """How many positions of the cursor the papers would count. A finger on a touch screen is no cursor."""
    return 0 if recording.pointer == "touch" else len(poll(recording))
