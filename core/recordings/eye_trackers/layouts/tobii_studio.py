"""Tobii Studio 1 and 2: a file of fixations and a file of events, each below a preamble.

Positions are screen pixels and times are milliseconds. Clicks are among the events. There is no cursor.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from core.base.cells import numbers
from core.base.errors import HeedlabError
from core.base.headers import Column
from core.recordings.eye_trackers.export import GazeExport
from core.recordings.eye_trackers.layouts.layout import ExportLayout, filled, number, read_rows, text
from core.recordings.formats.columns import header_of
from core.recordings.formats.folder import File

TRACKER = "Tobii Studio"
_TIME = Column("timestamp", number=True)
_FIXATION_NAMES = ("mapped_fixation_point_x", "mapped_fixation_point_y", "fixation_duration")
_FIXATIONS = (_TIME, *(Column(name, number=True) for name in _FIXATION_NAMES))
_EVENTS = (_TIME, Column("event"), Column("data1"), Column("data2"))
# The combined export has both in one file, with a row for each sample or event, and many empty cells.
_EITHER = (
    _TIME,
    number("fixation_index"),
    *map(number, _FIXATION_NAMES),
    *map(text, ("event", "data1", "data2")),
)


def read(files: Sequence[File]) -> Iterator[GazeExport]:
    with_fixations = [file for file in files if _FIXATION_NAMES[0] in header_of(file, _EITHER).names]
    if len(with_fixations) != 1 or len(files) > 2:
        raise HeedlabError(
            f"{TRACKER}'s files go in pairs. Give one file of fixations and its file of events."
        )
    fixations, presses = np.empty((0, 4)), np.empty((0, 3))
    for file in files:
        rows = read_rows(file, _EITHER).set_index("line")
        fixating = rows.dropna(subset=_FIXATION_NAMES).sort_values("timestamp")
        first_rows = fixating[fixating.fixation_index.isna() | ~fixating.fixation_index.duplicated()]
        fixations = np.vstack([fixations, filled(first_rows, "timestamp", *_FIXATION_NAMES)])
        # Other events have text in these two columns.
        clicks = rows[rows.event.str.casefold().str.endswith("mouseclick")]
        clicks = clicks.assign(x=numbers(clicks.data1, file.name), y=numbers(clicks.data2, file.name))
        presses = np.vstack([presses, filled(clicks, "timestamp", "x", "y")])
    yield GazeExport(TRACKER, with_fixations[0].name, fixations, presses=presses)


LAYOUT = ExportLayout(TRACKER, (_FIXATIONS, _EVENTS), read)
