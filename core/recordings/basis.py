"""What an estimate is made from, and what must be said of one that lies outside what was checked."""

from collections import Counter

import pandas as pd

from core.recordings.polling import has_cursor
from core.recordings.recording import Recording

CURSOR, EXPOSURE = "cursor", "exposure"
SPOTLIGHT = "spotlight"  # in an auction, where what a spotlight measured stands in the place of an estimate

# Goes wherever an estimate from exposure alone is shown, after a word such as "is" or "are".
FROM_EXPOSURE = "from exposure alone, as there was no moving cursor. Such estimates are unchecked on phones."
STICKY_LIMIT = "The shipped model has met no sticky ad, and may put one at the window's foot far too low."
BY_SPOTLIGHT = (
    "Attention is measured here, and not estimated: an ad was noticed if a spotlight made it sharp for half "
    "a second. Bills go by that, and a simulation by the share of people who noticed each slot."
)
NOTES = {EXPOSURE: FROM_EXPOSURE, "sticky": f"for something sticky. {STICKY_LIMIT}"}


def basis_of(recording: Recording) -> str:
    """Exposure for a visit by touch, by keyboard or with a still cursor, and otherwise the cursor."""
    return CURSOR if has_cursor(recording) else EXPOSURE


def count_estimates(slots: pd.DataFrame) -> Counter[str]:
    """How many of these slots have an estimate, and how many of those are from exposure, and sticky."""
    known = slots.loc[slots.p_noticed.notna(), ["basis", "sticky"]]
    by_basis = {basis: int((known.basis == basis).sum()) for basis in (EXPOSURE, SPOTLIGHT)}
    return Counter(all=len(known), sticky=int(known.sticky.sum()), **by_basis)


def limit_notes(counts: Counter[str]) -> list[str]:
    """From `count_estimates`, a sentence on the estimates from exposure alone, and one on the sticky ones."""

    def subject(part: str) -> str:
        if counts[part] == counts["all"]:
            return "The estimates are"
        return f"{counts[part]:,} of the {counts['all']:,} estimates {'is' if counts[part] == 1 else 'are'}"

    if counts[SPOTLIGHT]:
        return [BY_SPOTLIGHT]
    return [f"{subject(part)} {note}" for part, note in NOTES.items() if counts[part]]
