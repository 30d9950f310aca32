"""Files that hold recordings.

Each format is a module with `matches(folder) -> bool` and `read(folder) -> Contents`, and a line in FORMATS.
They share these steps, from the disk upwards:

    folder     the files under a path, in a folder or a zip
    columns    files of tables as Arrow tables, small ones joined and large ones in parts
    logs       rows of browser events as each log's Events, with `rows`, `clock` and `sizes`
    labels     a table that says more about the recordings, with `about`, `describing` and `spellings`
    contents   the recordings, and word of whatever was skipped or assumed

A plain table of events says least about itself, and also needs `sorter`, `groups` and `units`.
Heedlab's exported tables also need `layouts` and `unmoved`.
"""

import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from core.base.errors import HeedlabError
from core.recordings.formats import adserp, archive, attentive_cursor, event_table, evtrack, exported, motr
from core.recordings.formats.columns import SUFFIXES
from core.recordings.formats.contents import Contents, some
from core.recordings.formats.folder import File, Folder, open_folder
from core.recordings.formats.labels import FILE_STEMS, has_label_header, labelled
from core.recordings.formats.spellings import spelled_alike
from core.recordings.recording import Recording

ARCHIVE = "a study archive"
# The first that matches is used.
FORMATS: dict[str, ModuleType] = {
    ARCHIVE: archive,
    "AdSERP": adserp,
    "the Attentive Cursor Dataset": attentive_cursor,
    "evtrack logs": evtrack,
    "Heedlab's exported tables": exported,
    "MoTR's tables": motr,
    "a table of events": event_table,
}
_OWN_FORMATS = (archive, exported)  # their names are spelled as they were meant
_PACKED_SUFFIXES = ("zip", "tar", "tgz", "bz2", "xz", "7z", "rar", "zst")
# Files of these kinds may hold recordings or labels, so the report names any that was not read.
_DATA_SUFFIXES = {
    *SUFFIXES,
    *_PACKED_SUFFIXES,
    "log",
    "dat",
    "json",
    "jsonl",
    "xls",
    "xlsm",
    "ods",
    "feather",
}
Spellings = Mapping[str, Iterable[str]]  # the names that a study has under `stimulus` and `condition`


@contextmanager
def open_contents(path: Path, labels: Path | None = None) -> Iterator[Contents]:
    """The recordings in a file, folder or zip, with word of whatever is skipped or assumed."""
    with open_folder(path) as folder:
        yield read_contents(folder, labels)


def read_contents(
    folder: Folder,
    labels: Path | None = None,
    pulse: Callable[[], object] = lambda: None,
    spellings: Spellings | None = None,
) -> Contents:
    """The folder's recordings, with the table of labels given, or else the one that it holds."""
    folder, exports = _without_exports(folder)
    name = _format_of(folder)
    if table := _table_of_labels(folder, labels):
        table.is_accounted_for = True
    contents: Contents = FORMATS[name].read(folder)
    contents.format, contents.pulse = name, pulse
    if exports:
        contents.remarks.append(f"Not read, because Heedlab wrote it beside the logs: {some(exports)}.")
    recordings = _each_once(contents.recordings, contents)
    if table:
        recordings = (contents.finish(one) for one in labelled(recordings, table, contents))
    if FORMATS[name] not in _OWN_FORMATS:
        recordings = spelled_alike(recordings, contents, spellings or {})
    if FORMATS[name] is not archive and not folder.only:
        recordings = _naming_unread_files(recordings, folder, contents)
    contents.recordings = contents.noted(recordings)
    return contents


def holds_only_labels(folder: Folder) -> bool:
    """Whether the user named one file, which is a table of labels and holds no events."""
    if folder.only is None or _holds_recordings(folder):
        return False
    return has_label_header(folder.only)


def relabel(recordings: Iterable[Recording], table: File, spellings: Spellings) -> Contents:
    """Those of the recordings that a table of labels names, with what it says of them."""
    contents = Contents()
    named = labelled(recordings, table, contents, keep_others=False)
    contents.recordings = spelled_alike(named, contents, spellings)
    return contents


def _holds_recordings(folder: Folder) -> bool:
    return any(module.matches(folder) for module in FORMATS.values())


def _without_exports(folder: Folder) -> tuple[Folder, list[str]]:
    """The folder without an export that was written among its logs, and the names of what is left out.

    Such an export would bring every recording a second time, or hide the logs.
    """
    own = folder.written_by_heedlab(*SUFFIXES)
    if own and _holds_recordings(Folder(folder.name, own)):
        rest = Folder(folder.name, (file for file in folder.files if file not in own))
        if _holds_recordings(rest):
            return rest, sorted(file.name for file in own)
    return folder, []


def _format_of(folder: Folder) -> str:
    for name, module in FORMATS.items():
        if module.matches(folder):
            return name
    why = ""
    if any(file.suffix in _PACKED_SUFFIXES for file in folder.files):
        why = " Unpack its zips or other packed files first."
    elif tables := folder.candidates(*SUFFIXES, "xls"):
        why = f" {event_table.try_header(tables[0])}"
    raise HeedlabError(f"{folder.name} is none of what Heedlab imports: {', '.join(FORMATS)}.{why}")


def _table_of_labels(folder: Folder, given: Path | None) -> File | None:
    if given is None:
        tables = (folder.named(stem, *(set(SUFFIXES) - {"txt"})) for stem in FILE_STEMS)
        return next((table for table in tables if table and table is not folder.only), None)
    given = given.expanduser()
    if not given.is_file():
        raise HeedlabError(f"There is no table of labels at {given}.")
    return folder.file_at(given)


def _each_once(recordings: Iterable[Recording], contents: Contents) -> Iterator[Recording]:
    """A log may be there twice, as when it is also gzipped. Different ones may not share a name."""
    digests: dict[str, int] = {}
    for recording in recordings:
        events = recording.events
        digest = zlib.crc32(events.t.tobytes() + events.x.tobytes() + events.y.tobytes())
        if recording.name not in digests:
            digests[recording.name] = digest
            yield recording
        elif digests[recording.name] == digest:
            contents.note(recording.name, "It is there twice, and was read once.")
        else:
            raise HeedlabError(f"Two different recordings are called '{recording.name}'. Rename one.")


def _naming_unread_files(
    recordings: Iterable[Recording], folder: Folder, contents: Contents
) -> Iterator[Recording]:
    yield from recordings
    unread = [
        file.name
        for file in folder.files
        if not file.is_accounted_for and (file.suffix in _DATA_SUFFIXES or file.is_gzipped)
    ]
    if unread:
        contents.remarks.append(f"Not read, because it is no part of {contents.format}: {some(unread)}.")
