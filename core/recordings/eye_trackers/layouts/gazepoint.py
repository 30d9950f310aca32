"""Gazepoint Analysis: the file of all gaze, or the file of fixations, which keeps the last row of each.

Positions are shares of the screen and times are seconds. Every row has the cursor.
"""

from collections.abc import Iterator, Sequence

from core.base.headers import Column
from core.recordings.eye_trackers.export import GazeExport
from core.recordings.eye_trackers.layouts.layout import ExportLayout, filled, number, read_rows
from core.recordings.formats.columns import header_of
from core.recordings.formats.folder import File

TRACKER = "Gazepoint"
LEFT_BUTTON_DOWN, RIGHT_BUTTON_DOWN = 1, 2  # in the column CS
_FIXATION = tuple(Column(name, number=True) for name in ("fpogs", "fpogx", "fpogy", "fpogd"))
_OTHERS = (number("fpogv"), number("cx"), number("cy"), number("cs"), number("media_id"))


def read(files: Sequence[File]) -> Iterator[GazeExport]:
    for file in files:
        # The clock's heading holds the date, as in TIME(2022/09/19 13:34:49.156).
        dated = [name for name in header_of(file, _FIXATION).names if name.startswith("time_")]
        rows = read_rows(file, (*_FIXATION, number("time", *dated), *_OTHERS))
        rows["time"] = rows.time.fillna(rows.fpogs + rows.fpogd)
        rows[["time", "fpogs", "fpogd"]] *= 1000
        # The clock starts again with each item that Gazepoint shows.
        for _, run in rows.groupby("media_id", dropna=False):
            # A fixation grows from row to row, so its last valid row has its place and its whole duration.
            whole = run[run.fpogv != 0].sort_values("fpogd").drop_duplicates("fpogs", keep="last")
            pressed = run[run.cs.isin((LEFT_BUTTON_DOWN, RIGHT_BUTTON_DOWN))]
            yield GazeExport(
                TRACKER,
                file.name,
                fixations=filled(whole, "fpogs", "fpogx", "fpogy", "fpogd"),
                cursor=filled(run, "time", "cx", "cy"),
                presses=filled(pressed, "time", "cx", "cy"),
                in_pixels=False,
            )


LAYOUT = ExportLayout(TRACKER, (_FIXATION,), read)
