"""The table of word measures, for studies with texts."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from core.base.chunks import chunks
from core.recordings.reading_times import Thresholds, reading_times, stays_of
from core.recordings.recording import Recording
from core.recordings.timeline import timeline
from core.recordings.words import word_measures
from core.results.alignment import main_layout
from core.store.recordings import load_recordings
from core.workflows.exports.extract import EXCLUDED, SHOWN, SIMULATED, WHOSE, Columns, Extract, Table
from core.workflows.readings import wordings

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
    done = 0
    for _, page, readers in wordings(extract.store, extract.study, extract.recordings):
        if readers.empty:
            continue
        words = page.prepared().words
        recordings = load_recordings(extract.store, extract.study, readers.recording, bare=True)
        measured = ((one.name, _columns(one, len(words), extract.thresholds)) for one in recordings)
        for part in chunks(measured, PART_ROWS // len(words)):
            columns = {name: np.concatenate([one[name] for _, one in part]) for name in part[0][1]}
            indexes = np.tile(np.arange(len(words)), len(part))
            rows = extract.about([name for name, _ in part], [len(words)] * len(part)).assign(
                word_index=indexes, word=pd.Categorical(words).take(indexes), **columns
            )
            yield rows.astype({"skipped": "boolean", "first_pass_regression": "boolean"})
            done += len(part)
            extract.progress(done / len(extract.recordings))


def _columns(recording: Recording, count: int, thresholds: Thresholds) -> dict[str, np.ndarray]:
    """What was measured of each of the recording's `count` words."""
    line = timeline(recording)
    measures = word_measures(recording, count, line)
    times = reading_times(stays_of(recording, count, line), count, thresholds)
    boxes, known = np.full((count, 4), np.nan), main_layout(recording).words[:count]
    boxes[: len(known)] = known.round(2)
    return {
        **{name: getattr(measures, name).round(3) for name in _MEASURES},
        **{name: getattr(times, name) for name in _TIMES},
        **dict(zip(_BOX, boxes.T, strict=True)),
        "spotlight": np.full(count, recording.spotlight is not None),
    }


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
