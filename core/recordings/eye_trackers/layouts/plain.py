"""A plain table with a row for each fixation, and perhaps where the cursor was when it began."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.base.errors import HeedlabError
from core.base.headers import Column
from core.recordings.eye_trackers.export import GazeExport
from core.recordings.eye_trackers.layouts.layout import ExportLayout, filled, number, read_rows, text
from core.recordings.formats.folder import File

TRACKER = "Table of fixations"
LARGEST_SHARE = 2  # positions that are mostly below this are shares of the screen, and not pixels
POSITION = tuple(
    Column(axis, (f"{axis} px", f"fixation {axis}", f"gaze {axis}", f"fpog{axis}"), number=True)
    for axis in "xy"
)
_COLUMNS = (
    *POSITION,
    text("participant", "subject"),
    number("start_ms", "t ms", "time ms", "onset ms", "start", "start time", "onset", "timestamp", "time"),
    number("start_s", "time s", "onset s"),
    number("duration_ms", "duration", "fixation duration", "fpogd"),
    number("duration_s"),
    number("end_ms", "end", "end time"),
    number("end_s"),
    number("cursor_x", "mouse x"),
    number("cursor_y", "mouse y"),
)


def read(files: Sequence[File]) -> Iterator[GazeExport]:
    for file in files:
        rows = read_rows(file, _COLUMNS)
        for name in ("start", "duration", "end"):
            rows[name] = rows[f"{name}_ms"].fillna(rows[f"{name}_s"] * 1000)
        rows["duration"] = rows.duration.fillna(rows.end - rows.start)
        for name in ("start", "duration"):
            if len(lines := rows.line[rows[name].isna()]):
                raise HeedlabError(
                    f"{file.name}, line {lines.iloc[0]}: the fixation has no {name}. "
                    f"Give it in a column called {name}_ms or {name}_s."
                )
        for _, run in rows.groupby("participant"):
            fixations = filled(run, "start", "x", "y", "duration")
            in_pixels = bool(np.median(np.abs(fixations[:, 1:3])) > LARGEST_SHARE)
            cursor = filled(run, "start", "cursor_x", "cursor_y")
            yield GazeExport(TRACKER, file.name, fixations, cursor, in_pixels=in_pixels)


LAYOUT = ExportLayout(TRACKER, (POSITION,), read)
