"""Tobii Pro Lab's data export: a row for each sample, mouse move or event, of one recording or several.

Positions are screen pixels. Times are milliseconds or microseconds, as was chosen when exporting, and only
some versions write the unit in the heading.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from core.base.headers import Column
from core.recordings.eye_trackers.export import GazeExport
from core.recordings.eye_trackers.layouts.layout import ExportLayout, filled, number, read_rows, require, text
from core.recordings.formats.folder import File

TRACKER = "Tobii Pro Lab"
# A fixation lasts about 250 ms, and the next begins soon after. So a median above this is in microseconds.
MICROSECONDS_FROM = 20_000


def _timed(*headings: str) -> tuple[str, ...]:
    """The headings, with and without each unit of time."""
    return tuple(f"{heading} {unit}".strip() for heading in headings for unit in ("", "ms", "μs", "us"))


def _placed(heading: str) -> tuple[str, ...]:
    """The heading, with and without the unit of a place on the screen."""
    return heading, f"{heading} dacs px"


_TIME = Column("time", _timed("recording timestamp"), number=True)
_COLUMNS = (
    _TIME,
    text("participant_name"),
    text("recording_name"),
    number("movement", "eye movement type index"),
    number("duration", *_timed("gaze event duration", "eye movement event duration")),
    number("x", *_placed("fixation point x")),
    number("y", *_placed("fixation point y")),
    number("mouse_x", *_placed("mouse position x")),
    number("mouse_y", *_placed("mouse position y")),
    text("event"),
    text("event_value"),
)


def read(files: Sequence[File]) -> Iterator[GazeExport]:
    for file in files:
        require(file, _COLUMNS, "movement", "duration", "x", "y")
        rows = read_rows(file, _COLUMNS).sort_values("time", kind="stable")
        for _, run in rows.groupby(["participant_name", "recording_name"]):
            fixating = run.dropna(subset=["x", "y"])  # only the rows of a fixation have its point
            fixations = filled(fixating.drop_duplicates("movement"), "time", "x", "y", "duration")
            ticks_per_ms = _ticks_per_ms(np.diff(fixations[:, 0]))
            # The mouse has a row only when it moves, so it is still there in the rows that follow.
            run[["mouse_x", "mouse_y"]] = run[["mouse_x", "mouse_y"]].ffill()
            is_press = (run.event.str.casefold() == "mouseevent") & run.event_value.str.contains("(?i)down")
            yield GazeExport(
                TRACKER,
                file.name,
                fixations=fixations / (ticks_per_ms, 1, 1, _ticks_per_ms(fixations[:, 3])),
                cursor=filled(run, "time", "mouse_x", "mouse_y") / (ticks_per_ms, 1, 1),
                presses=filled(run[is_press], "time", "mouse_x", "mouse_y") / (ticks_per_ms, 1, 1),
            )


def _ticks_per_ms(lengths: np.ndarray) -> int:
    """1000 if these lengths of fixations are in microseconds, and 1 if they are in milliseconds."""
    return 1000 if len(lengths) and np.median(lengths) > MICROSECONDS_FROM else 1


LAYOUT = ExportLayout(TRACKER, ((_TIME, Column("eye_movement_type")),), read)
