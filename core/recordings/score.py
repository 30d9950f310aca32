"""What scoring finds in one recording, on its way from the model to the store."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Score:
    """The keys of `summary` and `slots` are the names of columns in the store."""

    summary: dict[str, Any]  # about the whole recording
    slots: dict[str, list[Any]]  # each list has an item for each slot, which is None if it is not known
    reading: bytes | None = None  # as `core.recordings.reading.packed_reading` gives it
