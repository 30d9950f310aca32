"""Carrying positions from one layout of a page to another, as between two window widths.

The anchors are the slots, or a text's words. A point inside an anchor keeps its relative place in it; any
other keeps its distance from the nearest anchor's edge. A sticky or fixed slot carries only the points on it.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from core.base.names import slot_place
from core.recordings.exposure import distance_to, distance_to_slots, page_boxes
from core.recordings.measures import main_boxes
from core.recordings.recording import Recording, WordLayout
from core.recordings.timeline import timeline

CANDIDATES = 32  # with more anchors than this, only those with the nearest centres are tried
SAME_PLACE_PX = 400  # on different pages, slots of one name match only if their tops are this close
THINNEST_PX = 1e-3  # an anchor with no width or height counts as this thin
_NO_BOX = np.full(4, np.nan)


@dataclass(frozen=True, eq=False)
class Layout:
    """Where things were for most of one recording."""

    width: float
    slots: dict[str, np.ndarray]  # by `slot_place`, so that all the ads that a slot shows share its box
    words: np.ndarray  # [words, 4]; NaN for one that was not shown
    stimulus: str


def main_layout(recording: Recording) -> Layout:
    boxes = zip(recording.slots.names, main_boxes(recording), strict=True)
    words = np.empty((0, 4))
    if recording.words:
        lasted = np.diff([layout.t for layout in recording.words], append=recording.duration)
        words = _completed(_word_boxes(recording.words[lasted.argmax()]), _word_boxes(recording.words[0]))
    slots = {slot_place(name): box for name, box in boxes if not np.isnan(box[0])}
    return Layout(recording.viewport[0], slots, words, recording.stimulus)


def align_all(
    recordings: Sequence[Recording], counts: np.ndarray, t: np.ndarray, points: np.ndarray, onto: Layout
) -> np.ndarray:
    """As `align`, for the points of several recordings end to end. `counts` says how many each one has.

    Many people see the very same layout, and all of their points are moved in one step.
    """
    ends = counts.cumsum()
    by_layout: dict[Hashable, list[int]] = defaultdict(list)
    for number, recording in enumerate(recordings):
        by_layout[_fixed_layout(recording) or number].append(number)
    moved = np.empty_like(points)
    for numbers in by_layout.values():
        rows = np.concatenate([np.arange(ends[n] - counts[n], ends[n]) for n in numbers])
        moved[rows] = align(recordings[numbers[0]], t.take(rows), points.take(rows, axis=0), onto)
    return moved


def _fixed_layout(recording: Recording) -> Hashable:
    """All that `align` reads of a recording with one layout, no words and nothing pinned, or else None."""
    slots, sight = recording.slots, recording.slots.sight
    if len(slots.t) > 1 or recording.words or (sight and sight.pinned.any()):
        return None
    hidden = sight.hidden.tobytes() if sight else b""
    return recording.stimulus, recording.viewport[0], slots.names, slots.boxes.tobytes(), hidden


def align(recording: Recording, t: np.ndarray, points: np.ndarray, onto: Layout) -> np.ndarray:
    """Move a recording's points, made at the times `t`, to where they fall in another layout."""
    same_page = recording.stimulus == onto.stimulus
    by_words = same_page and len(onto.words) and len(recording.words)
    starts = np.array([layout.t for layout in recording.words]) if by_words else recording.slots.t
    slots = np.array([onto.slots.get(slot_place(name), _NO_BOX) for name in recording.slots.names])
    slots = slots.reshape(-1, 4)
    sight = recording.slots.sight
    no_anchor = sight.pinned | sight.hidden if sight else np.empty(0)
    moved = np.empty_like(points)
    for layout, these in _rows_by_layout(starts, t):
        if by_words:
            source = _word_boxes(recording.words[layout])[: len(onto.words)]
            target = onto.words[: len(source)]
        else:
            source, target = recording.slots.boxes[layout], slots
        matched = ~np.isnan(source[:, 0] + target[:, 0])
        if sight and not by_words:
            matched &= ~no_anchor[layout]
        if not (same_page and onto.stimulus):
            matched &= np.abs(source[:, 1] - target[:, 1]) <= SAME_PLACE_PX
        if matched.any():
            moved[these] = _carry(points[these], source[matched], target[matched])
        else:
            moved[these] = points[these] * [onto.width / max(recording.viewport[0], 1), 1]
    if sight and sight.pinned.any():
        _carry_pinned(recording, sight.pinned, t, points, slots, moved)
    return moved


