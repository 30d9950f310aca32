"""Heedlab's ranking: the text's own, plus what readers singled out, as far as they did.

The text's part runs from 0 to 1. A reader adds only what stands out from their own way of reading, so a still
reader adds nothing and one who traces every word at an even pace next to nothing. The constants are set by
judgement: no public data holds both cursor traces and readers' keywords.

Under a spotlight the pointer goes over every word. There dwell is a word's total reading time beyond what its
length and frequency predict, and passes are the moves back to it.
"""

import numpy as np

from core.keywords.candidates import Candidates, Weights
from core.keywords.document import Unit
from core.keywords.expected import expected_ms
from core.keywords.methods import fitted
from core.keywords.readings import Readings

MOST_POINTS = {"dwell": 1.5, "passes": 0.3, "selections": 2.0}  # that one reader can add to a term
ORDINARY_PACE_S = 0.04  # a character, which is about 250 words a minute
PACE_WORDS = 15  # with fewer words read, a reader's own pace is not known
SLACK = 1.5  # dwell counts beyond this many times what the pace predicts
GLANCE_S = 0.1  # a word crossed faster was only on the way
STRONG_DWELL_S, STRONG_PASSES = 1.0, 2.0  # this much beyond the usual earns about two thirds of the most


def weigh(readings: Readings, unit: Unit, together: bool) -> Weights:
    """A ranking for each reader, or one for all of them `together`."""
    document, moved = readings.document, readings.moved
    scores = fitted.weigh(document, unit)
    candidates = (
        Candidates.plain(document, unit) if unit == "word" else Candidates.best_phrases(document, scores)
    )

    dwell_s, passes = readings.dwell_s[moved], readings.passes[moved]
    expected_s = SLACK * _pace(dwell_s, readings.lengths)[:, None] * readings.lengths
    extra_dwell_s = np.maximum(dwell_s - expected_s, 0)
    usual_passes = passes.sum(axis=1, keepdims=True) / max(len(readings.lengths), 1)
    extra_passes = np.maximum(passes * (dwell_s >= GLANCE_S) - usual_passes, 0)
    if (rows := readings.under_spotlight[moved]).any():
        in_spotlight = _beyond_expected(readings.only(readings.under_spotlight))
        extra_dwell_s[rows], extra_passes[rows] = (
            extra[moved[readings.under_spotlight]] for extra in in_spotlight
        )
    evidence = {
        "dwell": 1 - np.exp(-candidates.total(extra_dwell_s) / STRONG_DWELL_S),
        "passes": 1 - np.exp(-candidates.total(extra_passes) / STRONG_PASSES),
        "selections": np.minimum(candidates.total(readings.picked[moved]), 1),
    }
    parts = {name: np.zeros((len(readings), len(candidates.terms))) for name in evidence}
    for name, found in evidence.items():
        parts[name][moved] = MOST_POINTS[name] * found
    if together:
        parts = pooled(parts, moved.sum())
    text = np.broadcast_to([scores[term] for term in candidates.terms], parts["dwell"].shape)
    return Weights(candidates.terms, {"text": text} | parts)


def pooled(parts: dict[str, np.ndarray], movers: int) -> dict[str, np.ndarray]:
    """What all readers add together. The n readers who moved count as 2n / (n + 1) times their mean."""
    return {name: 2 / (movers + 1) * parts[name].sum(axis=0, keepdims=True) for name in MOST_POINTS}


def _beyond_expected(readings: Readings) -> tuple[np.ndarray, np.ndarray]:
    """For readers under a spotlight: the seconds on each word beyond the usual, and the moves back to it."""
    times = readings.times()
    total_ms = np.nan_to_num(times.total_ms)
    extra_ms = total_ms - SLACK * expected_ms(readings.document, total_ms)
    is_judged = ~np.isnan(extra_ms)
    return np.fmax(extra_ms, 0) / 1000, np.where(is_judged, times.regressions_in, 0)


def _pace(dwell_s: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Each reader's median seconds a character, if that is slower than ordinary reading."""
    words_read = np.count_nonzero(dwell_s > 0, axis=1)
    known = np.flatnonzero(words_read >= PACE_WORDS)
    fastest_first = np.sort(dwell_s[known] / lengths, axis=1)
    median = fastest_first[np.arange(len(known)), -1 - words_read[known] // 2]
    pace = np.full(len(dwell_s), ORDINARY_PACE_S)
    pace[known] = np.maximum(median, ORDINARY_PACE_S)
    return pace
