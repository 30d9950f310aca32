"""Dwell, passes and selections for each word of a text (He and Takaku, section 3.1).

Time on a word counts while someone is at the page, from when the reader moves the pointer onto the word
until it leaves. It does not count while the pointer travels against the direction of reading.
One stay counts for five seconds at most, since a pointer that rests longer has probably been put aside.
"""

from dataclasses import dataclass

import numpy as np

from core.recordings.pointing import words_pointed_at
from core.recordings.recording import Kind, Recording
from core.recordings.timeline import Timeline, timeline

REST_MS, REST_PX = 600, 4  # a pointer that stays this long in so small a square has stopped going backwards
PARKED_MS, PARKED_PX = 5000, 12  # one that stays this long has been put aside, and counts no further
WRAPPED_FROM_LINES = 1.5  # a word's box that is taller than this goes on in the next line
SHORT_SELECTION = 4  # words; a longer selection says less of each of them


@dataclass(frozen=True, eq=False)
class WordMeasures:
    """The measures of pointing at a text, each with a value for every word."""

    dwell_s: np.ndarray
    passes: np.ndarray
    selections: np.ndarray
    picked: np.ndarray  # selections, where one of a long run of words counts for little
    parked_s: np.ndarray  # the time beyond the cap on a stay, and the passes of a trembling parked pointer
    parked_passes: np.ndarray


def word_measures(recording: Recording, count: int, line: Timeline | None = None) -> WordMeasures:
    """The measures of a text that has `count` words. Pass `line` if the timeline is already at hand."""
    line = line or timeline(recording)
    t, row, word, box = words_pointed_at(recording, line, count)
    ms = np.diff(t, append=t[-1]) * line.present[row]
    cursor = line.cursor[row]

    began = np.append(True, word[1:] != word[:-1])
    visit = np.cumsum(began)
    move, forward = _last_moves(recording, line, t)
    # A word that scrolls or reflows under a still pointer was not pointed at.
    pointed = (word >= 0) & line.present[row] & (move >= t[began][visit - 1])
    in_window = cursor - line.scroll[row]
    counted = pointed & (forward | _steady(ms, in_window, REST_MS, REST_PX))
    stay = _stays(ms, in_window, began)
    counted_ms = ms * counted
    kept_ms = _within_cap(counted_ms, stay)
    # A parked pointer that trembles on the edge between two words passes each of them once.
    stay_and_word = np.where(counted, stay * count + word, -1)
    _, first_rows, group = np.unique(stay_and_word, return_index=True, return_inverse=True)
    is_first_visit = visit == visit[first_rows][group]

    def passes(rows: np.ndarray) -> np.ndarray:
        words, visits, boxes = word[rows], visit[rows], box[rows]
        # Going on to the rest of a word, on the next line, is the same pass.
        again = (visits[1:] != visits[:-1]) & ((words[1:] != words[:-1]) | (boxes[1:] <= boxes[:-1]))
        return np.bincount(np.append(words[:1], words[1:][again]), minlength=count)

    kept_passes = passes(counted & is_first_visit)
    selections, picked = _selections(recording, count)
    return WordMeasures(
        dwell_s=np.bincount(word[counted], kept_ms[counted], count) / 1000,
        passes=kept_passes,
        selections=selections,
        picked=picked,
        parked_s=np.bincount(word[counted], (counted_ms - kept_ms)[counted], count) / 1000,
        parked_passes=np.maximum(passes(counted) - kept_passes, 0),
    )


def _stays(ms: np.ndarray, in_window: np.ndarray, visit_began: np.ndarray) -> np.ndarray:
    """For each row, the number of its stay. That is one visit to a word, or all those of a parked pointer."""
    parked = _steady(ms, in_window, PARKED_MS, PARKED_PX)
    stays_near = (np.abs(np.diff(in_window, axis=0)) <= PARKED_PX).all(axis=1)
    still_parked = np.append(False, parked[1:] & parked[:-1] & stays_near)
    return np.cumsum(visit_began & ~still_parked)


def _within_cap(ms: np.ndarray, stay: np.ndarray) -> np.ndarray:
    """The part of each row's time that lies within the first PARKED_MS of its stay."""
    before = np.cumsum(ms) - ms
    earlier_in_stay = before - before[np.searchsorted(stay, stay)]
    return np.clip(PARKED_MS - earlier_in_stay, 0, ms)


def _last_moves(recording: Recording, line: Timeline, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """At each time, when the reader last moved the pointer (-1 if never), and whether that was onwards."""
    events = recording.events
    moves = events.kind == Kind.MOVE.value
    times = events.t[moves]
    if not len(times):
        return np.full(len(t), -1), np.zeros(len(t), bool)
    scroll = line.scroll[line.rows_at(times)]
    dx, dy = np.diff(events.x[moves] - scroll[:, 0]), np.diff(events.y[moves] - scroll[:, 1])
    # Browsers repeat a still pointer's place after scrolling, to within a pixel.
    real = (dx != 0) | (np.abs(dy) > 1)
    onward = dx[real] * _reading_direction(recording) >= 0
    # The first move has no direction of its own, so it takes that of the second.
    forward = np.concatenate(([False], onward[:1] if len(onward) else [True], onward))
    times = np.concatenate(([-1], times[:1], times[1:][real]))
    last = np.searchsorted(times, t, side="right") - 1
    return times[last], forward[last]


def _reading_direction(recording: Recording) -> int:
    """1, or -1 for a script such as Arabic, in which most words stand to the left of the one before."""
    if not recording.words:
        return 1
    left, top = recording.words[0].boxes[:, :2].T
    return -1 if np.sign(np.diff(left))[np.diff(top) == 0].sum() < 0 else 1


def _steady(ms: np.ndarray, xy: np.ndarray, least_ms: int, px: int) -> np.ndarray:
    """Which rows lie in a stretch of `least_ms` in which the pointer kept within a square of side `px`."""
    ends = np.cumsum(ms)
    last = np.searchsorted(ends, ends - ms + least_ms)
    starts = np.flatnonzero((last < len(ms)) & (ms > 0))
    for axis in xy.T:
        starts = starts[np.abs(axis[last[starts]] - axis[starts]) <= px]
    if len(starts):
        ranges = np.column_stack((starts, last[starts] + 1)).ravel()
        padded = np.concatenate((xy, xy[-1:]))
        extent = np.maximum.reduceat(padded, ranges)[::2] - np.minimum.reduceat(padded, ranges)[::2]
        starts = starts[(extent <= px).all(axis=1)]
    reach = np.full(len(ms), -1)
    reach[starts] = last[starts]
    return np.maximum.accumulate(reach) >= np.arange(len(ms))


def _selections(recording: Recording, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each word, how often it was selected, and the same with long selections counting for little."""
    events = recording.events
    selects = (events.kind == Kind.SELECT.value) & np.isfinite(events.x + events.y)
    start = np.clip(np.minimum(events.x[selects], events.y[selects]), 0, count).astype(int)
    end = np.clip(np.maximum(events.x[selects], events.y[selects]) + 1, 0, count).astype(int)

    def spread(weights: np.ndarray | None) -> np.ndarray:
        return np.cumsum(np.bincount(start, weights, count + 1) - np.bincount(end, weights, count + 1))[:-1]

    focus = (SHORT_SELECTION / np.maximum(end - start, SHORT_SELECTION)) ** 2
    return spread(None), spread(focus).round(9).astype(float)
