"""The standard measures of reading research, from the pointer's stays on the words of a text.

The rules are those of Mouse Tracking for Reading (Wilcox, Ding, Sachan and Jäger, 2024), where a stay plays
the part that a fixation plays in eye tracking.
"""

from dataclasses import dataclass, replace

import numpy as np

from core.base.errors import HeedlabError
from core.recordings.pointing import words_pointed_at
from core.recordings.recording import Recording, WordLayout
from core.recordings.spotlight import spot_path
from core.recordings.timeline import Timeline, timeline

WIDEST_SPACE_LINES = 1.5  # a wider gap after a word, in heights of its box, parts columns and not words


@dataclass(frozen=True)
class Thresholds:
    """Which stays count. The defaults are MoTR's."""

    shortest_ms: float = 160  # a stay must be longer than this
    longest_ms: float = 4000  # and shorter than this
    opening_words: int = 4  # reading begins when the pointer is first on one of these; with 0, at once

    def __post_init__(self) -> None:
        if not 0 <= self.shortest_ms < self.longest_ms:
            raise HeedlabError(
                f"The shortest stay ({self.shortest_ms:g} ms) must be 0 or more, "
                f"and less than the longest ({self.longest_ms:g} ms)."
            )
        if not self.opening_words >= 0:
            raise HeedlabError("The number of opening words must be 0 or more.")

    def __str__(self) -> str:
        rule = f"A stay counts if it is over {self.shortest_ms:g} ms and under {self.longest_ms:g} ms"
        if not self.opening_words:
            return f"{rule}."
        return f"{rule}, once the pointer has been on one of the first {self.opening_words} words."


DEFAULT_THRESHOLDS = Thresholds()


@dataclass(frozen=True, eq=False)
class Stays:
    """Each unbroken stretch that the pointer spent on one word, in order, however short or long."""

    word: np.ndarray  # the word's index in the text
    ms: np.ndarray
    under_spotlight: bool = False

    def counted(self, thresholds: Thresholds) -> "Stays":
        """The stays that count as reading."""
        counts = (thresholds.shortest_ms < self.ms) & (self.ms < thresholds.longest_ms)
        if thresholds.opening_words:
            counts &= np.logical_or.accumulate(self.word < thresholds.opening_words)
        return replace(self, word=self.word[counts], ms=self.ms[counts])


@dataclass(frozen=True, eq=False)
class ReadingTimes:
    """The measures of reading, each with a value for every word.

    A time is 0 where there was no such stay. Everything is NaN if no stay in the whole text counted.
    """

    first_ms: np.ndarray  # the first stay on it, whenever that came
    first_pass_ms: np.ndarray  # from first coming to it until leaving it, unless a later word came first
    go_past_ms: np.ndarray  # from that first pass until a later word, with all rereading of earlier ones
    total_ms: np.ndarray
    skipped: np.ndarray  # 1 if it had no first pass
    regressions_in: np.ndarray  # moves to it from a later word
    regressions_out: np.ndarray  # moves from it to an earlier word
    first_pass_regression: np.ndarray  # 1 if such a move came before any later word was read


MEASURES = tuple(ReadingTimes.__dataclass_fields__)
# A mean of these leaves out the zeros, as is usual: they say that a word was not read, and not how fast.
ZERO_IF_UNREAD = ("first_ms", "first_pass_ms", "go_past_ms")


def stays_of(recording: Recording, count: int, line: Timeline | None = None) -> Stays:
    """The stays on a text of `count` words. One that the recording's end cut short has no known length."""
    if recording.passage:
        t, word = recording.passage.t, recording.passage.word
    else:
        line = line or timeline(recording)
        if recording.spotlight:  # it stays on a word that was clicked or tapped, wherever the pointer goes
            line = replace(line, cursor=spot_path(recording, line))
        spaced = replace(recording, words=tuple(map(_with_spaces, recording.words)))
        t, row, word, _ = words_pointed_at(spaced, line, count)
        word = np.where(line.focused[row], word, -1)
    starts = np.flatnonzero(np.diff(word, prepend=-1))
    words, ms = word[starts[:-1]], np.diff(t[starts])
    on_text = (words >= 0) & (words < count)
    return Stays(words[on_text], ms[on_text], recording.spotlight is not None)


