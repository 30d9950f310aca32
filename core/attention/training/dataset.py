"""The labelled slots of some recordings: what models learn from and are judged on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.attention.inference.estimates import why_unscored
from core.attention.models.family import Example, Labelled
from core.base.errors import HeedlabError
from core.recordings.labels import SOURCES, label_source
from core.recordings.labels.eye import EYE, fixation_seconds
from core.recordings.labels.source import LabelSource
from core.recordings.measures import slot_measures
from core.recordings.recording import Recording, is_ad

SLOT_CHOICES = ("all", "viewable", "ads", "viewable-ads")
TRAITS = ("condition", "gender", "age")
# By the age at which the next group begins.
AGE_GROUPS = {18: "under 18", 24: "18-23", 30: "24-29", 36: "30-35", 42: "36-41", 48: "42-47"}
ALL_UNDER_SPOTLIGHT = (
    "These recordings were made under a spotlight. The cursor then moves differently, so no model learns "
    "from them or is judged on them."
)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Recordings, and a table with a row for each of their labelled slots."""

    recordings: list[Recording]
    # A row a labelled slot, in the recordings' order. `at` indexes `recordings`, and `number` its slots.
    table: pd.DataFrame
    label: str

    def examples(self, rows: np.ndarray) -> list[Example]:
        """The slots in the mask `rows`, as an example for each recording."""
        at, numbers = self.table["at"].to_numpy()[rows], self.table.number.to_numpy()[rows]
        which, starts = np.unique(at, return_index=True)
        parts = np.split(numbers, starts)[1:]
        return [Example(self.recordings[index], part) for index, part in zip(which, parts, strict=True)]

    def labelled(self, rows: np.ndarray) -> Labelled:
        """The slots in the mask `rows`, with their labels."""
        return Labelled(self.examples(rows), self.table.label.to_numpy()[rows])

    def used(self) -> list[Recording]:
        """The recordings that have a row."""
        return [self.recordings[index] for index in self.table["at"].unique()]

    def of_condition(self, condition: str) -> "Dataset":
        conditions = self.table.condition
        if condition not in set(conditions):
            known = ", ".join(sorted(set(conditions) - {""})) or "none"
            raise HeedlabError(f"No labelled recording has the condition '{condition}'. Conditions: {known}.")
        return self.where(conditions == condition)

    def where(self, rows: np.ndarray | pd.Series) -> "Dataset":
        return Dataset(self.recordings, self.table[rows].reset_index(drop=True), self.label)


def make_dataset(
    recordings: Iterable[Recording], label: str = "auto", slots: str = "all", condition: str = ""
) -> Dataset:
    """Gather the labelled slots. `label` names a source; auto takes the first that the recordings have."""
    wished = list(SOURCES.values()) if label == "auto" else [label_source(label)]
    if slots not in SLOT_CHOICES:
        raise HeedlabError(f"'{slots}' is not a choice of slots. Choose from {', '.join(SLOT_CHOICES)}.")
    # Sorting makes the fit the same whether the recordings came from a folder or from a study.
    ordered = sorted(recordings, key=lambda recording: recording.name)
    if ordered and all(recording.spotlight for recording in ordered):
        raise HeedlabError(ALL_UNDER_SPOTLIGHT)
    ordered = [recording for recording in ordered if not recording.spotlight]
    for source in wished:
        if kept := [recording for recording in ordered if not np.isnan(source.labels(recording)).all()]:
            break
    else:
        kinds = " or ".join(source.adjective for source in wished)
        raise HeedlabError(f"These recordings have no labels: no slot has one that is {kinds}.")
    dataset = Dataset(kept, _table(kept, source), source.name)
    table = dataset.table
    wanted = (table.is_ad | ("ads" not in slots)) & ((table.viewable != 0) | ("viewable" not in slots))
    if not wanted.any():
        raise HeedlabError(f"No labelled slot is left once the slots are limited to '{slots}'.")
    return dataset.where(wanted).of_condition(condition) if condition else dataset.where(wanted)


def judged(table: pd.DataFrame, label: str) -> np.ndarray:
    """The rows that figures count. To an eye tracker, a slot never in view is trivially unnoticed."""
    return (table.viewable != 0).to_numpy() | (not SOURCES[label].needs_view)


def groups(table: pd.DataFrame, label: str) -> dict[str, np.ndarray]:
    """The judged rows, and the ads among them if they differ. The first group is the headline."""
    rows, word = judged(table, label), "viewable" if SOURCES[label].needs_view else "labelled"
    ads = rows & table.is_ad.to_numpy()
    if not ads.any():
        return {f"{word} slots": rows}
    if (rows == ads).all():
        return {f"{word} ads": ads}
    return {f"{word} slots": rows, f"{word} ads": ads}


def age_group(age: str) -> str:
    """Years as the groups of Arapakis, Penta, Joho and Leiva (2020), section 5.5.3. Other answers stay."""
    try:
        years = float(age)
    except ValueError:
        return "48+" if re.match(r"4[89]\b|[5-9]\d\b", age) else age  # a finer bin, such as 54-59
    return next((name for limit, name in AGE_GROUPS.items() if years < limit), "48+") if years > 0 else ""


def _table(recordings: list[Recording], source: LabelSource) -> pd.DataFrame:
    about = pd.DataFrame(
        {
            "recording": r.name,
            "participant": r.participant,
            "condition": r.condition,
            "gender": r.traits.get("gender", "").strip().lower(),
            "age": age_group(r.traits.get("age", "")),
            "scorable": not why_unscored(r),
            "scorable_by_exposure": not why_unscored(r, needs_cursor=False),
        }
        for r in recordings
    )
    parts = [_slot_columns(recording, source) for recording in recordings]
    at = np.repeat(np.arange(len(recordings)), [len(recording.slots) for recording in recordings])
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    table = about.iloc[at].assign(at=at, **columns)
    return table.dropna(subset="label").astype({"label": int}).reset_index(drop=True)


def _slot_columns(recording: Recording, source: LabelSource) -> dict[str, np.ndarray]:
    measures, boxed = slot_measures(recording), recording.slots.has_box
    return {
        "number": np.arange(len(boxed)),
        "slot": np.array(recording.slots.names, object),
        "is_ad": np.array([is_ad(slot) for slot in recording.slots.names]),
        "boxed": boxed,
        "viewable": measures.viewable,
        "in_view_s": measures.in_view_s,
        "hover_s": measures.hover_s,
        "fixation_s": np.where(source is EYE, fixation_seconds(recording), np.nan),
        "label": np.where(recording.slots.served, source.labels(recording), np.nan),
    }
