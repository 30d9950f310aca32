"""What a grid has to fit. Each fit is named by a digest of its data and settings, so none is made twice."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.attention.evaluation.out_of_fold import (
    make_splits,
    too_little,
)
from core.attention.inference.cards import fingerprints
from core.attention.training.dataset import TRAITS, Dataset, judged
from core.attention.training.fitting import Candidate
from core.attention.training.papers import GridEntry

KEY_DIGITS = 16


@dataclass(frozen=True, eq=False)
class Fit:
    """One model on one split of one condition's data."""

    key: str  # a digest of all that decides its outcome
    step: str  # what progress calls it
    candidate: Candidate
    condition: str
    parts: np.ndarray  # for each row of the dataset: TRAIN, VALID or TEST


@dataclass(frozen=True, eq=False)
class Cell:
    """One entry in one condition."""

    entry: GridEntry
    condition: str
    fits: list[Fit]
    note: str = ""  # why it has none


def cells_of(models: list[GridEntry], dataset: Dataset, condition: str, seed: int) -> Iterator[Cell]:
    """Each model in this condition, with a fit for each of its splits."""
    digest = hashlib.sha256(" ".join(fingerprints(one)[0] for one in dataset.used()).encode())
    digest.update(dataset.table.drop(columns=["at", *TRAITS]).round(3).to_csv(lineterminator="\n").encode())
    shortage = too_little(dataset.table[judged(dataset.table, dataset.label)])
    splits: dict[str, np.ndarray] = {}
    for entry in models:
        recipe = entry.recipe
        candidate = Candidate(entry.name, recipe.family, recipe.candidate().settings)
        if shortage:
            yield Cell(entry, condition, [], shortage)
            continue
        if recipe.split not in splits:
            splits[recipe.split] = make_splits(dataset, recipe.split, seed)
        fits = []
        for index, parts in enumerate(splits[recipe.split]):
            about = json.dumps([digest.hexdigest(), recipe.family, candidate.settings, seed], sort_keys=True)
            key = hashlib.sha256(about.encode() + parts.astype(np.uint8).tobytes()).hexdigest()[:KEY_DIGITS]
            step = ", ".join(filter(None, [entry.name, condition, f"split {index + 1}"]))
            fits.append(Fit(f"{recipe.family}-{key}", step, candidate, condition, parts))
        yield Cell(entry, condition, fits)


def file_of(folder: Path, key: str) -> Path:
    """Where the fit with this key saves its estimates."""
    return folder / "fits" / f"{key}.npy"
