"""Labels from an eye tracker's fixations, by the rule of AdSERP's attention benchmark."""

import numpy as np

from core.recordings.exposure import distance_to_slots
from core.recordings.labels.source import LabelSource, LookingTime
from core.recordings.recording import Recording
from core.recordings.timeline import Timeline, timeline

MIN_FIXATION_MS = 100


def fixation_seconds(recording: Recording, line: Timeline | None = None) -> np.ndarray:
    """For each slot, the time in fixations of 100 ms or more.

    It is NaN for a slot with no box. It is NaN for every slot where there was no eye tracker, or where the
    tracker saw no fixation at all, which means that it failed. Pass `line` if it is already at hand.
    """
    fixations = recording.fixations
    if fixations is None or not len(fixations.t):
        return np.full(len(recording.slots), np.nan)
    line = line or timeline(recording)
    inside = distance_to_slots(recording, line, fixations.x, fixations.y, line.rows_at(fixations.t)) == 0
    seconds = inside @ (fixations.duration * (fixations.duration >= MIN_FIXATION_MS)) / 1000
    return np.where(recording.slots.has_box, seconds, np.nan)


EYE = LabelSource(
    name="eye",
    title="Eye tracker",
    adjective="eye-tracked",
    rule="the slot was fixated for half a second in all",
    witness="the eye tracker",
    says="The eye tracker says",
    export_column="fixated",
    needs_view=True,
    measure=LookingTime(fixation_seconds, "fixation_s"),
)
