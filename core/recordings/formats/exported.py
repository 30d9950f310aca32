"""Heedlab's own tidy tables, as `heedlab export` writes them. Their `slots` is a table of labels."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from core.base.headers import Column, Header
from core.recordings.exposure import NOT_SERVED
from core.recordings.formats import event_table
from core.recordings.formats.about import is_true
from core.recordings.formats.columns import SUFFIXES, floats, read_in_parts, table_parts
from core.recordings.formats.contents import Contents
from core.recordings.formats.folder import File, Folder
from core.recordings.recording import Fixations, Recording, Sight, Slots

LEFT_BEHIND = (
    "Tables hold no design, factors, pages, words, platform IDs or quality rules, nor the page's size or "
    "how slots moved, so estimates can differ. A study archive brings back everything."
)
_RECORDINGS = (
    Column("recording"),
    *(Column(name, required=False, number=True) for name in event_table.SIZES),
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
    *(Column(name, required=False, number=True) for name in ("clicked", "box_left")),
)
_FIXATIONS = (Column("recording"), *(Column(name, number=True) for name in ("t_ms", "x", "y", "duration_ms")))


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
    contents = Contents(remarks=[LEFT_BEHIND])
    contents.recordings = _recordings(folder, events, contents)
    return contents


def _table(folder: Folder, name: str) -> File | None:
    file = folder.named(name, *SUFFIXES)
    return file if file and folder.find(file.parent, "codebook", "csv") else None


def _recordings(folder: Folder, events: File, contents: Contents) -> Iterator[Recording]:
    rows = {row["recording"]: _kept(row) for row in _rows(_table(folder, "recordings"), _RECORDINGS)}
    said: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)  # by participant and recording
    for answer in _rows(_table(folder, "answers"), _ANSWERS):
        said[answer["participant"], answer.get("recording", "")][answer["question"]] = answer.get("value", "")
    gaze = _fixations(_table(folder, "fixations"))
    slots = _slots(_table(folder, "slots"))
    header = event_table.try_header(events)
    assert isinstance(header, Header)
    for name, group, log, logs_clicks in event_table.read_logs({events: header}, contents):
        row = rows.pop(name, {})
        recording = event_table.recording_of(
            name, group, log, logs_clicks, event_table.size_in(row, "viewport")
        )
        if row.get("decision") in ("keep", "exclude"):
            contents.decisions[name] = row["decision"]
        yield replace(
            recording,
            slots=slots.get(name, recording.slots),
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


def _rows(file: File | None, columns: tuple[Column, ...]) -> Iterator[dict[str, Any]]:
    for part in table_parts(file, columns) if file else ():
        yield from part.to_dict("records")  # type: ignore[misc]


def _kept(row: dict[str, Any]) -> dict[str, Any]:
    """The cells of a row of `recordings` that are needed later."""
    needed = ("pointer", "stimulus", "condition", "decision", "automated", "spotlight_settings")
    return {name: row[name] for name in (*needed, *event_table.SIZES) if name in row}


def _slots(file: File | None) -> dict[str, Slots]:
    """The slots of each recording in which some were empty, or kept their clicks to themselves in a frame.

    They have no boxes yet: the same table gives those when it is read for its labels.
    """
    found: defaultdict[str, dict[str, tuple[bool, bool]]] = defaultdict(dict)
    for part in table_parts(file, _SLOTS) if file else ():
        cells = part.reindex(columns=[column.name for column in _SLOTS])
        is_framed = cells.clicked.isna() & cells.box_left.notna() & ("clicked" in part)
        rows = zip(cells.recording, cells.slot, cells.reason == NOT_SERVED, is_framed, strict=True)
        for recording, slot, empty, framed in rows:
            found[recording][slot] = (empty, framed)
    return {name: _boxless(slots) for name, slots in found.items() if any(map(any, slots.values()))}


def _boxless(slots: dict[str, tuple[bool, bool]]) -> Slots:
    """`slots` says of each whether it was empty, and whether it held a frame."""
    served = np.array([not empty for empty, _ in slots.values()])
    return replace(
        Slots.fixed({name: [np.nan] * 4 for name in slots}),
        sight=None if served.all() else Sight.unhindered(served),
        framed=tuple(name for name, (_, framed) in slots.items() if framed),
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
