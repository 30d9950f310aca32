"""What an eye tracker logged, in its own clock and its own screen positions."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from core.base.errors import HeedlabError

MAX_HOURS = 12
MS_PER_HOUR = 3_600_000
USUAL_FIXATION_MS = (20, 5000)  # a file whose median fixation is outside these has other units than it says


def _no_points() -> np.ndarray:
    return np.empty((0, 3))


@dataclass(frozen=True, eq=False)
class GazeExport:
    """One run of an eye tracker. Times are milliseconds, and positions are from the screen's top left."""

    tracker: str  # the program that wrote it
    file: str  # what messages call it
    fixations: np.ndarray  # [fixations, 4]: start, x, y and duration
    # [samples, 3]: time, x and y. Each says where the cursor was at that time, whether or not it had moved.
    cursor: np.ndarray = field(default_factory=_no_points)
    presses: np.ndarray = field(default_factory=_no_points)  # [presses, 3]: of a mouse button
    in_pixels: bool = True  # if not, positions are shares of the screen's width and height

    def __post_init__(self) -> None:
        for name in ("fixations", "cursor", "presses"):
            object.__setattr__(self, name, np.unique(getattr(self, name), axis=0))  # which also sorts by time
        if not len(self.fixations):
            return
        durations = self.fixations[:, 3]
        if durations.min() < 0:
            raise HeedlabError(f"{self.file} has a fixation that ends before it starts.")
        if not USUAL_FIXATION_MS[0] <= (usual := np.median(durations)) <= USUAL_FIXATION_MS[1]:
            raise HeedlabError(
                f"A usual fixation in {self.file} lasts {usual:g} ms, which no eye does. Check the unit of "
                "its times. In a plain table, seconds go under start_s and duration_s."
            )
        gaps = np.diff(self.fixations[:, 0])
        if len(gaps) and np.median(gaps) < usual / 2:
            raise HeedlabError(
                f"The fixations in {self.file} overlap. Check the unit of their starts, and that the file is "
                "of one person, with one row for each fixation."
            )
        first, last = self.span
        if last - first > MAX_HOURS * MS_PER_HOUR:
            raise HeedlabError(f"{self.file} spans over {MAX_HOURS} hours. Check the unit of its times.")

    @property
    def span(self) -> tuple[float, float]:
        """The first and the last time of which it says anything."""
        starts, durations = self.fixations[:, 0], self.fixations[:, 3]
        times = np.concatenate([starts, starts + durations, self.cursor[:, 0], self.presses[:, 0]])
        return float(times.min()), float(times.max())

    def on_screen(self, width: float, height: float) -> Self:
        """The export in pixels, on a screen of this size."""
        if self.in_pixels:
            return self
        return replace(
            self,
            fixations=self.fixations * (1, width, height, 1),
            cursor=self.cursor * (1, width, height),
            presses=self.presses * (1, width, height),
            in_pixels=True,
        )
