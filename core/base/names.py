"""The names that researchers give to things, and the one pattern that each must fit."""

import re
import unicodedata
from collections.abc import Collection
from typing import Annotated

from msgspec import Meta

# A name goes into links and file names, so it is short and plain.
MAX_NAME_CHARACTERS = 64
SHORT_NAME_CHARACTERS = 48  # which leaves room in a name for a number or a digest
NAME_PATTERN = rf"[A-Za-z0-9][A-Za-z0-9_-]{{0,{MAX_NAME_CHARACTERS - 1}}}"
# A slot's kind and its number among that kind, such as native_ad:0. Where a site refreshes an ad, each later
# impression is a slot of its own, with its number after a point: the second is native_ad:0.2.
# An ad that an earlier page view has counted, and that is still showing, has the number 0: native_ad:0.0.
SLOT_PATTERN = r"[a-z][a-z0-9_]{0,31}:[0-9]{1,4}(?:\.[0-9]{1,3})?"

Name = Annotated[str, Meta(pattern=rf"^{NAME_PATTERN}\Z")]
SlotName = Annotated[str, Meta(pattern=rf"^{SLOT_PATTERN}\Z")]


def slot_place(slot: str) -> str:
    """The slot that an impression was shown in: `ad:0` for both `ad:0` and `ad:0.2`."""
    return slot.partition(".")[0]


def impression_number(slot: str) -> int:
    """Which of its slot's impressions this is: 1 for `ad:0`, and 2 for `ad:0.2`."""
    return int(slot.partition(".")[2] or 1)


def is_carried_over(slot: str) -> bool:
    """Whether this is an ad that an earlier page view has already counted."""
    return slot.endswith(".0")


def short_name(text: str) -> str:
    """Make a text fit to name a study, a stimulus or a file, such as `red-shoes` for `Red shoes!`."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:SHORT_NAME_CHARACTERS].strip("-") or "untitled"


def free_name(wish: str, taken: Collection[str]) -> str:
    """A short name like the wish that is not taken, such as `mutzen-2` for `Mützen`."""
    letters = unicodedata.normalize("NFKD", wish.casefold())
    without_accents = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return numbered_if_taken(short_name(without_accents), taken)


def numbered_if_taken(name: str, taken: Collection[str]) -> str:
    """The name itself or, if it is taken, the first of `name-2`, `name-3` and so on that is free."""
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name}-{number}"
    return free


def loosely(name: str) -> str:
    """A typed name in the form in which it is compared: in lower case, single-spaced, with no full stop."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".") or name
