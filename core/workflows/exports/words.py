"""The table of word measures, for studies with texts."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from core.base.chunks import chunks
from core.recordings.reading import Reading, all_stays, measure_table
from core.recordings.reading_times import Thresholds, times_of_readers
from core.recordings.recording import Recording
from core.results.alignment import main_layout
from core.store.recordings import load_recordings
from core.workflows.exports.extract import EXCLUDED, SHOWN, SIMULATED, WHOSE, Columns, Extract, Table
from core.workflows.readings import Measurer, wordings

PART_ROWS = 200_000  # about how many rows are in memory at a time
_MEASURES: Columns = {
    "dwell_s": (
        "number",
        "Seconds with the pointer on it, less time moving backwards, out of focus or parked.",
    ),
    "passes": ("integer", "How often the pointer came onto it, by the same rules."),
    "selections": ("integer", "How often it was in a selection."),
    "parked_s": ("number", "Seconds left out of dwell_s, as beyond the first five of one stay."),
}
_TIMES: Columns = {
    "first_ms": (
        "integer",
        "The first stay on it, or 0. All reading times are empty in a recording in which no stay counted.",
    ),
    "first_pass_ms": ("integer", "The first stay on it if no later word had one before, or else 0."),
    "go_past_ms": ("integer", "All stays from its first pass until one on a later word; 0 if skipped."),
    "total_ms": ("integer", "All stays on it."),
    "skipped": ("boolean", "It had no first pass."),
    "regressions_in": ("integer", "Stays on it that directly followed one on a later word."),
    "regressions_out": ("integer", "Stays on it that were directly followed by one on an earlier word."),
    "first_pass_regression": ("boolean", "The reader went back from it before any stay on a later word."),
}
_BOX: Columns = {
    side: ("number", f"The {side} edge of its box on the page, where it was for longest. Empty if not known.")
    for side in ("left", "top", "right", "bottom")
}
_SPOTLIGHT: Columns = {
    "spotlight": ("boolean", "The text was sharp only at the pointer. If not, the eyes may be elsewhere.")
}


def word_tables(extract: Extract) -> Iterator[pd.DataFrame]:
    """A row for each word of each recording of a text, in parts."""
    store, study, done = extract.store, extract.study, 0
    measurer = Measurer(store, study, lambda share: None, len(extract.recordings))
    for _, page, readers in wordings(store, study, extract.recordings, measurer):
        if readers.empty:
            continue
        words = page.prepared().words
        readers, readings = measurer.readings_of(readers, len(words))
        reading_of = dict(zip(readers.recording, readings, strict=True))
        recordings = load_recordings(store, study, reading_of, bare=True)
        placed = ((recording.name, _boxes(recording, len(words))) for recording in recordings)
        for part in chunks(placed, PART_ROWS // len(words)):
            names, boxes = zip(*part, strict=True)
            indexes = np.tile(np.arange(len(words)), len(part))
            rows = extract.about(names, [len(words)] * len(part)).assign(
                word_index=indexes,
                word=pd.Categorical(words).take(indexes),
                **_measured([reading_of[name] for name in names], len(words), extract.thresholds),
                **dict(zip(_BOX, np.concatenate(boxes).T, strict=True)),
            )
            yield rows.astype({"skipped": "boolean", "first_pass_regression": "boolean"})
            done += len(part)
            extract.progress(done / len(extract.recordings))


def _measured(readings: list[Reading], count: int, thresholds: Thresholds) -> dict[str, np.ndarray]:
    """What was measured of each of the text's `count` words, for one reader after another."""
    times = times_of_readers(*all_stays(readings), len(readings), np.arange(count), thresholds)
    return {
        **{name: measure_table(readings, name, count).ravel().astype(float).round(3) for name in _MEASURES},
        **{name: getattr(times, name).ravel() for name in _TIMES},
        "spotlight": np.repeat([reading.under_spotlight for reading in readings], count),
    }


def _boxes(recording: Recording, count: int) -> np.ndarray:
    """[count, 4]: where each word stood for longest, or NaN."""
    boxes, known = np.full((count, 4), np.nan), main_layout(recording).words[:count]
    boxes[: len(known)] = known.round(2)
    return boxes


WORDS = Table(
    "One tracked word of a text in one recording.",
    {
        **WHOSE,
        **SHOWN,
        "word_index": ("integer", "The word's place in the tracked text, from 0."),
        "word": ("text", "The word as written. In an imported passage, … if no pointer met it."),
        **_MEASURES,
        **EXCLUDED,
        **SIMULATED,
        **_TIMES,
        **_BOX,
        **_SPOTLIGHT,
    },
    word_tables,
    optional=True,
)
