"""The default model: fixation time on each slot in view, estimated four times a second and summed."""

from collections.abc import Sequence

import numpy as np

from core.attention.models.default.features import feeds_of, slot_pairs
from core.attention.models.family import Example, Family, Feeds, Fitted, Labelled, Run, Settings
from core.attention.models.settings import number

DEFAULTS = {"members": 5, "units": [32, 16], "updates": 800, "rate": 0.005, "decay": 0.25, "noise": 0.4}
BOUNDS: dict[str, tuple[float, float]] = {
    "members": (1, 40),
    "updates": (1, 1_000_000),
    "rate": (1e-6, 0.1),
    "decay": (0.0, 5.0),
    "noise": (0.0, 2.0),
}


def encode(examples: Sequence[Example], settings: Settings) -> Feeds:
    return feeds_of([slot_pairs(example) for example in examples])


def fit(training: Labelled, validation: Labelled | None, settings: Settings, run: Run) -> Fitted:
    """Fit on `training` alone. Nothing is tuned or stopped early, so a validation part goes unused."""
    # Serving needs none of these, and they are slow to import.
    from scipy.special import expit

    from core.attention.models.default.graph import export
    from core.attention.models.default.network import FLOOR_S, summed
    from core.attention.models.default.training import is_eye_tracked, train

    settings = _checked(settings)
    tracked = is_eye_tracked(training)
    network, slope, intercept = train(training, settings, run, tracked)

    def original(feeds: Feeds) -> np.ndarray:
        looked = network.shares(feeds["features"]) * feeds["seconds"]
        seconds = summed(looked, feeds["slot"], len(feeds["zeros"])).mean(axis=0)
        return expit(slope * np.log(seconds + FLOOR_S) + intercept)

    return Fitted(export(network, slope, intercept, tracked), {**settings, "eye_tracked": tracked}, original)


def _checked(settings: Settings) -> Settings:
    """`units` is the width of each hidden layer."""
    units = settings["units"] if isinstance(settings["units"], list) else [settings["units"]]
    layers = [number({"units": width}, "units", 1, 256) for width in units or [units]]
    return {name: number(settings, name, *bounds) for name, bounds in BOUNDS.items()} | {"units": layers}


FAMILY = Family(
    title="Heedlab",
    inputs="The cursor, the scroll offset, the viewport, clicks and the slot's box, four times a second",
    encode=encode,
    fit=fit,
    presets={"default": DEFAULTS},
    batch=32,
)
