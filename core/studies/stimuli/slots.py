"""Choosing a saved page's slots: by suggestion, by selector or by element."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import count

from core.base.errors import HeedlabError
from core.recordings.places import MAX_SLOTS
from core.recordings.recording import RESULT_KIND
from core.studies.stimuli.sanitise import SafePage
from core.studies.stimuli.saved import Finder

# Google's blocks. Those of the pages in AdSERP come first; the others are from earlier and later layouts.
GOOGLE_BLOCKS = {
    "dd_top": ".commercial-unit-desktop-top, .top-pla-group-inner",
    "dd_right": ".commercial-unit-desktop-rhs",
    "native_ad": "[data-text-ad], li.ads-ad",
    RESULT_KIND: "#rso .g:not(#rhs *), #rso .tF2Cxc:not(#rhs *)",
}


@lru_cache(maxsize=4)
def suggestions(page: SafePage) -> dict[int, str]:
    """The kind of each element that is one of Google's ads or results, and is not inside another."""
    finder = Finder(page)
    found = {number: kind for kind, selector in GOOGLE_BLOCKS.items() for number in finder.matches(selector)}
    outermost: list[int] = []
    for number in sorted(found):
        if not outermost or not page.spans[outermost[-1]].holds(page.spans[number]):
            outermost.append(number)
    return {number: found[number] for number in outermost[:MAX_SLOTS]}


def with_elements(page: SafePage, slots: Mapping[str, str], kinds: Mapping[int, str]) -> dict[str, str]:
    """The slots, and a new one for each of these elements that is not one yet."""
    finder = Finder(page)
    taken = {number for selector in slots.values() for number in finder.matches(selector)[:1]}
    new = {number: kind for number, kind in kinds.items() if number not in taken}
    if len(slots) + len(new) > MAX_SLOTS:
        raise HeedlabError(
            f"That makes {len(slots) + len(new):,} slots, over the limit of {MAX_SLOTS} a page."
        )
    slots = dict(slots)
    for number, kind in new.items():
        slots[free_slot(kind, slots)] = _selector(finder, number)
    return slots


def with_selector(page: SafePage, slots: Mapping[str, str], selector: str, kind: str) -> dict[str, str]:
    """The slots, and a new one for each element that the selector matches."""
    found = Finder(page).matches(selector)
    if not found:
        raise HeedlabError(f"'{selector}' matches nothing on the page.")
    added = with_elements(page, slots, dict.fromkeys(found, kind))
    if len(added) == len(slots):
        raise HeedlabError(f"What '{selector}' matches is a slot already.")
    return {**slots, free_slot(kind, slots): selector} if len(found) == 1 else added


def saved_query(page: SafePage) -> str:
    """What was searched for, if the page's search box says."""
    box = Finder(page).tree.css_first("input[name=q], textarea[name=q]")
    return (box.attributes.get("value") or box.text()).strip() if box else ""


def free_slot(kind: str, taken: Iterable[str]) -> str:
    """The first name of that kind that is not taken."""
    return next(name for index in count() if (name := f"{kind}:{index}") not in taken)


def _selector(finder: Finder, number: int) -> str:
    """The shortest path to an element from an ancestor, or from itself, that has an id of its own."""
    node = finder.elements[number]
    path: list[str] = []
    while node.tag != "body" and node.parent:
        if re.fullmatch(r"[A-Za-z][\w-]*", node.id or "") and finder.uses_of_id[node.id] == 1:
            return " > ".join([f"#{node.id}", *path])
        siblings = [sibling.mem_id for sibling in node.parent.iter() if sibling.is_element_node]
        tag = node.tag if re.fullmatch(r"[a-z][a-z0-9-]*", node.tag or "") else "*"
        place = f":nth-child({siblings.index(node.mem_id) + 1})" if len(siblings) > 1 else ""
        path.insert(0, f"{tag}{place}")
        node = node.parent
    return " > ".join(["body", *path])
