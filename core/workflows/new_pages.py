"""Making a design's pages out of what a researcher uploads or types.

`taken` is always the names that the design's other pages have.
"""

from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from msgspec.structs import replace

from core.base.errors import HeedlabError
from core.base.names import free_name
from core.base.prose import read_prose
from core.keywords.detection import detect_language
from core.studies.design_file import kept_name
from core.studies.markup import parse
from core.studies.stimuli.article import Advert, ArticlePage
from core.studies.stimuli.image import ImagePage
from core.studies.stimuli.pictures import check_picture
from core.studies.stimuli.saved import SavedPage, safe_page
from core.studies.stimuli.slots import saved_query, suggestions, with_elements
from core.studies.stimuli.text import TextPage
from core.studies.texts import prepare_text

TITLE_SEARCH_CHARACTERS = 20_000  # how far into an HTML file its title is looked for
# Invented, for a new article to begin with.
ADVERTS = (
    Advert(place="banner", title="Forty hours of quiet", text="The Aurelo Quiet 4", picture="headphones"),
    Advert(place="in_text", title="Boils in 45 seconds", text="The new Brisko kettle", picture="kettle"),
    Advert(place="sticky", title="Run further for less", text="30% off trail shoes", picture="shoe"),
)


def saved_stimuli(uploads: Iterable[tuple[str, bytes]], taken: Collection[str]) -> list[SavedPage]:
    """Uploaded pages, with Google's ads and results as their slots."""
    pages: list[SavedPage] = []
    for name, body in uploads:
        try:
            page = safe_page(body)
        except HeedlabError as error:
            raise HeedlabError(f"{name}: {error}") from error
        pages.append(
            SavedPage(
                name=free_name(PurePosixPath(name).stem, [*taken, *(other.name for other in pages)]),
                query=saved_query(page),
                file=kept_name(name, body),
                slots=with_elements(page, {}, suggestions(page)),
            )
        )
    return pages


def image_stimuli(uploads: Iterable[tuple[str, bytes]], taken: Collection[str]) -> list[ImagePage]:
    """Uploaded pictures as pages, with no slots yet."""
    pages: list[ImagePage] = []
    for name, body in uploads:
        check_picture(name, body)
        names = [*taken, *(other.name for other in pages)]
        pages.append(ImagePage(name=free_name(PurePosixPath(name).stem, names), file=kept_name(name, body)))
    return pages


def article_stimulus(title: str, body: str, taken: Collection[str]) -> ArticlePage:
    """An article with this text, and an invented ad in each of its places."""
    if not title.strip() or not body.strip():
        raise HeedlabError("Give the article a title and a text.")
    return ArticlePage(name=free_name(title, taken), title=title, body=body, ads=ADVERTS)


def uploaded_text(name: str, data: bytes, taken: Collection[str]) -> TextPage:
    """A PDF, DOCX, Markdown, HTML or plain file. Its title is an HTML page's own, or else the file's name."""
    body, is_html = read_prose(data, name, with_pictures=True)
    try:
        page = text_stimulus(PurePosixPath(name).stem, body, is_html, taken)
    except HeedlabError as error:
        raise HeedlabError(f"{name}: {error}") from error
    heading = parse(body[:TITLE_SEARCH_CHARACTERS]).css_first("title") if is_html else None
    own_title = heading.text().strip() if heading else ""
    return replace(page, title=own_title or page.title)


def text_stimulus(title: str, body: str, is_html: bool, taken: Collection[str]) -> TextPage:
    """A text to read, in the language that it seems to be in."""
    if not title.strip():
        raise HeedlabError("Give the text a title.")
    language = detect_language(prepare_text(body, is_html).plain)
    return TextPage(name=free_name(title, taken), title=title, body=body, is_html=is_html, language=language)
