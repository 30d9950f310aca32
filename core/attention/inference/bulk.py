"""Estimates for any number of recordings, written as they come."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import BinaryIO

from core.attention.inference.estimates import AT_ONCE, Model, estimate
from core.attention.models.family import Mapper
from core.base.tables import to_csv
from core.recordings.recording import Recording

NO_SLOTS = "There is no slot, and so no row."


@dataclass
class Tally:
    recordings: int = 0
    slots: int = 0
    unscored: int = 0
    providers: set[str] = field(default_factory=set)  # that the model really ran on
    notes: Counter[str] = field(default_factory=Counter)  # what the source lacked, and in how many recordings


def write_estimates(
    model: Model,
    recordings: Iterable[Recording],
    out: BinaryIO,
    mapper: Mapper = map,
    watch: Callable[[Tally], None] = lambda tally: None,
) -> Tally:
    """A CSV with a row for each slot, in the recordings' order."""
    stream, total = iter(recordings), Tally()
    chunks = iter(lambda: list(islice(stream, AT_ONCE)), [])
    out.write(to_csv(estimate(model, []).assign(model="")))
    for rows, tally in mapper(partial(_score, model), chunks):
        out.write(rows)
        total.recordings += tally.recordings
        total.slots += tally.slots
        total.unscored += tally.unscored
        total.providers |= tally.providers
        total.notes += tally.notes
        watch(total)
    return total


def _score(model: Model, recordings: list[Recording]) -> tuple[bytes, Tally]:
    frame = estimate(model, recordings).round(6).assign(model=model.version)
    notes = Counter(note for recording in recordings for note in recording.notes)
    notes[NO_SLOTS] = sum(not recording.slots.names for recording in recordings)
    tally = Tally(len(recordings), len(frame), int(frame.p_noticed.isna().sum()), {model.provider}, notes)
    return to_csv(frame, header=False), tally
