"""The exported table `layouts`, which says how slots moved and what hid them: writing it, and reading it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np

from core.base.errors import HeedlabError
from core.base.headers import Column
from core.recordings.formats.about import ABOUT, BOX_COLUMNS, check_box, check_slot_name, is_true
from core.recordings.formats.columns import header_of, read_in_parts
from core.recordings.formats.folder import File
from core.recordings.places import MAX_LAYOUTS, MAX_PARTS, MAX_SLOTS, WHOLE, Shape, shapes_table
from core.recordings.recording import Sight, Slots

LATEST_MS = 2**31 - 1
_COLUMNS = (
    Column("recording"),
    Column("slot"),
    Column("t_ms", number=True),
    *(column for column in ABOUT if column.name in BOX_COLUMNS),
    Column("pinned", required=False),
    Column("clear_parts", required=False),
)
# A cell may be empty, but without a whole column every slot would seem absent, unpinned or in plain sight.
_IN_HEADER = tuple(replace(column, required=True) for column in _COLUMNS)
_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
_decode_shape = msgspec.json.Decoder(
    Annotated[tuple[tuple[_Share, _Share, _Share, _Share], ...], msgspec.Meta(max_length=MAX_PARTS)]
).decode


class Row(NamedTuple):
    """One slot from one time on."""

    t: int
    slot: str
    box: tuple[float, ...]
    pinned: bool
    shape: Shape | None  # None in a recording in which nothing hid or pinned any slot


def has_layouts(slots: Slots) -> bool:
    """Whether one box for each slot would say less than is known."""
    return len(slots) > 0 and (len(slots.t) > 1 or slots.sight is not None)


def layout_columns(slots: Slots) -> dict[str, np.ndarray]:
    """The table's columns for one recording: a row for each slot at first, and then for each change."""
    sight = slots.sight
    pinned = sight.pinned if sight else np.zeros(slots.boxes.shape[:2], bool)
    shape = sight.shape if sight else np.zeros(pinned.shape, np.int32)
    state = np.dstack([np.nan_to_num(slots.boxes, nan=np.inf), pinned, shape])
    is_written = np.ones(pinned.shape, bool)
    is_written[1:] = (state[1:] != state[:-1]).any(axis=2)
    is_written[:, 0] |= ~is_written.any(axis=1)  # a layout that changed nothing still ends the one before
    layout, slot = np.nonzero(is_written)
    spelled = [_spell_shape(parts) for parts in sight.shapes] if sight else [""]
    return {
        "slot": np.array(slots.names, object)[slot],
        "t_ms": slots.t[layout],
        **dict(zip(BOX_COLUMNS, slots.boxes[is_written].T, strict=True)),
        "pinned": pinned[is_written],
        "clear_parts": np.array(spelled, object)[shape[is_written]],
    }


def _spell_shape(parts: np.ndarray) -> str:
    """The parts as JSON. NumPy writes each number with the fewest digits that give it back."""
    boxes = (f"[{','.join(map(str, part))}]" for part in parts if not np.isnan(part[0]))
    return f"[{','.join(boxes)}]"


def read_layouts(file: File) -> dict[str, list[Row]]:
    """The rows of each recording, by its name."""
    header_of(file, _IN_HEADER)
    rows = defaultdict(list)
    for part in read_in_parts(file, _COLUMNS):
        for cells in part.to_pylist():
            given = {name: cell for name, cell in cells.items() if cell is not None}
            place = f"{file.name}, line {cells['line']}"
            rows[given.get("recording", "")].append(_row(given, place))
    return rows


def _row(cells: dict[str, Any], place: str) -> Row:
    slot = cells.get("slot", "")
    check_slot_name(slot, place)
    box = tuple(cells.get(name, np.nan) for name in BOX_COLUMNS)
    if not np.isnan(box).all():
        check_box(box, place)
    if not 0 <= cells.get("t_ms", np.nan) <= LATEST_MS:
        raise HeedlabError(f"{place}: 't_ms' is not a number of milliseconds from the recording's start.")
    parts = cells.get("clear_parts", "")
    try:
        shape = _decode_shape(parts) if parts not in ("", "NA") else None  # R writes an empty cell as NA
    except msgspec.DecodeError as error:
        raise HeedlabError(f"{place}: 'clear_parts' is not a list of boxes from 0 to 1 ({error}).") from error
    return Row(round(cells["t_ms"]), slot, box, is_true(cells, "pinned", place), shape)


def with_layouts(slots: Slots, rows: Sequence[Row], recording: str) -> Slots:
    """The slots, which have no boxes yet, as they stood and were hidden by these rows."""
    columns = {name: column for column, name in enumerate(slots.names)}
    absent = Row(0, "", (np.nan,) * len(BOX_COLUMNS), False, None)
    times = np.unique([row.t for row in rows]).astype(np.int32)
    if len(times) * len(slots) > MAX_LAYOUTS * MAX_SLOTS:
        raise HeedlabError(f"The recording {recording} has too many slots and layouts to measure.")
    rows = [absent, *sorted((row for row in rows if row.slot in columns), key=lambda row: row.t)]
    in_force = np.zeros((len(times), len(slots)), np.int32)  # an index into `rows`
    layouts = np.searchsorted(times, [row.t for row in rows[1:]])
    in_force[layouts, [columns[row.slot] for row in rows[1:]]] = np.arange(1, len(rows))
    in_force = np.maximum.accumulate(in_force, axis=0)

    sight = None
    if slots.sight or any(row.pinned or row.shape is not None for row in rows):
        shapes = {WHOLE: 0}
        shape = [0 if row.shape is None else shapes.setdefault(row.shape, len(shapes)) for row in rows]
        pinned = np.array([row.pinned for row in rows])
        sight = Sight(
            pinned[in_force], np.array(shape, np.int32)[in_force], shapes_table(list(shapes)), slots.served
        )
    boxes = np.array([row.box for row in rows], np.float32)[in_force]
    return replace(slots, t=times, boxes=boxes, sight=sight)
