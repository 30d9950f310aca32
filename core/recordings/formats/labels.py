"""A table of what is known about recordings: labels, boxes, conditions and who took part."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import msgspec

from core.base.errors import HeedlabError
from core.base.headers import Column, Header, column_names
from core.recordings.formats.about import (
    ABOUT,
    BLOCK,
    OTHER_SOURCES,
    SESSION,
    TRAITS,
    TRIAL,
    About,
    add_row,
    given_cells,
)
from core.recordings.formats.columns import header_of, table_parts
from core.recordings.formats.contents import Contents, some
from core.recordings.formats.describing import describe
from core.recordings.formats.folder import File
from core.recordings.formats.spellings import as_name
from core.recordings.recording import Recording

FILE_STEMS = ("labels", "groundtruth", "slots")  # a table with such a name is used without being asked for
MAX_RECORDINGS = 1_000_000
_NAMES = ("log_id", "log", "recording_id", "file", "trial", "mt_id", "id", "name")
COLUMNS = (
    Column("recording", (*_NAMES, *TRIAL.aliases, SESSION.name, *SESSION.aliases)),
    Column("slot", required=False),
    Column("noticed", ("reported", "label"), required=False),
    *(Column(name, required=False) for name in OTHER_SOURCES),
    Column("attention", ("rating",), required=False, number=True),
    Column("gender", ("sex",), required=False),
    *ABOUT,
)
_SPELL_OUT = "Write each name exactly as the log has it, and save that column as text."
_decoded = msgspec.msgpack.Decoder(About).decode


def has_label_header(file: File) -> bool:
    """Whether the table names recordings, and has a column for something that a table of labels says."""
    try:
        names = header_of(file, COLUMNS).names
    except HeedlabError:
        return False
    return any(name in names for name in (*TRAITS, *(column.name for column in COLUMNS[1:])))


def read_labels(file: File) -> tuple[dict[str, bytes], dict[str, list[str]]]:
    """Read the table into two dictionaries.

    The first has an About for each name in the table. It is encoded, as it then takes a fifth of the memory.
    The second has, for each name in its loose form, the names in the table that it may mean.

    Columns that are not known become answers, unless the table has a row for each slot. A table with
    `participant` and `trial` names its rows as a table of events names its recordings, such as `ann-3`.
    """
    within = _counted_within(header_of(file, COLUMNS))
    alike: defaultdict[str, list[str]] = defaultdict(list)
    encoded: dict[str, bytes] = {}
    for table in table_parts(file, COLUMNS):
        if "slot" in table:
            table = table.filter(list(dict.fromkeys([*TRAITS, *(column.name for column in COLUMNS)])))
        found: dict[str, About] = {}
        for line, cells in given_cells(table):
            place = f"{file.name}, line {line}"
            own = as_name(cells.pop("recording", ""), place)
            above = [as_name(cells[key], place) for key in within if key in cells]
            recording = "-".join([*above, own])
            if recording in encoded and recording not in found:
                found[recording] = _decoded(encoded[recording])
            elif recording not in found:
                found[recording] = About(place)
                for loose in {_loose(recording), _loose(own)}:
                    alike[loose].append(recording)
            add_row(found[recording], cells, place)
        encoded |= {recording: msgspec.msgpack.encode(about) for recording, about in found.items()}
        if len(encoded) > MAX_RECORDINGS:
            raise HeedlabError(f"{file.name} names over {MAX_RECORDINGS:,} recordings, the limit.")
    return encoded, alike


def _counted_within(header: Header) -> list[str]:
    """If the rows are named by their trial, the columns that a trial's number counts within."""
    if column_names([header.heading_of("recording")], [TRIAL]) != (TRIAL.name,):
        return []
    named = dict(zip(column_names(header.names, [SESSION, BLOCK]), header.names, strict=True))
    return [named[key] for key in ("participant", SESSION.name, BLOCK.name) if key in named]


def labelled(
    recordings: Iterable[Recording], file: File, contents: Contents, keep_others: bool = True
) -> Iterator[Recording]:
    """The recordings with their labels. A row may name a log with its suffix, or without leading zeros.

    Without `keep_others`, those that the table has no row for are left out.
    """
    (labels, alike), name = read_labels(file), file.name
    used: dict[str, str] = {}  # the recording that took each row
    unlabelled = []
    for recording in recordings:
        fitting = [recording.name] if recording.name in labels else alike.get(_loose(recording.name), [])
        if len(fitting) > 1:
            raise HeedlabError(
                f"{name}: the rows for {some(fitting)} all fit the log {recording.name}. {_SPELL_OUT}"
            )
        if fitting:
            if used.setdefault(fitting[0], recording.name) != recording.name:
                raise HeedlabError(
                    f"{name}: the row for '{fitting[0]}' fits two logs, "
                    f"{used[fitting[0]]} and {recording.name}. {_SPELL_OUT}"
                )
            yield describe(recording, _decoded(labels[fitting[0]]))
            continue
        unlabelled.append(recording.name)
        if keep_others:
            yield recording
    skipped = set(map(_loose, contents.skipped))
    if unlabelled and not used and len(labels) > len(skipped):
        raise HeedlabError(
            f"{name} names none of the recordings: "
            f"it has {some(list(labels))}, and they are {some(unlabelled)}."
        )
    if not any(about.labels or about.boxes for about in map(_decoded, labels.values())):
        contents.remarks.append(
            f"{name} gave no label. Labels go in a column called 'noticed' or 'attention'."
        )
    explained = {*used, *(row for loose in skipped for row in alike.get(loose, ()))}
    if spare := [row for row in labels if row not in explained]:
        contents.remarks.append(f"{name} names recordings that are not among the logs: {some(spare)}.")
    if unlabelled:
        contents.remarks.append(f"{name} has no row for {some(unlabelled)}.")


def _loose(name: str) -> str:
    """A log's name in lower case, without its suffix or leading zeros."""
    name = re.sub(r"\.(csv|tsv|txt|log|xlsx|parquet)(\.gz)?$", "", name.lower())
    return name.lstrip("0") if name.isdigit() else name
