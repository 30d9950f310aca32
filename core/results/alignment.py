"""Carrying positions from one layout of a page to another, as between two window widths.

The anchors are the slots, or a text's words. A point inside an anchor keeps its relative place in it; any
other keeps its distance from the nearest anchor's edge. A sticky or fixed slot carries only the points on it.
"""

from dataclasses import dataclass

import numpy as np

from core.base.names import slot_place
from core.recordings.exposure import distance_to, distance_to_slots, page_boxes
from core.recordings.measures import main_boxes
from core.recordings.recording import Recording, WordLayout
from core.recordings.timeline import timeline

CANDIDATES = 32  # with more anchors than this, only those with the nearest centres are tried
SAME_PLACE_PX = 400  # on different pages, slots of one name match only if their tops are this close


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


def align(recording: Recording, t: np.ndarray, points: np.ndarray, onto: Layout) -> np.ndarray:
    """Move a recording's points, made at the times `t`, to where they fall in another layout."""
    same_page = recording.stimulus == onto.stimulus
    by_words = same_page and len(onto.words) and len(recording.words)
    starts = np.array([layout.t for layout in recording.words]) if by_words else recording.slots.t
    layouts = np.searchsorted(starts[1:], t, side="right")
    places = map(slot_place, recording.slots.names)
    slots = np.array([onto.slots.get(place, [np.nan] * 4) for place in places]).reshape(-1, 4)
    sight = recording.slots.sight
    no_anchor = sight.pinned | sight.hidden if sight else np.empty(0)
    moved = np.empty_like(points)
    for layout in np.unique(layouts):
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
        these = layouts == layout
        if matched.any():
            moved[these] = _carry(points[these], source[matched], target[matched])
        else:
            moved[these] = points[these] * [onto.width / max(recording.viewport[0], 1), 1]
    if sight and sight.pinned.any():
        _carry_pinned(recording, sight.pinned, t, points, slots, moved)
    return moved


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
    x, y = points[:, :1], points[:, 1:]
    if len(source) > CANDIDATES:
        from scipy.spatial import KDTree  # slow to import, and only texts need it

        near = KDTree((source[:, :2] + source[:, 2:]) / 2).query(points, k=8)[1]
        nearest = near[np.arange(len(points)), distance_to(source[near], x, y).argmin(axis=1)]
    else:
        smaller_first = (source[:, 2:] - source[:, :2]).prod(axis=1) * 1e-9  # for a slot inside another
        nearest = (distance_to(source, x, y) + smaller_first).argmin(axis=1)
    return _between(points, source[nearest], target[nearest])


def _between(points: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Carry each point from its own box in `source` to its own box in `target`."""
    start, end, new_start, new_end = *np.hsplit(source, 2), *np.hsplit(target, 2)
    inside = np.clip(points, start, end)
    return (
        new_start + (inside - start) * (new_end - new_start) / np.maximum(end - start, 1e-3) + points - inside
    )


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
