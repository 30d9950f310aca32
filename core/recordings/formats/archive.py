"""A study archive (format 2): a zip of `heedlab-study.json` and a JSON Lines file for each kind of row.

Rows name each other by participant and recording, never by a store's ids. Bytes are in base64.
"""

import io
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
import numpy as np

from core.base.errors import HeedlabError
from core.base.words import with_first_word_rule
from core.recordings.basis import CURSOR
from core.recordings.formats.contents import Contents
from core.recordings.formats.folder import File, Folder
from core.recordings.invalid import invalid_flag
from core.recordings.labels import label_source
from core.recordings.labels.eye import EYE
from core.recordings.labels.reported import REPORTED
from core.recordings.packing import unpack
from core.recordings.recording import Kind, Recording

FORMAT = 3
MANIFEST = "heedlab-study"
MAX_ROW_BYTES = 100 * 2**20
T = TypeVar("T")


class Manifest(msgspec.Struct):
    format: int
    study: dict[str, Any]  # its name, state, rules, credit and whether it is simulated
    rows: dict[str, int]  # how many each file has


class _Recording(msgspec.Struct):
    name: str
    participant: str
    stimulus: str
    condition: str


class _Answer(msgspec.Struct):
    participant: str
    recording: str | None
    question: str
    value: str


class _Label(msgspec.Struct):
    recording: str
    slot: str
    source: str
    noticed: bool


class _Packed(msgspec.Struct):
    recording: str
    body: bytes


def matches(folder: Folder) -> bool:
    return folder.named(MANIFEST, "json") is not None


def read(folder: Folder) -> Contents:
    manifest = read_manifest(folder)
    credit, simulated = str(manifest.study.get("credit", "")), bool(manifest.study.get("simulated"))
    return Contents(manifest.rows.get("packed", 0), credit, simulated, _recordings(folder))


def read_manifest(folder: Folder) -> Manifest:
    file = _part(folder, MANIFEST, "json")
    try:
        loose = msgspec.json.decode(file.read(), type=dict[str, Any])
        if loose.get("format", FORMAT) not in range(1, FORMAT + 1):
            raise HeedlabError(f"{folder.name} was written by a newer Heedlab. Upgrade to import it.")
        return msgspec.convert(loose, Manifest)
    except msgspec.DecodeError as error:
        raise HeedlabError(f"{file.name} is damaged: {error}.") from error


def read_rows(folder: Folder, table: str, row: type[T]) -> Iterator[tuple[str, T]]:
    """Each row as today's format has it, after the file and line that it came from."""
    convert = _CONVERSIONS.get(read_manifest(folder).format, {}).get(table)
    if convert is None:
        yield from _written_rows(folder, table, row)
        return
    for place, cells in convert(folder):
        try:
            yield place, msgspec.convert(cells, row)
        except msgspec.ValidationError as error:
            raise HeedlabError(f"{place}: {error}.") from error


def _designs_of_format_1(folder: Folder) -> Iterator[tuple[str, dict[str, Any]]]:
    """Recordings refer to words by number, so format 1's texts stay split as when they were read."""
    for place, cells in _written_rows(folder, "designs", dict[str, Any]):
        try:
            body = with_first_word_rule(cells["body"])
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise HeedlabError(f"{place}: the design is damaged.") from error
        yield place, cells | {"body": body}


def _labels_of_format_1(folder: Folder) -> Iterator[tuple[str, dict[str, Any]]]:
    """Format 1 has only self-reports as labels. The eye tracker's are measured from its recordings."""
    for place, cells in _written_rows(folder, "labels", dict[str, Any]):
        yield place, cells | {"source": REPORTED.name, "noticed": cells.get("reported")}
    for place, row in _written_rows(folder, "packed", _Packed):
        recording = checked(place, row.body, name=row.recording, participant="")
        for slot, label in EYE.by_slot(recording).items():
            yield place, {"recording": row.recording, "slot": slot, "source": EYE.name, "noticed": label}


class _PlacedParticipant(msgspec.Struct):
    """Format 1 has one condition for each participant, and their pages as one text with commas."""

    name: str
    condition: str = ""
    stimuli: str = ""


def _participants_of_format_1(folder: Folder) -> Iterator[tuple[str, dict[str, Any]]]:
    for place, cells in _written_rows(folder, "participants", dict[str, Any]):
        yield place, cells | {"sequence": 0 if cells.get("stimuli") else None}


