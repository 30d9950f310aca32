"""The cursor as a time series (mouse-representations paper, sections 3.4 and 4.1)."""

import numpy as np

from core.recordings.measures import main_boxes
from core.recordings.polling import Polling, poll
from core.recordings.recording import Recording

LENGTH = 50  # positions


def series(recording: Recording, length: int = LENGTH, polling: Polling = poll) -> np.ndarray:
    """The cursor's first positions as float32 rows of x, over the viewport's width, and y in pixels.

    A shorter path has zeros in front, so that a recurrent network ends on a real position.
    """
    xy = polling(recording).xy[:length]
    padded = np.zeros((length, 2), np.float32)
    padded[length - len(xy) :] = xy / _units(recording)
    return padded


def series_boxes(recording: Recording) -> np.ndarray:
    """Each slot's box in the units of the series, as float32 [slots, 4]."""
    return (main_boxes(recording) / np.tile(_units(recording), 2)).astype(np.float32)


def _units(recording: Recording) -> np.ndarray:
    return np.array([max(1.0, recording.viewport[0]), 1.0])
