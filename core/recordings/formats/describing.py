"""Adding to a recording what a table says about it."""

from dataclasses import replace

import numpy as np

from core.base.errors import HeedlabError
from core.recordings.formats.about import SIDES, About
from core.recordings.formats.contents import NO_BOX, TARGET_SLOT
from core.recordings.measures import main_boxes
from core.recordings.recording import Recording, Sight, Slots, is_ad

SAME_PX = 1  # a box whose sides are all nearer than this to another's is that box, rounded


def _with_boxes(recording: Recording, given: dict[str, tuple[float, ...] | None]) -> Slots:
    """The recording's slots and any others that are named, with the boxes that are given.

    A slot keeps how it moved and what hid it, unless it is given another box than where it stood longest.
    """
    slots, sight = recording.slots, recording.slots.sight
    names = tuple(dict.fromkeys([*slots.names, *given]))
    added = len(names) - len(slots)
    boxes = np.full((len(slots.t), len(names), len(SIDES)), np.nan, np.float32)
    boxes[:, : len(slots)] = slots.boxes
    wanted = np.array([given.get(name) or [np.nan] * len(SIDES) for name in names], np.float32)
    is_placed = ~np.isnan(wanted[:, 0])
    if len(slots.t) > 1 or sight:
        is_placed[: len(slots)] &= ~(np.abs(wanted[: len(slots)] - main_boxes(recording)) < SAME_PX).all(
            axis=1
        )
    boxes[:, is_placed] = wanted[is_placed]
    if sight:  # its first shape is always the whole of a slot
        pinned, shape = (np.pad(table, ((0, 0), (0, added))) for table in (sight.pinned, sight.shape))
        sight = Sight(pinned & ~is_placed, shape, sight.shapes, np.append(sight.served, np.ones(added, bool)))
    return Slots(names, slots.t, boxes, sight, slots.framed)


def describe(recording: Recording, about: About) -> Recording:
    """The recording, with what the table says of it."""
    slots, notes = recording.slots, recording.notes
    only = ""
    if "" in about.boxes or any("" in by_slot for by_slot in about.labels.values()):
        ads = [slot for slot in slots.names if is_ad(slot)] or [TARGET_SLOT]
        if len(ads) > 1:
            raise HeedlabError(f"{about.place}: {recording.name} has {len(ads)} ads. Add a 'slot' column.")
        only = ads[0]
    if about.boxes or (only and only not in slots.names):
        boxes = {slot or only: box for slot, box in about.boxes.items()}
        if only:
            boxes.setdefault(only, None)
        is_stand_in = slots.names == (TARGET_SLOT,) and np.isnan(slots.boxes).all()
        if is_stand_in and not only and tuple(boxes) != slots.names:  # the table names the slots in its place
            recording = replace(recording, slots=Slots.fixed({}))
        slots = _with_boxes(recording, boxes)
        if np.isfinite(slots.boxes).any(axis=0).all():  # a slot may have no box for part of the time
            notes = tuple(note for note in notes if not note.startswith(NO_BOX))
    labels = dict(recording.labels)
    for source, by_slot in about.labels.items():
        labels[source] = {
            **labels.get(source, {}),
            **{slot or only: label for slot, label in by_slot.items()},
        }
    return replace(
        recording,
        slots=slots,
        notes=notes,
        labels=labels,
        answers={**recording.answers, **about.answers},
        traits={**recording.traits, **about.traits},
        participant=about.fields.get("participant", recording.participant),
        stimulus=about.fields.get("stimulus", recording.stimulus),
        condition=about.fields.get("condition", recording.condition),
    )
