"""A researcher's text, made safe to show and with each tracked word marked for the tracker."""

import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape
from itertools import islice

from bs4 import BeautifulSoup, NavigableString, Tag, UnusualUsageWarning
from soupsieve import SelectorSyntaxError

from core.base.errors import HeedlabError
from core.base.words import NEWEST_RULE, WordRule, tidy, unbreak, word_spans
from core.recordings.reading import MAX_WORDS
from core.studies.markup import VOID_TAGS, soup_of
from core.studies.picture_notes import pictures_without_notes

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
    "button, dialog, annotation, math > *, [hidden], "
    "[style*='display:none' i], [style*='display: none' i]"
)
_NOT_PROSE = "nav, aside, footer, body > header, pre > code"
_EMBEDDED_IMAGE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[A-Za-z0-9+/=\s]+")
# XHTML writes an empty element as <title/>, after which HTML would take all the rest to be the title.
_SELF_CLOSED = re.compile(r"""<(?!br\b)([a-z][\w:-]*+)((?:\s[^<>]*["'\s]|\s)?)/>""", re.IGNORECASE)
_ROW_AS_CHILD = re.compile(r">\s*tr\b", re.IGNORECASE)  # in a selector
_NUMBER = re.compile(r"[0-9]+")
_CELL = {"colspan": _NUMBER, "rowspan": _NUMBER}
# The only attributes that are kept, by tag, and what each one's value must be.
_ATTRIBUTES = {"img": {"src": _EMBEDDED_IMAGE}, "td": _CELL, "th": _CELL}


@dataclass(frozen=True)
class Text:
    """A text that is ready for the reading page."""

    html: str  # safe markup, with each piece of tracked word number i in <span data-w="i">
    plain: str  # the tracked part; a blank line ends a paragraph
    words: tuple[str, ...]  # as written, in order
    spans: tuple[tuple[int, int], ...]  # where each word starts and ends in `plain`
    rule: WordRule  # by which it was split into words
    is_split_by_logger: bool = False  # its words are an imported log's, and the rule only finds its terms


@lru_cache(maxsize=32)
def prepare_text(body: str, is_html: bool, part: str = "", rule: WordRule = NEWEST_RULE) -> Text:
    """The text for the reading page. `part` is a CSS selector that limits tracking."""
    if part.strip() and not is_html:
        raise HeedlabError("Only an HTML text can be limited to a part. Leave the part empty for plain text.")
    writer = _write_html(tidy(body), part.strip()) if is_html else _write_paragraphs(unbreak(tidy(body)))
    plain = writer.plain
    spans = list(islice(word_spans(plain, rule), MAX_WORDS + 1))
    if len(spans) > MAX_WORDS:
        raise HeedlabError(f"The text is over the limit of {MAX_WORDS:,} tracked words.")
    if not spans:
        raise HeedlabError(f"The part '{part}' has no words." if part.strip() else "The text has no words.")
    words = tuple(plain[start:end] for start, end in spans)
    return Text(writer.with_words_marked(spans), plain, words, tuple(spans), rule)


def page_text(html: str, part: str = "") -> str:
    """The prose of a web page: its `part`, or else its main content without menus or listings of code."""
    return _write_html(tidy(html), part.strip(), main_only=not part.strip()).plain


@dataclass
class _Writer:
    """Collects safe markup in pieces, and beside it the tracked text as plain prose."""

    pieces: list[str] = field(default_factory=list)
    ranges: dict[int, tuple[int, int]] = field(default_factory=dict)  # in `plain`, by the piece's number
    _prose: list[str] = field(default_factory=list)
    _length: int = 0
    _gap: str = ""  # the widest space that has come since the last tracked text

    @property
    def plain(self) -> str:
        return "".join(self._prose)

    def tag(self, name: str, written: str) -> None:
        self._widen_gap(_GAPS.get(name, ""))
        self.pieces.append(written)

    def untracked(self, text: str) -> None:
        self._widen_gap(" " if text.isspace() else "\n\n")
        self.pieces.append(escape(text, quote=False))

    def tracked(self, text: str) -> None:
        gap = self._gap if self._prose else ""
        self._prose += gap, text
        self._length += len(gap) + len(text)
        self._gap = ""
        self.ranges[len(self.pieces)] = (self._length - len(text), self._length)
        self.pieces.append(escape(text))

    def with_words_marked(self, spans: list[tuple[int, int]]) -> str:
        """The markup with a span around each word. `spans` are the words' places in `plain`.

        A word that a tag cuts in two gets a span around each piece.
        """
        pieces, plain = self.pieces.copy(), self.plain
        ends = [end for _, end in spans]
        for number, (start, end) in self.ranges.items():
            marked, done = [], start
            for index in range(bisect_right(ends, start), len(spans)):
                left, right = max(spans[index][0], start), min(spans[index][1], end)
                if left >= end:
                    break
                marked.append(f'{escape(plain[done:left])}<span data-w="{index}">{plain[left:right]}</span>')
                done = right
            pieces[number] = "".join(marked) + escape(plain[done:end])
        return "".join(pieces)

    def _widen_gap(self, gap: str) -> None:
        self._gap = max(self._gap, gap, key=len)


