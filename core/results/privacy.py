"""Which figures of a snapshot may be shared.

A figure is shown exactly as the researcher gets it, or is withheld. `core.workflows.sharing` decides which.
"""

import hashlib
from collections.abc import Iterable
from datetime import UTC, datetime

from msgspec import Struct

MIN_PEOPLE = 5

# Quantities that are not a column of the slots.
RECORDINGS = "recordings"  # their number and their length
RECOGNITION = "recognition"  # the answers to a recognition question, by creative
SERVED = "served"  # that a slot was on the page
CORRECTING = "correcting"  # the labels that correct the estimates, and the estimates of those same slots
CURSOR_ADDS = "cursor adds"  # the estimate less that from exposure alone, where there was a cursor

# Groupings of the slots that are not a column of theirs.
EVERY_SLOT = "every slot"  # all slots, where the results are otherwise about the ads alone
COMPARED = "compared"  # those for which the estimate is set beside labels
ESTIMATED = "estimated"  # those that have an estimate

WITHHELD = (
    f"This is withheld, because it would tell about fewer than {MIN_PEOPLE} people, by itself or when set "
    "against other figures that have been shared."
)
NOT_YET = f"Nothing is shared until each condition, format or text has results from {MIN_PEOPLE} people."


class Tally(Struct, frozen=True):
    """Who finished and what was excluded, as sentences and as tables of columns by their headings."""

    sentences: list[str]
    tables: dict[str, dict[str, list[str | int | float]]]


class Clearance(Struct, frozen=True):
    """What a snapshot may show. Whatever it does not list is withheld."""

    taken_at: float | None = None  # seconds since 1970; none if there is no snapshot to show
    paused: bool = False  # there was a snapshot, but some of its data has been erased or changed
    groupings: frozenset[tuple[str, frozenset[str]]] = frozenset()  # a quantity, and columns to group it by
    sets: frozenset[str] = frozenset()  # each a `set_name`
    completion: Tally | None = None

    def allows(self, quantity: str, columns: Iterable[str]) -> bool:
        """Whether the quantity may be shown for each combination of these columns' values."""
        wanted = set(columns)
        return any(name == quantity and wanted <= cleared for name, cleared in self.groupings)

    @property
    def as_of(self) -> str:
        if self.taken_at is None:
            return ""
        return f"as of {datetime.fromtimestamp(self.taken_at, UTC):%d %B %Y at %H:%M} UTC"


def set_name(purpose: str, recordings: Iterable[str]) -> str:
    """What a snapshot calls a figure with this purpose that is made of these recordings."""
    return hashlib.sha256("\0".join([purpose, *sorted(recordings)]).encode()).hexdigest()[:32]


def when_viewable(column: str) -> str:
    """What a snapshot calls a column's values if impressions that were never viewable count as 0."""
    return f"{column} when viewable"


def correcting(column: str) -> str:
    """What a snapshot calls the correction of a column of estimates by labels."""
    return f"{CORRECTING} {column}"


def trait_column(trait: str) -> str:
    """A trait's name among the columns of a grouping, where it could otherwise clash with another."""
    return f"trait:{trait}"
