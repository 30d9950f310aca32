"""What the built-in pages share: their templates, their drawings, and how a creative is put in."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from core.base.paths import ASSETS
from core.studies.stimuli.page import Page
from core.studies.stimuli.pictures import ReadFile, is_picture_file, picture_url, read_picture
from core.studies.stimuli.variant import Creative, Variant
from core.studies.wording import Words

FOLDER = ASSETS / "stimuli"
DRAWINGS = {path.stem: path.read_text("utf-8") for path in sorted((FOLDER / "drawings").glob("*.svg"))}

_TEMPLATES = Environment(
    loader=FileSystemLoader(FOLDER),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def from_template(
    template: str, page: Page, variant: Variant, read_file: ReadFile, words: Words, **values: Any
) -> str:
    """A page from assets/stimuli. The template's `slot` macro removes and fills slots as the variant says."""
    creatives = page.shown_creatives(variant)
    return _TEMPLATES.get_template(template).render(
        page=page,
        words=words,
        shown=set(page.shown_slots(variant)),
        filled={slot: creative_html(slot, creative, read_file) for slot, creative in creatives.items()},
        picture=partial(_picture, read_file),
        **values,
    )


def creative_html(slot: str, creative: Creative, read_file: ReadFile) -> Markup:
    """The creative at its own size, or smaller if its place is narrower or has set `--tallest`.

    The picture itself is the slot, so the box that is measured is exactly the ad.
    """
    size = read_picture(creative.file, read_file)
    shape = f"{size.width} / {size.height}"
    width = f"min({size.css_width}px, var(--tallest, 99999px) * {shape})"
    style = (
        f"display:block;width:{width};max-width:100%;height:auto;max-height:100%;"
        f"aspect-ratio:{shape};object-fit:contain;cursor:pointer"
    )
    return Markup('<img data-heed-slot="{}" alt="{}" style="{}" src="{}">').format(
        slot, creative.description, style, picture_url(creative.file, read_file)
    )


def picture_problems(page: Page, pictures: Iterable[str], read_file: ReadFile) -> Iterator[str]:
    """A sentence for each picture that is neither a built-in drawing nor one of the study's files."""
    for picture in pictures:
        if picture and picture not in DRAWINGS and not (is_picture_file(picture) and read_file(picture)):
            yield (
                f"'{page.name}' names the picture '{picture}', which is neither a file of the study "
                f"nor one of the drawings: {', '.join(DRAWINGS)}."
            )


def _picture(read_file: ReadFile, name: str) -> Markup:
    if is_picture_file(name) and read_file(name):
        return Markup('<img alt="" src="{}">').format(picture_url(name, read_file))
    return Markup(DRAWINGS.get(name, DRAWINGS["box"]))


def paragraphs_of(text: str) -> list[str]:
    """Split a text into paragraphs at its blank lines or, if it has none, at every line."""
    blocks = re.split(r"\n\s*\n", text.strip())
    if len(blocks) == 1:
        blocks = text.splitlines()
    return [block.strip() for block in blocks if block.strip()]
