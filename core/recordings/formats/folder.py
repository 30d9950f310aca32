"""The files under a path, whether it is a folder, a zip or one file. A zip is read in place."""

import io
import os
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from core.base.archives import Zip, is_zip
from core.base.decoding import decode
from core.base.errors import HeedlabError
from core.base.tables import check_lines

MAX_FILES = 500_000
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_FILE_BYTES = 50 * 2**20  # of a file that is read whole
HEAD_BYTES = 2**14
BATCH_FILES, BATCH_BYTES = 500, 2**21
ADSERP_LOGS = "mouse-movement-data"


@dataclass(slots=True)
class File:
    name: str  # its path from the folder, with forward slashes
    root: str | Zip
    # In lower case, for matching:
    parent: str
    suffix: str
    stem: str  # as it is written

    @classmethod
    def at(cls, root: str | Zip, name: str) -> "File":
        parent, _, last = name.replace("\\", "/").rpartition("/")
        stem, _, suffix = last.rpartition(".")
        return cls(name, root, parent.lower(), suffix.lower(), _as_text(stem))

    @property
    def long_stem(self) -> str:
        """`ann-1` for ann/1.csv."""
        return _as_text(self.name.rpartition(".")[0].replace("/", "-"))

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if isinstance(self.root, str):
            with io.FileIO(f"{self.root}/{self.name}") as raw:
                yield raw
            return
        with self.root.open(self.name) as member:
            yield member

    def read(self) -> bytes:
        with self.open() as file:
            if (size := self.size()) > MAX_FILE_BYTES:
                raise HeedlabError(
                    f"{self.name} is over the limit of {MAX_FILE_BYTES >> 20} MB for one file."
                )
            return file.read(size)

    def size(self) -> int:
        if isinstance(self.root, str):
            return os.stat(f"{self.root}/{self.name}").st_size  # noqa: PTH116 (a Path costs as much as the read)
        return self.root.size(self.name)

    def head(self) -> bytes:
        """The file's start, not cut inside a character."""
        with self.open() as file:
            head = file.read(HEAD_BYTES)
        return head if len(head) < HEAD_BYTES else head.rstrip(bytes(range(128, 256)))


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

    def with_suffix(self, *suffixes: str) -> list[File]:
        return [file for file in self.files if file.suffix in suffixes]

    def candidates(self, *suffixes: str) -> list[File]:
        """The files that may hold recordings."""
        return [self.only] if self.only else self.with_suffix(*suffixes)


@contextmanager
def open_folder(path: Path) -> Iterator[Folder]:
    path = Path(os.path.normpath(path.expanduser().absolute()))
    if path.is_dir():
        root = path.parent if path.name == ADSERP_LOGS else path
        yield Folder(path.name, _walk(str(root)))
    elif not path.is_file():
        raise HeedlabError(f"There is no file or folder at {path}.")
    elif path.suffix.lower() == ".zip" or is_zip(File.at(str(path.parent), path.name).head()):
        with closing(Zip(path, path.name, MAX_FILES, MAX_UNPACKED_BYTES)) as archive:
            files = (File.at(archive, name) for name in archive.paths)
            yield Folder(path.name, [file for file in files if not file.stem.startswith(".")])
    else:
        yield _with_companions(path)


def batches(files: Iterable[File]) -> Iterator[list[tuple[File, bytes]]]:
    """The files with their contents, as many at a time as parse well together."""
    batch: list[tuple[File, bytes]] = []
    size = 0
    for file in files:
        data = file.read()
        check_lines(data, file.name)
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
    files, folders, seen = [], [""], set()
    while folders:
        inside = folders.pop()
        if (real := os.path.realpath(f"{root}/{inside}")) in seen:
            continue
        seen.add(real)
        for entry in os.scandir(f"{root}/{inside}"):
            if entry.name.startswith((".", "__MACOSX")):
                continue
            if entry.is_file():
                files.append(File.at(root, inside + entry.name))
            elif entry.is_dir():
                folders.append(f"{inside}{entry.name}/")
        _check_count(len(files), root)
    return files


def _check_count(count: int, name: str) -> None:
    if count > MAX_FILES:
        raise HeedlabError(f"{name} holds over {MAX_FILES:,} files, the limit for one import.")


def _with_companions(path: Path) -> Folder:
    """One log, with the files that describe it."""
    in_adserp = path.parent.name == ADSERP_LOGS
    root = path.parent.parent if in_adserp else path.parent
    only = File.at(str(root), path.relative_to(root).as_posix())
    if in_adserp:
        return Folder(path.name, _walk(str(root)), only)
    beside = (path.with_suffix(suffix) for suffix in (".xml", ".XML"))
    return Folder(path.name, [only, *(File.at(str(root), xml.name) for xml in beside if xml.is_file())], only)