def region_times(stays: Stays, first_word: np.ndarray, thresholds: Thresholds) -> ReadingTimes:
    """The measures of a text in which some runs of words count as one region, measured at its first word.

    `first_word` has, for each word, the index of the first word of its region, or else its own.
    """
    count, counted = len(first_word), stays.counted(thresholds)
    if not len(counted.word):
        return ReadingTimes(*np.full((len(MEASURES), count), np.nan))
    region, ms = first_word[counted.word], counted.ms

    def add_up(places: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.bincount(places, values, count).astype(float, copy=False)  # no places give integers

    is_first = np.zeros(len(region), bool)
    is_first[np.unique(region, return_index=True)[1]] = True
    furthest = np.maximum.accumulate(region)
    is_new_ground = np.diff(furthest, prepend=-1) > 0
    # Between two stays in a row on the same word the pointer left it, which ends a pass.
    begins_pass = (np.diff(region, prepend=-1) != 0) | (np.diff(counted.word, prepend=-1) == 0)
    in_first_pass = is_new_ground[begins_pass][np.cumsum(begins_pass) - 1]
    goes_back = np.diff(region) < 0
    goes_back_from_furthest = goes_back & (region == furthest)[:-1]
    return ReadingTimes(
        first_ms=add_up(region, ms * is_first),
        first_pass_ms=add_up(region, ms * in_first_pass),
        go_past_ms=add_up(furthest, ms),
        total_ms=add_up(region, ms),
        skipped=1 - add_up(region, is_new_ground),
        regressions_in=add_up(region[1:], goes_back),
        regressions_out=add_up(region[:-1], goes_back),
        first_pass_regression=np.minimum(add_up(region[:-1], goes_back_from_furthest), 1),
    )


def times_of_readers(
    reader: np.ndarray, stays: Stays, readers: int, first_word: np.ndarray, thresholds: Thresholds
) -> ReadingTimes:
    """The measures of many readers at once, each as [readers, words]. See `region_times` for `first_word`.

    `stays` are those of one reader after another, and `reader` has the number of each one's reader.
    """
    count = len(first_word)
    if thresholds.opening_words:
        last_to_begin = np.maximum.accumulate(np.where(stays.word < thresholds.opening_words, reader, -1))
        has_begun = last_to_begin == reader
        reader, stays = reader[has_begun], Stays(stays.word[has_begun], stays.ms[has_begun])
    # With a copy of the text for each reader, end to end, they are like one who reads on and never goes back.
    as_one = Stays(reader * count + stays.word, stays.ms)
    regions = (np.arange(readers)[:, None] * count + first_word).ravel()
    times = region_times(as_one, regions, replace(thresholds, opening_words=0))
    tables = ReadingTimes(*(getattr(times, name).reshape(readers, count) for name in MEASURES))
    has_no_stay = ~(tables.total_ms > 0).any(axis=1)
    for name in MEASURES:
        getattr(tables, name)[has_no_stay] = np.nan
    return tables


def mean_times(times: ReadingTimes) -> dict[str, np.ndarray]:
    """From measures of [readers, words], each one's mean for each word. It is NaN where nobody has one."""
    means = {}
    for name in MEASURES:
        values = getattr(times, name)
        readers = np.count_nonzero(values > 0 if name in ZERO_IF_UNREAD else ~np.isnan(values), axis=0)
        means[name] = np.nansum(values, axis=0) / np.where(readers, readers, np.nan)
    return means


def _with_spaces(layout: WordLayout) -> WordLayout:
    """The layout with each box stretched over the punctuation and the space before the next on its line."""
    boxes = layout.boxes.copy()
    left, top, right, bottom = layout.boxes.T
    same_line = np.abs(np.diff(top)) < (bottom - top)[:-1] / 2
    widest = WIDEST_SPACE_LINES * (bottom - top)[:-1]

    def filling(gap: np.ndarray) -> np.ndarray:
        return np.where(same_line & (gap > 0) & (gap <= widest), gap, 0)

    boxes[:-1, 2] += filling(left[1:] - right[:-1])  # the next word stands to the right
    boxes[:-1, 0] -= filling(left[:-1] - right[1:])  # or to the left, as in Arabic
    return replace(layout, boxes=boxes)
