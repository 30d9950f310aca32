"""The table of word measures, for studies with texts."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from core.base.chunks import chunks
from core.recordings.words import word_measures
from core.store.recordings import load_recordings
from core.workflows.exports.extract import EXCLUDED, SHOWN, WHOSE, Columns, Extract, Table

PART_ROWS = 200_000
_MEASURES: Columns = {
    "dwell_s": (
        "number",
        "Seconds with the pointer on it, less time moving backwards, out of focus or parked.",
    ),
    "passes": ("integer", "How often the pointer came onto it, by the same rules."),
    "selections": ("integer", "How often it was in a selection."),
    "parked_s": ("number", "Seconds left out of dwell_s, as beyond the first five of one stay."),
}


def word_tables(extract: Extract) -> Iterator[pd.DataFrame]:
    """A row for each word of each recording of a text, in parts."""
    from core.workflows.readings import wordings

    done = 0
    for _, page, readers in wordings(extract.store, extract.study, extract.recordings):
        if readers.empty:
            continue
        words = page.prepared().words
        recordings = load_recordings(extract.store, extract.study, readers.recording, bare=True)
        measured = ((recording.name, word_measures(recording, len(words))) for recording in recordings)
        for part in chunks(measured, PART_ROWS // len(words)):
            yield extract.about([name for name, _ in part], [len(words)] * len(part)).assign(
                word_index=np.tile(np.arange(len(words)), len(part)),
                word=pd.Categorical(words).take(np.tile(np.arange(len(words)), len(part))),
                **{m: np.concatenate([getattr(one, m) for _, one in part]).round(3) for m in _MEASURES},
            )
            done += len(part)
            extract.progress(done / len(extract.recordings))


WORDS = Table(
    "One tracked word of a text in one recording.",
    {
        **WHOSE,
        **SHOWN,
        "word_index": ("integer", "The word's place in the tracked text, from 0."),
        "word": ("text", "The word as written."),
        **_MEASURES,
        **EXCLUDED,
    },
    word_tables,
    optional=True,
)
