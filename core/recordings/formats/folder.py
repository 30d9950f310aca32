"""The files under a path, whether it is a folder, a zip or one file. A zip is read in place."""

import gzip
import io
import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from core.base.archives import DAMAGED, Zip, is_zip
from core.base.decoding import decode
from core.base.errors import HeedlabError
from core.base.outputs import own_outputs

MAX_FILES = 500_000
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_FILE_BYTES = 50 * 2**20  # of a file that is read whole
HEAD_BYTES = 2**14  # enough of a file's start to find its header in
BATCH_FILES, BATCH_BYTES = 500, 2**21  # how many small files are parsed together, at most
ADSERP_LOGS = "mouse-movement-data"
WORKBOOK = "xlsx"
# Hidden files, a Mac's companions to files, and Excel's marks on open workbooks.
IGNORED_PREFIXES = (".", "__MACOSX", "~$")


@dataclass(slots=True, eq=False)
class File:
    """A file in a folder or a zip. One that ends in .gz is read unpacked, and has the suffix before that."""

    name: str  # its path from the folder, with forward slashes
    root: str | Zip
    parent: str  # in lower case, for matching
    stem: str  # as it is written
    suffix: str  # in lower case, without the dot
    is_gzipped: bool
    is_accounted_for: bool = False  # it was read, or the report says why it was not

    @classmethod
    def at(cls, root: str | Zip, name: str) -> "File":
        parent, _, last = name.rpartition("/")
        is_gzipped = last.lower().endswith(".gz")
        stem, _, suffix = (last[: -len(".gz")] if is_gzipped else last).rpartition(".")
        return cls(
            name, root, parent.lower(), _as_text(stem or suffix), suffix.lower() if stem else "", is_gzipped
        )

    @property
    def long_stem(self) -> str:
        """The file's name with its folders, such as `ann-1` for ann/1.csv."""
        return "-".join([*map(_as_text, self.name.split("/")[:-1]), self.stem])

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        self.is_accounted_for = True
        with self.peek() as stream:
            yield stream

    def read(self, peek: bool = False) -> bytes:
        """The whole file, unless it is over the limit."""
        with self.peek() if peek else self.open() as stream:
            data = stream.read(
                MAX_FILE_BYTES + 1 if self.is_gzipped else min(self.size(), MAX_FILE_BYTES + 1)
            )
        if len(data) > MAX_FILE_BYTES:
            raise HeedlabError(f"{self.name} is over the limit of {MAX_FILE_BYTES >> 20} MB for one file.")
        return data

    def size(self) -> int:
        """In bytes. For a gzipped file, before it is unpacked."""
        if isinstance(self.root, str):
            return os.stat(f"{self.root}/{self.name}").st_size  # noqa: PTH116 (a Path costs as much as the read)
        return self.root.size(self.name)

    def head(self) -> bytes:
        """The file's start, not cut inside a character."""
        with self.peek() as stream:
            head = stream.read(HEAD_BYTES)
        return head if len(head) < HEAD_BYTES else head.rstrip(bytes(range(128, 256)))

    @contextmanager
    def peek(self) -> Iterator[IO[bytes]]:
        """Open the file to see what it is. That does not count as reading it."""
        root = self.root
        with io.FileIO(f"{root}/{self.name}") if isinstance(root, str) else root.open(self.name) as stream:
            if not self.is_gzipped:
                yield stream
                return
            try:
                with gzip.GzipFile(fileobj=stream) as unpacked:
                    yield cast("IO[bytes]", unpacked)
            except DAMAGED as error:
                raise HeedlabError(f"{self.name} is not a whole gzip file: {error}.") from error


