"""Joining two accounts of the same recording, such as a log that is imported again with its labels."""

from dataclasses import replace
from typing import Self, TypeVar

import msgspec
import numpy as np

from core.recordings.packing import pack
from core.recordings.recording import Recording, Slots

T = TypeVar("T")


class ContradictionError(Exception):
    """The two accounts disagree. The message says on what, as in "labels"."""


class Details(msgspec.Struct, array_like=True):
    """What is known of a recording besides what happened in it."""

    name: str
    participant: str
    stimulus: str
    condition: str
    labels: dict[str, dict[str, bool]]
    answers: dict[str, str]
    traits: dict[str, str]

    @classmethod
    def of(cls, recording: Recording) -> Self:
        labels = {
            source: {slot: bool(label) for slot, label in slots.items()}
            for source, slots in recording.labels.items()
            if slots
        }
        return cls(
            recording.name,
            recording.participant,
            recording.stimulus,
            recording.condition,
            labels,
            dict(recording.answers),
            dict(recording.traits),
        )


def merge_details(old: Details, new: Details) -> Details:
    """Everything that either account says. Raises ContradictionError if they disagree.

    A log that named no participant was given one with the log's own name, which a real name replaces.
    """
    return Details(
        old.name,
        _either("participant", old.participant, new.participant, unset=old.name),
        _either("stimulus", old.stimulus, new.stimulus),
        _either("condition", old.condition, new.condition),
        {
            source: _both("labels", old.labels.get(source, {}), new.labels.get(source, {}))
            for source in old.labels | new.labels
        },
        _both("answers", old.answers, new.answers),
        _both("traits", old.traits, new.traits),
    )


def merge_events(old: Recording, new: Recording) -> Recording:
    """The old recording with any boxes or fixations that the new one adds. If none, it is `old` itself.

    Whether clicks were logged is taken from the new one. Raises ContradictionError if they disagree.
    """
    if _agreed_part(old) != _agreed_part(new):
        raise ContradictionError("events")
    gained: dict[str, object] = {}
    if new.logs_clicks != old.logs_clicks:  # it is judged from all the logs that are imported together
        gained["logs_clicks"] = new.logs_clicks
    for part, pieces_of in (("slots", _boxes), ("fixations", _fixations)):
        had, has = pieces_of(old), pieces_of(new)
        if has > had:
            gained[part] = getattr(new, part)
        elif not has <= had:
            raise ContradictionError("boxes" if part == "slots" else part)
    return replace(old, notes=new.notes, **gained) if gained else old  # type: ignore[arg-type]


def _either(what: str, old: str, new: str, unset: str = "") -> str:
    """Whichever of two values is set. If both are, they must be equal."""
    if unset not in (old, new) and old != new:
        raise ContradictionError(f"details: its {what} is '{old}', not '{new}'")
    return new if old == unset else old


def _both(what: str, old: dict[str, T], new: dict[str, T]) -> dict[str, T]:
    """The entries of both dictionaries. A key that both have must have one value."""
    if any(old[key] != new[key] for key in old.keys() & new.keys()):
        raise ContradictionError(what)
    return old | new


def _agreed_part(recording: Recording) -> bytes:
    """The recording without the parts that an account may lack."""
    return pack(replace(recording, slots=Slots.fixed({}), fixations=None, notes=(), logs_clicks=True))


def _boxes(recording: Recording) -> set[object]:
    slots = recording.slots
    places = zip(slots.names, slots.boxes.swapaxes(0, 1), strict=True)
    return {(name, boxes.tobytes()) for name, boxes in places if not np.isnan(boxes).all()}


def _fixations(recording: Recording) -> set[object]:
    seen = recording.fixations
    return {tuple(column.tobytes() for column in (seen.t, seen.x, seen.y, seen.duration))} if seen else set()
