"""What an export reads from, and how it describes a table."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Literal

import msgspec
import numpy as np
import pandas as pd

from core.base.chunks import chunks_by_weight
from core.recordings.formats.layouts import has_layouts
from core.recordings.reading_times import DEFAULT_THRESHOLDS, Thresholds
from core.recordings.recording import Recording
from core.results.data import Data
from core.store.database import Store
from core.store.recordings import load_recordings
from core.store.tables import recordings_table
from core.studies.factors import FACTOR_PREFIX, factor_columns
from core.studies.study import Study
from core.workflows.current_results import checked_filters
from core.workflows.estimators import estimator_of
from core.workflows.results import data_of

PART_EVENTS = 200_000  # about how many events are in memory at a time
RECORDING_OVERHEAD = 100  # the memory that a recording takes besides its events, counted in events
Sink = Callable[[str], AbstractContextManager[IO[bytes]]]  # opens a file of the export by its name
ColumnType = Literal["text", "integer", "number", "boolean", "time"]
Columns = Mapping[str, tuple[ColumnType, str]]  # each column's type, and its entry in the codebook

WHOSE: Columns = {
    "recording": ("text", "The recording's name, unique in the study."),
    "participant": ("text", "The participant's name, unique in the study."),
}
SHOWN: Columns = {
    "stimulus": ("text", "The page that was shown."),
    "condition": ("text", "The condition that it was shown in: a level of each factor, with / between."),
}
TRIAL: Columns = {
    "trial": ("integer", "Its place among the participant's trials, from 1. Practice is in no table.")
}
EXCLUDED: Columns = {
    "excluded": ("boolean", "The recording is left out of analyses, by a quality rule or by the researcher.")
}
# Scripts may count columns, so every released column keeps its place: a table's new ones go after this.
SIMULATED: Columns = {"simulated": ("boolean", "A program made this row: it says nothing about real people.")}
SPOTLIGHT: Columns = {
    "spotlight_settings": (
        "text",
        "The spotlight's size, softness, blur and so on, as JSON. Empty without one.",
    )
}
MODEL: Columns = {
    "model_name": ("text", "The name of the model whose version is in the column `model`."),
    "model_simulated": (
        "boolean",
        "The model learned from simulated data, and says nothing of people.",
    ),
}
PACKED_FACTS: Columns = {
    "page_width": ("number", "The page's width, in CSS pixels."),
    "page_height": ("number", "The page's height, in CSS pixels."),
    "logs_clicks": ("boolean", "Its logger wrote clicks. If not, their absence says nothing."),
    "has_layouts": ("boolean", "A slot may have moved or been hidden, so it has rows in `layouts`."),
}


@dataclass
class Extract:
    """A study as one export reads it, with the export's options."""

    store: Store
    study: Study
    progress: Callable[[float], object]  # takes the share of the present step that is done
    thresholds: Thresholds = DEFAULT_THRESHOLDS  # of reading times
    noticed: str = ""  # the measure that the scripts and the methods are about; by default, that of Results

    @cached_property
    def recordings(self) -> pd.DataFrame:
        """`recordings_table`, read once so that every table of an export covers the same recordings."""
        rows = recordings_table(self.store, self.study)
        models = {version: estimator_of(self.store, self.study, version) for version in rows.model.unique()}
        names = {version: model.name for version, model in models.items()}
        simulated = [version for version, model in models.items() if model.simulated]
        spotlit = load_recordings(
            self.store, self.study, rows.recording[rows.under_spotlight == 1], bare=True
        )
        spotlights = {one.name: msgspec.json.encode(one.spotlight).decode() for one in spotlit}
        return rows.assign(
            model_name=rows.model.map(names),
            model_simulated=rows.model.isin(simulated),
            spotlight_settings=[spotlights.get(name, "") for name in rows.recording],
        )

    @cached_property
    def packed_facts(self) -> pd.DataFrame:
        """The columns PACKED_FACTS, by each recording's name. The store keeps them only with its events."""
        facts = {
            one.name: (*one.page, one.logs_clicks, has_layouts(one.slots))
            for one in load_recordings(self.store, self.study, self.recordings.recording, bare=True)
        }
        return pd.DataFrame(list(facts.values()), pd.Index(list(facts), dtype="str"), list(PACKED_FACTS))

    @cached_property
    def results(self) -> Data:
        """The rows of the study's results, for the same recordings as the tables."""
        data = data_of(self.store, self.study, self.recordings)
        checked_filters(data, (), self.noticed)
        return data

    @cached_property
    def _by_name(self) -> pd.DataFrame:
        return self.recordings.set_index("recording", drop=False)

    @cached_property
    def trial_columns(self) -> Columns:
        """The trial's number, and a column for each factor."""
        factors: Columns = {
            name: ("text", f"The trial's level of the factor '{name.removeprefix(FACTOR_PREFIX)}'.")
            for name in factor_columns(self.recordings.columns)
        }
        return {**TRIAL, **factors}

    def with_trials(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The rows with the `trial_columns` of the recording that each names, if it names one."""
        trials = self._by_name[list(self.trial_columns)].reindex(rows.recording)
        return rows.assign(**{name: trials[name].array for name in self.trial_columns})

    def parts(self) -> Iterator[list[Recording]]:
        """Every recording, excluded ones too, as many at a time as memory holds with ease."""
        recordings = load_recordings(self.store, self.study, self.recordings.recording, bare=True)
        done = 0
        for part in chunks_by_weight(
            recordings, lambda one: RECORDING_OVERHEAD + len(one.events), PART_EVENTS
        ):
            yield part
            done += len(part)
            self.progress(done / len(self.recordings))

    def about(self, names: Sequence[str], rows: Sequence[int]) -> pd.DataFrame:
        """The columns WHOSE, SHOWN, EXCLUDED and SPOTLIGHT of recordings, each repeated for so many rows."""
        found = self._by_name.loc[list(names), [*WHOSE, *SHOWN, *EXCLUDED, *SPOTLIGHT]]
        found = found.astype(dict.fromkeys([*WHOSE, *SHOWN, *SPOTLIGHT], "category"))
        return found.take(np.repeat(np.arange(len(found)), rows)).reset_index(drop=True)


@dataclass(frozen=True)
class Table:
    """One table of an export."""

    about: str  # what a row is
    columns: Columns
    parts: Callable[[Extract], Iterable[pd.DataFrame]]  # its rows, in frames with at least those columns
    optional: bool = False  # left out where it has no rows
    by_trial: bool = True  # if its rows name a recording, it gains the trial's number and levels
