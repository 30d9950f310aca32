"""Labels from what the participant chose to make sharp on a blurred page."""

import numpy as np

from core.recordings.labels.eye import NOTICED_MS
from core.recordings.labels.source import LabelSource
from core.recordings.recording import Recording
from core.recordings.spotlight import spotlight_measures


def spotlight_labels(recording: Recording) -> np.ndarray:
    """For each slot, 1 if it was sharp for half a second in all, 0 if not, and NaN if that is not known."""
    seconds = spotlight_measures(recording).sharp_s
    return np.where(np.isnan(seconds), np.nan, seconds >= NOTICED_MS / 1000)


SPOTLIGHT = LabelSource(
    name="spotlight",
    title="Spotlight",
    adjective="spotlight-measured",
    rule="the participant made the slot sharp for half a second in all, on a page that was otherwise blurred",
    witness="the spotlight",
    says="The spotlight says",
    export_column="revealed",
    needs_view=True,
    measure=spotlight_labels,
)
