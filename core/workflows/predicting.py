"""Estimating attention for files or for a study, without keeping anything in the store."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from core.attention.inference.bulk import estimates_table
from core.attention.inference.estimates import AT_ONCE
from core.attention.inference.model import Model, read_model, shipped_model
from core.base.chunks import chunks
from core.base.errors import HeedlabError
from core.recordings.basis import count_estimates, limit_notes
from core.recordings.estimator import SIMULATED_MODEL
from core.recordings.formats import open_contents
from core.recordings.formats.contents import Contents
from core.store.database import Store
from core.store.recordings import load_recordings
from core.store.studies import recording_counts
from core.studies.study import Study
from core.workflows.library import SHIPPED_NAME, get_model


@dataclass(frozen=True, eq=False)
class Prediction:
    table: pd.DataFrame  # a row for each slot
    remarks: list[str]  # what was skipped, assumed or left out, and which estimates are unchecked


def predict_path(model: Model, path: Path, labels: Path | None = None) -> Prediction:
    """Estimates for a file, folder or zip. The table of `labels` may give the slots' boxes."""
    with open_contents(path, labels) as contents, model.cores(contents.count) as mapper:
        tables = list(mapper(partial(estimates_table, model), chunks(contents.recordings, AT_ONCE)))
    if not tables:
        raise no_recordings(path.name, contents)
    table = pd.concat(tables, ignore_index=True)
    warnings = [SIMULATED_MODEL] if model.card.simulated else []
    return Prediction(table, [*warnings, *contents.sentences(), *limit_notes(count_estimates(table))])


@contextmanager
def study_contents(store: Store, study: Study) -> Iterator[Contents]:
    """A study's recordings, as `open_contents` gives those of a path."""
    count = recording_counts(store).get(study.name, 0)
    contents = Contents(count, credit=study.credit, simulated=study.simulated)
    contents.recordings = contents.noted(load_recordings(store, study, bare=True))
    yield contents


def no_recordings(name: str, contents: Contents) -> HeedlabError:
    """The error for a source in which nothing could be scored, with what is known of the cause."""
    return HeedlabError(" ".join([f"{name} holds no recordings.", *contents.sentences()]))


def find_model(wanted: str, device: str, open_store: Callable[[], Store]) -> Model:
    """The model in the folder `wanted`, or of that name in the store, or with no name the shipped one.

    The store is opened only if the model is to be found there.
    """
    if wanted in ("", SHIPPED_NAME):
        return shipped_model(device)
    path = Path(wanted)
    if path.name != wanted or path.is_dir() or path.suffix:
        return read_model(path, device)
    return get_model(open_store(), wanted, device)
