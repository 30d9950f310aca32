"""A design as a readable YAML file, with its saved pages and pictures as files beside it."""

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec.structs import asdict, replace

from core.base.archives import is_zip, unzip, zipped
from core.base.decoding import decode
from core.base.errors import HeedlabError
from core.base.names import short_name
from core.studies import plain_yaml
from core.studies.design import Design
from core.studies.design_data import DesignError, data_of, design_from
from core.studies.parts import Part
from core.studies.stimuli import bundle
from core.studies.stimuli.pictures import PICTURE_TYPES, is_picture_file

MAX_DESIGN_BYTES = 50 * 2**20
MAX_PACKAGE_BYTES = 500 * 2**20
DESIGN_SUFFIXES = (".yaml", ".yml")
DIGEST_DIGITS = 12  # in the name of a kept file


@dataclass(frozen=True)
class Package:
    """A design and the files that it names."""

    design: Design
    files: Mapping[str, bytes] = field(default_factory=dict)


def parse_design(text: str) -> Design:
    """Read a design from YAML. An error names the line."""
    tree = plain_yaml.parse(text)
    try:
        return design_from(tree.data())
    except DesignError as error:
        where = f"Line {tree.line_of(error.location)}. " if error.location else ""
        raise HeedlabError(f"{where}{error}") from error


def format_design(design: Design) -> str:
    """Write a design as YAML. Its pages come last, because they are long."""
    data = data_of(design)
    if "stimuli" in data:
        data["stimuli"] = data.pop("stimuli")
    return plain_yaml.dump(data)


def read_package(path: Path) -> Package:
    """Read a design from its file and the files around it, or from a zip of them."""
    if path.stat().st_size > MAX_PACKAGE_BYTES:
        raise HeedlabError(f"{path} is over the limit of {MAX_PACKAGE_BYTES >> 20} MB.")
    data = path.read_bytes()
    if is_zip(data):
        return unpack_package({path.name: data})
    return _load(str(path), data, lambda name: _from_disk(path.parent / name))


def unpack_package(uploads: Mapping[str, bytes]) -> Package:
    """Read a design that was uploaded with the files that it names, or as a zip of them."""
    files = dict(uploads)
    if len(files) == 1 and is_zip(only := next(iter(files.values()))):
        files = unzip(only, "The design", bundle.MAX_FILES, MAX_PACKAGE_BYTES)
    designs = [name for name in files if name.lower().endswith(DESIGN_SUFFIXES)]
    if len(designs) != 1:
        raise HeedlabError(f"One design file, ending in .yaml, is needed, and there are {len(designs)}.")
    folder = PurePosixPath(designs[0]).parent

    def fetch(name: str) -> bytes | None:
        # Files that were uploaded one by one have lost their folders.
        return files.get(str(folder / name), files.get(Path(name).name))

    return _load(designs[0], files[designs[0]], fetch)


def package_files(package: Package, name: str) -> dict[str, bytes]:
    """What to write out, by path: the design under this name, and its files."""
    return {name: format_design(package.design).encode(), **package.files}


def gather(design: Design, fetch: Callable[[str], bytes | None]) -> Package:
    """The design with the files that it names, each under the name that a study keeps it by."""
    files: dict[str, bytes] = {}

    def keep(name: str) -> str:
        if not name.lower().endswith(bundle.PAGE_SUFFIXES) and not is_picture_file(name):
            raise HeedlabError(
                f"The file '{name}' must be a page (.html, .mhtml, .zip) or a picture "
                f"({', '.join(PICTURE_TYPES)})."
            )
        body = fetch(name.replace("\\", "/"))
        if body is None:
            raise HeedlabError(f"The file '{name}' is not there with the design.")
        kept = kept_name(name, body)
        files[kept] = body
        return kept

    return Package(_with_files(design, keep), files)


def file_names(design: Design) -> list[str]:
    """The files that the design names."""
    names: list[str] = []

    def note(name: str) -> str:
        names.append(name)
        return name

    _with_files(design, note)
    return list(dict.fromkeys(names))


def _with_files(value: Any, rename: Callable[[str], str], setting: str = "") -> Any:
    """Any part of a design, with each file renamed. A `picture` is a file unless it is a built-in drawing."""
    if isinstance(value, Part):
        return replace(value, **{name: _with_files(own, rename, name) for name, own in asdict(value).items()})
    if isinstance(value, tuple):
        return tuple(_with_files(item, rename, setting) for item in value)
    if setting in ("file", "pictures") or (setting == "picture" and is_picture_file(value)):
        return rename(value)
    return value


def kept_name(name: str, body: bytes) -> str:
    """Name a file by its content, such as `pages/shoes-1a2b3c4d5e6f.html`.

    A changed file gets a new name, so what participants were shown stays as it was.
    """
    path = PurePosixPath(name.replace("\\", "/"))
    stem = short_name(re.sub(rf"-[0-9a-f]{{{DIGEST_DIGITS}}}$", "", path.stem))
    suffix = ".zip" if is_zip(body) else path.suffix.lower()
    folder = "pictures" if is_picture_file(name) else "pages"
    return f"{folder}/{stem}-{hashlib.sha256(body).hexdigest()[:DIGEST_DIGITS]}{suffix}"


def _load(name: str, data: bytes, fetch: Callable[[str], bytes | None]) -> Package:
    if len(data) > MAX_DESIGN_BYTES:
        raise HeedlabError(f"{name} is over the limit of {MAX_DESIGN_BYTES >> 20} MB for a design.")
    try:
        return gather(parse_design(decode(data)), fetch)
    except HeedlabError as error:
        raise HeedlabError(f"{name}: {error}") from error


def _from_disk(path: Path) -> bytes | None:
    """A file; or a page zipped with the folder that the browser saved beside it, such as `shoes_files`."""
    if not path.is_file():
        return None
    named_alike = re.compile(re.escape(path.stem) + r"[_.-](files|Dateien|fichiers|archivos|bestanden|file)")
    folders = [other for other in path.parent.iterdir() if named_alike.fullmatch(other.name)]
    files = [path, *(file for folder in folders for file in folder.rglob("*") if file.is_file())]
    if sum(file.stat().st_size for file in files) > bundle.MAX_BYTES:
        raise HeedlabError(f"{path.name} is over the limit of {bundle.MAX_BYTES >> 20} MB.")
    if len(files) == 1 or path.suffix.lower() not in bundle.HTML_SUFFIXES:
        return path.read_bytes()
    return zipped({file.relative_to(path.parent).as_posix(): file.read_bytes() for file in files})
