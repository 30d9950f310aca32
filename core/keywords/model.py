"""The keyphrase model: a small neural network that scores a phrase from its features.

`python -m benchmarks.keyword_model` fits it, and assets/keywords/NOTICE.md credits the data.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from core.base.paths import ASSETS
from core.keywords.features import Features

MODEL_FILE = ASSETS / "keywords" / "model.json"


@dataclass(frozen=True, eq=False)
class Model:
    """One hidden layer of rectified units. A feature that a text lacks counts as 0."""

    features: list[str]
    hidden_weights: np.ndarray  # [units, features]
    hidden_biases: np.ndarray  # [units]
    output_weights: np.ndarray  # [units]

    def scores(self, features: Features) -> np.ndarray:
        """For each phrase, the logarithm of how likely it is to be a keyphrase, up to a constant."""
        hidden = self.hidden_weights @ as_table(features, self.features) + self.hidden_biases[:, None]
        return self.output_weights @ np.maximum(hidden, 0, out=hidden)

    def save(self, path: Path) -> None:
        def rounded(values: np.ndarray) -> list[float]:
            return [float(f"{value:.5g}") for value in values]

        rows = {"bias": self.hidden_biases, "output": self.output_weights}
        rows |= dict(zip(self.features, self.hidden_weights.T, strict=True))
        lines = [f"{json.dumps(name)}: {rounded(values)}" for name, values in rows.items()]
        path.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")

    @classmethod
    def load(cls, path: Path) -> Self:
        rows = {name: np.array(row, np.float32) for name, row in json.loads(path.read_text("utf-8")).items()}
        biases, output = rows.pop("bias"), rows.pop("output")
        return cls(list(rows), np.column_stack(list(rows.values())), biases, output)


def as_table(features: Features, names: list[str]) -> np.ndarray:
    """The named features as [features, phrases]."""
    absent = np.zeros(len(features["uses"]), np.float32)
    return np.array([features.get(name, absent) for name in names], np.float32)


@cache
def shipped_model() -> Model:
    return Model.load(MODEL_FILE)
