"""What the Keywords page may show. Each `may_show` function is true for data that is not shared."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from core.keywords.methods import METHODS
from core.keywords.study import StudyText
from core.results.data import Data
from core.results.privacy import MIN_PEOPLE
from core.workflows.sharing.audit import EVENTS, Audit, Pseudonyms

READERS, MOVERS, LISTS, HABITS = "readers", "movers", "lists", "habits"
SHADE_STEPS = 5


def clear_readers(texts: Sequence[StudyText], pseudonyms: Pseudonyms, audit: Audit) -> dict[str, bool]:
    """Try to clear how each text was read, and tell which were cleared.

    Still readers add next to nothing to a total, so those who moved must be enough by themselves.
    """
    outcomes = {}
    for text in texts:
        if len(text.readers):
            readers = pseudonyms.label(text.readers)
            outcomes[f"readers of {text.name}"] = audit.admit_set(
                MOVERS, readers[text.readings.moved], EVENTS
            ) and audit.admit_set(READERS, readers, EVENTS)
    return outcomes


def clear_lists(texts: Sequence[StudyText], pseudonyms: Pseudonyms, audit: Audit) -> None:
    """The readers' lists of words, with the still readers and without them, by text and then by habit."""
    if not texts:
        return
    for with_still in (True, False):
        for text in texts:
            audit.admit_set(LISTS, pseudonyms.label(_listers([text], with_still)), ["keywords"])
    for with_still in (True, False):
        rows = pseudonyms.label(_listers(texts, with_still))
        audit.admit_set(HABITS, rows, ["keywords"], by=["habit"], quantity=LISTS)


def may_show_reading(data: Data, text: StudyText) -> bool:
    """Whether the text may be shaded, and its keywords ranked, by what its readers did."""
    return not len(text.readers) or data.may_show_set(READERS, text.readers)


def shown_methods(data: Data, text: StudyText) -> list[str]:
    """The methods whose ranking may be shown. None of them is ranked again without its readers."""
    return [name for name, method in METHODS.items() if may_show_reading(data, text) or not method.reading]


def shared_shades(measures: np.ndarray) -> np.ndarray:
    """Each word's total of [readers, words], as a shade from 1 to SHADE_STEPS, or 0 if few add to it.

    The totals are never shared, because the change in one between two snapshots can be a single reader's.
    """
    totals = measures.sum(axis=0, dtype=float) * (np.count_nonzero(measures, axis=0) >= MIN_PEOPLE)
    return np.ceil(totals / (totals.max(initial=0) or 1) * SHADE_STEPS)


def may_show_lists(data: Data, texts: Sequence[StudyText], with_still: bool = True) -> bool:
    """Whether methods may be compared with the readers' lists, for all of these texts."""
    if not data.shared:
        return True
    listers = (_listers([text], with_still) for text in texts)
    readings_shown = all(may_show_reading(data, text) for text in texts)
    return readings_shown and all(rows.empty or data.may_show_set(LISTS, rows) for rows in listers)


def may_show_habits(data: Data, texts: Sequence[StudyText], with_still: bool) -> bool:
    return not data.shared or data.may_show_set(HABITS, _listers(texts, with_still))


def _listers(texts: Sequence[StudyText], with_still: bool) -> pd.DataFrame:
    """The readers who listed words."""
    parts = []
    for text in texts:
        listed = np.array([bool(terms) for terms in text.lists], bool)
        parts.append(text.readers[listed if with_still else listed & text.readings.moved])
    return pd.concat(parts, ignore_index=True)
