"""The layouts in which eye trackers' programs export. A new one is a file here and a line in `LAYOUTS`."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from core.base.errors import HeedlabError
from core.recordings.eye_trackers.export import GazeExport
from core.recordings.eye_trackers.layouts import gazepoint, plain, tobii_pro_lab, tobii_studio, tobii_studio_3
from core.recordings.eye_trackers.layouts.layout import ExportLayout
from core.recordings.formats.columns import header_of
from core.recordings.formats.folder import File

# A file is read by the first of these whose columns it has.
LAYOUTS = (
    gazepoint.LAYOUT,
    tobii_pro_lab.LAYOUT,
    tobii_studio_3.LAYOUT,
    tobii_studio.LAYOUT,
    plain.LAYOUT,
)


def read_exports(paths: Sequence[Path]) -> list[GazeExport]:
    """What the files hold: one export for each time that the eye tracker was started."""
    if not paths:
        raise HeedlabError("Choose the eye tracker's file.")
    files: defaultdict[ExportLayout, list[File]] = defaultdict(list)
    for path in paths:
        if not path.is_file():
            raise HeedlabError(f"There is no file at {path}.")
        file = File.at(str(path.parent), path.name)
        files[_layout_of(file)].append(file)
    exports = [export for layout, its_files in files.items() for export in layout.read(its_files)]
    exports = [export for export in exports if len(export.fixations)]
    if not exports:
        raise HeedlabError(f"There are no fixations in {' or '.join(path.name for path in paths)}.")
    return exports


def _layout_of(file: File) -> ExportLayout:
    for layout in LAYOUTS:
        for columns in layout.known_by:
            with suppress(HeedlabError):
                header_of(file, columns)
                return layout
    try:
        header_of(file, plain.POSITION)
    except HeedlabError as error:
        makers = ", ".join(dict.fromkeys(layout.tracker for layout in LAYOUTS if layout is not plain.LAYOUT))
        raise HeedlabError(
            f"{error} It is neither an export with fixations from {makers}, nor a table with the columns "
            "start_ms, duration_ms, x and y."
        ) from error
    return plain.LAYOUT
