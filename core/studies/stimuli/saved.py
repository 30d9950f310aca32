"""The researcher's own HTML, with its slots marked and the ads that are not shown cut out."""

import hashlib
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from msgspec import field
from selectolax.lexbor import SelectolaxError

from core.base.errors import HeedlabError
from core.base.names import Name, SlotName
from core.recordings.recording import is_ad
from core.studies.markup import parse
from core.studies.parts import Part
from core.studies.stimuli.bundle import unpack
from core.studies.stimuli.sanitise import SafePage, elements, sanitise

CACHED_CHARACTERS = 150_000_000  # some 150 result pages, the size of the papers' study

_pages: dict[bytes, SafePage] = {}
_lock = threading.Lock()


class SavedPage(Part, frozen=True, kw_only=True, tag="page"):
    """The researcher's own HTML."""

    name: Name
    query: str = ""
    file: str  # one of the study's files
    slots: dict[SlotName, str] = field(default_factory=dict)  # a CSS selector for each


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


def saved_page(page: SavedPage, shown: tuple[str, ...], read_file: Callable[[str], bytes | None]) -> str:
    safe = open_page(page, read_file)
    slots = locate(safe, page.slots)
    marks = {number: f'data-heed-slot="{slot}"' for slot, number in slots.items()}
    return marked(safe, marks, [n for slot, n in slots.items() if is_ad(slot) and slot not in shown])


def open_page(page: SavedPage, read_file: Callable[[str], bytes | None]) -> SafePage:
    data = read_file(page.file)
    if data is None:
        raise HeedlabError(f"The study does not have the file '{page.file}'.")
    return safe_page(data)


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
    """The number of each slot's element."""
    return _locate(page, tuple(slots.items()))


def marked(page: SafePage, marks: Mapping[int, str], cut: Iterable[int] = ()) -> str:
    """The page with an attribute added to some elements, and others cut out."""
    edits = [(page.spans[n].attributes, page.spans[n].attributes, f" {mark}") for n, mark in marks.items()]
    edits += [(page.spans[n].start, page.spans[n].end, "") for n in cut]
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
