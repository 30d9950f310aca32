"""Files that hold recordings, one module a format."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from core.base.errors import HeedlabError
from core.recordings.formats import adserp, archive, attentive_cursor, event_table, evtrack
from core.recordings.formats.contents import Contents
from core.recordings.formats.folder import File, Folder, open_folder
from core.recordings.formats.labels import FILE_STEMS, has_label_header, labelled
from core.recordings.recording import Recording

ARCHIVE = "a study archive"
# Each has `matches(folder) -> bool` and `read(folder) -> Contents`. The first that matches is used.
FORMATS: dict[str, ModuleType] = {
    ARCHIVE: archive,
    "AdSERP": adserp,
    "the Attentive Cursor Dataset": attentive_cursor,
    "evtrack logs": evtrack,
    "a table of events": event_table,
}


def read_recordings(path: Path, labels: Path | None = None) -> Iterator[Recording]:
    """The recordings in a file, folder or zip of any format that Heedlab imports, one at a time."""
    with open_contents(path, labels) as contents:
        yield from contents.recordings


@contextmanager
def open_contents(path: Path, labels: Path | None = None) -> Iterator[Contents]:
    """As `read_recordings`, with word of whatever is skipped or assumed."""
    with open_folder(path) as folder:
        yield read_contents(folder, labels)


def holds_only_labels(folder: Folder) -> bool:
    """Whether the user named one file, which is a table of labels and holds no events."""
    is_recordings = any(module.matches(folder) for module in FORMATS.values())
    return folder.only is not None and not is_recordings and has_label_header(folder.only)


def relabel(recordings: Iterable[Recording], folder: Folder) -> Contents:
    """Those of the recordings that a table of labels names, with what it says of them."""
    assert folder.only
    contents = Contents()
    contents.recordings = labelled(recordings, folder.only, contents, keep_others=False)
    return contents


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


def read_contents(
    folder: Folder, labels: Path | None = None, pulse: Callable[[], object] = lambda: None
) -> Contents:
    """The folder's recordings, with the table of labels given, or else the one that it holds."""
    name = _format_of(folder)
    contents: Contents = FORMATS[name].read(folder)
    contents.format, contents.pulse = name, pulse
    if labels is None:
        table = next(filter(None, (folder.named(stem, "csv", "tsv", "parquet") for stem in FILE_STEMS)), None)
    elif labels.expanduser().is_file():
        table = File.at(str(labels.expanduser().parent), labels.name)
    else:
        raise HeedlabError(f"There is no table of labels at {labels}.")
    if table and table is not folder.only:
        contents.recordings = labelled(contents.recordings, table, contents)
    contents.recordings = contents.noted(contents.recordings)
    return contents
