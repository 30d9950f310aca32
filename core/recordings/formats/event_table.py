"""Plain tables of events, in CSV, Excel or Parquet: a row an event, of one recording or of many.

Heedlab's own `events` export and mousetrap's long format are such tables.
"""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from core.base.cells import MISSING
from core.base.errors import HeedlabError
from core.base.headers import Column, Header
from core.recordings.formats import logs, units
from core.recordings.formats.about import ABOUT, BLOCK, SESSION, STIMULUS, TRIAL, About, add_row, is_true
from core.recordings.formats.columns import SUFFIXES, floats, header_of, read_in_parts, read_together
from core.recordings.formats.contents import NO_BOX, TARGET_SLOT, Contents, some
from core.recordings.formats.describing import describe
from core.recordings.formats.folder import BATCH_BYTES, File, Folder, batches
from core.recordings.formats.groups import Group, fill_blanks, names_of
from core.recordings.formats.sizes import Size, as_size, page_and_viewport
from core.recordings.formats.sorter import Sorter
from core.recordings.recording import Kind, Recording, Slots, Spotlight

SIZES = ("viewport_width", "viewport_height", "page_width", "page_height")
_TIME = Column(
    "timestamp",
    (
        "t_ms",
        "timestamps",
        "t",
        "time",
        *units.TIME_HEADINGS,
        "datetime",
        "mouse_time",
        "event_timestamp",
        "event_time",
    ),
    number=True,
    dates=True,
)
_X = Column("xpos", ("x", "x_px", "page_x", "mouse_x", "cursor_x"), required=False, number=True)
_Y = Column("ypos", ("y", "y_px", "page_y", "mouse_y", "cursor_y"), required=False, number=True)
# Analytics tools name the page in each row, and their clock runs on from one page to the next.
_PAGE = ("page", "page_id", "page_name", "page_path", "page_url", "page_location", "url", "pathname")
_STIMULUS = replace(STIMULUS, aliases=(*STIMULUS.aliases, *_PAGE))
COLUMNS = (
    _TIME,
    _X,
    _Y,
    Column("event", ("kind", "type", "event_type", "event_name"), required=False),
    Column("xpath", ("target", "element"), required=False),
    Column("recording", ("mt_id", "log_id", "recording_id"), required=False),
    SESSION,
    BLOCK,
    TRIAL,
    Column("simulated", required=False),
    Column("excluded", required=False),
    Column("spotlight_settings", required=False),
    *(_STIMULUS if column is STIMULUS else column for column in ABOUT),
    *(Column(name, required=False, number=True) for name in SIZES),
)
# The header must have a position, though a row such as `blur` need not.
_IN_HEADER = (_TIME, Column(_X.name, _X.aliases), Column(_Y.name, _Y.aliases), *COLUMNS[3:])
_NOT_NEEDED = {"", "mt_seq"}  # columns that are left unread without a remark


def matches(folder: Folder) -> bool:
    return any(isinstance(try_header(file), Header) for file in folder.candidates(*SUFFIXES))


def read(folder: Folder) -> Contents:
    contents, headers, unread = Contents(), {}, []
    for file in folder.candidates(*SUFFIXES):
        header = try_header(file)
        if isinstance(header, Header):
            headers[file] = header
        elif file.suffix != "txt" and not file.is_accounted_for:
            file.is_accounted_for = True
            unread.append((file.name, header))
    if unread:
        contents.remarks.append(f"Not read: {unread[0][1]}")
    if len(unread) > 1:
        contents.remarks.append(f"Not read either: {some([name for name, _ in unread[1:]])}.")
    known = {column.name for column in COLUMNS} | _NOT_NEEDED
    others = (one.heading_of(name) for one in headers.values() for name in one.names if name not in known)
    if headings := list(dict.fromkeys(others)):
        contents.remarks.append(f"Columns that were not read: {some(headings)}.")
    contents.recordings = (recording_of(*one) for one in read_logs(headers, contents))
    return contents


def try_header(file: File) -> Header | HeedlabError:
    """The header of a table of events, or the error that says why the file is not one."""
    try:
        return header_of(file, _IN_HEADER)
    except HeedlabError as error:
        return error


