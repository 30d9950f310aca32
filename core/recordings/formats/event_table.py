"""Plain tables of events, in CSV or Parquet: a row an event, of one recording or of many in any order.

Heedlab's own `events` export and mousetrap's long format are such tables.
"""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.base.decoding import decode
from core.base.errors import HeedlabError
from core.base.tables import Column, column_names, find_header
from core.recordings.formats import labels, logs
from core.recordings.formats.columns import (
    has_header,
    open_parquet,
    read_in_parts,
    read_together,
    table_parts,
    with_places,
)
from core.recordings.formats.contents import NO_BOX, TARGET_SLOT, Contents
from core.recordings.formats.folder import BATCH_BYTES, File, Folder, batches
from core.recordings.formats.sorter import BATCH_ROWS, Group, Sorter
from core.recordings.recording import Recording, Slots

SUFFIXES = ("csv", "tsv", "txt", "parquet")
MAX_PARQUET_ROWS = 200_000_000
SIZES = ("viewport_width", "viewport_height", "page_width", "page_height")
EVENT = (
    Column("timestamp", ("t_ms", "timestamps", "time_ms", "timestamp_ms", "t", "time", "ms"), number=True),
    Column("xpos", ("x", "x_px", "page_x"), required=False, number=True),
    Column("ypos", ("y", "y_px", "page_y"), required=False, number=True),
    Column("event", ("kind", "type", "event_type"), required=False),
    Column("xpath", ("target", "element"), required=False),
)
COLUMNS = (
    *EVENT,
    Column(
        "recording", ("mt_id", "log_id", "recording_id", "session", "session_id", "trial"), required=False
    ),
    Column("simulated", required=False),
    *labels.ABOUT,
    *(Column(name, required=False, number=True) for name in SIZES),
)
_NEEDED = tuple(Column(column.name, column.aliases) for column in EVENT[:3])
_DEVICE = (Column("recording"), *(Column(name, required=False, number=True) for name in SIZES))


# The first of these that gives every recording a name of its own is used.
_NAMINGS: tuple[Callable[[Group], str], ...] = (
    lambda group: group.trial or group.file.stem,
    lambda group: group.name(),
    lambda group: group.name(group.file.stem),
    lambda group: group.name(group.file.long_stem),
)


def matches(folder: Folder) -> bool:
    return any(map(_has_events, _candidates(folder)))


def read(folder: Folder) -> Contents:
    contents = Contents(0)
    files = []
    for file in _candidates(folder):
        if _has_events(file):
            files.append(file)
        elif file.suffix != "txt" and not labels.is_label_table(file):
            contents.remarks.append(f"{file.name} was not read: it lacks a time, an x or a y.")
    contents.recordings = _recordings(files, _devices(folder), contents)
    return contents


def check_header(file: File) -> None:
    """Raise an error that says what the file lacks to be a table of events."""
    if file.suffix == "parquet":
        with file.open() as stream:
            lines = [",".join(open_parquet(stream, file, MAX_PARQUET_ROWS).schema_arrow.names)]
    elif has_header((head := file.head()).partition(b"\n")[0], _NEEDED):
        return
    else:
        lines = decode(head).splitlines()
    find_header(lines, file.name, _NEEDED)


def _candidates(folder: Folder) -> list[File]:
    """In an export, only `events` holds them: the fixations beside it have times and positions too."""
    events = _exported(folder, "events")
    return [events] if events else folder.candidates(*SUFFIXES)


def _exported(folder: Folder, table: str) -> File | None:
    file = folder.named(table, *SUFFIXES)
    return file if file and folder.find(file.parent, "codebook", "csv") else None


def _devices(folder: Folder) -> dict[str, dict[str, Any]]:
    """In an export, each recording's window and pointer are in the table `recordings`."""
    file = _exported(folder, "recordings")
    parts = table_parts(file, _DEVICE) if file else ()
    rows = (
        row for part in parts for row in labels.given_cells(part.filter(["recording", "pointer", *SIZES]))
    )
    return {cells.pop("recording", ""): cells for _, cells in rows}


def _has_events(file: File) -> bool:
    try:
        check_header(file)
    except HeedlabError:
        if file.suffix == "parquet" and not labels.is_label_table(file):
            raise
        return False
    return True


