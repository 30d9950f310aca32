"""The long format of mousetrap (Kieslich and Henninger), for its `mt_import_long` with no arguments."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from core.workflows.exports.extract import EXCLUDED, SHOWN, SIMULATED, SPOTLIGHT, WHOSE, Extract, Sink, Table
from core.workflows.exports.tidy import columns_of, typed_parts, write_csv


def _positions(extract: Extract) -> Iterator[pd.DataFrame]:
    for part in extract.parts():
        rows = []
        for recording in part:
            events = recording.events
            at = np.flatnonzero(events.is_pointer)
            at = at[np.diff(events.t[at], append=np.inf) > 0]  # mousetrap interpolates, so one row a moment
            rows.append((np.arange(1, len(at) + 1), events.t[at], events.x[at], events.y[at]))
        frame = extract.about([recording.name for recording in part], [len(order) for order, *_ in rows])
        order, t, x, y = (np.concatenate(column) for column in zip(*rows, strict=True))
        yield frame.assign(mt_id=frame.recording, mt_seq=order, timestamps=t, xpos=x, ypos=y)


POSITIONS = Table(
    "The pointer's position at one moment.",
    {
        "mt_id": WHOSE["recording"],
        "mt_seq": ("integer", "The row's number in its recording, from 1."),
        "timestamps": ("integer", "Milliseconds from the recording's start."),
        "xpos": ("number", "CSS pixels from the page's left."),
        "ypos": ("number", "CSS pixels from the page's top."),
        "participant": WHOSE["participant"],
        **SHOWN,
        **EXCLUDED,
        **SIMULATED,
        **SPOTLIGHT,
    },
    _positions,
)


def write(extract: Extract, sink: Sink) -> None:
    with sink("mousetrap.csv") as file:
        write_csv(file, columns_of(extract, POSITIONS), typed_parts(extract, POSITIONS))
