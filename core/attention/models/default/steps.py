"""A recording at four steps a second, and where an eye tracker saw the eyes in each step."""

from dataclasses import dataclass

import numpy as np

from core.recordings.exposure import distance_to
from core.recordings.labels.eye import MIN_FIXATION_MS
from core.recordings.recording import Fixations, Kind, Recording
from core.recordings.timeline import Timeline

STEP_MS = 250
MAX_STEPS = 14_400  # an hour; a longer recording gets longer steps
# AdSERP logs the click that ends a trial 1.5 s after it was made, and live studies log it at once.
# Leaving out this much stillness before a closing click gives both the same estimates.
CLOSING_MS = 2000


@dataclass(frozen=True, eq=False)
class Steps:
    """A column for each step. Time out of focus is left out."""

    seconds: float  # of one step
    t: np.ndarray  # when it began, on the recording's clock
    cursor: np.ndarray  # [2, steps] in the viewport; while it is unseen, where it was or will first be
    seen: np.ndarray
    scroll: np.ndarray  # [2, steps]
    viewport: np.ndarray  # [2, steps]
    layout: np.ndarray
    click: np.ndarray | None  # [2, steps] on the page: the next click, or else the last
    page_height: float
    scroll_known: bool

    def __len__(self) -> int:
        return len(self.t)

    def stride(self, most: int) -> int:
        """Reading one step in this many reads at most `most`."""
        return -(-len(self) // most)


def steps_of(recording: Recording, line: Timeline, phase: float = 0.5) -> Steps:
    """Sample the timeline at `phase` of the way through each step."""
    events = recording.events
    clicks = np.flatnonzero(events.kind == Kind.CLICK.value)
    lasts = np.clip(_end(recording, clicks) - line.t, 0, line.dt) * line.present
    ends = np.cumsum(lasts)
    total = int(ends[-1])
    count = min(max(round(total / STEP_MS), 1), MAX_STEPS)
    clock = (np.arange(count) + phase) * (total / count)
    rows = np.minimum(np.searchsorted(ends, clock, side="right"), len(ends) - 1)
    t = line.t[rows] + lasts[rows] - (ends[rows] - clock) - phase * total / count

    viewport = np.maximum(line.viewport[rows].T, 1)
    scroll = line.scroll[rows].T
    cursor = line.cursor[rows].T - scroll
    seen = ~np.isnan(cursor[0])
    if not seen.any():
        cursor = viewport / 2
    elif not seen.all():
        cursor = cursor[:, np.maximum.accumulate(np.where(seen, np.arange(count), seen.argmax()))]

    click = None
    if len(clicks):
        coming = clicks[np.searchsorted(events.t[clicks[:-1]], t)]
        click = np.array([events.x[coming], events.y[coming]])
    return Steps(
        total / count / 1000,
        t,
        cursor,
        seen,
        scroll,
        viewport,
        line.layout[rows],
        click,
        recording.page[1],
        bool(line.scroll_known.all()),
    )


def _end(recording: Recording, clicks: np.ndarray) -> int:
    events, end = recording.events, recording.duration
    if not len(clicks) or end - events.t[clicks[-1]] > CLOSING_MS / 2:
        return end
    active = events.t[(events.kind == Kind.MOVE.value) | (events.kind == Kind.SCROLL.value)]
    return max(int(events.t[clicks[-1]]) - CLOSING_MS, int(active[-1])) if len(active) else end


def fixated_share(fixations: Fixations, steps: Steps, step: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """For each of `boxes` [4, pairs], the share of its step that the eyes spent fixating inside it."""
    kept = fixations.duration >= MIN_FIXATION_MS
    start, x, y = fixations.t[kept], fixations.x[kept], fixations.y[kept]
    end = start + fixations.duration[kept]
    length = max(steps.seconds * 1000, 1)
    opens = steps.t
    first = np.searchsorted(np.maximum.accumulate(end), opens, side="right")
    count = np.searchsorted(start, opens + length) - first
    share = np.zeros(len(step), np.float32)
    for later in range(count.max()):
        one = np.minimum(first + later, len(start) - 1)
        overlap = (np.minimum(end[one], opens + length) - np.maximum(start[one], opens)).clip(0)
        inside = distance_to(boxes.T, x[one][step], y[one][step]) == 0
        share += inside * (overlap * (later < count) / length)[step]
    return np.minimum(share, 1)
