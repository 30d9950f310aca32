"""The one way in which HTML is parsed: by Lexbor, which builds the tree that a browser builds."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Literal

from bs4 import BeautifulSoup
from bs4.builder import HTMLTreeBuilder
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from core.base.errors import HeedlabError

MAX_DEPTH = 2_000  # elements inside one another
MAX_OPEN_TAGS = 10_000  # start tags that no end tag has matched yet

VOID_TAGS = frozenset({"area", "br", "col", "hr", "img", "input", "link", "meta", "wbr"})
_NEED_NO_END_TAG = VOID_TAGS | {
    *("p", "li", "dd", "dt", "td", "th", "tr", "option", "source", "param"),
    *("path", "rect", "circle", "ellipse", "line", "polyline", "polygon", "stop", "use"),
}
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)")
_TOO_DEEP = f"The HTML is over the limit of {MAX_DEPTH:,} elements nested inside one another."

Step = tuple[Literal["start", "text", "end"], LexborNode]


def parse(html: str) -> LexborHTMLParser:
    """The document as a browser with scripts turned on reads it."""
    _refuse_deep_nesting(html)
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS, scripting=True)


def walk(root: LexborNode, enters: Callable[[LexborNode], bool] = lambda node: True) -> Iterator[Step]:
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
    """The same tree as Beautiful Soup's, to search and to edit. Comments are left out."""
    return BeautifulSoup(html, builder=_LexborBuilder())


class _LexborBuilder(HTMLTreeBuilder):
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
    """Parsing takes time with the square of the depth, so the depth is estimated from the tags first."""
    open_tags: Counter[str] = Counter()
    depth = 0
    for tag in _TAG.finditer(html):
        is_end, name = tag[1], tag[2].lower()
        if name in _NEED_NO_END_TAG or (is_end and not open_tags[name]):
            continue
        change = -1 if is_end else 1
        open_tags[name] += change
        depth += change
        if depth > MAX_OPEN_TAGS:
            raise HeedlabError(_TOO_DEEP)
