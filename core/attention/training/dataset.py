"""The labelled slots of some recordings: what models learn from and are judged on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.attention.inference.cards import LABELS, Label
from core.attention.inference.estimates import has_box, why_unscored
from core.attention.models.family import Example, Labelled
from core.base.errors import HeedlabError
from core.recordings.measures import eye_labels, fixation_seconds, reported_labels, slot_measures
from core.recordings.recording import Recording, is_ad

SLOT_CHOICES = ("all", "viewable", "ads", "viewable-ads")
TRAITS = ("condition", "gender", "age")
AGE_GROUPS = {18: "under 18", 24: "18-23", 30: "24-29", 36: "30-35", 42: "36-41", 48: "42-47"}


@dataclass(frozen=True, eq=False)
class Dataset:
    recordings: list[Recording]
    # A row a labelled slot, in the recordings' order. `at` indexes `recordings`, and `number` its slots.
    table: pd.DataFrame
    label: Label

    def examples(self, rows: np.ndarray) -> list[Example]:
        """The slots where the mask `rows` is true."""
        at, numbers = self.table["at"].to_numpy()[rows], self.table.number.to_numpy()[rows]
        which, starts = np.unique(at, return_index=True)
        parts = np.split(numbers, starts)[1:]
        return [Example(self.recordings[index], part) for index, part in zip(which, parts, strict=True)]

    def labelled(self, rows: np.ndarray) -> Labelled:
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
    """`label` is eye or reported; auto takes the eye tracker's if there was one."""
    if label != "auto" and label not in LABELS:
        raise HeedlabError(f"'{label}' is not a kind of label. Choose from auto, {', '.join(LABELS)}.")
    if slots not in SLOT_CHOICES:
        raise HeedlabError(f"'{slots}' is not a choice of slots. Choose from {', '.join(SLOT_CHOICES)}.")
    kept = [r for r in recordings if len(r.slots) and (has_fixations(r) or r.reported)]
    if not kept:
        raise HeedlabError(
            "These recordings have no labels: no fixations from an eye tracker, and no answers on attention."
        )
    kept.sort(key=lambda recording: recording.name)  # the same fit from a folder as from its study
    eye = label == "eye" or (label == "auto" and any(map(has_fixations, kept)))
    dataset = Dataset(kept, _table(kept, eye), "eye" if eye else "reported")
    table = dataset.table
    if table.empty:
        raise HeedlabError(f"No slot has {'an eye-tracked' if eye else 'a self-reported'} label.")
    wanted = (table.is_ad | ("ads" not in slots)) & ((table.viewable != 0) | ("viewable" not in slots))
    if not wanted.any():
        raise HeedlabError(f"No labelled slot is left once the slots are limited to '{slots}'.")
    return dataset.where(wanted).of_condition(condition) if condition else dataset.where(wanted)


def judged(table: pd.DataFrame, label: Label) -> np.ndarray:
    """The rows that figures count. To an eye tracker, a slot never in view is trivially unnoticed."""
    return (table.viewable != 0).to_numpy() | (label == "reported")


def groups(table: pd.DataFrame, label: Label) -> dict[str, np.ndarray]:
    """The judged rows, and the ads among them if they differ. The first group is the headline."""
    rows, word = judged(table, label), "viewable" if label == "eye" else "labelled"
    ads = rows & table.is_ad.to_numpy()
    found = {f"{word} slots": rows} if (rows != ads).any() or not ads.any() else {}
    return found | ({f"{word} ads": ads} if ads.any() else {})


def age_group(age: str) -> str:
    """Years as the groups of Arapakis, Penta, Joho and Leiva (2020), section 5.5.3. Other answers stay."""
    try:
        years = float(age)
    except ValueError:
        return "48+" if re.match(r"4[89]\b|[5-9]\d\b", age) else age  # a finer bin, such as 54-59
    return next((name for limit, name in AGE_GROUPS.items() if years < limit), "48+") if years > 0 else ""


def has_fixations(recording: Recording) -> bool:
    return recording.fixations is not None and len(recording.fixations.t) > 0


def _table(recordings: list[Recording], eye: bool) -> pd.DataFrame:
    about = pd.DataFrame(
        {
            "recording": r.name,
            "participant": r.participant,
            "condition": r.condition,
            "gender": r.traits.get("gender", "").strip().lower(),
            "age": age_group(r.traits.get("age", "")),
            "scorable": not why_unscored(r),
        }
        for r in recordings
    )
    parts = [_slot_columns(recording, eye) for recording in recordings]
    at = np.repeat(np.arange(len(recordings)), [len(recording.slots) for recording in recordings])
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    table = about.iloc[at].assign(at=at, **columns)
    return table.dropna(subset="label").astype({"label": int}).reset_index(drop=True)


def _slot_columns(recording: Recording, eye: bool) -> dict[str, np.ndarray]:
    measures, boxed = slot_measures(recording), has_box(recording)
    tracked = np.where(boxed & eye & has_fixations(recording), 0, np.nan)
    return {
        "number": np.arange(len(boxed)),
        "slot": np.array(recording.slots.names, object),
        "is_ad": np.array([is_ad(slot) for slot in recording.slots.names]),
        "boxed": boxed,
        "viewable": measures.viewable,
        "in_view_s": measures.in_view_s,
        "hover_s": measures.hover_s,
        "fixation_s": fixation_seconds(recording) + tracked,
        "label": eye_labels(recording) + tracked if eye else reported_labels(recording),
    }
