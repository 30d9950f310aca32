"""A study archive: a zip of `heedlab-study.json` and a JSON Lines file for each kind of row.

Rows name each other by participant and recording, never by a store's ids. Bytes are in base64.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeVar

import msgspec

from core.base.errors import HeedlabError
from core.recordings.formats.archive_rows import MANIFEST, PackedRow, checked, read_manifest, written_rows
from core.recordings.formats.archive_upgrades import UPGRADES
from core.recordings.formats.contents import Contents
from core.recordings.formats.folder import Folder
from core.recordings.labels import label_source
from core.recordings.recording import Recording

T = TypeVar("T")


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


def matches(folder: Folder) -> bool:
    return folder.named(MANIFEST, "json") is not None


def read(folder: Folder) -> Contents:
    manifest = read_manifest(folder)
    credit, simulated = str(manifest.study.get("credit", "")), bool(manifest.study.get("simulated"))
    return Contents(manifest.rows.get("packed", 0), credit, simulated, _recordings(folder))


def read_rows(folder: Folder, table: str, row: type[T]) -> Iterator[tuple[str, T]]:
    """Each row as today's format has it, after the file and line that it came from."""
    convert = UPGRADES.get(read_manifest(folder).format, {}).get(table)
    if convert is None:
        yield from written_rows(folder, table, row)
        return
    for place, cells in convert(folder):
        try:
            yield place, msgspec.convert(cells, row)
        except msgspec.ValidationError as error:
            raise HeedlabError(f"{place}: {error}.") from error


def _recordings(folder: Folder) -> Iterator[Recording]:
    """The archive's scored recordings, each with its given labels, answers and traits."""
    heads = {row.name: row for _, row in read_rows(folder, "recordings", _Recording)}
    said: defaultdict[tuple[str, str | None], dict[str, str]] = defaultdict(dict)
    for _, answer in read_rows(folder, "answers", _Answer):
        said[answer.participant, answer.recording][answer.question] = answer.value
    given: defaultdict[str, dict[str, dict[str, bool]]] = defaultdict(dict)
    for _, label in read_rows(folder, "labels", _Label):
        if not label_source(label.source).measure:
            given[label.recording].setdefault(label.source, {})[label.slot] = label.noticed
    for place, row in read_rows(folder, "packed", PackedRow):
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
