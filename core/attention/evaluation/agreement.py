"""A model's estimates beside a study's own labels."""

from dataclasses import dataclass

import pandas as pd

from core.attention.evaluation.metrics import RESAMPLES
from core.attention.evaluation.out_of_fold import summarise, too_little
from core.attention.inference.cards import Result
from core.attention.training.dataset import groups

MANY_SLOTS = 5000


@dataclass(frozen=True, eq=False)
class Agreement:
    """A model's estimates for the labelled slots of a study, less the people whom it has seen."""

    label: str
    predictions: pd.DataFrame  # as in core.attention.evaluation.out_of_fold
    marks: list[str]  # the fingerprints of their recordings
    left_out: int  # labelled recordings by people whom the model was fitted or calibrated on

    @property
    def obstacle(self) -> str:
        """Why there is no figure, or ""."""
        if self.left_out and self.predictions.empty:
            return (
                "The model was fitted or calibrated on these participants, so their recordings can give no "
                "fair figure. Its card has figures from people it had not seen."
            )
        return too_little(self.predictions.dropna(subset="score"))

    def results(self, predictor: str) -> list[Result]:
        """The model's figures under the name `predictor`, for each group of slots."""
        rows = self.predictions
        draws = RESAMPLES if len(rows) <= MANY_SLOTS else RESAMPLES // 5  # a page is waiting
        found = groups(rows, self.label).items()
        return [summarise(predictor, name, rows[group], resamples=draws) for name, group in found]
