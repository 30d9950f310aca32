"""The researcher's own HTML, with its slots marked, cut out or filled."""

import hashlib
import re
import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from markupsafe import Markup
from msgspec import field
from selectolax.lexbor import SelectolaxError

from core.base.errors import HeedlabError
from core.base.names import SlotName
from core.recordings.places import MAX_SLOTS
from core.studies.markup import VOID_TAGS, parse
from core.studies.stimuli.built_in import creative_html
from core.studies.stimuli.bundle import unpack
from core.studies.stimuli.page import Page
from core.studies.stimuli.pictures import ReadFile, file_of, picture_url
from core.studies.stimuli.sanitise import SafePage, Span, elements, sanitise
from core.studies.stimuli.variant import Creative, Variant
from core.studies.wording import Words

Edit = tuple[int, int, str]  # the start and end of a stretch of the safe HTML, and what takes its place

_HOLD_NO_PICTURE = {*VOID_TAGS, "canvas", "svg", "video"}  # a frame has become a canvas
CACHED_CHARACTERS = 150_000_000  # some 150 result pages, the size of the papers' study

_pages: dict[bytes, SafePage] = {}  # by the file's digest, with the one that was used last at the end
_lock = threading.Lock()


class SavedPage(Page, frozen=True, kw_only=True, tag="page"):
    """A page that the researcher saved from a browser."""

    query: str = ""
    file: str  # one of the study's files
    slots: dict[SlotName, str] = field(default_factory=dict)  # a CSS selector for each

    @property
    def label(self) -> str:
        return self.query or self.name

    def slot_names(self) -> list[str]:
        return list(self.slots)

    def html(self, variant: Variant, read_file: ReadFile, words: Words) -> str:
        safe = open_page(self, read_file)
        creatives = self.shown_creatives(variant)
        edits = []
        for slot, number in locate(safe, self.slots).items():
            span = safe.spans[number]
            if variant.removes(slot):
                edits.append((span.start, span.end, ""))
            elif slot in creatives:
                edits.append(_filling(safe, span, slot, creatives[slot], read_file))
            else:
                edits.append((span.attributes, span.attributes, f' data-heed-slot="{slot}"'))
        return _edited(safe, edits)

    def problems(self, variants: Sequence[Variant], read_file: ReadFile) -> Iterator[str]:
        yield from super().problems(variants, read_file)
        if len(self.slots) <= MAX_SLOTS:
            safe = open_page(self, read_file)
            spans = {slot: safe.spans[number] for slot, number in locate(safe, self.slots).items()}
            for variant in variants:
                yield from self._ads_lost(variant, lambda outer, inner: spans[outer].holds(spans[inner]))


class Finder:
    """Finds a page's elements, which go by their numbers. Not to be shared between threads."""

    def __init__(self, page: SafePage) -> None:
        self.page = page
        self.tree = parse(page.source)
        self.elements = elements(self.tree)
        self.uses_of_id = Counter(node.id for node in self.elements)
        self._numbers = {node.mem_id: number for number, node in enumerate(self.elements)}

    def matches(self, selector: str) -> list[int]:
        """The shown elements that a selector matches, in the page's order."""
        try:
            found = {self._numbers[node.mem_id] for node in self.tree.css(selector)}
        except SelectolaxError as error:
            raise HeedlabError(
                f"'{selector}' is not a CSS selector. Try one such as #tads or div.ad."
            ) from error
        return sorted(found & self.page.spans.keys())


def open_page(page: SavedPage, read_file: ReadFile) -> SafePage:
    return safe_page(file_of(page.file, read_file))


def safe_page(data: bytes) -> SafePage:
    """The sanitised page. Files are kept as they came, so this is the only way from one to a browser."""
    key = hashlib.sha256(data).digest()
    page = _pages.get(key) or sanitise(unpack(data))
    with _lock:
        _pages.pop(key, None)
        _pages[key] = page
        while sum(len(kept.html) + len(kept.source) for kept in _pages.values()) > CACHED_CHARACTERS:
            del _pages[next(iter(_pages))]
            _locate.cache_clear()
    return page


def locate(page: SafePage, slots: Mapping[str, str]) -> dict[str, int]:
    """The number of each slot's element, given the slots' selectors. Each must match just one element."""
    return _locate(page, tuple(slots.items()))


def marked(page: SafePage, marks: Mapping[int, str]) -> str:
    """The page with an attribute added to some elements."""
    places = {page.spans[number].attributes: mark for number, mark in marks.items()}
    return _edited(page, [(place, place, f" {mark}") for place, mark in places.items()])


def _filling(page: SafePage, span: Span, slot: str, creative: Creative, read_file: ReadFile) -> Edit:
    """The edit that puts a creative in an element, which stays to give it its place on the page."""
    tag = page.html[span.start + 1 : span.attributes]
    content_start = page.html.index(">", span.attributes) + 1
    if tag not in _HOLD_NO_PICTURE:
        return content_start, span.end - len(f"</{tag}>"), str(creative_html(slot, creative, read_file))
    # The creative takes the element's attributes, and so its size. Of two alike, a browser heeds the first.
    own = Markup('<img data-heed-slot="{}" data-heed-served="true" alt="{}" src="{}"').format(
        slot, creative.description, picture_url(creative.file, read_file)
    )
    kept = page.html[span.attributes : content_start - 1]
    style = re.search(r' style="([^"]*)"', kept)
    return span.start, span.end, f'{own} style="{style[1] if style else ""};object-fit:contain"{kept}>'


def _edited(page: SafePage, edits: list[Edit]) -> str:
    """The page after the edits. One that lies inside another is left out."""
    pieces: list[str] = []
    done = 0
    for start, end, text in sorted(edits):
        if start >= done:
            pieces += page.html[done:start], text
            done = end
    return "".join(pieces) + page.html[done:]


@lru_cache(maxsize=512)
def _locate(page: SafePage, slots: tuple[tuple[str, str], ...]) -> dict[str, int]:
    finder = Finder(page)
    names: dict[int, str] = {}
    for slot, selector in slots:
        found = finder.matches(selector)
        if len(found) != 1:
            raise HeedlabError(
                f"The selector '{selector}' of the slot {slot} matches {len(found) or 'no'} elements of the "
                "page. It must match one."
            )
        if found[0] in names:
            raise HeedlabError(f"The slots {names[found[0]]} and {slot} are the same element.")
        names[found[0]] = slot
    return {slot: number for number, slot in names.items()}
