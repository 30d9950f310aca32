"""Everything that a study keeps about a recording: its estimates, its measures and its quality.

Worker processes run this, and start sooner because it needs nothing of the store.
"""

import logging
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from core.attention.inference.estimates import estimated_columns
from core.attention.inference.model import Model
from core.recordings.invalid import invalid_flag
from core.recordings.labels.eye import fixation_seconds
from core.recordings.measures import cursor_positions, main_boxes
from core.recordings.reading import packed_reading
from core.recordings.recording import Recording
from core.recordings.score import Score
from core.recordings.spotlight import SPOTLIGHT_NUMBERS, spotlight_measures
from core.recordings.timeline import Timeline, timeline, timelines


def score_each(model: Model, recordings: Sequence[Recording]) -> list[Score]:
    """Score the recordings together or, if that fails, one by one.

    Anyone with the link can send events, so a recording that breaks the model must hold up no other.
    """
    try:
        return _score(model, recordings) if recordings else []
    except Exception:
        if len(recordings) > 1:
            return [score for recording in recordings for score in score_each(model, [recording])]
        [recording] = recordings
        logging.getLogger(__name__).exception("Could not score %s", recording.name)
        failure = {"notes": "The model could not score this recording."}
        return [Score(_summary(model, recording, timeline(recording)) | failure, {})]


def _score(model: Model, recordings: Sequence[Recording]) -> list[Score]:
    lines = timelines(recordings)
    columns = _slot_columns(model, recordings, lines)
    bounds = pairwise(accumulate((len(recording.slots) for recording in recordings), initial=0))
    return [
        Score(
            _summary(model, recording, line),
            {name: cells[start:end] for name, cells in columns.items()},
            packed_reading(recording, line),
        )
        for recording, line, (start, end) in zip(recordings, lines, bounds, strict=True)
    ]


def _slot_columns(
    model: Model, recordings: Sequence[Recording], lines: Sequence[Timeline]
) -> dict[str, list[Any]]:
    columns = estimated_columns(model, recordings, lines)
    columns["fixation_s"] = np.concatenate(list(map(fixation_seconds, recordings, lines)))
    sharp = list(map(spotlight_measures, recordings, lines))
    for name in SPOTLIGHT_NUMBERS:
        columns[name] = np.concatenate([getattr(measures, name) for measures in sharp])
    boxes = np.concatenate([main_boxes(recording) for recording in recordings])
    columns |= zip(("box_left", "box_top", "box_right", "box_bottom"), boxes.T, strict=True)
    return {name: _cells(values) for name, values in columns.items()}


def _cells(values: list[str] | np.ndarray) -> list[Any]:
    """A column as plain values, with None in the place of NaN."""
    return values if isinstance(values, list) else np.where(np.isnan(values), np.array(None), values).tolist()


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
        "scroll_depth_px": _scroll_depth_px(line),
        "under_spotlight": recording.spotlight is not None,
        "invalid": invalid_flag(recording),
        "notes": " ".join(recording.notes),
    }


def _scroll_depth_px(line: Timeline) -> float | None:
    """How far down the page the window's foot came, if the log holds the scroll offset."""
    return float((line.scroll[:, 1] + line.viewport[:, 1]).max()) if line.scroll_known.all() else None
