"""How slots and numbers are put into words."""

import math
import unicodedata
from collections.abc import Mapping, Sequence

from core.base.names import slot_place
from core.recordings.recording import RESULT_KIND

ROUNDING = 1e-9  # shares that are closer than this are the same
MOST_NAMED = 3  # groups that one sentence or label names
KIND_TITLES = {
    "native_ad": "Native ad",
    "dd_top": "Top display ad",
    "dd_right": "Right display ad",
    "in_text_ad": "In-text ad",
    "answer": "Generated answer",
    "picture": "Whole picture",
    RESULT_KIND: "Result",
}


def kind_title(kind: str) -> str:
    return KIND_TITLES.get(kind) or kind.replace("_", " ").capitalize()


def slot_title(slot: str, names: Mapping[str, str] | None = None) -> str:
    """What a slot, and each later impression in it, is called on screen.

    That is its name among `names`, which are a study's `slot_names`, or else `Native ad 1` for `native_ad:0`.
    """
    if names and slot_place(slot) in names:
        return names[slot_place(slot)]
    kind, _, index = slot_place(slot).partition(":")
    return f"{kind_title(kind)} {int(index) + 1 if index.isdecimal() else index}".strip()


def percent(share: float) -> str:
    """Write a share in whole percent. Only nothing is written as 0%, and only all as 100%."""
    if math.isnan(share):
        return "–"
    if ROUNDING < share <= 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 - ROUNDING else f"{share:.0%}"


def listed(items: Sequence[str]) -> str:
    items = [isolated(item) for item in items]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def isolated(words: str) -> str:
    """The words between invisible marks, if they run from right to left, so that they keep their place."""
    if words.isascii() or {"R", "AL"}.isdisjoint(map(unicodedata.bidirectional, words)):
        return words
    return f"\N{FIRST STRONG ISOLATE}{words}\N{POP DIRECTIONAL ISOLATE}"


def any_of(names: Sequence[str]) -> str:
    """One name for groups that are taken together, such as "red or blue", or "red or 4 others"."""
    return " or ".join(names if len(names) <= MOST_NAMED else [names[0], f"{len(names) - 1} others"])
