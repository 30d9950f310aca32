"""A simulated hand on a mouse."""

import math
import random
from typing import Any

from core.recordings.recording import Events, Kind, Recording
from core.simulation.pages import Geometry

FRAME_MS = 33


class Hand:
    def __init__(self, geometry: Geometry, rng: random.Random) -> None:
        self.geometry, self.rng = geometry, rng
        self.t = self.scroll = 0.0
        self.x, self.y = (
            rng.gauss(0.4, 0.08) * geometry.viewport[0],
            rng.gauss(0.5, 0.08) * geometry.viewport[1],
        )
        self._rows: list[tuple[float, Kind, float, float]] = [(0, Kind.SHOW, 0, 0)]

    def wait(self, ms: float) -> None:
        self.t += ms

    def move(self, x: float, y: float, ms: float | None = None) -> None:
        """Move to a point, in a slight arc that speeds up and slows down. With `ms`, move evenly."""
        dx, dy = x - self.x, y - self.y
        start_x, start_y = self.x, self.y
        bend = 0 if ms else self.rng.gauss(0, 0.12)
        frames = max(round((ms or 180 + 28 * math.hypot(dx, dy) ** 0.5) / FRAME_MS), 1)
        for frame in range(1, frames + 1):
            s = frame / frames
            along, aside = s if ms else s * s * (3 - 2 * s), bend * math.sin(math.pi * s)
            self.x, self.y = start_x + along * dx - aside * dy, start_y + along * dy + aside * dx
            self.t += FRAME_MS
            self.note(Kind.MOVE, self.x, self.y)

    def bring_into_view(self, top: float, bottom: float) -> None:
        height = self.geometry.viewport[1]
        if self.scroll <= top and bottom <= self.scroll + height - 80:
            return
        step = (min(max(top - height / 3, 0), max(self.geometry.page[1] - height, 0)) - self.scroll) / 12
        for _ in range(12):
            self.scroll, self.y, self.t = self.scroll + step, self.y + step, self.t + FRAME_MS
            self.note(Kind.SCROLL, 0, self.scroll)

    def click(self, x: float, y: float) -> None:
        self.move(x, y)
        self.wait(self.rng.uniform(150, 500))
        self.note(Kind.CLICK, x, y)

    def note(self, kind: Kind, x: float = 0, y: float = 0) -> None:
        self._rows.append((self.t, kind, round(x), round(y)))

    def recording(self, **about: Any) -> Recording:
        self.note(Kind.END)
        return Recording(events=Events.of(*zip(*self._rows, strict=True)), **vars(self.geometry), **about)
