"""Turning a table of browser events, from many logs at once, into each log's Events."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa

from core.base.headers import Column
from core.recordings.formats.clock import in_time_order
from core.recordings.formats.columns import floats
from core.recordings.formats.rows import Rows
from core.recordings.formats.sizes import MAX_PIXELS
from core.recordings.recording import LAST_POINTER_KIND, Events, Kind

MAX_EVENTS = 2_000_000  # in one recording
TOO_LONG = f"the recording has over {MAX_EVENTS:,} events, the limit"

COLUMNS = (
    Column("timestamp", number=True),
    Column("xpos", number=True),
    Column("ypos", number=True),
    Column("event"),
    Column("xpath", required=False),
)
# By the event's name in lower case, without spaces or marks.
TOUCHES = {"touchmove": Kind.MOVE, "touchstart": Kind.DOWN, "touchend": Kind.UP}
KINDS = {
    **{kind.name.lower(): kind for kind in Kind},
    **dict.fromkeys(("mousemove", "pointermove"), Kind.MOVE),
    **dict.fromkeys(("mouseclick", "leftclick"), Kind.CLICK),
    **dict.fromkeys(("mouseover", "pointerover"), Kind.HOVER),
    **dict.fromkeys(("mousedown", "pointerdown"), Kind.DOWN),
    **dict.fromkeys(("mouseup", "pointerup"), Kind.UP),
    **dict.fromkeys(("beforeunload", "unload", "pagehide"), Kind.END),
    "load": Kind.SHOW,
    **TOUCHES,
}
_OTHER = 255  # in place of a Kind, for a row that is not kept


@dataclass(slots=True)
class Log:
    events: Events
    start: float  # the time of its first event, on the log's own clock
    pointer: str
    was_unordered: bool


def split_logs(
    table: pa.Table,
    files: Sequence[str],
    other_events: Counter[str],
    element: Callable[[str], str] = str.strip,
) -> list[Log | None]:
    """A Log for each of `files`, or None if it has no events. The table has COLUMNS, `file` and `line`.

    Its rows are grouped by `file`. Rows of events that no measure uses are counted in `other_events`.
    `element` finds the element's path in an `xpath` cell.
    """
    rows = _read_rows(table, files, other_events)
    rows, was_unordered = in_time_order(rows.take(rows.kind != _OTHER))

    bounds = np.searchsorted(rows.log, np.arange(len(files) + 1))
    rows.refuse((np.diff(bounds) > MAX_EVENTS)[rows.log], TOO_LONG)
    starts = np.append(rows.t, 0)[bounds[:-1]]
    t = np.rint(rows.t - starts[rows.log]).astype(np.int32)
    x, y = rows.x.astype(np.float32), rows.y.astype(np.float32)
    is_touch = rows.count_by_log(rows.is_touch) > rows.count_by_log(rows.kind == Kind.MOVE.value) / 2
    target, paths = _targets(table["xpath"], rows, element)
    logs: list[Log | None] = []
    for number, (first, end) in enumerate(pairwise(bounds.tolist())):
        its = slice(first, end)
        events = Events(t[its], rows.kind[its], x[its], y[its], target[its], tuple(paths[number]))
        pointer = "touch" if is_touch[number] else "mouse"
        logs.append(
            Log(events, float(starts[number]), pointer, bool(was_unordered[number])) if end > first else None
        )
    return logs


def kinds_of(table: pa.Table) -> np.ndarray:
    """Each row's Kind, or a higher number for an event that is not kept."""
    words, code = _event_words(table)
    return np.array([KINDS.get(_key(word), _OTHER) for word in words], np.uint8)[code]


def _event_words(table: pa.Table) -> tuple[list[str], np.ndarray]:
    """The distinct names of events, and each row's index into them. A table without any holds moves."""
    coded = table["event"].fill_null("move").combine_chunks().dictionary_encode()
    return [word.strip().lower() for word in coded.dictionary.to_pylist()], coded.indices.to_numpy()


def _key(word: str) -> str:
    return re.sub(r"[\W_]+", "", word)


def _read_rows(table: pa.Table, files: Sequence[str], other_events: Counter[str]) -> Rows:
    """The table as Rows. A row that has no time, no proper name or an impossible position is refused."""
    words, code = _event_words(table)
    keys = [_key(word) for word in words]
    rows = Rows(
        files,
        log=table["file"].to_numpy(),
        line=table["line"].to_numpy(),
        place=np.arange(len(table)),
        t=floats(table, "timestamp"),
        x=floats(table, "xpos"),
        y=floats(table, "ypos"),
        kind=np.array([KINDS.get(key, _OTHER) for key in keys], np.uint8)[code],
        is_touch=np.array([key in TOUCHES for key in keys], bool)[code],
    )
    for index, word in enumerate(words):
        if not re.fullmatch(r"[a-z][\w.: -]{0,60}", word):
            rows.refuse(code == index, f"'{word[:60]}' is not the name of an event")
    rows.refuse(~np.isfinite(rows.t), "the event has no time")
    furthest = np.maximum(np.abs(rows.x), np.abs(rows.y))
    is_pointer = rows.kind <= LAST_POINTER_KIND.value
    rows.refuse(is_pointer & ~(furthest <= MAX_PIXELS), "the pointer's position is missing, or off any page")
    rows.refuse((np.abs(rows.x) > MAX_PIXELS) | (np.abs(rows.y) > MAX_PIXELS), "the position is off any page")
    # A browser's own `resize` event comes with no size.
    rows.kind[(rows.kind == Kind.RESIZE.value) & ~((rows.x > 0) & (rows.y > 0))] = _OTHER
    for word, count in zip(words, np.bincount(code[rows.kind == _OTHER], minlength=len(words)), strict=True):
        if count:
            other_events[word] += int(count)
    return rows


def _targets(
    cells: pa.ChunkedArray, rows: Rows, element: Callable[[str], str]
) -> tuple[np.ndarray, list[dict[str, int]]]:
    """The element under each hover, click, press and release, as an index into its log's paths."""
    target = np.full(len(rows), -1, np.int32)
    paths: list[dict[str, int]] = [{} for _ in rows.files]
    at = np.flatnonzero((rows.kind > Kind.MOVE.value) & (rows.kind <= LAST_POINTER_KIND.value))
    found = cells.take(rows.place[at]).to_pylist()
    for row, log, cell in zip(at.tolist(), rows.log[at].tolist(), found, strict=True):
        if cell and (path := element(cell)) not in ("", "/"):
            target[row] = paths[log].setdefault(path, len(paths[log]))
    return target, paths
