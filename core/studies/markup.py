"""The one way in which HTML is parsed: by Lexbor, which builds the tree that a browser builds."""

import re
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from typing import Literal

from bs4 import BeautifulSoup
from bs4.builder import HTMLTreeBuilder
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from core.base.errors import HeedlabError

MAX_DEPTH = 2_000  # elements inside one another
# A long document's depth is estimated before it is parsed. The estimate runs high, so its limit is wider.
MAX_ESTIMATED_DEPTH = 10_000
TAGS_PER_STRETCH = 2_000  # the estimate parses this many start tags at a time

VOID_TAGS = frozenset({"area", "br", "col", "hr", "img", "input", "link", "meta", "wbr"})
_START_TAG = re.compile(r"<[A-Za-z]")
# A stretch that began inside a script or a drawing would take these for tags that are left open.
_SCRIPTS_AND_SHAPES = re.compile(
    r"<script\b.*?(?:</script|\Z)|<(?:path|rect|circle|ellipse|line|poly|stop|use|image)[^<>]*/>",
    re.IGNORECASE | re.DOTALL,
)
_TOO_DEEP = f"The HTML is over the limit of {MAX_DEPTH:,} elements nested inside one another."

Visit = tuple[Literal["start", "text", "end"], LexborNode]


def parse(html: str) -> LexborHTMLParser:
    """The document as a browser with scripts turned on reads it."""
    _refuse_deep_nesting(html)
    return _parse(html)


def walk(root: LexborNode, enters: Callable[[LexborNode], bool] = lambda node: True) -> Iterator[Visit]:
    """The start and end of each element, and the texts between, in the document's order.

    `enters` is asked, after an element's start, whether to go through what the element holds.
    """
    inside = [(root, root.iter(include_text=True))]
    yield "start", root
    while inside:
        parent, children = inside[-1]
        node = next(children, None)
        if node is None:
            inside.pop()
            yield "end", parent
        elif node.is_text_node:
            yield "text", node
        elif node.is_element_node:
            if len(inside) > MAX_DEPTH:
                raise HeedlabError(_TOO_DEEP)
            yield "start", node
            inside.append((node, node.iter(include_text=True) if enters(node) else iter(())))


def soup_of(html: str) -> BeautifulSoup:
    """The document as a Beautiful Soup tree, to search and to edit. Comments are left out."""
    return BeautifulSoup(html, builder=_LexborBuilder())


class _LexborBuilder(HTMLTreeBuilder):
    """Lets Beautiful Soup build its tree from what Lexbor parsed."""

    NAME = "lexbor"

    def feed(self, markup: str | bytes) -> None:
        root = parse(str(markup)).root
        assert self.soup is not None and root is not None
        for step, node in walk(root):
            if step == "text":
                self.soup.handle_data(node.text_content or "")
            elif step == "start":
                attributes = {name: value or "" for name, value in node.attributes.items()}
                self.soup.handle_starttag((node.tag or "").lower(), None, None, attributes)
            else:
                self.soup.handle_endtag((node.tag or "").lower())


def _refuse_deep_nesting(html: str) -> None:
    """Parsing takes time with the square of the depth, so the depth of a long document is estimated first.

    Short stretches of it are parsed, each by itself, and the elements that they leave open are added up.
    """
    if html.count("<") <= MAX_ESTIMATED_DEPTH:
        return
    html = _SCRIPTS_AND_SHAPES.sub("", html)
    starts = [tag.start() for tag in islice(_START_TAG.finditer(html), 0, None, TAGS_PER_STRETCH)]
    left_open = 0
    for start, end in pairwise([*starts, len(html)]):
        node = _parse(html[start:end] + "<heed-end>").css_first("heed-end")
        while node and (node := node.parent) and node.tag != "body":
            left_open += 1
        if left_open > MAX_ESTIMATED_DEPTH:
            raise HeedlabError(_TOO_DEEP)


def _parse(html: str) -> LexborHTMLParser:
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS, scripting=True)
