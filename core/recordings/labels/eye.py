"""Labels from an eye tracker's fixations, by the rule of AdSERP's attention benchmark."""

import numpy as np

from core.recordings.exposure import distance_to_slots
from core.recordings.labels.source import LabelSource
from core.recordings.recording import Recording
from core.recordings.timeline import timeline

MIN_FIXATION_MS = 100
NOTICED_MS = 500


def fixation_seconds(recording: Recording) -> np.ndarray:
    """For each slot, the time in fixations of 100 ms or more.

    It is NaN for a slot with no box. It is NaN for every slot where there was no eye tracker, or where the
    tracker saw no fixation at all, which means that it failed.
    """
    fixations = recording.fixations
    if fixations is None or not len(fixations.t):
        return np.full(len(recording.slots), np.nan)
    line = timeline(recording)
    inside = distance_to_slots(recording, line, fixations.x, fixations.y, line.rows_at(fixations.t)) == 0
    seconds = inside @ (fixations.duration * (fixations.duration >= MIN_FIXATION_MS)) / 1000
    return np.where(recording.slots.has_box, seconds, np.nan)


def eye_labels(recording: Recording) -> np.ndarray:
    """For each slot, 1 if it was fixated for half a second in all, 0 if not, and NaN if that is not known."""
    seconds = fixation_seconds(recording)
    return np.where(np.isnan(seconds), np.nan, seconds >= NOTICED_MS / 1000)


EYE = LabelSource(
    name="eye",
    title="Eye tracker",
    adjective="eye-tracked",
    rule="the slot was fixated for half a second in all",
    witness="the eye tracker",
    says="The eye tracker says",
    export_column="fixated",
    needs_view=True,
    measure=eye_labels,
)
