"""The feed-forward network over three classic features (pay-per-attention paper, section 5.3)."""

from collections.abc import Sequence

import numpy as np

from core.attention.models.family import Example, Family, Feeds, Fitted, Labelled, Run, Settings
from core.attention.models.settings import NETWORK_BOUNDS, numbers
from core.attention.models.tuning import TrainingRows
from core.attention.representations.interactions import INTERACTIONS, interactions

_COLUMNS = [INTERACTIONS.index(name) for name in ("dwell_s", "clicks_inside", "hovers")]
BOUNDS = NETWORK_BOUNDS | {"epochs": (1, 10000)}


def encode(examples: Sequence[Example], settings: Settings) -> Feeds:
    """The network's input for each slot: the time on the page, the clicks on it, and the hovers over it."""
    rows = [interactions(example.recording, example.timeline)[example.slots] for example in examples]
    table = np.concatenate([np.empty((0, len(INTERACTIONS))), *rows])
    return {"features": np.ascontiguousarray(table[:, _COLUMNS], np.float32)}


def fit(train: Labelled, validation: Labelled | None, settings: Settings, run: Run) -> Fitted:
    """Train for a fixed number of epochs, as in the paper. The validation part only adds to the curves."""
    from core.attention.models import loop, networks

    def as_rows(part: Labelled) -> TrainingRows:
        return TrainingRows.of(encode(part.examples, settings)["features"], part.labels)

    given = numbers(settings, BOUNDS)
    plan = loop.Schedule(given["learning_rate"], given["batch_size"], given["epochs"])
    rows, held = as_rows(train), None if validation is None else as_rows(validation)
    with loop.seeded(run.seed, run.device):
        network = networks.feed_forward(rows.inputs, given["units"], given["dropout"])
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
        check=lambda settings: numbers(settings, BOUNDS),
        needs_torch=True,
    )
}
