"""The default model: fixation time on each slot in view, estimated four times a second and summed."""

from collections.abc import Sequence

import numpy as np

from core.attention.models.default.pairs import feeds_of, pairs_of, slots_in_view
from core.attention.models.family import Example, Family, Feeds, Fitted, Labelled, Run, Settings
from core.attention.models.settings import number, numbers

DEFAULTS = {"members": 5, "units": [32, 16], "updates": 800, "rate": 0.005, "decay": 0.25, "noise": 0.4}
BOUNDS: dict[str, tuple[float, float]] = {
    "members": (1, 40),
    "updates": (1, 1_000_000),
    "rate": (1e-6, 0.1),
    "decay": (0.0, 5.0),
    "noise": (0.0, 2.0),
}


def encode(examples: Sequence[Example], settings: Settings) -> Feeds:
    return feeds_of(pairs_of([slots_in_view(example) for example in examples]))


def fit(training: Labelled, validation: Labelled | None, settings: Settings, run: Run) -> Fitted:
    """Fit on `training` alone. Nothing is tuned or stopped early, so a validation part goes unused."""
    # Serving needs none of these, and they are slow to import.
    from core.attention.models.default.calibration import calibrate
    from core.attention.models.default.graph import export
    from core.attention.models.default.training import is_eye_tracked, left_out_by_members, train

    tracked = is_eye_tracked(training)
    settings = {**_checked(settings), "eye_tracked": tracked}
    rng = np.random.default_rng(run.seed)
    left_out = left_out_by_members(training.examples, settings["members"], rng)
    networks = train(training, left_out, settings, run, rng)
    with_cursor, exposure = (calibrate(network, training, left_out, tracked) for network in networks)
    return Fitted(export(with_cursor, exposure, tracked), settings, with_cursor.p_noticed)


def _checked(settings: Settings) -> Settings:
    """The settings as numbers within their bounds. `units` is the width of each hidden layer."""
    units = settings["units"] if isinstance(settings["units"], list) else [settings["units"]]
    layers = [number({"units": width}, "units", 1, 256) for width in units or [units]]
    return numbers(settings, BOUNDS) | {"units": layers}


FAMILIES = {
    "heedlab": Family(
        title="Heedlab",
        inputs="The cursor, the scroll offset, the viewport, clicks and the slot's box, four times a second",
        encode=encode,
        fit=fit,
        presets={"default": DEFAULTS},
        check=_checked,
        needs_cursor=False,
        batch=140,
    )
}
