"""The text of a PDF, through PDFium."""

import re
import threading
from collections import Counter
from contextlib import closing

import pypdfium2 as pdfium
import regex

from core.base.errors import HeedlabError
from core.base.segmenting import UNSPACED_LETTER
from core.base.words import MAX_CHARACTERS

MAX_PAGES = 5000
SCAN_CHARACTERS = 100  # a page with less text than this, such as a scanner's stamp, may be a scan
SCAN_COVER = 0.7  # such a page is taken for a scan if pictures cover this share of it
MARGIN_LINES = 2  # at each end of a page, where running heads and page numbers stand
RUNNING_PAGES, RUNNING_SHARE = 2, 0.4  # a margin line on this many pages, and this share of them, is no prose
SHORT_LINE_SHARE = 0.8  # a line this short beside the usual ends a paragraph, unless its sentence goes on

_LINE_END_HYPHEN = re.compile("[\x02\ufffe]")  # PDFium's mark for a hyphen and the line break after it
# Japanese and Chinese lines wrap anywhere, also within a word.
_WRAP_IN_UNSPACED = regex.compile(rf"(?<={UNSPACED_LETTER}|[、，])\n(?={UNSPACED_LETTER})")
_pdfium_lock = threading.Lock()  # PDFium serves one thread at a time


def pdf_text(data: bytes, name: str) -> str:
    """The PDF's text without its running heads, with a blank line between paragraphs."""
    try:
        with _pdfium_lock, closing(pdfium.PdfDocument(data)) as pdf:
            pages = _pages(pdf, name)
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise HeedlabError(f"{name} is locked with a password. Save a copy without one.") from error
        raise HeedlabError(
            f"{name} is a PDF that cannot be opened. It may be damaged or cut short."
        ) from error
    return _in_paragraphs(_without_running_heads(pages))


def _pages(pdf: pdfium.PdfDocument, name: str) -> list[list[str]]:
    """The lines of each page."""
    if len(pdf) > MAX_PAGES:
        raise HeedlabError(f"{name} is over the limit of {MAX_PAGES:,} pages. Split it.")
    pages, scans, characters = [], 0, 0
    for page in pdf:
        with closing(page):
            text = _LINE_END_HYPHEN.sub("-\n", page.get_textpage().get_text_bounded())
            if len(text.strip()) < SCAN_CHARACTERS and _picture_cover(page) >= SCAN_COVER:
                scans += 1
        pages.append([line.strip() for line in text.splitlines() if line.strip()])
        characters += len(text)
        if characters > MAX_CHARACTERS:
            raise HeedlabError(f"{name} is over the limit of {MAX_CHARACTERS:,} characters. Split it.")
    if 2 * scans > len(pages) or not any(pages):
        raise HeedlabError(
            f"{name} is a scanned PDF: its pages are pictures, with no text to read. "
            "Run text recognition (OCR) on it first, or paste its text."
        )
    return pages


def _picture_cover(page: pdfium.PdfPage) -> float:
    """The share of the page that pictures cover."""
    boxes = [picture.get_bounds() for picture in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area / max(page.get_width() * page.get_height(), 1)


def _without_running_heads(pages: list[list[str]]) -> list[str]:
    """All lines, less those that many pages repeat at their top or foot, whatever the page number in them."""

    def margins(lines: list[str]) -> dict[int, str]:
        places = [*range(len(lines))[:MARGIN_LINES], *range(len(lines))[-MARGIN_LINES:]]
        return {place: re.sub(r"\d+", "0", lines[place]) for place in places}

    pages_with = Counter(line for lines in pages for line in set(margins(lines).values()))
    least = max(RUNNING_PAGES, RUNNING_SHARE * len(pages))
    kept = []
    seen: set[str] = set()
    for lines in pages:
        running = {place: line for place, line in margins(lines).items() if pages_with[line] >= least}
        # The first of each stays, since a running head is often the title itself.
        kept += [line for place, line in enumerate(lines) if running.get(place) not in seen]
        seen.update(running.values())
    return kept


def _in_paragraphs(lines: list[str]) -> str:
    """Join lines into paragraphs. A PDF knows only lines, so a paragraph is taken to end on a short one."""
    usual = sorted(map(len, lines))[len(lines) * 3 // 4]  # the upper quartile, as headings and ends are short
    text = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        ends_paragraph = len(line) < SHORT_LINE_SHARE * usual and not following[:1].islower()
        text.append(line + ("\n\n" if ends_paragraph else "\n"))
    return _WRAP_IN_UNSPACED.sub("", "".join(text)).strip()
