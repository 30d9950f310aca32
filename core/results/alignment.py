"""Carrying positions from one layout of a page to another, as between two window widths.

The anchors are the slots, or a text's words. A point inside an anchor keeps its relative place in it; any
other keeps its distance from the nearest anchor's edge.
"""

from dataclasses import dataclass

import numpy as np

from core.recordings.exposure import distance_to
from core.recordings.measures import main_boxes
from core.recordings.recording import Recording, WordLayout

CANDIDATES = 32  # with more anchors than this, only those with the nearest centres are tried
SAME_PLACE_PX = 400  # on different pages, slots of one name match only if their tops are this close


@dataclass(frozen=True, eq=False)
class Layout:
    """Where things were for most of one recording."""

    width: float
    slots: dict[str, np.ndarray]
    words: np.ndarray  # [words, 4]; NaN for one that was not shown
    stimulus: str


def main_layout(recording: Recording) -> Layout:
    boxes = zip(recording.slots.names, main_boxes(recording), strict=True)
    words = np.empty((0, 4))
    if recording.words:
        lasted = np.diff([layout.t for layout in recording.words], append=recording.duration)
        words = _word_boxes(recording.words[lasted.argmax()])
    slots = {name: box for name, box in boxes if not np.isnan(box[0])}
    return Layout(recording.viewport[0], slots, words, recording.stimulus)


def align(recording: Recording, t: np.ndarray, points: np.ndarray, onto: Layout) -> np.ndarray:
    """[points, 2]: where the recording's points, at times `t`, fall in the other layout."""
    same_page = recording.stimulus == onto.stimulus
    by_words = same_page and len(onto.words) and len(recording.words)
    starts = np.array([layout.t for layout in recording.words]) if by_words else recording.slots.t
    layouts = np.searchsorted(starts[1:], t, side="right")
    moved = np.empty_like(points)
    for layout in np.unique(layouts):
        if by_words:
            source = _word_boxes(recording.words[layout])[: len(onto.words)]
            target = onto.words[: len(source)]
        else:
            source = recording.slots.boxes[layout]
            target = np.array([onto.slots.get(n, [np.nan] * 4) for n in recording.slots.names]).reshape(-1, 4)
        matched = ~np.isnan(source[:, 0] + target[:, 0])
        if not (same_page and onto.stimulus):
            matched &= np.abs(source[:, 1] - target[:, 1]) <= SAME_PLACE_PX
        these = layouts == layout
        if matched.any():
            moved[these] = _carry(points[these], source[matched], target[matched])
        else:
            moved[these] = points[these] * [onto.width / max(recording.viewport[0], 1), 1]
    return moved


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
    start, end, new_start, new_end = *np.hsplit(source[nearest], 2), *np.hsplit(target[nearest], 2)
    inside = np.clip(points, start, end)
    return (
        new_start + (inside - start) * (new_end - new_start) / np.maximum(end - start, 1e-3) + points - inside
    )


def _word_boxes(layout: WordLayout) -> np.ndarray:
    """Each word's first box, by its index in the text."""
    boxes = np.full((layout.word.max(initial=-1) + 1, 4), np.nan)
    boxes[layout.word[::-1]] = layout.boxes[::-1]
    return boxes
