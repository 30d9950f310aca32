"""The rows of evtrack logs, and the box that their distances give.

Fields are split by spaces and never quoted, though the last three may hold spaces: this is no CSV.
"""

import io
import re
from bisect import bisect_left
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from core.base.errors import HeedlabError
from core.base.tables import Column, check_lines, plain_text
from core.recordings.formats import logs
from core.recordings.formats.columns import floats, join_files, read_together, with_places
from core.recordings.formats.corners import CORNERS, fit_boxes
from core.recordings.formats.folder import File
from core.recordings.formats.sizes import MAX_PIXELS
from core.recordings.recording import Kind

FIT_ROWS = 64  # at most so many rows, spread over a log, place its target
HEADER = re.compile(r"^ *(cursor +)?timestamp +xpos +ypos +event\b.*\n?", re.I | re.M)
_RESAVED = (*logs.COLUMNS, Column("extras", required=False))
_DISTANCES = pyarrow.json.ParseOptions(
    pa.schema([(corner, pa.float64()) for corner in CORNERS]), unexpected_field_behavior="ignore"
)


def as_lines(data: bytes) -> str:
    """A log as text, with ordinary spaces and line feeds."""
    return plain_text(data).decode().replace("\xa0", " ")


def read_rows(batch: Sequence[tuple[File, bytes]]) -> pa.Table:
    """The rows of these logs. `xpath` holds all the rest of the line, for its fields may have spaces."""
    bodies = [_body(file, data) for file, data in batch]
    if all(bodies):
        table = _split_lines([body for body in bodies if body], [file.name for file, _ in batch])
    else:
        tables = (
            _split_lines([body], [file.name]) if body else _resaved(file, data)
            for (file, data), body in zip(batch, bodies, strict=True)
        )
        table = join_files(list(tables), logs.COLUMNS)
    # Where no scroll row of a log has an offset, the offset is unknown, not zero.
    log, x, y = table["file"].to_numpy(), floats(table, "xpos"), floats(table, "ypos")
    scrolls = pc.equal(table["event"], "scroll").to_numpy()
    unknown = scrolls & (np.bincount(log, scrolls & ((x != 0) | (y != 0)), len(batch)) == 0)[log]
    for index, name, values in ((1, "xpos", x), (2, "ypos", y)):
        table = table.set_column(index, name, pa.array(np.where(unknown, np.nan, values)))
    selects = pc.equal(table["event"], "select")  # of a form field, not of words
    return table.filter(pc.invert(selects)) if pc.any(selects).as_py() else table


def _body(file: File, data: bytes) -> tuple[int, str] | None:
    """The number of the line below the header, and the text from there; None if spaces do not split it."""
    check_lines(data, file.name)
    text = as_lines(data)
    if header := HEADER.search(text):
        body = text[header.end() :]
        if not header[1]:  # the log has no field for the cursor's number, so each line is given one
            body = re.sub(r"(?m)^(?= *\S)", "0 ", body)
        return text.count("\n", 0, header.end()) + 1, body
    return None if text.strip() else (1, "")


def _split_lines(bodies: list[tuple[int, str]], names: Sequence[str]) -> pa.Table:
    """Split logs' lines at spaces. Each of `bodies` is the number of its first line, and its text."""
    by_file = pc.split_pattern(pa.array([text for _, text in bodies], pa.string()), "\n")
    file, line = _places(by_file.value_lengths().to_numpy(), np.array([first for first, _ in bodies]))
    lines = pc.ascii_trim(by_file.flatten(), " \t\0")
    filled = np.flatnonzero(pc.binary_length(lines).to_numpy())
    fields = pc.ascii_split_whitespace(lines, max_splits=5)
    file, line = file[filled], line[filled]
    first, count = fields.offsets.to_numpy()[filled], fields.value_lengths().to_numpy()[filled]
    if (count < 5).any():
        row = (count < 5).argmax()
        raise HeedlabError(
            f"{names[file[row]]}, line {line[row]}: the row ends after {count[row]} fields. "
            "It needs a cursor, a timestamp, xpos, ypos and an event."
        )
    found = {"xpath": fields.values.take(pa.array(first + 5, mask=count < 6))}
    found["event"] = fields.values.take(first + 4)
    for index, name in enumerate(("timestamp", "xpos", "ypos"), 1):
        cells = fields.values.take(first + index)
        try:
            found[name] = cells.cast(pa.float64())
        except pa.ArrowInvalid:
            row = _first_refused(len(cells), lambda end, cells=cells: cells[:end].cast(pa.float64()))
            raise HeedlabError(
                f"{names[file[row]]}, line {line[row]}: "
                f"'{str(cells[row])[:60]}' under '{name}' is not a number."
            ) from None
    return with_places(found, logs.COLUMNS, file, line)


