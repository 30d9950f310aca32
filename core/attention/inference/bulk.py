"""Estimates for any number of recordings, written as they come."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import BinaryIO

import pandas as pd

from core.attention.inference.estimates import AT_ONCE, Model
from core.attention.inference.invalid import estimate_valid
from core.attention.models.family import Mapper
from core.base.chunks import chunks
from core.base.tables import to_csv
from core.recordings.basis import count_estimates
from core.recordings.recording import Recording

DECIMALS = 6


@dataclass
class BulkProgress:
    recordings: int = 0
    slots: int = 0
    unscored: int = 0
    estimates: Counter[str] = field(default_factory=Counter)  # as `count_estimates` gives
    providers: set[str] = field(default_factory=set)  # that the model really ran on


def estimates_table(model: Model, recordings: list[Recording]) -> pd.DataFrame:
    """The rows that `heedlab predict` gives for these recordings: one for each slot."""
    slots, _ = estimate_valid(model, recordings)
    table = slots.round(DECIMALS)
    table.insert(list(table).index("basis"), "model", model.version)  # where scripts have always found it
    return table


def write_estimates(
    model: Model,
    recordings: Iterable[Recording],
    out: BinaryIO,
    mapper: Mapper = map,
    watch: Callable[[BulkProgress], None] = lambda tally: None,
) -> BulkProgress:
    """A CSV with a row for each slot, in the recordings' order."""
    total = BulkProgress()
    out.write(to_csv(estimates_table(model, [])))
    for rows, tally in mapper(partial(_score, model), chunks(recordings, AT_ONCE)):
        out.write(rows)
        total.recordings += tally.recordings
        total.slots += tally.slots
        total.unscored += tally.unscored
        total.estimates += tally.estimates
        total.providers |= tally.providers
        watch(total)
    return total


def _score(model: Model, recordings: list[Recording]) -> tuple[bytes, BulkProgress]:
    frame = estimates_table(model, recordings)
    unscored = int(frame.p_noticed.isna().sum())
    tally = BulkProgress(len(recordings), len(frame), unscored, count_estimates(frame), {model.provider})
    return to_csv(frame, header=False), tally