def _turns_of_format_1(folder: Folder) -> Iterator[tuple[str, dict[str, Any]]]:
    for place, row in _written_rows(folder, "participants", _PlacedParticipant):
        levels = {"condition": row.condition} if row.condition else {}
        for number, stimulus in enumerate(row.stimuli.split(",") if row.stimuli else ()):
            page = stimulus.strip("?")  # which stood for a page that was yet to be chosen
            turn = {"number": number, "stimulus": page, "condition": row.condition, "levels": levels}
            yield place, {"participant": row.name, **turn}


def _recordings_of_format_1(folder: Folder) -> Iterator[tuple[str, dict[str, Any]]]:
    """A recording that was made in a turn is named after its participant and the turn's number, from 1."""
    of_turn = {
        f"{turn['participant']}-{turn['number'] + 1}": {"trial": turn["number"] + 1, "levels": turn["levels"]}
        for _, turn in _turns_of_format_1(folder)
    }
    invalid = {
        row.recording: invalid_flag(checked(place, row.body, name=row.recording, participant=""))
        for place, row in _written_rows(folder, "packed", _Packed)
    }
    for place, cells in _written_rows(folder, "recordings", dict[str, Any]):
        name = str(cells.get("name"))
        yield place, cells | of_turn.get(name, {}) | {"invalid": invalid.get(name, "")}


def _slots_of_format_1(folder: Folder) -> Iterator[tuple[str, dict[str, Any]]]:
    """Every estimate of format 1 was made from the cursor."""
    for place, cells in _written_rows(folder, "slots", dict[str, Any]):
        yield place, cells | {"basis": "" if cells.get("p_noticed") is None else CURSOR}


def _recordings_of_format_2(folder: Folder) -> Iterator[tuple[str, dict[str, Any]]]:
    """In format 2, only a recording's packed events say that it was made under a spotlight."""
    lit = {
        row.recording
        for place, row in _written_rows(folder, "packed", _Packed)
        if checked(place, row.body, name=row.recording, participant="").spotlight
    }
    for place, cells in _written_rows(folder, "recordings", dict[str, Any]):
        yield place, cells | {"under_spotlight": str(cells.get("name")) in lit}


# The tables that an older format wrote in another way, and what gives their rows as they are written today.
_FROM_FORMAT_1 = {
    "designs": _designs_of_format_1,
    "participants": _participants_of_format_1,
    "turns": _turns_of_format_1,
    "recordings": _recordings_of_format_1,
    "labels": _labels_of_format_1,
    "slots": _slots_of_format_1,
}
_CONVERSIONS = {1: _FROM_FORMAT_1, 2: {"recordings": _recordings_of_format_2}}


def _written_rows(folder: Folder, table: str, row: type[T]) -> Iterator[tuple[str, T]]:
    expected = read_manifest(folder).rows.get(table, 0)
    if not expected:
        return
    file, decoder, number = _part(folder, table, "jsonl"), msgspec.json.Decoder(row), 0
    with file.open() as raw:
        stream = io.BufferedReader(raw, 2**18)  # type: ignore[type-var]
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
    """A packed recording from outside the store."""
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


def _recordings(folder: Folder) -> Iterator[Recording]:
    heads = {row.name: row for _, row in read_rows(folder, "recordings", _Recording)}
    said: defaultdict[tuple[str, str | None], dict[str, str]] = defaultdict(dict)
    for _, answer in read_rows(folder, "answers", _Answer):
        said[answer.participant, answer.recording][answer.question] = answer.value
    given: defaultdict[str, dict[str, dict[str, bool]]] = defaultdict(dict)
    for _, label in read_rows(folder, "labels", _Label):
        if not label_source(label.source).measure:
            given[label.recording].setdefault(label.source, {})[label.slot] = label.noticed
    for place, row in read_rows(folder, "packed", _Packed):
        if (head := heads.get(row.recording)) is None:
            raise HeedlabError(f"{place}: the archive has no recording called '{row.recording}'.")
        yield checked(
            place,
            row.body,
            **msgspec.structs.asdict(head),
            labels=given[head.name],
            answers=said[head.participant, head.name],
            traits=said[head.participant, None],
        )
