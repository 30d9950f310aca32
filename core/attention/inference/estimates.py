"""The one path from recordings to estimates, for every family of models."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks

from core.attention.inference.cards import Calibration, Card, decode_card, encode_card, fingerprints
from core.attention.inference.runtime import Graph
from core.attention.models.families import get_family
from core.attention.models.family import Example
from core.base.errors import HeedlabError
from core.base.outputs import require_free, write_files
from core.base.paths import ASSETS
from core.recordings.measures import SlotMeasures, cursor_positions, has_box
from core.recordings.recording import Recording
from core.recordings.timeline import Timeline

SHIPPED = ASSETS / "model"
GRAPH_FILE, CARD_FILE = "model.onnx", "card.json"
_KIND_OF_OUTPUT = "a model"

MIN_DURATION_MS = 1000
MIN_POSITIONS = 5
TOUCH = "made by touch"
TOO_SHORT = "under a second long"
TOO_STILL = "under five cursor positions"
NO_BOX = "no box for this slot"
NO_NUMBER = "outside what the model can score"

MEASURES = tuple(field.name for field in fields(SlotMeasures))
COLUMNS = pd.Index(["recording", "slot", "p_noticed", "attention_s", "reason", *MEASURES])
_TEXT = pd.StringDtype("pyarrow", np.nan)
_TEXT_PLACES = np.flatnonzero(COLUMNS.isin(["recording", "slot", "reason"]))[:, None]
_NUMBER_PLACES = np.setdiff1d(np.arange(len(COLUMNS)), _TEXT_PLACES)
AT_ONCE = 64  # recordings whose timelines are in memory together


@dataclass(frozen=True, eq=False)
class Model:
    onnx: bytes
    card: Card
    device: str = "auto"

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.onnx, self.device)

    @property
    def provider(self) -> str:
        """The ONNX Runtime provider that it really runs on."""
        return self.graph.provider

    @cached_property
    def version(self) -> str:
        """A short hash of the graph and its calibration."""
        digest = hashlib.sha256(self.onnx)
        if scaling := self.card.calibration:
            digest.update(repr((scaling.slope, scaling.intercept)).encode())
        return digest.hexdigest()[:12]

    def has_seen(self, recording: Recording) -> bool:
        """Whether it was fitted or calibrated on the recording, which then can give no fair figure."""
        return not self._seen.isdisjoint(fingerprints(recording))

    @cached_property
    def _seen(self) -> frozenset[str]:
        return frozenset(self.card.seen.split())


def load_model(onnx: bytes, card: Card, device: str = "auto") -> Model:
    """A model whose graph is loaded, so that a bad file or a missing device fails here."""
    model = Model(onnx, card, device)
    _ = model.graph
    return model


def read_model(folder: Path, device: str = "auto") -> Model:
    """The model that `write_model` left in a folder."""
    folder = folder.parent if folder.name in (GRAPH_FILE, CARD_FILE) else folder
    if not ((folder / GRAPH_FILE).is_file() and (folder / CARD_FILE).is_file()):
        raise HeedlabError(
            f"{folder} holds no model: that is a folder with {GRAPH_FILE} and {CARD_FILE}, "
            "as `heedlab train --out` writes."
        )
    card = decode_card((folder / CARD_FILE).read_bytes())
    return load_model((folder / GRAPH_FILE).read_bytes(), card, device)


def write_model(model: Model, folder: Path) -> None:
    write_files(folder, _KIND_OF_OUTPUT, {GRAPH_FILE: model.onnx, CARD_FILE: encode_card(model.card)})


def check_model_folder(folder: Path) -> None:
    """Raise an error if `write_model` would refuse the folder."""
    require_free(folder, _KIND_OF_OUTPUT, [GRAPH_FILE, CARD_FILE])


@cache
def shipped_model(device: str = "auto") -> Model:
    return read_model(SHIPPED, device)


def why_unscored(recording: Recording) -> str:
    """Why no model gives this recording a number, or "" if they do."""
    if recording.pointer == "touch":
        return TOUCH
    if recording.duration < MIN_DURATION_MS:
        return TOO_SHORT
    return TOO_STILL if cursor_positions(recording) < MIN_POSITIONS else ""


def estimate(model: Model, recordings: Sequence[Recording], lines: Sequence[Timeline] = ()) -> pd.DataFrame:
    """A row for each slot, in order. `p_noticed` and `attention_s` are NaN where `reason` says why.

    Pass `lines` if the recordings' timelines are already at hand.
    """
    names = [recording.name for recording in recordings for _ in recording.slots.names]
    slots = [slot for recording in recordings for slot in recording.slots.names]
    needs_box = get_family(model.card.family).needs_box(model.card.settings)
    numbers = np.full((2 + len(MEASURES), len(slots)), np.nan)
    reasons: list[str] = []
    for first in range(0, len(recordings), AT_ONCE):
        examples, rows = [], []
        for index, recording in enumerate(recordings[first : first + AT_ONCE], first):
            if not len(recording.slots):
                continue
            start, reason = len(reasons), why_unscored(recording)
            usable = has_box(recording) | (not needs_box)
            reasons += [reason or ("" if ok else NO_BOX) for ok in usable.tolist()]
            example = Example(recording, np.flatnonzero(usable), lines[index] if lines else None)
            numbers[2:, start : len(reasons)] = [getattr(example.measures, name) for name in MEASURES]
            if not reason and len(example.slots):
                examples.append(example)
                rows.append(start + example.slots)
        if examples:
            numbers[:2, np.concatenate(rows)] = predict(model, examples)
    for row in np.flatnonzero(np.isnan(numbers[0])):
        reasons[row] = reasons[row] or NO_NUMBER
    # pandas' usual constructor is a large part of the time for one recording.
    texts = (pd.array(text, _TEXT) for text in (names, slots, reasons))
    blocks = [*zip(texts, _TEXT_PLACES.copy(), strict=True), (numbers, _NUMBER_PLACES.copy())]
    return create_dataframe_from_blocks(blocks, pd.RangeIndex(len(slots)), COLUMNS.copy())


def predict(model: Model, examples: Sequence[Example]) -> np.ndarray:
    """[2, slots]: `p_noticed`, and `attention_s` or NaN if the model gives none."""
    family, parts = get_family(model.card.family), [np.empty((2, 0))]
    for batch in batches(examples, family.batch):
        outputs = model.graph.run(family.encode(batch, model.card.settings))
        p = outputs["p_noticed"].ravel()
        parts.append(np.stack([p, outputs.get("attention_s", np.full(len(p), np.nan)).ravel()]))
    numbers = np.concatenate(parts, axis=1)
    scaling = model.card.calibration
    numbers[0] = calibrated(numbers[0], scaling) if scaling else np.clip(numbers[0], 0, 1)
    return numbers


def batches(examples: Sequence[Example], size: int) -> Iterator[list[Example]]:
    """Runs of examples with about `size` slots. An example is cut only if it alone has more."""
    batch: list[Example] = []
    count = 0
    for whole in examples:
        for at in range(0, len(whole.slots), size):
            example = (
                whole if len(whole.slots) <= size else Example(whole.recording, whole.slots[at : at + size])
            )
            if count + len(example.slots) > size:
                yield batch
                batch, count = [], 0
            batch.append(example)
            count += len(example.slots)
    if count:
        yield batch


def log_odds(p: np.ndarray) -> np.ndarray:
    p = np.clip(p, 1e-6, 1 - 1e-6)
    return np.log(p / (1 - p))


def calibrated(p: np.ndarray, scaling: Calibration) -> np.ndarray:
    return 1 / (1 + np.exp(-(scaling.slope * log_odds(p) + scaling.intercept)))
