"""The one path from recordings to estimates, for every family of models."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd

from core.attention.inference.cards import (
    FIRST_INPUT_RULES,
    Calibration,
    Card,
)
from core.attention.inference.model import Model
from core.attention.models.families import get_family
from core.attention.models.family import OUTPUTS, Example
from core.base.chunks import chunks
from core.base.names import is_carried_over
from core.recordings.basis import CURSOR, EXPOSURE
from core.recordings.exposure import CARRIED_OVER, NOT_SERVED
from core.recordings.measures import SlotMeasures
from core.recordings.polling import has_cursor, poll_by_ticks
from core.recordings.recording import Recording, slot_kind
from core.recordings.timeline import Timeline, timelines

MIN_DURATION_MS = 1000

# Why a slot has no estimate, besides NO_IMPRESSION. The first two are only for a model that needs a cursor.
TOUCH = "made by touch"
TOO_STILL = "under five cursor positions"
UNDER_SPOTLIGHT = "made under a spotlight"
TOO_SHORT = "under a second long"
NO_BOX = "no box for this slot"
NO_NUMBER = "outside what the model can score"

PREDICTED = ("p_noticed", "attention_s", "p_exposure")
MEASURES = tuple(field.name for field in fields(SlotMeasures))
COLUMNS = (
    *("recording", "slot", "p_noticed", "attention_s", "reason"),
    *("in_view_s", "viewable", "hover_s", "closest_px", "clicked", "basis", "p_exposure", "sticky"),
)
_TEXT_COLUMNS = ("recording", "slot", "reason", "basis")
_TEXT = pd.StringDtype("pyarrow", np.nan)
AT_ONCE = 64  # recordings whose timelines are in memory together


def why_unscored(recording: Recording, needs_cursor: bool = True) -> str:
    """Why none of this recording's slots gets an estimate, or "" if they can."""
    if recording.spotlight:  # the cursor then steers what is sharp, and moves unlike any that a model has met
        return UNDER_SPOTLIGHT
    if recording.duration < MIN_DURATION_MS:
        return TOO_SHORT
    if needs_cursor and not has_cursor(recording):
        return TOUCH if recording.pointer == "touch" else TOO_STILL
    return ""


def estimate(model: Model, recordings: Sequence[Recording]) -> pd.DataFrame:
    """A row for each slot, in order, with COLUMNS. One that has a `reason` has no estimate or basis."""
    parts = [estimated_columns(model, some, timelines(some)) for some in chunks(recordings, AT_ONCE)]
    columns: dict[str, Any] = {}
    for name in COLUMNS:
        if name in _TEXT_COLUMNS:
            columns[name] = pd.array([text for part in parts for text in part[name]], _TEXT)
        else:
            columns[name] = _joined(part[name] for part in parts)
    return pd.DataFrame(columns, copy=False)


def estimated_columns(
    model: Model, recordings: Sequence[Recording], lines: Sequence[Timeline]
) -> dict[str, Any]:
    """The columns of `estimate`, from the recordings' timelines. Texts are lists, and numbers are arrays."""
    examples, reasons = [], []
    for recording, line in zip(recordings, lines, strict=True):
        if its_reasons := _reasons(model.card, recording):
            scored = [slot for slot, reason in enumerate(its_reasons) if not reason]
            examples.append(Example(recording, np.array(scored, int), line))
            reasons += its_reasons
    measured = {name: _joined(getattr(example.measures, name) for example in examples) for name in MEASURES}

    examples = [example for example in examples if len(example.slots)]
    is_scored = np.array([not reason for reason in reasons], bool)
    predicted = np.full((len(PREDICTED), len(reasons)), np.nan)
    predicted[:, is_scored] = predict(model, examples)
    why_not, bases = np.array(reasons, object), np.full(len(reasons), "", object)
    bases[is_scored] = [example.basis for example in examples for _ in range(len(example.slots))]
    failed = is_scored & np.isnan(predicted[0])
    why_not[failed], bases[failed] = NO_NUMBER, ""
    return {
        "recording": [recording.name for recording in recordings for _ in recording.slots.names],
        "slot": [slot for recording in recordings for slot in recording.slots.names],
        "reason": why_not.tolist(),
        "basis": bases.tolist(),
        **dict(zip(PREDICTED, predicted, strict=True)),
        **measured,
    }


