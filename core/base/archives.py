"""Reading zips that users bring, within limits, and making zips."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from lzma import LZMAError
from pathlib import Path
from typing import IO

from core.base.errors import HeedlabError

# What Python's readers of compressed files raise when the bytes are not what they should be.
DAMAGED = (zipfile.BadZipFile, zlib.error, LZMAError, OSError, EOFError, NotImplementedError, ValueError)
_ENCRYPTED_FLAG = 0x1


def is_zip(data: bytes) -> bool:
    """Whether a file that begins with these bytes is a zip."""
    return data.startswith(b"PK\x03\x04")


class Zip:
    """A zip's files, by their paths with forward slashes. The files that macOS adds are left out.

    `name` is what messages call the zip. One with more than `most_files`, or that unpacks to more than
    `most_bytes`, is refused before anything is unpacked: no file yields more than the size that it declares.
    """

    def __init__(self, source: Path | bytes, name: str, most_files: int, most_bytes: int) -> None:
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
        except DAMAGED as error:
            raise HeedlabError(f"{name} is not a whole zip file. Was it cut short?") from error
        paths = ((member.filename.replace("\\", "/"), member) for member in self._archive.infolist())
        self._members = {path: member for path, member in paths if _is_content(path)}
        try:
            self._check(name, most_files, most_bytes)
        except HeedlabError:
            self.close()
            raise

    @property
    def paths(self) -> list[str]:
        return list(self._members)

    def size(self, path: str) -> int:
        """The file's size in bytes, once it is unpacked."""
        return self._members[path].file_size

    @contextmanager
    def open(self, path: str) -> Iterator[IO[bytes]]:
        try:
            with self._archive.open(self._members[path]) as file:
                yield file
        except DAMAGED as error:
            raise HeedlabError(f"{path} cannot be read from the zip: {error}.") from error

    def read(self, path: str) -> bytes:
        with self.open(path) as file:
            return file.read(self.size(path))

    def close(self) -> None:
        self._archive.close()

    def _check(self, name: str, most_files: int, most_bytes: int) -> None:
        members = self._members.values()
        if len(members) > most_files:
            raise HeedlabError(f"{name} is over the limit of {most_files:,} files for a zip.")
        if sum(member.file_size for member in members) > most_bytes:
            raise HeedlabError(
                f"{name}, once unpacked, is over the limit of {most_bytes >> 20:,} MB for a zip."
            )
        if any(member.flag_bits & _ENCRYPTED_FLAG for member in members):
            raise HeedlabError(f"{name} has a password. Unpack it first.")


def unzip(data: bytes, name: str, most_files: int, most_bytes: int) -> dict[str, bytes]:
    """All the files of a small zip, by path. The arguments are those of `Zip`."""
    archive = Zip(data, name, most_files, most_bytes)
    return {path: archive.read(path) for path in archive.paths}


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Pack files into a zip. The same files always give the same bytes."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)
    return out.getvalue()


def _is_content(path: str) -> bool:
    return not path.endswith("/") and "__MACOSX/" not in path
