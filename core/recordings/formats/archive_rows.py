"""Reading the files of a study archive as they were written: its manifest, and each table's rows."""

import io
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
import numpy as np

from core.base.errors import HeedlabError
from core.recordings.formats.folder import File, Folder
from core.recordings.packing import unpack
from core.recordings.recording import Kind, Recording

FORMAT = 3  # of the archives that are written today
MANIFEST = "heedlab-study"
MAX_ROW_BYTES = 100 * 2**20
READ_BYTES = 2**18  # how much of a file is read at a time
T = TypeVar("T")


class Manifest(msgspec.Struct):
    format: int
    study: dict[str, Any]  # its name, state, rules, credit and whether it is simulated
    rows: dict[str, int]  # how many each file has


class PackedRow(msgspec.Struct):
    recording: str
    body: bytes


def read_manifest(folder: Folder) -> Manifest:
    """The archive's manifest. One of a newer format is refused."""
    file = _part(folder, MANIFEST, "json")
    try:
        loose = msgspec.json.decode(file.read(), type=dict[str, Any])
        if loose.get("format", FORMAT) not in range(1, FORMAT + 1):
            raise HeedlabError(f"{folder.name} was written by a newer Heedlab. Upgrade to import it.")
        return msgspec.convert(loose, Manifest)
    except msgspec.DecodeError as error:
        raise HeedlabError(f"{file.name} is damaged: {error}.") from error


def written_rows(folder: Folder, table: str, row: type[T]) -> Iterator[tuple[str, T]]:
    """Each row of a table, after the file and line that it came from. `row` is the type to decode it as."""
    expected = read_manifest(folder).rows.get(table, 0)
    if not expected:
        return
    file, decoder, number = _part(folder, table, "jsonl"), msgspec.json.Decoder(row), 0
    with file.open() as raw:
        stream = io.BufferedReader(raw, READ_BYTES)  # type: ignore[type-var]
        while line := stream.readline(MAX_ROW_BYTES):
            number += 1
            place = f"{file.name}, line {number}"
            if len(line) == MAX_ROW_BYTES:
                raise HeedlabError(f"{place}: the row is over the limit of {MAX_ROW_BYTES >> 20} MB.")
            try:
                yield place, decoder.decode(line)
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                raise HeedlabError(f"{place}: {error}.") from error
    if number != expected:
        raise HeedlabError(f"{file.name} has {number:,} rows, but was written with {expected:,}.")


def checked(place: str, body: bytes, **about: Any) -> Recording:
    """Unpack a recording that comes from outside the store, and refuse it if it is damaged."""
    try:
        recording = unpack(body, **about)
    except (ValueError, KeyError) as error:
        raise HeedlabError(f"{place}: the recording's events are damaged ({error}).") from error
    events = recording.events
    if not (
        len({len(column) for column in (events.t, events.kind, events.x, events.y, events.target)}) == 1
        and events.kind.max(initial=0) <= max(Kind)
        and -1 <= events.target.min(initial=-1) <= events.target.max(initial=-1) < len(events.targets)
        and (np.diff(events.t) >= 0).all()
        and len(recording.slots.t)
    ):
        raise HeedlabError(f"{place}: the recording's events are damaged.")
    return recording


def _part(folder: Folder, stem: str, suffix: str) -> File:
    if file := folder.named(stem, suffix):
        return file
    raise HeedlabError(f"{folder.name} is not a whole study archive: it lacks {stem}.{suffix}.")