def _parquet_parts(file: File) -> Iterator[pa.Table]:
    """A row's line is its number."""
    with file.open() as stream:
        source = open_parquet(stream, file, MAX_PARQUET_ROWS)
        names, line = column_names(source.schema_arrow.names, COLUMNS), 1
        try:
            for part in source.iter_batches(BATCH_ROWS, use_threads=False):
                found = dict(zip(names, map(_as_milliseconds, part.columns), strict=True))
                table = with_places(
                    found, COLUMNS, np.zeros(len(part), int), np.arange(line, line + len(part))
                )
                table.validate(full=True)
                yield table
                line += len(part)
        except (pa.ArrowException, OSError) as error:
            raise HeedlabError(f"{file.name}, row {line} or below: {error}.") from error


def _as_milliseconds(cells: pa.Array) -> pa.Array:
    if pa.types.is_timestamp(cells.type) or pa.types.is_duration(cells.type):
        per_ms = {"s": 1e-3, "ms": 1, "us": 1e3, "ns": 1e6}[cells.type.unit]
        return pc.divide(cells.cast(pa.int64()).cast(pa.float64(), safe=False), per_ms)
    return cells


def _parts(files: Sequence[File]) -> Iterator[tuple[pa.Table, list[File]]]:
    """Small files together, and large ones in parts."""
    small = []
    for file in files:
        if file.suffix == "parquet":
            yield from ((part, [file]) for part in _parquet_parts(file))
        elif file.size() > BATCH_BYTES:
            yield from ((part, [file]) for part in read_in_parts(file, COLUMNS))
        else:
            small.append(file)
    for batch in batches(small):
        yield read_together(batch, COLUMNS), [file for file, _ in batch]


def _recordings(
    files: Sequence[File], devices: dict[str, dict[str, Any]], contents: Contents
) -> Iterator[Recording]:
    with tempfile.TemporaryFile() as spool:
        sorter = Sorter(spool)
        for table, sources in _parts(files):
            sorter.add(table, sources)
        every = list(sorter.groups.values())
        contents.count = len(every)
        filled = {group.file.name for group in every}
        contents.skipped += [file.stem for file in files if file.name not in filled]
        name_of = _naming(every)
        for groups, table in sorter.tables():
            _check_clock(table, groups)
            found = logs.split_logs(table, [group.file.name for group in groups], contents.other_events)
            for group, log in zip(groups, found, strict=True):
                contents.simulated |= group.first.get("simulated", "").lower() == "true"
                if log is None:
                    contents.skipped.append(name_of(group))
                else:
                    yield _recording(name_of(group), group, log, devices.get(name_of(group), {}))


def _naming(groups: Sequence[Group]) -> Callable[[Group], str]:
    with_names = {group.file.name for group in groups if group.trial}
    for group in groups:
        if not group.trial and group.file.name in with_names:
            raise HeedlabError(f"{group.file.name}, line {group.first['line']}: the row names no recording.")

    distinct = (name for name in _NAMINGS if len(set(map(name, groups)) - {""}) == len(groups))
    return next(distinct, _NAMINGS[-1])


def _recording(name: str, group: Group, log: logs.Log, device: dict[str, Any]) -> Recording:
    cells = group.first
    window = _size(cells, "viewport") or _size(device, "viewport")
    page, viewport, notes = logs.page_and_viewport(log.events, _size(cells, "page"), window)
    pointer = device["pointer"] if device.get("pointer") in ("touch", "pen") else log.pointer
    notes = (*notes, f"{NO_BOX} the table gives none.")
    slots = Slots.fixed({TARGET_SLOT: [np.nan] * 4})
    about = labels.About(f"{group.file.name}, line {cells['line']}")
    labels.add_row(about, {c.name: cells[c.name] for c in labels.ABOUT if c.name in cells}, about.place)
    bare = Recording(name, name, log.events, viewport, page, slots, pointer=pointer, notes=notes)
    return labels.describe(bare, about)


def _size(cells: dict[str, Any], of: str) -> tuple[float, float] | None:
    width, height = cells.get(f"{of}_width", 0), cells.get(f"{of}_height", 0)
    return (width, height) if 0 < width < logs.MAX_PIXELS and 0 < height < logs.MAX_PIXELS else None


def _check_clock(table: pa.Table, groups: Sequence[Group]) -> None:
    """No browser reports the pointer 5,000 times a second: such times are seconds."""
    owner, steps = table["file"].to_numpy(), np.diff(table["timestamp"].to_numpy())
    later = (steps > 0) & (np.diff(owner) == 0)
    if (tiny := later & (steps < 0.2)).sum() > later.sum() / 2:
        file = groups[owner[tiny.argmax()]].file
        raise HeedlabError(f"{file.name}: the times look like seconds. Multiply them by 1000.")
