"""Scoring a study's recordings and keeping the result, with the version of the model that gave it."""

from collections import deque
from collections.abc import Callable
from functools import partial

from core.attention.inference.scores import score_each
from core.base.chunks import chunks
from core.base.cores import Mapper
from core.recordings.recording import Recording
from core.store.database import Store
from core.store.scores import (
    Pending,
    load_pending,
    mark_pending,
    pending_ids,
    save_scores,
    scoring_versions,
)
from core.studies.study import Study
from core.workflows.library import model_for

CHUNK = 50
IDLE_S = 60.0  # of silence, after which a recording that never ended is scored as it stands


def score_pending(
    store: Store,
    study: Study,
    progress: Callable[[float], object] | None = None,
    idle_s: float = 0,
    mapper: Mapper = map,
) -> int:
    """Score whatever has new events, and return how many. With `idle_s`, leave those still under way.

    If that leaves the study with estimates of two models, those of the other model are scored again as well.
    """
    scored = _score_waiting(store, study, progress, idle_s, mapper)
    # The server asks every second, so a study to which nothing has happened is not searched each time.
    if (scored or not idle_s) and keep_to_one_model(store, study):
        scored += _score_waiting(store, study, progress, idle_s, mapper)
    return scored


def keep_to_one_model(store: Store, study: Study) -> bool:
    """If several models have scored the study, have its present one score it all. Tells whether they have.

    A study that an earlier model scored whole keeps its estimates until something is added to it.
    """
    if len(scoring_versions(store, study)) < 2:
        return False
    mark_pending(store, study, but_version=model_for(store, study).version)
    return True


def _score_waiting(
    store: Store, study: Study, progress: Callable[[float], object] | None, idle_s: float, mapper: Mapper
) -> int:
    ids = pending_ids(store, study, idle_s)
    if not ids:
        return 0
    model = model_for(store, study)
    scored = 0
    unsaved: deque[list[Pending]] = deque()

    def load(chunk: list[int]) -> list[Recording]:
        unsaved.append(load_pending(store, chunk))
        return [one.recording for one in unsaved[-1]]

    for number, scores in enumerate(mapper(partial(score_each, model), map(load, chunks(ids, CHUNK))), 1):
        scored += save_scores(store, study, unsaved.popleft(), scores)
        if progress:
            progress(min(number * CHUNK / len(ids), 1))
    return scored