def _write_paragraphs(text: str) -> _Writer:
    """Write a plain text, split at its blank lines or, if it has none, at each line that ends a sentence."""
    blocks = re.split(r"\n\s*\n", text.strip())
    if len(blocks) == 1:
        blocks = re.split(r"(?<=[.!?。！？])[ \t]*\n", blocks[0])
    writer = _Writer()
    for block in blocks:
        writer.tag("p", "<p>")
        writer.tracked(block.strip())
        writer.tag("p", "</p>")
    return writer


def _write_html(html: str, part: str, main_only: bool = False) -> _Writer:
    """Write the text again with only the tags and attributes that are known to be harmless."""
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        soup = soup_of(_SELF_CLOSED.sub(r"<\1\2></\1>", html))
    _remove(soup.select(f"{_UNSEEN}, {_NOT_PROSE}" if main_only else _UNSEEN))
    main = soup.find("main") if main_only else None
    roots = _matches(soup, part) if part else {id(main or soup)}  # the elements whose text is tracked
    if not roots:
        raise HeedlabError(f"The part '{part}' matches nothing in the text.")

    writer = _Writer()
    roots_open = 0
    for node, is_end in _in_order(soup):
        if isinstance(node, Tag):
            if id(node) in roots:
                roots_open += -1 if is_end else 1
            if node.name in _INLINE or node.name in _GAPS:
                writer.tag(node.name, _end_tag(node) if is_end else _start_tag(node))
        elif roots_open and node.strip() and type(node) is NavigableString:  # not a ruby's reading aid
            writer.tracked(re.sub(r"[ \t\n\f]+", " ", tidy(str(node))))
        else:
            writer.untracked(str(node))
    return writer


def _remove(tags: list[Tag]) -> None:
    """Take tags out of their tree. `extract` would search each one's siblings, which can be many."""
    unwanted = {id(tag) for tag in tags}
    for parent in {id(tag.parent): tag.parent for tag in tags if tag.parent}.values():
        kept = [child for child in parent.contents if id(child) not in unwanted]
        parent.clear()
        parent.extend(kept)


def _in_order(soup: BeautifulSoup) -> Iterator[tuple[Tag | NavigableString, bool]]:
    """Each node in the document's order. A tag comes again, with True, after what it holds."""
    todo: list[tuple[Tag | NavigableString, bool]] = [(soup, False)]
    while todo:
        node, is_end = todo.pop()
        yield node, is_end
        if isinstance(node, Tag) and not is_end:
            todo.append((node, True))
            for child in reversed(node.contents):
                if isinstance(child, Tag | NavigableString):
                    todo.append((child, False))


def _matches(soup: BeautifulSoup, selector: str) -> set[int]:
    """The elements that a selector names in the tree that a browser builds, or else in the source.

    Rows that the source puts straight into a table are in a `tbody` in the tree.
    """
    try:
        found = soup.select(selector) or soup.select(_ROW_AS_CHILD.sub("> tbody > tr", selector))
        return {id(tag) for tag in found}
    except (SelectorSyntaxError, NotImplementedError) as error:
        raise HeedlabError(f"'{selector}' is not a CSS selector. Try one such as #abstract.") from error


def _start_tag(tag: Tag) -> str:
    allowed = _ATTRIBUTES.get(tag.name, {})
    kept = [name for name, pattern in allowed.items() if pattern.fullmatch(str(tag.get(name, "")))]
    attributes = "".join(f' {name}="{tag[name]}"' for name in kept)
    return f"<{tag.name}{pictures_without_notes(attributes)}>"


def _end_tag(tag: Tag) -> str:
    return "" if tag.name in VOID_TAGS else f"</{tag.name}>"