def _rows_by_layout(starts: np.ndarray, t: np.ndarray) -> list[tuple[int, np.ndarray | slice]]:
    """Each layout that held at any of the times `t`, and which of those times it held at."""
    if len(starts) == 1:
        return [(0, slice(None))]
    layouts = starts[1:].searchsorted(t, side="right")
    return [(layout, layouts == layout) for layout in np.unique(layouts)]


def _carry_pinned(
    recording: Recording,
    pinned: np.ndarray,
    t: np.ndarray,
    points: np.ndarray,
    target: np.ndarray,
    moved: np.ndarray,
) -> None:
    """Put each point that was on a pinned slot at the same place in that slot's `target` box, in `moved`."""
    line = timeline(recording)
    rows = line.rows_at(t)
    on_slot = distance_to_slots(recording, line, points[:, 0], points[:, 1], rows) == 0
    slot, point = np.nonzero(on_slot & pinned[line.layout[rows]].T & ~np.isnan(target[:, :1]))
    moved[point] = _between(points[point], page_boxes(recording, line, rows)[slot, point], target[slot])


def _carry(points: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    shift = (target - source).reshape(-1, 2)
    if np.abs(shift - shift[0]).max() < 1:
        return points + shift[0]
    x, y = points.T.copy()
    if len(source) > CANDIDATES:
        from scipy.spatial import KDTree  # slow to import, and only texts need it

        near = KDTree((source[:, :2] + source[:, 2:]) / 2).query(points, k=8)[1]
        distances = distance_to(source[near], x[:, None], y[:, None])
        nearest = near[np.arange(len(points)), distances.argmin(axis=1)]
    else:
        smaller_first = (source[:, 2:] - source[:, :2]).prod(axis=1) * 1e-9  # for a slot inside another
        nearest = (distance_to(source[:, None], x, y) + smaller_first[:, None]).argmin(axis=0)
    return _between(points, source.take(nearest, axis=0), target.take(nearest, axis=0))


def _between(points: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Carry each point from its own box in `source` to its own box in `target`."""
    moved = np.empty_like(points)
    for axis, along in enumerate(points.T):
        start, end = source[:, axis], source[:, axis + 2]
        new_start, new_end = target[:, axis], target[:, axis + 2]
        inside = np.minimum(np.maximum(along, start), end)
        stretch = (new_end - new_start) / np.maximum(end - start, THINNEST_PX)
        moved[:, axis] = new_start + (inside - start) * stretch + along - inside
    return moved


def _completed(words: np.ndarray, first: np.ndarray) -> np.ndarray:
    """A layout's words, with those that never came into view during it.

    Only the `first` layout has every word. Each of the others is taken to have moved up or down as the words
    around it in the text did.
    """
    whole = np.full((max(len(words), len(first)), 4), np.nan)
    whole[: len(words)] = words
    known = np.flatnonzero(~np.isnan(whole[: len(first), 0] + first[:, 0]))
    lacking = np.flatnonzero(np.isnan(whole[: len(first), 0]))
    drop = (
        np.interp(lacking, known, whole[known, 1] - first[known, 1]) if len(known) else np.zeros(len(lacking))
    )
    whole[lacking] = first[lacking] + drop[:, None] * [0, 1, 0, 1]
    return whole


def _word_boxes(layout: WordLayout) -> np.ndarray:
    """Each word's first box, by its index in the text."""
    boxes = np.full((layout.word.max(initial=-1) + 1, 4), np.nan)
    boxes[layout.word[::-1]] = layout.boxes[::-1]
    return boxes
