"""A user's document as plain text or HTML, whether it came as text, HTML, Markdown, PDF or DOCX.

The library for a format is imported only when a file of that format comes.
"""

import io
import re
import zipfile
from pathlib import PurePath
from typing import NamedTuple

from core.base.decoding import decode, other_format
from core.base.errors import HeedlabError

HTML_SUFFIXES = (".html", ".htm", ".xhtml")
MARKDOWN_SUFFIXES = (".md", ".markdown")
PROSE_SUFFIXES = (".txt", *HTML_SUFFIXES, *MARKDOWN_SUFFIXES, ".pdf", ".docx")
MAX_DOCX_XML_BYTES = 50 * 2**20  # unpacked; a thesis of 500 pages has about 10 MB
MAX_DOCX_BYTES = 500 * 2**20  # unpacked, with its pictures
MAX_MARKDOWN_CHARACTERS = 5_000_000

_TAGS = "html|head|body|meta|div|p|h[1-6]|article|main|section|span|a|b|i|em|strong|ul|ol|li|table|td"
_OPENS_AS_HTML = re.compile(rf"\s*<(?:!doctype|\?xml|!--|(?:{_TAGS})[\s>])", re.IGNORECASE)
_END_TAG = re.compile(rf"</(?:{_TAGS})>", re.IGNORECASE)
_DOCX_STYLES = "p[style-name='Title'] => h1:fresh"  # besides mammoth's own, which know the headings
_LINK_BACK_FROM_NOTE = re.compile(r'<a href="#(?:foot|end)note-ref-\d+">↑</a>')
_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n\w+:.*?\n---[ \t]*\r?\n", re.DOTALL)


class Prose(NamedTuple):
    body: str
    is_html: bool


def looks_like_html(text: str) -> bool:
    """Whether typed or pasted text is HTML: it opens with a tag, or closes an element somewhere."""
    return bool(_OPENS_AS_HTML.match(text) or _END_TAG.search(text))


def read_prose(data: bytes, name: str, with_pictures: bool = False) -> Prose:
    """The document in a file. Its format is told by its first bytes, or else by its name's ending."""
    if data.startswith(b"%PDF"):
        from core.base.pdf import pdf_text

        return Prose(pdf_text(data, name), is_html=False)
    if _is_docx(data, name):
        return Prose(_docx_html(data, name, with_pictures), is_html=True)
    suffix = PurePath(name).suffix.lower()
    text = decode(data, suffix in HTML_SUFFIXES)
    kind = other_format(data)
    if kind or "\0" in text.rstrip("\0"):
        raise HeedlabError(
            f"{name} is {kind or 'not text'}, in a form that Heedlab cannot read. "
            "Save it as PDF, DOCX, HTML, Markdown or plain text."
        )
    if suffix in MARKDOWN_SUFFIXES:
        return Prose(_markdown_html(text, name), is_html=True)
    return Prose(text, suffix in HTML_SUFFIXES or bool(_OPENS_AS_HTML.match(text)))


def _markdown_html(text: str, name: str) -> str:
    from markdown_it import MarkdownIt

    if len(text) > MAX_MARKDOWN_CHARACTERS:
        raise HeedlabError(f"{name} is over the limit of {MAX_MARKDOWN_CHARACTERS:,} characters of Markdown.")
    if front_matter := _FRONT_MATTER.match(text):
        text = text[front_matter.end() :]
    return MarkdownIt().enable(["table", "strikethrough"]).render(text)


def _is_docx(data: bytes, name: str) -> bool:
    """Whether the file is a zip that holds a Word document. One that unpacks to too much is refused."""
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist() if data.startswith(b"PK") else []
    except zipfile.BadZipFile:
        return False
    if not any(part.filename.startswith("word/") for part in parts):
        return False
    xml_bytes = sum(part.file_size for part in parts if not part.filename.startswith("word/media/"))
    if xml_bytes > MAX_DOCX_XML_BYTES or sum(part.file_size for part in parts) > MAX_DOCX_BYTES:
        raise HeedlabError(f"{name} is too large once it is unpacked. Split it, or save it as plain text.")
    return True


def _docx_html(data: bytes, name: str, with_pictures: bool) -> str:
    import mammoth

    pictures: object = mammoth.images.data_uri if with_pictures else lambda picture: []
    try:
        html = mammoth.convert_to_html(io.BytesIO(data), convert_image=pictures, style_map=_DOCX_STYLES).value
    except Exception as error:  # mammoth passes on whatever the zip and XML readers raise
        raise HeedlabError(f"{name} is a Word file that cannot be opened. It may be damaged.") from error
    return _LINK_BACK_FROM_NOTE.sub("", html)
