"""Scoring a study's recordings and keeping the result, with the version of the model that gave it."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from core.attention.inference.estimates import Model, estimate
from core.base.chunks import chunks
from core.base.cores import Mapper
from core.recordings.invalid import invalid_flag
from core.recordings.labels.eye import fixation_seconds
from core.recordings.measures import cursor_positions, main_boxes
from core.recordings.reading import packed_reading
from core.recordings.recording import Recording
from core.recordings.spotlight import SPOTLIGHT_NUMBERS, spotlight_measures
from core.recordings.timeline import Timeline, timeline
from core.store.database import Store
from core.store.schema import SLOT_NUMBERS
from core.store.scores import (
    Pending,
    Score,
    load_pending,
    mark_pending,
    pending_ids,
    save_scores,
    scoring_versions,
)
from core.studies.study import Study
from core.workflows.library import model_for

CHUNK = 50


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
    pending = (load_pending(store, chunk) for chunk in chunks(ids, CHUNK))
    for number, scores in enumerate(mapper(partial(_score_each, model), pending), 1):
        scored += save_scores(store, study, scores)
        if progress:
            progress(min(number * CHUNK / len(ids), 1))
    return scored


def _score_each(model: Model, pending: Sequence[Pending]) -> list[Score]:
    """Score the recordings together or, if that fails, one by one.

    Anyone with the link can send events, so a recording that breaks the model must hold up no other.
    """
    try:
        return _score(model, pending)
    except Exception:
        if len(pending) != 1:
            return [score for one in pending for score in _score_each(model, [one])]
        recording = pending[0].recording
        logging.getLogger(__name__).exception("Could not score %s", recording.name)
        failure = {"notes": "The model could not score this recording."}
        return [Score(pending[0], _summary(model, recording, timeline(recording)) | failure, [])]


def _score(model: Model, pending: Sequence[Pending]) -> list[Score]:
    recordings = [one.recording for one in pending]
    if not recordings:
        return []
    lines = [timeline(recording) for recording in recordings]
    frame = estimate(model, recordings, lines)
    frame["fixation_s"] = np.concatenate([fixation_seconds(recording) for recording in recordings])
    sharp = [spotlight_measures(recording, line) for recording, line in zip(recordings, lines, strict=True)]
    for name in SPOTLIGHT_NUMBERS:
        frame[name] = np.concatenate([getattr(measures, name) for measures in sharp])
    boxes = np.concatenate([main_boxes(recording) for recording in recordings])
    frame[["box_left", "box_top", "box_right", "box_bottom"]] = boxes
    numbers = frame[list(SLOT_NUMBERS)].to_numpy(float)
    cells = np.where(np.isnan(numbers), np.array(None), numbers).T.tolist()
    rows = zip(frame.slot.tolist(), frame.reason.tolist(), frame.basis.tolist(), *cells, strict=True)
    return [
        Score(
            one,
            _summary(model, one.recording, line),
            list(islice(rows, len(one.recording.slots))),
            packed_reading(one.recording, line),
        )
        for one, line in zip(pending, lines, strict=True)
    ]


def _summary(model: Model, recording: Recording, line: Timeline) -> dict[str, Any]:
    return {
        "model": model.version,
        "familiar": model.has_seen(recording),
        "pointer": recording.pointer,
        "viewport_width": recording.viewport[0],
        "viewport_height": recording.viewport[1],
        "duration_s": recording.duration / 1000,
        "positions": cursor_positions(recording),
        "focus_share": float(line.dt[line.focused].sum() / recording.duration) if recording.duration else 1.0,
        "scroll_depth_px": float((line.scroll + line.viewport)[:, 1].max())
        if line.scroll_known.all()
        else None,
        "under_spotlight": recording.spotlight is not None,
        "invalid": invalid_flag(recording),
        "notes": " ".join(recording.notes),
    }
