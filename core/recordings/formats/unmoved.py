"""Telling whether exported tables say all of how a slot moved.

Those of version 0.1.0 have no layouts, and someone may have filtered the layouts of later ones. The tables
also hold each slot's measures, and its boxes are believed only if they give those again.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.recordings.measures import main_boxes, slot_measures
from core.recordings.recording import Recording
from core.recordings.spotlight import spotlight_measures
from core.recordings.timeline import Timeline, timeline

MOVED = (
    "A slot's measures are unknown, as the tables do not give the exported ones again. Rows of `layouts`, "
    "which say how it moved or was hidden, or of `events` are missing. Export the study again to have them."
)
# How far a measure may be from the exported one, in its own unit: a spreadsheet may have rounded it.
TOLERANCES = {"in_view_s": 0.06, "sharp_s": 0.06, "sticky": 0, "hover_s": 0.06, "closest_px": 1}
_OF_THE_CURSOR = np.isin(list(TOLERANCES), ["hover_s", "closest_px"])


class Measured(NamedTuple):
    """What the table of slots says of one slot. A number that it lacks is NaN."""

    box: tuple[float, ...]
    measures: tuple[float, ...]  # in the order of TOLERANCES


def without_moved_boxes(recording: Recording, exported: Mapping[str, Measured]) -> Recording:
    """The recording without those exported boxes that do not give the exported measures."""
    slots, line = recording.slots, timeline(recording)
    # Only Heedlab's tracker reports that slots move, and it always knows the scroll offset.
    if not line.scroll_known.all() or not len(slots) or not set(slots.names) <= set(exported):
        return recording
    boxes, measures = map(np.array, zip(*(exported[name] for name in slots.names), strict=True))
    if recording.pointer == "touch":  # version 0.1.0 took a finger for a cursor
        measures[:, _OF_THE_CURSOR] = np.nan
    has_moved = np.isclose(boxes, main_boxes(recording)).all(axis=1) & _differs(recording, line, measures)
    if has_moved.any():  # and it counted time however long ago the last input was
        has_moved &= _differs(recording, replace(line, present=line.focused), measures)
    if not has_moved.any():
        return recording
    unknown = replace(slots, boxes=np.where(has_moved[:, None], np.float32(np.nan), slots.boxes))
    return replace(recording, slots=unknown, notes=(*recording.notes, MOVED))


def _differs(recording: Recording, line: Timeline, exported: np.ndarray) -> np.ndarray:
    """For each slot, whether one of its measures is not the exported one."""
    found = vars(slot_measures(recording, line)) | vars(spotlight_measures(recording, line))
    measures = np.column_stack([found[name] for name in TOLERANCES])
    return (np.abs(measures - exported) > list(TOLERANCES.values())).any(axis=1)
