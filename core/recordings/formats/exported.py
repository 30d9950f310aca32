"""Heedlab's own tidy tables, as `heedlab export` writes them. Their `slots` is a table of labels."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from core.base.headers import Column, Header
from core.recordings.exposure import NOT_SERVED
from core.recordings.formats import event_table
from core.recordings.formats.about import BOX_COLUMNS, is_true
from core.recordings.formats.columns import SUFFIXES, floats, read_in_parts, table_parts
from core.recordings.formats.contents import NO_BOX, Contents
from core.recordings.formats.folder import File, Folder
from core.recordings.formats.layouts import LATEST_MS, read_layouts, with_layouts
from core.recordings.formats.unmoved import TOLERANCES, Measured, without_moved_boxes
from core.recordings.recording import Fixations, Recording, Sight, Slots

LEFT_BEHIND = (
    "Tables hold no design, factors, pages, words, platform IDs or quality rules, which a study archive "
    "brings back."
)
NO_PAGE_SIZE = "The page's size is not given, so estimates can differ from the exported ones."
_RECORDINGS = (
    Column("recording"),
    *(Column(name, required=False, number=True) for name in event_table.SIZES),
)
_NEEDED_LATER = (
    *("pointer", "stimulus", "condition", "decision", "automated", "spotlight_settings"),
    *("logs_clicks", "has_layouts", *event_table.SIZES),
)
_ANSWERS = (
    Column("participant"),
    Column("recording", required=False),
    Column("question"),
    Column("value", required=False),
)
_SLOTS = (
    Column("recording"),
    Column("slot"),
    Column("reason", required=False),
    *(Column(name, required=False, number=True) for name in ("clicked", *BOX_COLUMNS, *TOLERANCES)),
)
_FIXATIONS = (Column("recording"), *(Column(name, number=True) for name in ("t_ms", "x", "y", "duration_ms")))

# By a slot's name: whether it was empty, and whether its clicks could not be seen, as in a frame.
_Marks = dict[str, tuple[bool, bool]]


def matches(folder: Folder) -> bool:
    events = _table(folder, "events")
    return events is not None and isinstance(event_table.try_header(events), Header)


def read(folder: Folder) -> Contents:
    events = _table(folder, "events")
    assert events
    codebook = folder.find(events.parent, "codebook", "csv")
    tables = {row["table"] for row in _rows(codebook, (Column("table", required=False),))}
    for file in folder.files:  # the remark covers the tables that are not read
        file.is_accounted_for |= file.parent == events.parent and file.stem in tables
    rows = {row["recording"]: _kept(row) for row in _rows(_table(folder, "recordings"), _RECORDINGS)}
    contents = Contents(len(rows), remarks=[LEFT_BEHIND])
    contents.recordings = _recordings(folder, events, rows, contents)
    return contents


def _table(folder: Folder, name: str) -> File | None:
    file = folder.named(name, *SUFFIXES)
    return file if file and folder.find(file.parent, "codebook", "csv") else None


def _recordings(
    folder: Folder, events: File, rows: dict[str, dict[str, Any]], contents: Contents
) -> Iterator[Recording]:
    said: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)  # by participant and recording
    for answer in _rows(_table(folder, "answers"), _ANSWERS):
        said[answer["participant"], answer.get("recording", "")][answer["question"]] = answer.get("value", "")
    gaze = _fixations(_table(folder, "fixations"))
    layouts = read_layouts(file) if (file := _table(folder, "layouts")) else {}
    # Recordings whose slots may have moved. The rows that say how may be missing, or only some of them.
    in_doubt = {name for name, row in rows.items() if _says(row, "has_layouts", name)}
    slots_table = _table(folder, "slots")
    slots, measured = _slots(slots_table, in_doubt)
    contents.finish = lambda one: (
        without_moved_boxes(one, measured[one.name]) if one.name in measured else one
    )
    header = event_table.try_header(events)
    assert isinstance(header, Header)
    for name, group, log, logs_clicks in event_table.read_logs({events: header}, contents):
        row = rows.pop(name, {})
        if "logs_clicks" in row:
            logs_clicks = _says(row, "logs_clicks", name)
        # Layouts count from the recording's start, which can be before its first event.
        if 0 < log.start < LATEST_MS - int(log.events.t[-1]):
            log = replace(log, start=0, events=replace(log.events, t=log.events.t + round(log.start)))
        recording = event_table.recording_of(
            name, group, log, logs_clicks, event_table.size_in(row, "viewport")
        )
        if row.get("decision") in ("keep", "exclude"):
            contents.decisions[name] = row["decision"]
        if name in slots:
            recording = replace(recording, slots=_boxless(slots[name], logs_clicks))
        elif slots_table:  # it had no slots, and needs no stand-in
            notes = tuple(note for note in recording.notes if not note.startswith(NO_BOX))
            recording = replace(recording, slots=Slots.fixed({}), notes=notes)
        page = event_table.size_in(row, "page")
        yield replace(
            recording,
            page=page or recording.page,
            notes=recording.notes if page else (*recording.notes, NO_PAGE_SIZE),
            slots=with_layouts(recording.slots, layouts[name], name) if name in layouts else recording.slots,
            pointer=row["pointer"] if row.get("pointer") in ("touch", "pen") else recording.pointer,
            stimulus=row.get("stimulus", ""),
            condition=row.get("condition", ""),
            automated=is_true(row, "automated", f"The recording {name}"),
            spotlight=event_table.spotlight_in(row, name) or recording.spotlight,
            answers=said.get((recording.participant, name), {}),
            traits=said.get((recording.participant, ""), {}),
            fixations=_from(log.start, np.concatenate(gaze[name], axis=1)) if name in gaze else None,
        )
    contents.skipped += [name for name in rows if name not in contents.skipped]


def _says(row: dict[str, Any], column: str, recording: str) -> bool:
    """Whether a row of `recordings` says yes, or is from an older export that lacks the column."""
    return column not in row or is_true(row, column, f"The recording {recording}")


def _rows(file: File | None, columns: tuple[Column, ...]) -> Iterator[dict[str, Any]]:
    for part in table_parts(file, columns) if file else ():
        cells = {str(name): column.tolist() for name, column in part.items()}
        yield from (dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True))


def _kept(row: dict[str, Any]) -> dict[str, Any]:
    """The cells of a row of `recordings` that are needed later."""
    return {name: row[name] for name in _NEEDED_LATER if name in row}


def _slots(file: File | None, in_doubt: set[str]) -> tuple[dict[str, _Marks], dict[str, dict[str, Measured]]]:
    """By recording, the marks of its slots and, for the recordings in doubt, what was measured of each."""
    marks: defaultdict[str, _Marks] = defaultdict(dict)
    measured: defaultdict[str, dict[str, Measured]] = defaultdict(dict)
    for part in table_parts(file, _SLOTS) if file else ():
        cells = part.reindex(columns=[column.name for column in _SLOTS]).dropna(subset="slot")
        hides_clicks = cells.clicked.isna() & cells.box_left.notna() & ("clicked" in part)
        columns = cells.recording, cells.slot, cells.reason == NOT_SERVED, hides_clicks
        rows = zip(*(column.tolist() for column in columns), strict=True)
        for recording, slot, is_empty, is_hiding in rows:
            marks[recording][slot] = (is_empty, is_hiding)
        doubted = cells[np.array([name in in_doubt for name in cells.recording.tolist()], bool)]
        boxes, measures = (
            doubted[list(names)].itertuples(False, None) for names in (BOX_COLUMNS, TOLERANCES)
        )
        for recording, slot, box, numbers in zip(
            doubted.recording, doubted.slot, boxes, measures, strict=True
        ):
            measured[recording][slot] = Measured(box, numbers)
    return marks, measured


def _boxless(marks: _Marks, logs_clicks: bool) -> Slots:
    """Slots that have no boxes yet: their table gives those when it is read for its labels."""
    served = np.array([not is_empty for is_empty, _ in marks.values()])
    return replace(
        Slots.fixed({name: [np.nan] * 4 for name in marks}),
        sight=None if served.all() else Sight.unhindered(served),
        framed=tuple(sorted(name for name, (_, is_hiding) in marks.items() if is_hiding and logs_clicks)),
    )


def _fixations(file: File | None) -> dict[str, list[np.ndarray]]:
    """Each recording's fixations, in pieces of [time, x, y and duration; fixations]."""
    pieces = defaultdict(list)
    for part in read_in_parts(file, _FIXATIONS) if file else ():
        columns = np.array([floats(part, column.name) for column in _FIXATIONS[1:]])
        for name, rows in part["recording"].to_pandas().to_frame("name").groupby("name").indices.items():
            pieces[name].append(columns[:, rows])
    return pieces


def _from(start: float, columns: np.ndarray) -> Fixations:
    t, x, y, duration = columns
    return Fixations(
        (t - start).astype(np.int32), x.astype(np.float32), y.astype(np.float32), duration.astype(np.int32)
    )
