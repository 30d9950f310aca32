"""The feed-forward network over three classic features (pay-per-attention paper, section 5.3)."""

from collections.abc import Sequence

import numpy as np

from core.attention.models.family import Example, Family, Feeds, Fitted, Labelled, Run, Settings
from core.attention.models.settings import number
from core.attention.models.tuning import TrainingRows
from core.attention.representations.interactions import INTERACTIONS, interactions
from core.recordings.timeline import timeline

_COLUMNS = [INTERACTIONS.index(name) for name in ("dwell_s", "clicks_inside", "hovers")]


def encode(examples: Sequence[Example], settings: Settings) -> Feeds:
    """The network's input: each slot's counts and times of hovers and clicks."""
    rows = [
        interactions(example.recording, timeline(example.recording))[example.slots] for example in examples
    ]
    table = np.concatenate([np.empty((0, len(INTERACTIONS))), *rows])
    return {"features": np.ascontiguousarray(table[:, _COLUMNS], np.float32)}


def fit(train: Labelled, validation: Labelled | None, settings: Settings, run: Run) -> Fitted:
    """Train for a fixed number of epochs, as in the paper. The validation part only adds to the curves."""
    from core.attention.models import loop, networks

    def as_rows(part: Labelled) -> TrainingRows:
        return TrainingRows.of(encode(part.examples, settings)["features"], part.labels)

    units, dropout = number(settings, "units", 1, 2048), number(settings, "dropout", 0.0, 0.95)
    plan = loop.Schedule(
        learning_rate=number(settings, "learning_rate", 1e-9, 1.0),
        batch_size=number(settings, "batch_size", 1, 65536),
        epochs=number(settings, "epochs", 1, 10000),
    )
    rows, held = as_rows(train), None if validation is None else as_rows(validation)
    with loop.seeded(run.seed, run.device):
        network = networks.feed_forward(rows.inputs, units, dropout)
        loop.train(network, rows, held, plan, run.device, run.report)
    return loop.export(network, "features", rows.inputs, settings)


FAMILIES = {
    "ffnn": Family(
        title="Feed-forward network",
        inputs="Time on the page, clicks on the slot and hovers over it",
        encode=encode,
        fit=fit,
        presets={
            "pay-per-attention": {
                "units": 6,
                "dropout": 0.5,
                "learning_rate": 1e-3,
                "batch_size": 64,
                "epochs": 50,
            }
        },
        needs_torch=True,
    )
}
