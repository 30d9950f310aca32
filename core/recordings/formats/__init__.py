"""Files that hold recordings, one module a format."""

from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from core.base.errors import HeedlabError
from core.recordings.formats import adserp, archive, attentive_cursor, event_table, evtrack
from core.recordings.formats.contents import Contents
from core.recordings.formats.folder import File, Folder, open_folder
from core.recordings.formats.labels import FILE_STEMS, labelled, read_labels
from core.recordings.recording import Recording

# Each has `matches(folder) -> bool` and `read(folder) -> Contents`. The first that matches is used.
FORMATS: dict[str, ModuleType] = {
    "a study archive": archive,
    "AdSERP": adserp,
    "the Attentive Cursor Dataset": attentive_cursor,
    "evtrack logs": evtrack,
    "a table of events": event_table,
}


def read_recordings(path: Path, labels: Path | None = None) -> Iterator[Recording]:
    """The recordings in a file, folder or zip of any format that Heedlab imports, one at a time."""
    with open_folder(path) as folder:
        yield from read_contents(folder, labels).recordings


def _format_of(folder: Folder) -> str:
    for name, module in FORMATS.items():
        if module.matches(folder):
            return name
    why = ""
    if tables := folder.candidates(*event_table.SUFFIXES):
        try:
            event_table.check_header(tables[0])
        except HeedlabError as error:
            why = f" {error}"
    elif folder.with_suffix("zip"):
        why = " It holds zips: unpack them first."
    raise HeedlabError(f"{folder.name} is none of what Heedlab imports: {', '.join(FORMATS)}.{why}")


def read_contents(folder: Folder, labels: Path | None = None) -> Contents:
    """The folder's recordings, with the table of labels given, or else the one that it holds."""
    name = _format_of(folder)
    contents: Contents = FORMATS[name].read(folder)
    contents.format = name
    if labels is None:
        table = next(filter(None, (folder.named(stem, "csv", "tsv", "parquet") for stem in FILE_STEMS)), None)
    elif labels.expanduser().is_file():
        table = File.at(str(labels.expanduser().parent), labels.name)
    else:
        raise HeedlabError(f"There is no table of labels at {labels}.")
    if table and table is not folder.only:
        contents.recordings = labelled(contents.recordings, read_labels(table), table.name, contents)
    return contents
