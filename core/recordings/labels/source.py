"""What Heedlab must know of a source of labels."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.recordings.recording import Recording

NOTICED_S = 0.5  # a slot that was looked at for this long in all was noticed


@dataclass(frozen=True)
class LookingTime:
    """A measure of how long each slot was looked at, from which its label follows."""

    seconds: Callable[[Recording], np.ndarray]  # NaN for a slot of which it is not known
    column: str  # that holds these seconds in the table of slots


@dataclass(frozen=True, kw_only=True)
class LabelSource:
    """One way of knowing whether a slot was noticed, such as asking or tracking the eyes."""

    name: str  # in the store, on model cards, in tables and on the command line
    title: str  # as a heading, such as "Eye tracker"
    adjective: str  # as in "an eye-tracked 40%"
    rule: str  # when a slot counts as noticed, as a clause
    witness: str  # as in "The estimate beside the eye tracker"
    says: str  # starts a sentence that gives its verdict, such as "The eye tracker says"
    export_column: str
    caveat: str = ""  # a sentence on why the estimate may differ from it
    # A slot that never came into view is trivially unnoticed, so accuracy is judged on viewable slots only.
    needs_view: bool = False
    measure: LookingTime | None = None  # without one, labels are given in `Recording.labels`

    @property
    def meaning(self) -> str:
        """Such as "eye-tracked: the slot was fixated for half a second in all"."""
        return f"{self.adjective}: {self.rule}"

    def labels(self, recording: Recording) -> np.ndarray:
        """For each slot: 1 if it was noticed, 0 if it was not, and NaN if this source does not say."""
        if self.measure:
            seconds = self.measure.seconds(recording)
            return np.where(np.isnan(seconds), np.nan, seconds >= NOTICED_S)
        given = recording.labels.get(self.name, {})
        return np.array([given.get(slot, np.nan) for slot in recording.slots.names], np.float64)

    def by_slot(self, recording: Recording) -> dict[str, bool]:
        """Whether each slot was noticed, for the slots of which this source says so."""
        pairs = zip(recording.slots.names, self.labels(recording).tolist(), strict=True)
        return {slot: bool(label) for slot, label in pairs if not math.isnan(label)}
