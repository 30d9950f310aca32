"""The one way in which Heedlab writes a file for a user.

An output is written in a hidden folder and renamed once it is whole, so a crash or a full disk leaves the
earlier file as it was. It replaces only an earlier output of the same kind that nobody has edited since.
To know those again, each folder keeps their digests in a small hidden file.
"""

import errno
import hashlib
import os
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from core.base.errors import HeedlabError

LEDGER = ".heedlab-outputs"  # a line for each file written here: its SHA-256 digest and its kind
# Programs open a file with one of these names as that format.
FORMAT_SUFFIXES = {
    *(".csv", ".tsv", ".parquet", ".feather", ".json", ".jsonl", ".xls", ".xlsx", ".ods", ".sav", ".rds"),
    *(".html", ".pdf", ".docx", ".pptx", ".png", ".zip", ".gz", ".tar"),
}


@contextmanager
def writing_file(
    path: Path, kind: str, inputs: Iterable[Path] = (), suffixes: Sequence[str] = ()
) -> Iterator[BinaryIO]:
    """An open file that takes the place of `path` when the block ends without an error.

    `kind` says what is written, as in "a report". `inputs` are the files that the job reads.
    `suffixes` are those of the formats that it can be written in. A name that promises another is refused.
    """
    path = path.expanduser()
    if suffixes and path.suffix.lower() in FORMAT_SUFFIXES - set(suffixes):
        raise HeedlabError(
            f"Heedlab does not write {kind} as {path.suffix}. Name a {' or '.join(suffixes)} file."
        )
    if any(path.exists() and source.exists() and path.samefile(source) for source in inputs):
        raise HeedlabError(f"{path} is also the input, which writing would destroy. Name another file.")
    if path.exists() and not path.is_file() and not path.is_dir():  # a pipe or a device, such as /dev/stdout
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve() if path.is_symlink() else path
    with writing_folder(path.parent, kind, [path.name]) as scratch, (scratch / path.name).open("wb") as file:
        yield file


def write_files(folder: Path, kind: str, files: Mapping[str, bytes], outdated: Collection[str] = ()) -> None:
    """Write these files into the folder, all or none, and remove the `outdated` ones of an earlier run.

    A file that already holds the same bytes is left alone, whoever wrote it.
    """
    folder = folder.expanduser()
    changed = {name: body for name, body in files.items() if not _holds(folder / name, body)}
    with writing_folder(folder, kind, [*changed, *outdated]) as scratch:
        for name, body in changed.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(body)


@contextmanager
def writing_folder(folder: Path, kind: str, names: Collection[str]) -> Iterator[Path]:
    """An empty folder to write in. Its files move into `folder` when the block ends without an error.

    `names` are all the files that such an output can have. Any that an earlier run left, and this one does
    not write, is removed, so that two runs are never mixed.
    """
    folder = folder.expanduser()
    require_free(folder, kind, names)
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".heedlab-unfinished-", dir=folder) as scratch:
            yield Path(scratch)
            require_free(folder, kind, names)  # a long job leaves time for a file to appear
            _move_in(Path(scratch), folder, kind, names)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise no_room(folder, kind) from error
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()  # which succeeds only if the job failed, and left it empty


def require_free(folder: Path, kind: str, names: Iterable[str]) -> None:
    """Raise an error unless these files may be written. A long job asks before it starts."""
    folder = folder.expanduser()
    nearest = next(parent for parent in (folder, *folder.absolute().parents) if parent.exists())
    if not nearest.is_dir():
        raise HeedlabError(f"{nearest} is a file, so nothing can be written into it. Name a folder.")
    if not os.access(nearest, os.W_OK):
        raise HeedlabError(f"You may not write in {nearest}. Name another folder.")
    for file in (folder / name for name in names):
        if file.exists() and not file.is_file():
            raise HeedlabError(f"{file} is not an ordinary file, so {kind} cannot take its place.")
        if file.exists() and file.stat().st_size and _entry(file, kind) not in _entries(folder):
            raise HeedlabError(
                f"{file} exists, and it is not {kind} as Heedlab wrote it. Nothing was changed. "
                "Write somewhere else, or remove the file first."
            )


def own_outputs(folder: Path, names: Iterable[str]) -> set[str]:
    """Those of a folder's files that Heedlab wrote, and that nobody has edited since."""
    digests = {entry.partition(" ")[0] for entry in _entries(folder)}
    return {name for name in names if digests and _digest(folder / name) in digests}


def no_room(folder: Path, kind: str) -> HeedlabError:
    """The error for a disk that filled up."""
    return HeedlabError(f"The disk has no room for {kind} in {folder.absolute()}. Nothing there was changed.")


def _move_in(scratch: Path, folder: Path, kind: str, names: Collection[str]) -> None:
    """Move the finished files into the folder, and note them in its ledger.

    Everything that can fail for lack of disk space is done before the first file is renamed.
    """
    written = [name for name in names if (scratch / name).exists()]
    for name in written:
        with (scratch / name).open("rb+") as file:
            os.fsync(file.fileno())
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if (folder / name).exists():
            shutil.copymode(folder / name, scratch / name)
    if entries := {_entry(scratch / name, kind) for name in written} - _entries(folder):
        # Appending lets several commands write at once. The ledger of a shared folder may be another's.
        with suppress(PermissionError), (folder / LEDGER).open("a", encoding="utf-8") as ledger:
            ledger.write("".join(f"\n{entry}" for entry in sorted(entries)))
    for name in names:
        if name in written:
            (scratch / name).replace(folder / name)
        else:
            (folder / name).unlink(missing_ok=True)


def _entry(file: Path, kind: str) -> str:
    return f"{_digest(file)} {kind}"


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _entries(folder: Path) -> set[str]:
    try:
        return set((folder / LEDGER).read_text("utf-8", errors="replace").splitlines())
    except (FileNotFoundError, PermissionError):
        return set()


def _holds(file: Path, body: bytes) -> bool:
    return file.is_file() and file.stat().st_size == len(body) and file.read_bytes() == body
