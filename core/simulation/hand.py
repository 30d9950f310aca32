"""A simulated hand on a mouse."""

import math
import random
from typing import Any

from core.recordings.recording import Events, Kind, Recording
from core.simulation.pages import Geometry

FRAME_MS = 33  # between two events of one movement
# The pointer starts at a random place. These are shares of the window: the mean across and down, and the SD.
START_ACROSS, START_DOWN, START_SD = 0.4, 0.5, 0.08
REACH_MS, REACH_MS_PER_ROOT_PX = 180, 28  # a reach takes the first, and more with the root of its length
BEND_SD = 0.12  # of how far a reach swings aside, as a share of its length
SCROLL_FRAMES = 12
FOOT_PX = 80  # what lies this near the window's foot is scrolled up before it is read
CLICK_PAUSE_MS = (150, 500)  # the least and the most between arriving and clicking


class Hand:
    """Acts on one page, and keeps the events that a tracker would have seen. Places are on the page."""

    def __init__(self, geometry: Geometry, rng: random.Random) -> None:
        self.geometry, self.rng = geometry, rng
        self.t = self.scroll = 0.0
        self.x = rng.gauss(START_ACROSS, START_SD) * geometry.viewport[0]
        self.y = rng.gauss(START_DOWN, START_SD) * geometry.viewport[1]
        self._rows: list[tuple[float, Kind, float, float]] = [(0, Kind.SHOW, 0, 0)]

    def wait(self, ms: float) -> None:
        self.t += ms

    def move(self, x: float, y: float, ms: float | None = None) -> None:
        """Move to a point, in a slight arc that speeds up and slows down. With `ms`, move evenly."""
        dx, dy = x - self.x, y - self.y
        start_x, start_y = self.x, self.y
        bend = 0 if ms else self.rng.gauss(0, BEND_SD)
        duration_ms = ms or REACH_MS + REACH_MS_PER_ROOT_PX * math.hypot(dx, dy) ** 0.5
        frames = max(round(duration_ms / FRAME_MS), 1)
        for frame in range(1, frames + 1):
            done = frame / frames
            along = done if ms else _smoothstep(done)
            aside = bend * math.sin(math.pi * done)
            self.x, self.y = start_x + along * dx - aside * dy, start_y + along * dy + aside * dx
            self.t += FRAME_MS
            self.note(Kind.MOVE, self.x, self.y)

    def bring_into_view(self, top: float, bottom: float) -> None:
        """Scroll, unless this stretch of the page is in view, until it is a third of the way down."""
        height = self.geometry.viewport[1]
        if self.scroll <= top and bottom <= self.scroll + height - FOOT_PX:
            return
        furthest = max(self.geometry.page[1] - height, 0)
        target = min(max(top - height / 3, 0), furthest)
        step = (target - self.scroll) / SCROLL_FRAMES
        for _ in range(SCROLL_FRAMES):
            self.scroll, self.y, self.t = self.scroll + step, self.y + step, self.t + FRAME_MS
            self.note(Kind.SCROLL, 0, self.scroll)

    def click(self, x: float, y: float) -> None:
        self.move(x, y)
        self.wait(self.rng.uniform(*CLICK_PAUSE_MS))
        self.note(Kind.CLICK, x, y)

    def note(self, kind: Kind, x: float = 0, y: float = 0) -> None:
        self._rows.append((self.t, kind, round(x), round(y)))

    def recording(self, **about: Any) -> Recording:
        """End the visit, and give its recording. `about` are further fields of that."""
        self.note(Kind.END)
        return Recording(events=Events.of(*zip(*self._rows, strict=True)), **vars(self.geometry), **about)


def _smoothstep(share: float) -> float:
    """A curve from 0 to 1 that starts and ends slowly."""
    return share * share * (3 - 2 * share)
