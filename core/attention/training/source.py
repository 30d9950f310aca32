"""Labelled recordings, with the name and credit of where they came from."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.attention.training.dataset import Dataset
from core.recordings.recording import Recording


@dataclass(frozen=True, eq=False)
class Source:
    """The recordings that a model learns from or is judged on."""

    name: str
    recordings: list[Recording]
    argument: str  # how a command names it, on any machine
    credit: str = ""
    simulated: bool = False
    remarks: Sequence[str] = ()  # what was skipped or assumed when it was read

    def describe(self, dataset: Dataset) -> str:
        table = dataset.table
        name = f"{self.name} (simulated)" if self.simulated else self.name
        return (
            f"{name}: {len(table):,} labelled slots in "
            f"{table['at'].nunique():,} recordings by {table.participant.nunique():,} participants"
        )
