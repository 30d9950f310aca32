"""The base class and the field types that every part of a study's design is made from."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

Wording = Annotated[str, Meta(min_length=1, max_length=50_000)]
Link = Annotated[str, Meta(pattern=r"^(https?://[^\s]+)?\Z")]
Origin = Annotated[str, Meta(pattern=r"^https?://[a-z0-9.\-\[\]:]+\Z")]
Count = Annotated[int, Meta(ge=1)]


class Part(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A part of a design. It cannot be changed, refuses unknown fields, and is stored without defaults."""


def require_distinct(what: str, names: Iterable[str]) -> None:
    """Raise ValueError if a name comes twice. `what` says what the names are of, in the plural."""
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise ValueError(f"Two {what} are called '{repeated[0]}'")