class Folder:
    """Files by name, without hidden ones. `only` is the file that the user named, if they named one."""

    def __init__(self, name: str, files: Iterable[File], only: File | None = None) -> None:
        self.name = name
        self.files = sorted(files, key=lambda file: file.name)
        self.only = only
        self._index = {(file.parent, file.stem.lower(), file.suffix): file for file in self.files}

    def find(self, parent: str, stem: str, suffix: str) -> File | None:
        return self._index.get((parent, stem.lower(), suffix))

    def named(self, stem: str, *suffixes: str) -> File | None:
        """The least deep file of that name."""
        found = (file for file in self.with_suffix(*suffixes) if file.stem.lower() == stem)
        return min(found, key=lambda file: file.name.count("/"), default=None)

    def file_at(self, path: Path) -> File:
        """The file at a path on the disk, which need not be one of the folder's."""
        for file in self.files:
            is_namesake = isinstance(file.root, str) and file.name.rpartition("/")[2] == path.name
            if is_namesake and path.samefile(f"{file.root}/{file.name}"):
                return file
        return File.at(str(path.parent), path.name)

    def with_suffix(self, *suffixes: str) -> list[File]:
        return [file for file in self.files if file.suffix in suffixes]

    def candidates(self, *suffixes: str) -> list[File]:
        """The files that may hold recordings."""
        return [self.only] if self.only else self.with_suffix(*suffixes)

    def written_by_heedlab(self, *suffixes: str) -> set[File]:
        """The files on the disk that are outputs of Heedlab's, such as an export."""
        by_place: defaultdict[str, dict[str, File]] = defaultdict(dict)
        for file in self.candidates(*suffixes):
            if isinstance(file.root, str):
                place, _, name = f"{file.root}/{file.name}".rpartition("/")
                by_place[place][name] = file
        return {files[name] for place, files in by_place.items() for name in own_outputs(Path(place), files)}


@contextmanager
def open_folder(path: Path) -> Iterator[Folder]:
    """The files of a folder or a zip. One file comes with those beside it that describe it."""
    path = Path(os.path.normpath(path.expanduser().absolute()))
    if path.is_dir():
        root = path.parent if path.name == ADSERP_LOGS else path
        yield Folder(path.name, _walk(str(root)))
    elif not path.is_file():
        raise HeedlabError(f"There is no file or folder at {path}.")
    elif _is_zip(path):
        with closing(Zip(path, path.name, MAX_FILES, MAX_UNPACKED_BYTES)) as archive:
            shown = (
                name for name in archive.paths if not name.rpartition("/")[2].startswith(IGNORED_PREFIXES)
            )
            yield Folder(path.name, (File.at(archive, name) for name in shown))
    else:
        yield _with_companions(path)


def batches(files: Iterable[File]) -> Iterator[list[tuple[File, bytes]]]:
    """The files with their contents, as many at a time as parse well together."""
    batch: list[tuple[File, bytes]] = []
    size = 0
    for file in files:
        data = file.read()
        batch.append((file, data))
        size += len(data)
        if len(batch) == BATCH_FILES or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _as_text(name: str) -> str:
    """A file's name as a table would spell it. A Mac stores accents apart, and Linux any bytes."""
    return (
        name
        if name.isascii()
        else unicodedata.normalize("NFC", decode(name.encode(errors="surrogateescape")))
    )


def _walk(root: str) -> list[File]:
    """Every file under a folder. Links are followed, but no folder is entered twice."""
    files, folders, seen = [], [""], set()
    while folders:
        inside = folders.pop()
        if (real := os.path.realpath(f"{root}/{inside}")) in seen:
            continue
        seen.add(real)
        for entry in os.scandir(f"{root}/{inside}"):
            if entry.name.startswith(IGNORED_PREFIXES):
                continue
            if entry.is_file():
                files.append(File.at(root, inside + entry.name))
            elif entry.is_dir():
                folders.append(f"{inside}{entry.name}/")
        if len(files) > MAX_FILES:
            raise HeedlabError(f"{root} holds over {MAX_FILES:,} files, the limit for one import.")
    return files


def _is_zip(path: Path) -> bool:
    """By its name or its start. A workbook is a zip too, but is read as one table."""
    file = File.at(str(path.parent), path.name)
    if file.is_gzipped or file.suffix in (WORKBOOK, "xlsm", "ods"):
        return False
    return file.suffix == "zip" or is_zip(file.head())


def _with_companions(path: Path) -> Folder:
    """One log, with the files that describe it."""
    in_adserp = path.parent.name == ADSERP_LOGS
    root = path.parent.parent if in_adserp else path.parent
    only = File.at(str(root), path.relative_to(root).as_posix())
    if in_adserp:
        return Folder(path.name, _walk(str(root)), only)
    beside = (path.with_name(only.stem + suffix) for suffix in (".xml", ".XML", ".xml.gz"))
    return Folder(path.name, [only, *(File.at(str(root), xml.name) for xml in beside if xml.is_file())], only)
