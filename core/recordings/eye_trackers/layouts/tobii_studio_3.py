"""Tobii Studio 3: one file with a row for each sample or event, which may hold several recordings.

Times are milliseconds. ADCSpx is pixels on the screen, and MCSpx is pixels on whatever Studio showed.
"""

from collections.abc import Iterator, Sequence

from core.base.headers import Column
from core.recordings.eye_trackers.export import GazeExport
from core.recordings.eye_trackers.layouts.layout import ExportLayout, filled, number, read_rows, require, text
from core.recordings.formats.folder import File

TRACKER = "Tobii Studio"
_TIME = Column("time", ("recording timestamp",), number=True)
_COLUMNS = (
    _TIME,
    text("participant_name"),
    text("recording_name"),
    number("fixation_index"),
    number("duration", "gaze event duration"),
    number("x", "fixation point x mcspx"),
    number("y", "fixation point y mcspx"),
    number("media_x", "media pos x adcspx"),
    number("media_y", "media pos y adcspx"),
    number("click_x", "mouse event x adcspx"),
    number("click_y", "mouse event y adcspx"),
)


def read(files: Sequence[File]) -> Iterator[GazeExport]:
    for file in files:
        require(file, _COLUMNS, "duration", "x", "y")
        rows = read_rows(file, _COLUMNS).sort_values("time")
        rows["x"] += rows.media_x.fillna(0)
        rows["y"] += rows.media_y.fillna(0)
        for _, run in rows.groupby(["participant_name", "recording_name"]):
            first_rows = run.dropna(subset=["fixation_index", "x", "y"]).drop_duplicates("fixation_index")
            yield GazeExport(
                TRACKER,
                file.name,
                fixations=filled(first_rows, "time", "x", "y", "duration"),
                presses=filled(run, "time", "click_x", "click_y"),
            )


LAYOUT = ExportLayout(TRACKER, ((_TIME, Column("fixation_index")),), read)
