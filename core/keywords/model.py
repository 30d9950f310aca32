"""The keyphrase model: one weight for each feature, and a phrase's score is the weighted sum.

`python -m benchmarks.keyword_model --save` fits it, and assets/keywords/NOTICE.md credits the data.
"""

import json
from functools import cache
from typing import NamedTuple

import numpy as np

from core.base.paths import ASSETS
from core.keywords.features import Features

MODEL_FILE = ASSETS / "keywords" / "model.json"


class KeywordModel(NamedTuple):
    weights: dict[str, float]  # by the feature's name
    favours_whole_phrases_in_long_texts: bool  # as it always does in a text as short as an abstract

    def scores(self, features: Features) -> np.ndarray:
        """For each phrase, the logarithm of how likely it is to be a keyphrase, up to a constant."""
        weights = np.array([self.weights[name] for name in features], np.float32)
        return weights @ np.array(list(features.values()), np.float32)


@cache
def shipped_model() -> KeywordModel:
    return KeywordModel(**json.loads(MODEL_FILE.read_text("utf-8")))
