"""What a family of models provides, so that training, evaluation and inference are each written once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from core.base.cores import Mapper
from core.recordings.basis import CURSOR, EXPOSURE, basis_of
from core.recordings.exposure import clear_boxes, visible_share
from core.recordings.labels.eye import MIN_FIXATION_MS
from core.recordings.measures import SlotMeasures, slot_measures
from core.recordings.polling import Polling, poll
from core.recordings.recording import Recording
from core.recordings.timeline import Timeline, timeline

Settings = Mapping[str, Any]  # JSON values; a model's card keeps them
Feeds = dict[str, np.ndarray]  # an ONNX graph's inputs, by name

# For each basis, a graph's outputs: the chance that a slot was noticed, and the seconds of attention.
OUTPUTS = {CURSOR: ("p_noticed", "attention_s"), EXPOSURE: ("p_exposure", "exposure_s")}


@dataclass(frozen=True, eq=False)
class Example:
    """Some of one recording's slots. Rows of inputs and outputs follow the examples, then their slots."""

    recording: Recording
    slots: np.ndarray  # indexes into the recording's slots
    line: Timeline | None = None  # if it is already at hand
    polling: Polling = poll  # picks the positions that the papers' models read

    @cached_property
    def timeline(self) -> Timeline:
        return self.line or timeline(self.recording)

    @cached_property
    def _visible(self) -> np.ndarray:
        return visible_share(self.recording, self.timeline, self.timeline.views)

    @cached_property
    def measures(self) -> SlotMeasures:
        """The plain measures of all the recording's slots, not only the example's."""
        return slot_measures(self.recording, self.timeline, self._visible)

    @cached_property
    def basis(self) -> str:
        """What its estimates can be made from."""
        return basis_of(self.recording)

    @cached_property
    def unseen(self) -> np.ndarray:
        """For each of its slots, whether it is known that nobody could have looked at it.

        Such a slot was visible, with someone there, for less than the shortest fixation. Time counts by the
        share of the slot that was visible.
        """
        recording, line, shares = self.recording, self.timeline, self._visible
        known = line.scroll_known[line.views]
        if not known.all():  # then anything that the page did not hide may have been in view
            shares = np.where(known, shares, ~np.isnan(clear_boxes(recording, line, line.views)[..., 0]))
        return ((shares @ line.view_ms < MIN_FIXATION_MS) & recording.slots.has_box)[self.slots]


@dataclass(frozen=True, eq=False)
class Labelled:
    """Examples with a label for each of their slots."""

    examples: Sequence[Example]
    labels: np.ndarray  # 1 or 0 for each slot of each example

    @property
    def participants(self) -> np.ndarray:
        """Each row's participant: the groups that no split may cut."""
        people = [example.recording.participant for example in self.examples]
        return np.repeat(people, [len(example.slots) for example in self.examples])


def _ignore(share: float, curves: Mapping[str, float]) -> None:
    pass


@dataclass(frozen=True)
class Run:
    """The circumstances of one fit."""

    seed: int = 0
    device: str = "cpu"  # or a card, such as "cuda:0"
    # Called with the share done and this epoch's figures, such as `loss`. It raises to cancel the fit.
    report: Callable[[float, Mapping[str, float]], None] = _ignore
    # Runs independent parts of a search, here or on a cluster. The function must be picklable.
    map: Mapper = map


@dataclass(frozen=True, eq=False)
class Fitted:
    """A graph whose output `p_noticed` has a float32 for each slot. It may have the others in OUTPUTS."""

    onnx: bytes
    settings: Settings  # as given, with what the fit chose; `encode` gets these at inference
    original: Callable[[Feeds], np.ndarray]  # `p_noticed` by the unexported model, to check the graph


@dataclass(frozen=True)
class Family:
    """One kind of model: how it turns recordings into a graph's inputs, and how it is fitted."""

    title: str
    inputs: str  # in words, for the card
    # Reads no labels or fixations, and imports no torch.
    encode: Callable[[Sequence[Example], Settings], Feeds]
    # Gets the training part, and the validation part if the split has one; else it makes its own from
    # the training part, by participant.
    fit: Callable[[Labelled, Labelled | None, Settings, Run], Fitted]
    presets: Mapping[str, Settings] = field(default_factory=dict)  # by name; the first is the default
    # Raises a HeedlabError that names any setting which `fit` or `encode` would refuse. It imports no torch.
    check: Callable[[Settings], object] = lambda settings: None
    needs_box: Callable[[Settings], bool] = lambda settings: True
    needs_cursor: bool = True  # false if its graphs also give an estimate from exposure alone
    needs_torch: bool = False
    batch: int = 4096  # about the most slots to encode at once
