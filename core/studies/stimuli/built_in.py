"""The built-in result page, and the page that a text is read in."""

import base64
import re
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from core.base.paths import ASSETS
from core.studies.design import ResultPage, TextPage
from core.studies.texts import prepare_text

FOLDER = ASSETS / "stimuli"
DRAWINGS = {path.stem: path.read_text("utf-8") for path in sorted((FOLDER / "drawings").glob("*.svg"))}
PICTURE_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}

_TEMPLATES = Environment(
    loader=FileSystemLoader(FOLDER),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def is_picture_file(picture: str) -> bool:
    return PurePosixPath(picture).suffix.lower() in PICTURE_TYPES


def text_page(page: TextPage) -> str:
    text = Markup(prepare_text(page.body, page.is_html, page.part).html)
    return _TEMPLATES.get_template("text.html").render(page=page, text=text)


def result_page(page: ResultPage, shown: tuple[str, ...], read_file: Callable[[str], bytes | None]) -> str:
    terms = "|".join(re.escape(word.removesuffix("s")) for word in re.findall(r"\w{3,}", page.query))
    query_words = re.compile(rf"\b((?:{terms})s?)\b" if terms else r"(?!)", re.IGNORECASE)

    def bold_query(snippet: str) -> Markup:
        pieces = enumerate(query_words.split(snippet))
        return Markup().join(Markup("<b>%s</b>") % piece if n % 2 else escape(piece) for n, piece in pieces)

    seed = zlib.crc32(page.query.encode())
    return _TEMPLATES.get_template("results.html").render(
        page=page,
        shown=shown,
        picture=partial(_picture, read_file),
        bold_query=bold_query,
        found=f"About {(seed % 900 + 100) * 10_000:,} results (0.{seed % 50 + 30} seconds)",
    )


def _picture(read_file: Callable[[str], bytes | None], name: str) -> Markup:
    if is_picture_file(name) and (file := read_file(name)):
        kind = PICTURE_TYPES[PurePosixPath(name).suffix.lower()]
        return Markup('<img alt="" src="data:image/%s;base64,%s">') % (kind, base64.b64encode(file).decode())
    return Markup(DRAWINGS.get(name, DRAWINGS["box"]))
