"""Rows of browser events, from many logs at once, as each log's Events."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.base.decoding import decode
from core.base.errors import HeedlabError
from core.base.tables import Column
from core.recordings.formats.columns import floats
from core.recordings.formats.folder import File
from core.recordings.recording import LAST_POINTER_KIND, Events, Kind

MAX_EVENTS = 2_000_000  # in one recording
TOO_LONG = f"the recording has over {MAX_EVENTS:,} events, the limit"
MAX_DAYS = 20
MAX_PIXELS = 1e7
ASSUMED_VIEWPORT = (1366.0, 768.0)

COLUMNS = (
    Column("timestamp", number=True),
    Column("xpos", number=True),
    Column("ypos", number=True),
    Column("event"),
    Column("xpath", required=False),
)
TOUCHES = {"touchmove": Kind.MOVE, "touchstart": Kind.DOWN, "touchend": Kind.UP}
KINDS = {
    **{kind.name.lower(): kind for kind in Kind},
    **dict.fromkeys(("mousemove", "pointermove"), Kind.MOVE),
    **dict.fromkeys(("mouseover", "pointerover"), Kind.HOVER),
    **dict.fromkeys(("mousedown", "pointerdown"), Kind.DOWN),
    **dict.fromkeys(("mouseup", "pointerup"), Kind.UP),
    **dict.fromkeys(("beforeunload", "unload", "pagehide"), Kind.END),
    "load": Kind.SHOW,
    **TOUCHES,
}
_OTHER = 255
_SIZE = re.compile(r"<(screen|window|document)>\s*([^<]*?)\s*</")
_TASK = re.compile(r"<task>\s*([^<]*?)\s*</")


@dataclass(slots=True)
class Log:
    events: Events
    start: float  # the time of its first event, on the log's own clock
    pointer: str


def split_logs(
    table: pa.Table,
    names: Sequence[str],
    other_events: Counter[str],
    element: Callable[[str], str] = str.strip,
) -> list[Log | None]:
    """A Log for each of `names`, or None if it has no events. The table has COLUMNS, `file` and `line`.

    Its rows are grouped by `file`. `element` finds the element's path in an `xpath` cell.
    Rows of events that no measure uses are counted in `other_events`.
    """
    file, line = table["file"].to_numpy(), table["line"].to_numpy()
    t, x, y = (floats(table, name) for name in ("timestamp", "xpos", "ypos"))

    def refuse(bad: np.ndarray, cause: str, rows: np.ndarray | None = None) -> None:
        if bad.any():
            row = bad.argmax() if rows is None else rows[bad.argmax()]
            raise HeedlabError(f"{names[file[row]]}, line {line[row]}: {cause}.")

    coded = table["event"].combine_chunks().dictionary_encode()
    words = [word.strip().lower() for word in coded.dictionary.to_pylist()]
    code = coded.indices.to_numpy()
    for index, word in enumerate(words):
        if not re.fullmatch(r"[a-z][\w.: -]{0,60}", word):
            refuse(code == index, f"'{word[:60]}' is not the name of an event")
    kind = np.array([KINDS.get(word, _OTHER) for word in words], np.uint8)[code]
    refuse(~np.isfinite(t), "the event has no time")
    placed = (np.abs(x) <= MAX_PIXELS) & (np.abs(y) <= MAX_PIXELS)
    refuse((kind <= LAST_POINTER_KIND.value) & ~placed, "the pointer's position is missing, or off any page")
    refuse((np.abs(x) > MAX_PIXELS) | (np.abs(y) > MAX_PIXELS), "the position is off any page")
    # A browser's own `resize` event comes with no size.
    kind[((kind == Kind.RESIZE.value) & ~((x > 0) & (y > 0)))] = _OTHER
    others = np.bincount(code[kind == _OTHER], minlength=len(words))
    other_events.update({word: int(rows) for word, rows in zip(words, others, strict=True) if rows})

    rows = np.flatnonzero(kind != _OTHER)
    owner = file[rows]
    if ((np.diff(t[rows]) < 0) & (np.diff(owner) == 0)).any():
        rows = rows[np.lexsort((t[rows], owner))]
    bounds = np.searchsorted(owner, np.arange(len(names) + 1))
    counts, t = np.diff(bounds), t[rows]
    starts = np.append(t, 0)[bounds[:-1]]
    since = t - starts[owner]
    refuse((counts > MAX_EVENTS)[owner], TOO_LONG, rows)
    if (since > MAX_DAYS * 86_400_000).any():
        middle = t[(bounds[owner] + bounds[owner + 1]) // 2]
        refuse(np.abs(t - middle) > MAX_DAYS * 43_200_000, "the time is days from the log's others", rows)
    rounded = np.bincount(owner, t % 1e6 != 0, len(names)) == 0
    refuse(
        (rounded & (counts > 1) & (starts > 1e11))[owner],
        "the times were rounded, as spreadsheets do to long numbers. Import the original file",
        rows,
    )

    kind, code = kind[rows], code[rows]
    moves = np.bincount(owner, kind == Kind.MOVE.value, len(names))
    touching = np.array([word in TOUCHES for word in words], bool)[code]
    touched = np.bincount(owner, touching, len(names)) > moves / 2
    target, targets = _targets(table["xpath"], rows, kind, owner, len(names), element)
    columns = np.rint(since).astype(np.int32), kind, x[rows].astype(np.float32), y[rows].astype(np.float32)
    t, kind, x, y = columns
    return [
        Log(
            Events(t[a:b], kind[a:b], x[a:b], y[a:b], target[a:b], tuple(paths)),
            start,
            "touch" if on else "mouse",
        )
        if b > a
        else None
        for a, b, paths, start, on in zip(
            bounds[:-1].tolist(), bounds[1:].tolist(), targets, starts.tolist(), touched.tolist(), strict=True
        )
    ]


def _targets(
    cells: pa.ChunkedArray,
    rows: np.ndarray,
    kind: np.ndarray,
    owner: np.ndarray,
    count: int,
    element: Callable[[str], str],
) -> tuple[np.ndarray, list[dict[str, int]]]:
    """The element under each hover, click, press and release, as an index into its log's paths."""
    target = np.full(len(rows), -1, np.int32)
    targets: list[dict[str, int]] = [{} for _ in range(count)]
    at = np.flatnonzero((kind > Kind.MOVE.value) & (kind <= LAST_POINTER_KIND.value))
    found = pc.take(cells, rows[at]).to_pylist()
    for row, log, cell in zip(at.tolist(), owner[at].tolist(), found, strict=True):
        if cell and (path := element(cell)) not in ("", "/"):
            target[row] = targets[log].setdefault(path, len(targets[log]))
    return target, targets