def read_logs(headers: dict[File, Header], contents: Contents) -> Iterator[tuple[str, Group, logs.Log, bool]]:
    """For each recording in these files: its name, its group, its events, and whether clicks were logged."""
    with tempfile.TemporaryFile() as spool:
        sorter, kinds = Sorter(spool), set[int]()
        for table, files in _parts(list(headers)):
            sorter.add(table, files)
            kinds.update(np.unique(logs.kinds_of(table)).tolist())
            contents.pulse()
        omits_clicks = Kind.DOWN in kinds and Kind.CLICK not in kinds
        every = fill_blanks(sorter.groups)
        names = dict(zip(every, names_of(every), strict=True))
        contents.count = len(every)
        filled = {group.file for group in every}
        contents.skipped += [file.stem for file in headers if file not in filled]
        unit_of: dict[File, str] = {}
        for groups, table in sorter.tables(every):
            table = _in_milliseconds(table, groups, headers, unit_of)
            places = [group.file.name for group in groups]
            found = logs.split_logs(table, places, contents.other_events)
            for group, log in zip(groups, found, strict=True):
                contents.simulated |= is_true(group.first, "simulated", group.place)
                if is_true(group.first, "excluded", group.place):
                    contents.decisions[names[group]] = "exclude"
                contents.note_log(names[group], log)
                if log:
                    yield names[group], group, log, "event" in headers[group.file].names and not omits_clicks
        files_by_unit = defaultdict(list)
        for file, unit in unit_of.items():
            files_by_unit[unit].append(file.name)
        files_by_unit.pop("milliseconds", None)
        contents.remarks += [
            f"Read the times in {some(files)} as {unit}." for unit, files in files_by_unit.items()
        ]


def recording_of(
    name: str, group: Group, log: logs.Log, logs_clicks: bool, viewport: Size | None = None
) -> Recording:
    """The recording, as the cells of its first row describe it."""
    cells = group.first
    page, viewport, notes = page_and_viewport(
        log.events, size_in(cells, "page"), size_in(cells, "viewport") or viewport
    )
    notes = (*notes, f"{NO_BOX} the table gives none.")
    slots = Slots.fixed({TARGET_SLOT: [np.nan] * 4})
    about = About(group.place)
    add_row(
        about,
        {column.name: cells[column.name] for column in ABOUT if column.name in cells},
        group.place,
    )
    bare = Recording(
        name,
        name,
        log.events,
        viewport,
        page,
        slots,
        pointer=log.pointer,
        notes=notes,
        logs_clicks=logs_clicks,
        spotlight=spotlight_in(cells, name),
    )
    return describe(bare, about)


def size_in(cells: dict[str, Any], of: str) -> Size | None:
    """The size of the `page` or the `viewport`, if a row gives it."""
    return as_size(cells.get(f"{of}_width", 0), cells.get(f"{of}_height", 0))


def spotlight_in(cells: dict[str, Any], recording: str) -> Spotlight | None:
    """The spotlight, if a row gives one. Without it, the model would score the recording."""
    settings = cells.get("spotlight_settings", "")
    if settings.lower() in MISSING:  # R writes an empty cell as NA
        return None
    try:
        spotlight = msgspec.json.decode(settings, type=Spotlight)
    except msgspec.DecodeError as error:
        raise HeedlabError(f"The recording {recording} has damaged `spotlight_settings`: {error}.") from error
    if min(spotlight.width, spotlight.height) <= 0:
        raise HeedlabError(f"The recording {recording} has a spotlight with no width or no height.")
    return spotlight


def _parts(files: Sequence[File]) -> Iterator[tuple[pa.Table, list[File]]]:
    """Small files together, and large ones in parts."""
    small = []
    for file in files:
        if file.suffix == "parquet" or file.is_gzipped or file.size() > BATCH_BYTES:
            yield from ((part, [file]) for part in read_in_parts(file, COLUMNS))
        else:
            small.append(file)
    for batch in batches(small):
        yield read_together(batch, COLUMNS), [file for file, _ in batch]


def _in_milliseconds(
    table: pa.Table, groups: list[Group], headers: dict[File, Header], unit_of: dict[File, str]
) -> pa.Table:
    """The table with its times in milliseconds. A file's units are settled by the first rows seen of it."""
    owner, t = table["file"].to_numpy(), floats(table, "timestamp").copy()
    x, y = floats(table, "xpos"), floats(table, "ypos")
    is_move = logs.kinds_of(table) == Kind.MOVE.value
    end = 0
    for file, its_groups in groupby(groups, key=lambda group: group.file):
        start, end = end, end + sum(group.size for group in its_groups)
        if file not in unit_of:
            at = start + np.flatnonzero(
                is_move[start:end] & np.isfinite(t[start:end] + x[start:end] + y[start:end])
            )
            sample = units.Sample(file.name, owner[at], t[at], x[at], y[at])
            units.check_pixels(sample)
            unit_of[file] = units.time_unit(sample, headers[file].heading_of("timestamp"))
        t[start:end] *= units.MS_PER[unit_of[file]]
    return table.set_column(0, "timestamp", pa.array(t))
