"""Estimates for any number of recordings, written as they come."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from core.attention.inference.estimates import AT_ONCE
from core.attention.inference.invalid import estimate_valid
from core.attention.inference.model import Model
from core.base.chunks import chunks
from core.base.cores import Mapper
from core.base.tables import to_csv
from core.recordings.basis import count_estimates
from core.recordings.recording import Recording

DECIMALS = 6  # of every number that is written


@dataclass
class BulkProgress:
    """Counts of what has been scored so far."""

    recordings: int = 0
    slots: int = 0
    unscored: int = 0
    estimates: Counter[str] = field(default_factory=Counter)  # as `count_estimates` gives
    providers: set[str] = field(default_factory=set)  # that the model really ran on

    def add(self, other: "BulkProgress") -> None:
        self.recordings += other.recordings
        self.slots += other.slots
        self.unscored += other.unscored
        self.estimates += other.estimates
        self.providers |= other.providers


def estimates_table(model: Model, recordings: list[Recording]) -> pd.DataFrame:
    """The rows that `heedlab predict` gives for these recordings: one for each slot."""
    slots, _ = estimate_valid(model, recordings)
    table = slots.round(DECIMALS)
    table.insert(list(table).index("basis"), "model", model.version)  # where scripts have always found it
    return table.assign(model_simulated=model.card.simulated)


def write_estimates(
    model: Model,
    recordings: Iterable[Recording],
    out: BinaryIO,
    mapper: Mapper = map,
    watch: Callable[[BulkProgress], None] = lambda tally: None,
    as_parquet: bool = False,
) -> BulkProgress:
    """Write a CSV or Parquet file with a row for each slot, in the recordings' order."""
    total, empty = BulkProgress(), estimates_table(model, [])
    schema = pa.Schema.from_pandas(empty, preserve_index=False)
    # Workers turn their own rows into what is written, since that takes time too.
    convert = partial(_as_arrow, schema) if as_parquet else partial(to_csv, header=False)
    with ParquetWriter(out, schema, compression="zstd") if as_parquet else nullcontext(out) as writer:
        if not as_parquet:
            writer.write(to_csv(empty))
        for rows, tally in mapper(partial(_score, model, convert), chunks(recordings, AT_ONCE)):
            writer.write(rows)
            total.add(tally)
            watch(total)
    return total


def _score(
    model: Model, convert: Callable[[pd.DataFrame], Any], recordings: list[Recording]
) -> tuple[Any, BulkProgress]:
    frame = estimates_table(model, recordings)
    unscored = int(frame.p_noticed.isna().sum())
    tally = BulkProgress(len(recordings), len(frame), unscored, count_estimates(frame), {model.provider})
    return convert(frame), tally


def _as_arrow(schema: pa.Schema, frame: pd.DataFrame) -> pa.Table:
    return pa.Table.from_pandas(frame, schema, preserve_index=False)