def read_metadata(file: File | None) -> tuple[dict[str, tuple[float, float]], str]:
    """The sizes (`screen`, `window`, `document`) and the task in a log's XML.

    evtrack escapes neither the browser's name nor the task, so these files need not be well-formed.
    """
    if file is None:
        return {}, ""
    text = decode(file.read())
    if "</data>" not in text:
        raise HeedlabError(f"{file.name}, line {text.count(chr(10)) + 1}: the file ends before </data>.")
    sizes = {}
    for found in _SIZE.finditer(text):
        width, _, height = found[2].lower().partition("x")
        try:
            size = float(width or 0), float(height or 0)
        except ValueError:
            line = text.count("\n", 0, found.start()) + 1
            raise HeedlabError(
                f"{file.name}, line {line}: '{found[2][:60]}' is not a size such as 1366x768."
            ) from None
        if 0 < size[0] < MAX_PIXELS and 0 < size[1] < MAX_PIXELS:
            sizes[found[1]] = size
    task = _TASK.search(text)
    return sizes, task[1] if task else ""


def page_and_viewport(
    events: Events, page: tuple[float, float] | None, viewport: tuple[float, float] | None
) -> tuple[tuple[float, float], tuple[float, float], tuple[str, ...]]:
    """The sizes, with stand-ins for those that the source lacks, and a note if the viewport is one."""
    if viewport is None and len(resized := np.flatnonzero(events.kind == Kind.RESIZE.value)):
        viewport = float(events.x[resized[0]]), float(events.y[resized[0]])
    notes = (
        ()
        if viewport
        else ("The window's size is not given, so {:.0f} x {:.0f} is assumed.".format(*ASSUMED_VIEWPORT),)
    )
    viewport = viewport or ASSUMED_VIEWPORT
    if page is None:
        pointing = events.is_pointer
        lowest = np.fmax.reduce(events.y[events.kind == Kind.SCROLL.value], initial=0) + viewport[1]
        page = (
            float(events.x[pointing].max(initial=viewport[0])),
            float(events.y[pointing].max(initial=lowest)),
        )
    return page, viewport, notes
