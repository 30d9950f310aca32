"""What a reader must be told of figures that rest on few people, or on weaker estimates."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from core.base.plurals import counted
from core.recordings.basis import EXPOSURE, NOTES, SPOTLIGHT, count_estimates, limit_notes
from core.results.data import Data
from core.results.privacy import MIN_PEOPLE

SMALL_SAMPLE = 30


def about_basis(data: Data, rows: pd.DataFrame) -> list[str]:
    """Sentences on those estimates in these rows that are from exposure alone, or of sticky ads.

    A share link gets no count, and no sentence at all if it would be about a few people.
    """
    if not data.shared or (rows.basis == SPOTLIGHT).any():
        return limit_notes(count_estimates(rows))
    concerned = {EXPOSURE: rows.basis == EXPOSURE, "sticky": rows.sticky == 1}
    return [
        f"This includes estimates {NOTES[part]}"
        for part, chosen in concerned.items()
        if rows.participant[chosen].nunique() >= MIN_PEOPLE
    ]


class _Sample(NamedTuple):
    people: int  # those with labels, if labels correct the group's rate
    group: str
    is_corrected: bool


def small_sample(bars: pd.DataFrame) -> str:
    """A caution if any of the rates rests on few people, or on the labels of few, else nothing."""
    labelled = bars.labelled.tolist() if "labelled" in bars else [np.nan] * len(bars)
    groups = zip(bars.group.tolist(), bars.people.tolist(), labelled, strict=True)
    samples = [
        _Sample(int(people), group, False) if pd.isna(with_labels) else _Sample(int(with_labels), group, True)
        for group, people, with_labels in groups
    ]
    small = [sample for sample in samples if sample.people < SMALL_SAMPLE]
    if not small:
        return ""
    least = min(small)  # the same one, whatever the bars' order
    subject = "rests on the labels of" if least.is_corrected else "rests on"
    if len(bars) == 1:
        return few_people(least.people, f"this {subject}")
    whom = "labelled people" if all(sample.is_corrected for sample in small) else "people"
    others = f"{len(small)} groups have under {SMALL_SAMPLE} {whom}, and " if len(small) > 1 else ""
    return few_people(least.people, f"{others}“{least.group}” {subject}")


def few_people(people: int, subject: str = "this rests on") -> str:
    if people >= SMALL_SAMPLE:
        return ""
    return f"Small sample: {subject} {counted(people, 'participant')}. Read the figures as rough."