def _places(counts: np.ndarray, first_line: int | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's file and line, for files with so many rows."""
    file = np.repeat(np.arange(len(counts)), counts)
    return file, np.arange(len(file)) + (first_line - np.cumsum(counts) + counts)[file]


def _resaved(file: File, data: bytes) -> pa.Table:
    """A log that went through a spreadsheet or pandas, and so has another separator."""
    table = read_together([(file, data)], _RESAVED)
    rest = pc.binary_join_element_wise(table["xpath"], table["extras"], " ", null_handling="replace")
    return table.drop_columns("extras").set_column(4, "xpath", rest)


def find_boxes(table: pa.Table, names: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """Each log's box as [1, 1, 4], or the reason why it has none."""
    pointing = pa.array([word for word, kind in logs.KINDS.items() if kind <= Kind.UP])
    rows = np.flatnonzero(pc.is_in(table["event"], pointing).to_numpy())
    counts = np.bincount(table["file"].to_numpy()[rows], minlength=len(names))
    log, place = _places(counts, 0)
    rows = rows[place % np.ceil(counts / FIT_ROWS).astype(int)[log] == 0]
    rest = table["xpath"].take(rows).fill_null("").combine_chunks()
    pieces = pc.split_pattern(rest, " {", max_splits=1, reverse=True)
    extras = pieces.values.take(pieces.offsets.to_numpy()[1:] - 1)
    has = pc.match_substring(extras, f'"{CORNERS[0]}"').to_numpy(zero_copy_only=False)
    rows, extras = rows[has], extras.filter(has)
    log = table["file"].to_numpy()[rows]
    try:
        distances = _distances(extras)
    except pa.ArrowInvalid:
        row = _first_refused(len(extras), lambda end: _distances(extras[:end]))
        raise HeedlabError(
            f"{names[log[row]]}, line {table['line'][rows[row]]}: the distances to the target's corners "
            "are cut short, or are not numbers in JSON."
        ) from None
    x, y = floats(table, "xpos")[rows], floats(table, "ypos")[rows]
    known = (np.abs([x, y, *distances]) < MAX_PIXELS).all(axis=0)
    boxes, reasons = fit_boxes(log[known], x[known], y[known], distances[:, known], len(names))
    return boxes.astype(np.float32).reshape(-1, 1, 1, 4), reasons


def _distances(extras: pa.Array) -> np.ndarray:
    if not len(extras):
        return np.zeros((len(CORNERS), 0))
    joined = pc.binary_join(pa.ListArray.from_arrays([0, len(extras)], extras), "\n{")[0].as_buffer()
    options = pyarrow.json.ReadOptions(use_threads=False, block_size=len(joined) + 2)
    table = pyarrow.json.read_json(io.BytesIO(b"{" + joined.to_pybytes()), options, _DISTANCES)
    if len(table) != len(extras):
        raise pa.ArrowInvalid("not one object a line")
    return np.array([floats(table, corner) for corner in CORNERS])


def _first_refused(count: int, parse_up_to: Callable[..., object]) -> int:
    """The first row that Arrow cannot parse, which its errors do not name."""

    def fails(row: int) -> bool:
        try:
            parse_up_to(row + 1)
        except pa.ArrowInvalid:
            return True
        return False

    return bisect_left(range(count), True, key=fails)
