"""What an estimate is made from, and what must be said of one that lies outside what was checked."""

from collections import Counter

import pandas as pd

from core.recordings.polling import has_cursor
from core.recordings.recording import Recording

CURSOR, EXPOSURE = "cursor", "exposure"

# Goes wherever an estimate from exposure alone is shown, after a word such as "is" or "are".
FROM_EXPOSURE = "from exposure alone, as there was no moving cursor. Such estimates are unchecked on phones."
STICKY_LIMIT = "The shipped model has met no sticky ad, and may put one at the window's foot far too low."
NOTES = {EXPOSURE: FROM_EXPOSURE, "sticky": f"for something sticky. {STICKY_LIMIT}"}


def basis_of(recording: Recording) -> str:
    """Exposure for a visit by touch, by keyboard or with a still cursor, and otherwise the cursor."""
    return CURSOR if has_cursor(recording) else EXPOSURE


def count_estimates(slots: pd.DataFrame) -> Counter[str]:
    """How many of these slots have an estimate, and how many of those are from exposure, and sticky."""
    known = slots[slots.p_noticed.notna()]
    return Counter(
        all=len(known), exposure=int((known.basis == EXPOSURE).sum()), sticky=int(known.sticky.sum())
    )


def limit_notes(counts: Counter[str]) -> list[str]:
    """From `count_estimates`, a sentence on the estimates from exposure alone, and one on the sticky ones."""

    def subject(part: str) -> str:
        if counts[part] == counts["all"]:
            return "The estimates are"
        return f"{counts[part]:,} of the {counts['all']:,} estimates {'is' if counts[part] == 1 else 'are'}"

    return [f"{subject(part)} {note}" for part, note in NOTES.items() if counts[part]]
