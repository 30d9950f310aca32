"""A researcher's text, made safe to show and with each tracked word marked for the tracker."""

import re
import warnings
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache
from html import escape, unescape

import nh3
from bs4 import BeautifulSoup, NavigableString, UnusualUsageWarning
from soupsieve import SelectorSyntaxError

from core.base.errors import HeedlabError
from core.base.words import WORD, tidy, unbreak

MAX_WORDS = 50_000

_BLOCKS = {
    *("p", "div", "section", "article", "main", "header", "footer", "aside", "nav", "address", "hr"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "figure", "figcaption"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"),
}
_INLINE = {"b", "strong", "i", "em", "u", "s", "mark", "small", "sub", "code", "cite", "abbr", "wbr"}
# A superscript is most often a note's number, which is no part of the word before it.
_GAPS = dict.fromkeys(_BLOCKS, "\n\n") | {"br": "\n", "sup": " ", "img": " "}
_UNSEEN = (
    "title, script, style, template, noscript, iframe, object, svg, canvas, audio, video, select, textarea, "
    "button, dialog, annotation, [hidden], [style*='display:none' i], [style*='display: none' i]"
)
_EMBEDDED_IMAGE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[A-Za-z0-9+/=\s]+")
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"  # noncharacters, which mark tracked text on its way through the sanitiser


@dataclass(frozen=True)
class Text:
    html: str  # safe markup, with each piece of tracked word number i in <span data-w="i">
    plain: str  # the tracked part; a blank line ends a paragraph
    words: tuple[str, ...]  # as written, in order
    spans: tuple[tuple[int, int], ...]  # where each word starts and ends in `plain`


@lru_cache(maxsize=32)
def prepare_text(body: str, is_html: bool, part: str = "") -> Text:
    """The text for the reading page. `part` is a CSS selector that limits tracking."""
    if part.strip() and not is_html:
        raise HeedlabError("Only an HTML text can be limited to a part. Leave the part empty for plain text.")
    pieces, plain, starts = _pieces(body, is_html, part)
    spans = []
    for match in WORD.finditer(plain):
        spans.append(match.span())
        if len(spans) > MAX_WORDS:
            raise HeedlabError(f"The text is over the limit of {MAX_WORDS:,} tracked words.")
    if not spans:
        raise HeedlabError(f"The part '{part}' has no words." if part.strip() else "The text has no words.")
    ends = [end for _, end in spans]
    for place, (start, end) in starts.items():
        marked, done = [], start
        for index in range(bisect_right(ends, start), len(spans)):
            left, right = max(spans[index][0], start), min(spans[index][1], end)
            if left >= end:
                break
            marked.append(f'{escape(plain[done:left])}<span data-w="{index}">{plain[left:right]}</span>')
            done = right
        pieces[place] = "".join(marked) + escape(plain[done:end])
    return Text("".join(pieces), plain, tuple(plain[start:end] for start, end in spans), tuple(spans))


def page_text(html: str, part: str = "") -> str:
    """The prose of a web page: its `part`, or else its main content without the menus around it."""
    return _pieces(html, True, part, main_only=not part.strip())[1]


def _pieces(
    body: str, is_html: bool, part: str, main_only: bool = False
) -> tuple[list[str], str, dict[int, tuple[int, int]]]:
    """The safe markup in pieces, the tracked text, and each tracked piece's range in that text."""
    body = tidy(body)
    markup = _safe_html(body, part.strip(), main_only) if is_html else _paragraphs(unbreak(body))
    pieces: list[str] = []
    plain: list[str] = []
    ranges, length, gap = {}, 0, ""
    for piece in re.split(f"({_OPEN}[^{_CLOSE}<]*{_CLOSE}|<[^>]*>)", markup):
        if piece.startswith(_OPEN) and piece.endswith(_CLOSE):
            text, gap = unescape(piece[1:-1]), gap if plain else ""
            plain += gap, text
            length += len(gap) + len(text)
            ranges[len(pieces)], gap = (length - len(text), length), ""
        elif tag := re.match(r"</?(\w+)", piece):
            gap = max(gap, _GAPS.get(tag[1], ""), key=len)
        elif piece:  # spaces between elements, or text that is shown but not tracked
            gap = max(gap, " " if piece.isspace() else "\n\n", key=len)
        pieces.append(piece.replace(_OPEN, "").replace(_CLOSE, ""))
    return pieces, "".join(plain), ranges


def _paragraphs(text: str) -> str:
    """Blank lines end paragraphs. In a text with none, so does a line that ends a sentence."""
    blocks = re.split(r"\n\s*\n", text.strip())
    if len(blocks) == 1:
        blocks = re.split(r"(?<=[.!?])[ \t]*\n", blocks[0])
    return "".join(f"<p>{_OPEN}{escape(block.strip())}{_CLOSE}</p>" for block in blocks)


def _safe_html(html: str, part: str, main_only: bool) -> str:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        soup = BeautifulSoup(html, "lxml")
    for unseen in soup.select(_UNSEEN + (", nav, aside, footer, body > header" if main_only else "")):
        unseen.extract()
    try:
        roots = soup.select(part) if part else [(main_only and soup.find("main")) or soup]
    except (SelectorSyntaxError, NotImplementedError) as error:
        raise HeedlabError(f"'{part}' is not a CSS selector. Try one such as #abstract.") from error
    if not roots:
        raise HeedlabError(f"The part '{part}' matches nothing in the text.")
    strings = {id(node): node for root in roots for node in root.descendants if type(node) is NavigableString}
    marked = {
        key: _OPEN + re.sub(r"[ \t\n\f]+", " ", tidy(str(node))) + _CLOSE
        for key, node in strings.items()
        if str(node).strip()
    }
    for parent in {id(node.parent): node.parent for node in strings.values() if node.parent}.values():
        children = list(parent.contents)
        parent.clear()
        parent.extend(marked.get(id(child), child) for child in children)
    return nh3.clean(
        str(soup),
        tags=_INLINE | set(_GAPS),
        attributes={"img": {"src"}, "td": {"colspan", "rowspan"}, "th": {"colspan", "rowspan"}},
        attribute_filter=_harmless,
        url_schemes={"data"},
        link_rel=None,
    )


def _harmless(tag: str, attribute: str, value: str) -> str | None:
    return value if (_EMBEDDED_IMAGE.fullmatch(value) if attribute == "src" else value.isdigit()) else None
