"""The steps of several recordings, end to end, so that each feature is computed once for all of them."""

from collections.abc import Sequence

import numpy as np

from core.attention.models.default.steps import Steps

_APART_PX = 2.0**32  # further than any page scrolls


class StepSequence:
    """Every array's last axis runs over all the steps. Nothing here looks across two recordings."""

    def __init__(self, parts: Sequence[Steps]) -> None:
        self._counts = np.array([len(part) for part in parts])
        self.starts = np.cumsum(self._counts) - self._counts  # each recording's first step
        self.now = np.arange(self._counts.sum())
        self.count = self.repeated(self._counts)  # of the steps in this step's recording
        self.first = self.repeated(self.starts)
        self.last = self.first + self.count - 1

        # These mean what they do in Steps.
        self.cursor = np.concatenate([part.cursor for part in parts], axis=1)
        self.scroll = np.concatenate([part.scroll for part in parts], axis=1)
        self.window_height = np.concatenate([part.viewport[1] for part in parts])
        self.seen = np.concatenate([part.seen for part in parts])
        self.click = np.concatenate([_click_or_last_place(part) for part in parts], axis=1)
        of_each = [(part.seconds, part.page_height, part.scroll_known, part.click is None) for part in parts]
        of_steps = self.repeated(np.array(of_each, np.float32).T)
        self.seconds, self.page_height, self.scroll_known, self.no_click = of_steps

    def repeated(self, values: np.ndarray) -> np.ndarray:
        """From a value for each recording, that value for each of its steps."""
        return values.repeat(self._counts, axis=-1)

    def at(self, values: np.ndarray, steps: np.ndarray) -> np.ndarray:
        """The values in these steps. A step that lies outside its recording is moved to the nearer end."""
        return values.take(np.minimum(np.maximum(steps, self.first), self.last), axis=-1)

    def mean(self, values: np.ndarray) -> np.ndarray:
        """For each step, the mean of the values over its recording."""
        return self.repeated(np.add.reduceat(values, self.starts, axis=-1, dtype=float) / self._counts)

    def most(self, values: np.ndarray) -> np.ndarray:
        """For each step, the greatest of the values in its recording."""
        return self.repeated(np.maximum.reduceat(values, self.starts))

    def latest(self, states: np.ndarray) -> np.ndarray:
        """For each step, the last step up to it in which a state held, or the step before the first."""
        return np.maximum.accumulate(np.where(states, self.now, self.first - 1), axis=-1)

    def soonest(self, states: np.ndarray) -> np.ndarray:
        """For each step, the first step from it on in which a state holds, or the step after the last."""
        backwards = np.where(states, self.now, self.last + 1)[..., ::-1]
        return np.minimum.accumulate(backwards, axis=-1)[..., ::-1]

    def deepest_scrolls(self) -> tuple[np.ndarray, np.ndarray]:
        """For each step, the furthest that the page is scrolled up to it, and from it on."""
        # Lifted by this, each recording lies above those before it, so a running maximum starts afresh.
        lift = self.repeated(np.arange(len(self.starts)) * _APART_PX)
        so_far = np.maximum.accumulate(self.scroll[1] + lift) - lift
        to_come = np.maximum.accumulate((self.scroll[1] - lift)[::-1])[::-1] + lift
        return so_far.astype(np.float32), to_come.astype(np.float32)


def _click_or_last_place(steps: Steps) -> np.ndarray:
    """Where nothing was clicked, the cursor's last place on the page stands in for the click."""
    if steps.click is not None:
        return steps.click
    return (steps.cursor[:, -1:] + steps.scroll[:, -1:]).repeat(len(steps), axis=1)
