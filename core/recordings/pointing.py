"""Which word of a text the pointer was on, over time."""

from typing import NamedTuple

import numpy as np

from core.recordings.recording import Kind, Recording, WordLayout
from core.recordings.timeline import Timeline

BETWEEN_LINES_PX = 6  # how far above or below a line the pointer still points at it
TOOLBAR = "body/footer"  # the reading page's bar with the clock and Finish, which covers the text
_MAX_BANDS = 12  # that one box lies in; this bounds the work on a page with a few very tall boxes
_BAND_PX = 2.0**24  # wider than any page, so that bands laid end to end never overlap


class Pointing(NamedTuple):
    """Columns of equal length. Each row holds from its time until the next."""

    t: np.ndarray
    row: np.ndarray  # of the recording's timeline
    word: np.ndarray  # -1 where the pointer was on none
    box: np.ndarray  # which of the layout's boxes it was on


def words_pointed_at(recording: Recording, line: Timeline, count: int) -> Pointing:
    """Which of a text's `count` words was under the pointer, over time. `line` is the recording's."""
    t, row = line.t, np.arange(len(line.t))
    if passage := recording.passage:
        word = np.append(-1, passage.word)[np.searchsorted(passage.t, t, side="right")]
        return Pointing(t, row, np.where(word < count, word, -1), word)
    changes = np.array([layout.t for layout in recording.words[1:]], line.t.dtype)
    covered = np.array(recording.word_covered, line.t.dtype).ravel()  # starts and ends, by turns
    if len(between := np.concatenate((changes, covered))):
        t = np.union1d(t, between[between < t[-1]])
        row = line.rows_at(t)
    word, box = _words_under(recording, np.searchsorted(t, changes), line.cursor[row])
    is_covered = np.searchsorted(covered, t, side="right") % 2 == 1
    word[(word >= count) | is_covered | _on_toolbar(recording, t)] = -1
    return Pointing(t, row, word, box)


def _words_under(recording: Recording, cuts: np.ndarray, cursor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the word under the cursor, or -1, and its box. `cuts` are the rows of new layouts."""
    word, box = np.full(len(cursor), -1), np.full(len(cursor), -1)
    for layout, start, end in zip(recording.words, [0, *cuts], [*cuts, len(cursor)], strict=False):
        if start < end and len(layout.word):
            box[start:end] = found = _boxes_under(layout, cursor[start:end, 0], cursor[start:end, 1])
            word[start:end] = np.where(found >= 0, layout.word[found], -1)
    return word, box


def _boxes_under(layout: WordLayout, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each position, the index of the layout's box that it is on, or -1.

    The page is cut into bands at every box's top and bottom. The bands are laid end to end, so that one
    binary search finds the nearest box to the left of each position.
    """
    left, top, right, bottom = layout.boxes.T
    edges = np.unique(np.concatenate((top, bottom)))
    first = np.searchsorted(edges, top, side="right")
    bands = np.clip(np.searchsorted(edges, bottom, side="right") - first, 1, _MAX_BANDS)
    box = np.repeat(np.arange(len(left)), bands)
    band = np.repeat(first - np.cumsum(bands) + bands, bands) + np.arange(len(box))
    keys = band * _BAND_PX + left[box]
    order = np.argsort(keys, kind="stable")

    at = np.searchsorted(edges, y, side="right")
    # A position in a band with no box moves to the band above or below, if that is near enough.
    between = np.bincount(band, minlength=len(edges) + 1)[at] == 0
    bounds = np.concatenate(([-np.inf], edges, [np.inf]))
    below, above = y - bounds[at], bounds[at + 1] - y
    at += (between & (np.minimum(below, above) <= BETWEEN_LINES_PX)) * np.where(below <= above, -1, 1)
    nearest = order[np.searchsorted(keys[order], at * _BAND_PX + x, side="right") - 1]
    found = box[nearest]
    return np.where((band[nearest] == at) & (left[found] <= x) & (x < right[found]), found, -1)


def _on_toolbar(recording: Recording, t: np.ndarray) -> np.ndarray:
    """At each time, whether the element that the pointer last entered is the toolbar."""
    events = recording.events
    hovers = events.kind == Kind.HOVER.value
    covering = np.array([target.startswith(TOOLBAR) for target in events.targets] + [False])
    return np.append(False, covering[events.target[hovers]])[np.searchsorted(events.t[hovers], t, "right")]
