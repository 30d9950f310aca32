"""The built-in result page, and the page that a text is read in."""

import base64
from collections.abc import Callable
from pathlib import PurePosixPath

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from core.base.paths import ASSETS

FOLDER = ASSETS / "stimuli"
DRAWINGS = {path.stem: path.read_text("utf-8") for path in sorted((FOLDER / "drawings").glob("*.svg"))}
PICTURE_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}

TEMPLATES = Environment(
    loader=FileSystemLoader(FOLDER),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def is_picture_file(picture: str) -> bool:
    return PurePosixPath(picture).suffix.lower() in PICTURE_TYPES


def picture(read_file: Callable[[str], bytes | None], name: str) -> Markup:
    if is_picture_file(name) and (file := read_file(name)):
        kind = PICTURE_TYPES[PurePosixPath(name).suffix.lower()]
        return Markup('<img alt="" src="data:image/%s;base64,%s">') % (kind, base64.b64encode(file).decode())
    return Markup(DRAWINGS.get(name, DRAWINGS["box"]))