def _joined(arrays: Iterable[np.ndarray]) -> np.ndarray:
    """The arrays end to end, even if there are none."""
    return np.concatenate([np.empty(0), *arrays])


def _reasons(card: Card, recording: Recording) -> list[str]:
    """For each slot, why it gets no estimate, or ""."""
    slots, for_all = recording.slots, why_unscored(recording, card.needs_cursor)
    # Where the tracker reported what could be seen, a slot with no box was never on the page.
    needs_box = slots.sight or get_family(card.family).needs_box(card.settings)

    def reason(name: str, served: bool, has_box: bool) -> str:
        if not served:
            return NOT_SERVED
        if is_carried_over(name):
            return CARRIED_OVER
        return for_all or (NO_BOX if needs_box and not has_box else "")

    return list(map(reason, slots.names, slots.served.tolist(), slots.has_box.tolist()))


def predict(model: Model, examples: Sequence[Example]) -> np.ndarray:
    """A row for each of PREDICTED and a column for each slot. What the model does not give is NaN.

    Whatever the model says, a slot that nobody could see gets 0.
    """
    parts = [_outputs(model, batch) for batch in batches(examples, get_family(model.card.family).batch)]
    if not parts:
        return np.empty((len(PREDICTED), 0))
    numbers = np.concatenate(parts, axis=1, dtype=float)
    chances, scaling = [PREDICTED.index("p_noticed"), PREDICTED.index("p_exposure")], model.card.calibration
    numbers[chances] = calibrated(numbers[chances], scaling) if scaling else numbers[chances].clip(0, 1)
    if scaling and scaling.seconds_by_kind:
        slots = [example.recording.slots.names[slot] for example in examples for slot in example.slots]
        numbers[PREDICTED.index("attention_s")] *= seconds_factors(slots, scaling)
    numbers[:, np.concatenate([example.unseen for example in examples])] *= 0
    return numbers


def _outputs(model: Model, examples: Sequence[Example]) -> np.ndarray:
    """PREDICTED as the graph gives them, each example's on its own basis."""
    if model.card.input_rules == FIRST_INPUT_RULES:  # it must read paths like those that it learned from
        examples = [replace(example, polling=poll_by_ticks) for example in examples]
    outputs = model.graph.run(get_family(model.card.family).encode(examples, model.card.settings))
    counts = [len(example.slots) for example in examples]
    not_given = np.full(sum(counts), np.nan)
    with_cursor, exposure = (
        np.array([outputs.get(name, not_given).ravel() for name in OUTPUTS[basis]])
        for basis in (CURSOR, EXPOSURE)
    )
    if model.card.needs_cursor:
        return np.array([*with_cursor, not_given])
    has_cursors = np.repeat([example.basis == CURSOR for example in examples], counts)
    return np.array([*np.where(has_cursors, with_cursor, exposure), exposure[0]])


def batches(examples: Sequence[Example], size: int) -> Iterator[list[Example]]:
    """Runs of examples with about `size` slots. An example is cut only if it alone has more."""
    batch: list[Example] = []
    count = 0
    for whole in examples:
        for at in range(0, len(whole.slots), size):
            example = whole
            if len(whole.slots) > size:
                example = Example(whole.recording, whole.slots[at : at + size], whole.timeline)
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
    """The probabilities `p` after Platt scaling."""
    return 1 / (1 + np.exp(-(scaling.slope * log_odds(p) + scaling.intercept)))


def seconds_factors(slots: Iterable[str], scaling: Calibration) -> np.ndarray:
    """What the calibration multiplies the seconds of each of these slots, or kinds of slot, by."""
    return np.array([scaling.seconds_by_kind.get(slot_kind(slot), scaling.seconds) for slot in slots], float)
