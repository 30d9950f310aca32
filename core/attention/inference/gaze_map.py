"""An estimate of where on the page the eyes were."""

import numpy as np

from core.attention.inference.estimates import why_unscored
from core.attention.inference.model import Model
from core.attention.models.default.pairs import feeds_of, tile_pairs
from core.attention.models.default.steps import steps_of
from core.attention.models.default.tiles import MAP_STEPS, covered, tiles_of
from core.attention.models.family import Example
from core.recordings.measures import main_boxes
from core.recordings.recording import Recording


def has_gaze_map(model: Model) -> bool:
    """Whether the model draws maps. Only the default family does, and only if an eye tracker taught it."""
    return model.card.family == "heedlab" and bool(model.card.settings.get("eye_tracked"))


def has_gaze_points(model: Model, recording: Recording) -> bool:
    """Whether `gaze_points` would give any. This does not run the model."""
    return has_gaze_map(model) and not why_unscored(recording)


def gaze_points(model: Model, recording: Recording) -> np.ndarray:
    """Rows of x and y on the page, and the estimated seconds spent looking around there.

    The points are the centres of tiles a tenth of the window wide, so draw them with a blur. The seconds
    add up to the time that the model read. Empty if the model draws no map or the recording has no cursor.
    """
    if not has_gaze_points(model, recording):
        return np.empty((0, 3))
    example = Example(recording, np.arange(len(recording.slots)))
    steps = steps_of(recording, example.timeline)
    tiles = tiles_of(steps, np.zeros(2))
    shown = main_boxes(recording)[recording.slots.served & ~example.unseen]
    pairs = tile_pairs(tiles, covered(tiles, shown), steps, MAP_STEPS)
    seconds = model.graph.run(feeds_of(pairs))["attention_s"].astype(float)
    seconds *= len(steps) * steps.seconds / (seconds.sum() or 1)
    return np.column_stack([(tiles[:, :2] + tiles[:, 2:]) / 2, seconds])
