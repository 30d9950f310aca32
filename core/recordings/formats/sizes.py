"""The sizes of a recording's window and page: from the XML beside its log, or else assumed."""

import re

import numpy as np

from core.base.errors import HeedlabError
from core.base.tables import plain_text
from core.recordings.formats.folder import File
from core.recordings.recording import Events, Kind

Size = tuple[float, float]  # width and height, in CSS pixels
MAX_PIXELS = 1e7  # no page is larger
ASSUMED_VIEWPORT = (1366.0, 768.0)
ASSUMED_NOTE = "The window's size is not given, so {:.0f} x {:.0f} is assumed.".format(*ASSUMED_VIEWPORT)
_SIZE = re.compile(r"<(screen|window|document)>\s*([^<]*?)\s*</")
_TASK = re.compile(r"<task>\s*([^<]*?)\s*</")


def as_size(width: float, height: float) -> Size | None:
    """The size, or None if no window or page could have it. Loggers write 0 for one that they do not know."""
    return (width, height) if 0 < width < MAX_PIXELS and 0 < height < MAX_PIXELS else None


def read_metadata(file: File | None) -> tuple[dict[str, Size], str]:
    """The sizes (`screen`, `window`, `document`) and the task in a log's XML.

    evtrack escapes neither the browser's name nor the task, so these files need not be well-formed.
    """
    if file is None:
        return {}, ""
    text = plain_text(file.read()).decode()
    if "</data>" not in text:
        last_line = text.count("\n") + 1
        raise HeedlabError(f"{file.name}, line {last_line}: the file ends before </data>.")
    sizes = {}
    for found in _SIZE.finditer(text):
        width, _, height = found[2].lower().partition("x")
        try:
            size = as_size(float(width or 0), float(height or 0))
        except ValueError:
            line = text.count("\n", 0, found.start()) + 1
            raise HeedlabError(
                f"{file.name}, line {line}: '{found[2][:60]}' is not a size such as 1366x768."
            ) from None
        if size:
            sizes[found[1]] = size
    task = _TASK.search(text)
    return sizes, task[1] if task else ""


def page_and_viewport(
    events: Events, page: Size | None, viewport: Size | None
) -> tuple[Size, Size, tuple[str, ...]]:
    """The sizes, with stand-ins for those that the source lacks, and a note if the viewport is one."""
    if viewport is None and len(resized := np.flatnonzero(events.kind == Kind.RESIZE.value)):
        viewport = float(events.x[resized[0]]), float(events.y[resized[0]])
    notes = () if viewport else (ASSUMED_NOTE,)
    viewport = viewport or ASSUMED_VIEWPORT
    if page is None:  # it reaches at least as far as the window and the pointer went
        pointing = events.is_pointer
        lowest = np.fmax.reduce(events.y[events.kind == Kind.SCROLL.value], initial=0) + viewport[1]
        page = (
            float(events.x[pointing].max(initial=viewport[0])),
            float(events.y[pointing].max(initial=lowest)),
        )
    return page, viewport, notes
