"""A text to read, on a plain page."""

from markupsafe import Markup

from core.base.names import Name
from core.studies.parts import Part, Wording
from core.studies.stimuli.built_in import TEMPLATES
from core.studies.texts import prepare_text


class TextPage(Part, frozen=True, kw_only=True, tag="text"):
    """A text to read."""

    name: Name
    title: Wording
    body: str
    is_html: bool = False
    part: str = ""  # a CSS selector for the part to track; all, if empty
    language: str = "english"


def text_page(page: TextPage) -> str:
    text = Markup(prepare_text(page.body, page.is_html, page.part).html)
    return TEMPLATES.get_template("text.html").render(page=page, text=text)
