"""A recording at four steps a second, and where an eye tracker saw the eyes in each step."""

import math
from dataclasses import dataclass

import numpy as np

from core.recordings.exposure import distance_to, distance_to_slots, page_boxes
from core.recordings.labels.eye import MIN_FIXATION_MS
from core.recordings.recording import Fixations, Kind, Recording
from core.recordings.timeline import Timeline

STEP_MS = 250
MAX_STEPS = 14_400  # an hour; a longer recording gets longer steps
# AdSERP logs the click that ends a trial 1.5 s after it was made, and live studies log it at once.
# Leaving out this much stillness before a closing click gives both the same estimates.
CLOSING_MS = 2000
CLOSING_CLICK_MS = 1000  # a click this near the end is the one that closed the page


@dataclass(frozen=True, eq=False)
class Steps:
    """The state of a recording in each step, a column a step. Time in which nobody was there is left out."""

    seconds: float  # of one step
    t: np.ndarray  # when it began, on the recording's clock
    row: np.ndarray  # the row of the timeline that it was read from
    cursor: np.ndarray  # [2, steps] in the viewport; while it is unseen, where it was or will first be
    seen: np.ndarray  # whether the cursor was in the window
    scroll: np.ndarray  # [2, steps]
    viewport: np.ndarray  # [2, steps]
    click: np.ndarray | None  # [2, steps] on the page: the next click, or else the last
    page_height: float
    scroll_known: bool

    def __len__(self) -> int:
        return len(self.t)

    def spread(self, most: int) -> np.ndarray:
        """The indexes of at most this many steps: all of them, or every second one, or every third."""
        stride = math.ceil(len(self) / most)
        return np.arange(min(stride // 2, len(self) - 1), len(self), stride)


def steps_of(recording: Recording, line: Timeline, phase: float = 0.5) -> Steps:
    """Cut the time in which someone was there into equal steps, and read each at `phase` of its length."""
    events = recording.events
    clicks = events.rows_of(Kind.CLICK)
    counted_ms = np.minimum(np.maximum(_end(recording, clicks) - line.t, 0), line.dt) * line.present
    # `ends` and `moments` are on a clock that runs only while time counts.
    ends = counted_ms.cumsum()
    total_ms = int(ends[-1])
    count = min(max(round(total_ms / STEP_MS), 1), MAX_STEPS)
    step_ms = total_ms / count
    moments = (np.arange(count) + phase) * step_ms
    rows = np.minimum(ends.searchsorted(moments, side="right"), len(ends) - 1)
    t = line.t[rows] + counted_ms[rows] - (ends[rows] - moments) - phase * step_ms

    viewport = np.maximum(line.viewport.take(rows, axis=0).T, 1)
    scroll = line.scroll.take(rows, axis=0).T
    cursor = line.cursor.take(rows, axis=0).T - scroll
    seen = ~np.isnan(cursor[0])
    if not seen.any():
        cursor = viewport / 2
    elif not seen.all():
        cursor = cursor.take(np.maximum.accumulate(np.where(seen, np.arange(count), seen.argmax())), axis=1)

    click = None
    if recording.slots.sight:
        clicks = clicks[~_on_a_cover(recording, line, clicks)]
    if len(clicks):
        coming = clicks[events.t[clicks[:-1]].searchsorted(t)]
        click = np.array([events.x[coming], events.y[coming]])
    return Steps(
        seconds=step_ms / 1000,
        t=t,
        row=rows,
        cursor=cursor,
        seen=seen,
        scroll=scroll,
        viewport=viewport,
        click=click,
        page_height=recording.page[1],
        scroll_known=bool(line.scroll_known.all()),
    )


def _end(recording: Recording, clicks: np.ndarray) -> int:
    """When the recording ends, less the stillness before a closing click."""
    events, end = recording.events, recording.duration
    if not len(clicks) or end - events.t[clicks[-1]] > CLOSING_CLICK_MS:
        return end
    active = events.t[(events.kind == Kind.MOVE.value) | (events.kind == Kind.SCROLL.value)]
    return max(int(events.t[clicks[-1]]) - CLOSING_MS, int(active[-1])) if len(active) else end


def _on_a_cover(recording: Recording, line: Timeline, clicks: np.ndarray) -> np.ndarray:
    """Which clicks fell on something that hid a slot, such as a consent wall, and not on the page."""
    events = recording.events
    x, y, rows = events.x[clicks], events.y[clicks], line.rows_at(events.t[clicks])
    over_a_slot = (distance_to(page_boxes(recording, line, rows), x, y) == 0).any(axis=0)
    return over_a_slot & ~(distance_to_slots(recording, line, x, y, rows) == 0).any(axis=0)


def fixated_share(fixations: Fixations, steps: Steps, step: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """For each of `boxes` [4, pairs], the share of its step that the eyes spent fixating inside it."""
    kept = fixations.duration >= MIN_FIXATION_MS
    start, x, y = fixations.t[kept], fixations.x[kept], fixations.y[kept]
    end = start + fixations.duration[kept]
    step_ms = max(steps.seconds * 1000, 1)
    opens, closes = steps.t, steps.t + step_ms
    # Each step overlaps a run of fixations. Every turn of the loop takes the next one of each step's run.
    first = np.searchsorted(np.maximum.accumulate(end), opens, side="right")
    count = np.searchsorted(start, closes) - first
    share = np.zeros(len(step), np.float32)
    for turn in range(count.max()):
        fixation = np.minimum(first + turn, len(start) - 1)
        overlap_ms = (np.minimum(end[fixation], closes) - np.maximum(start[fixation], opens)).clip(0)
        inside = distance_to(boxes.T, x[fixation][step], y[fixation][step]) == 0
        share += inside * (overlap_ms * (turn < count) / step_ms)[step]
    return np.minimum(share, 1)
