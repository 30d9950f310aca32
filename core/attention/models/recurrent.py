"""SimpleRNN, LSTM, GRU and BLSTM over the cursor's series.

Mouse-representations paper, section 5.1, and pay-per-attention paper, section 5.4.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from core.attention.models.family import Example, Family, Feeds, Fitted, Labelled, Run, Settings
from core.attention.models.settings import NETWORK_BOUNDS, candidates, flag, number, numbers
from core.attention.models.tuning import TrainingRows, tuning_pairs
from core.attention.representations.series import LENGTH, series, series_boxes

if TYPE_CHECKING:
    from core.attention.models.loop import Report, TrainingRun

PRESETS: dict[str, Settings] = {
    "representations": {
        "length": LENGTH,
        "box": False,
        "units": list(range(16, 129, 8)),
        "dropout": [0.5, 0.4, 0.3, 0.2, 0.1],
        "learning_rate": [1e-3, 1e-4, 1e-5, 1e-6, 1e-7],
        "batch_size": [16, 32, 64],
        "epochs": 90,
        "patience": 20,
        "trials": 20,
        "folds": 3,
    },
    "pay-per-attention": {
        "length": LENGTH,
        "box": False,
        "units": 50,
        "dropout": 0.5,
        "learning_rate": 1e-3,
        "batch_size": 64,
        "epochs": 50,
        "patience": 0,
        "trials": 1,
        "folds": 3,
    },
}
_BOUNDS = {
    "length": (1, 5000),
    "trials": (1, 1000),
    "folds": (1, 20),
    "epochs": (1, 10000),
    "patience": (0, 10000),
}


def _checked(settings: Settings) -> Settings:
    """The settings as numbers within their bounds. Those that are searched are lists."""
    return numbers(settings, _BOUNDS) | _searched(settings) | {"box": flag(settings, "box")}


def _searched(settings: Settings) -> dict[str, list[Any]]:
    """The values to try for each setting that is searched."""
    return {name: candidates(settings, name, *bounds) for name, bounds in NETWORK_BOUNDS.items()}


def encode(examples: Sequence[Example], settings: Settings) -> Feeds:
    """The path as `series`, [slots, length, 2]. With `box`, every step also holds the slot's four sides."""
    length, boxed = number(settings, "length", *_BOUNDS["length"]), flag(settings, "box")
    steps = np.empty((sum(len(example.slots) for example in examples), length, 6 if boxed else 2), np.float32)
    at = 0
    for example in examples:
        rows = steps[at : at + len(example.slots)]
        rows[:, :, :2] = series(example.recording, length, example.polling)
        if boxed:
            rows[:, :, 2:] = series_boxes(example.recording)[example.slots, None]
        at += len(rows)
    return {"series": steps}


def draw_trials(settings: Settings, seed: int) -> list[dict[str, Any]]:
    """Random combinations, in which no value of a setting comes up again before all the others have."""
    ranges = _searched(settings)
    trials, random = number(settings, "trials", *_BOUNDS["trials"]), np.random.default_rng(seed)
    columns = [
        [values[at] for _ in range(math.ceil(trials / len(values))) for at in random.permutation(len(values))]
        for values in ranges.values()
    ]
    distinct = dict.fromkeys(zip(*(column[:trials] for column in columns), strict=True))
    return [dict(zip(ranges, values, strict=True)) for values in distinct]


@dataclass(frozen=True, eq=False)
class _Attempt:
    """One network to train. It travels to another machine when the search runs on a cluster."""

    cell: str
    choice: Settings
    rows: TrainingRows
    validation: TrainingRows | None
    epochs: int
    patience: int
    seed: int
    device: str

    def train(self, report: "Report | None") -> tuple[Any, "TrainingRun"]:
        from core.attention.models import loop, networks

        choice = self.choice
        plan = loop.Schedule(choice["learning_rate"], choice["batch_size"], self.epochs, self.patience)
        with loop.seeded(self.seed, self.device):
            network = networks.Recurrent(self.rows.inputs, self.cell, choice["units"], choice["dropout"])
            return network, loop.train(network, self.rows, self.validation, plan, self.device, report)


def _outcome(attempt: _Attempt, report: "Report | None" = None) -> "TrainingRun":
    return attempt.train(report)[1]


def _search(attempts: list[_Attempt], run: Run) -> list["TrainingRun"]:
    outcomes: list[TrainingRun] = []

    def report(share: float, _: object = None) -> None:
        run.report((len(outcomes) + share) / (len(attempts) + 1), {})

    # Only a search that runs here can be cancelled in the middle of an attempt.
    for outcome in run.map(partial(_outcome, report=report) if run.map is map else _outcome, attempts):
        outcomes.append(outcome)
        report(0)
    return outcomes


def fit(cell: str, train: Labelled, validation: Labelled | None, settings: Settings, run: Run) -> Fitted:
    """Keep the combination with the lowest mean validation loss, and train it on the whole training part."""
    from core.attention.models.loop import export

    def as_rows(part: Labelled) -> TrainingRows:
        return TrainingRows.of(encode(part.examples, settings)["series"], part.labels)

    given, choices = _checked(settings), draw_trials(settings, run.seed)
    folds, epochs, patience = given["folds"], given["epochs"], given["patience"]
    rows = as_rows(train)
    held = None if validation is None else as_rows(validation).merged()
    final = _Attempt(cell, choices[0], rows.merged(), held, epochs, patience, run.seed, run.device)
    attempts: list[_Attempt] = []
    if len(choices) > 1 or (patience and held is None):
        pairs = tuning_pairs(rows, train, validation, as_rows, folds, run.seed)
        # The paper tests each combination three times on the validation part.
        pairs = [(learn.merged(), judge.merged()) for learn, judge in pairs] * (1 if held is None else folds)
        attempts = [
            replace(final, choice=choice, rows=learn, validation=judge, seed=run.seed + index)
            for choice in choices
            for index, (learn, judge) in enumerate(pairs)
        ]
        found = np.array([(outcome.validation_loss, outcome.epoch) for outcome in _search(attempts, run)])
        losses, best_epochs = found.reshape(len(choices), -1, 2).mean(axis=1).T
        best = int(losses.argmin())
        final = replace(final, choice=choices[best])
        if held is None:  # with nothing left to stop on, train for as long as was best in the folds
            final = replace(final, epochs=max(1, round(best_epochs[best])))
    network, outcome = final.train(
        lambda share, figures: run.report((len(attempts) + share) / (len(attempts) + 1), figures)
    )
    return export(
        network, "series", rows.inputs, {**settings, "chosen": {**final.choice, "epoch": outcome.epoch}}
    )


def _family(cell: str, title: str, default: str) -> Family:
    return Family(
        title=title,
        inputs="The first cursor positions, polled at 150 ms, and the slot's box if `box` is set",
        encode=encode,
        fit=partial(fit, cell),
        presets={default: PRESETS[default]} | PRESETS,
        check=_checked,
        needs_box=lambda settings: flag(settings, "box"),
        needs_torch=True,
    )


FAMILIES = {
    "simplernn": _family("simplernn", "SimpleRNN", "representations"),
    "lstm": _family("lstm", "LSTM", "representations"),
    "gru": _family("gru", "GRU", "representations"),
    "blstm": _family("blstm", "BLSTM", "pay-per-attention"),
}
