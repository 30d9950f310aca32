"""A model's estimates beside a study's own labels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.attention.evaluation.bootstrap import RESAMPLES
from core.attention.evaluation.out_of_fold import too_little
from core.attention.evaluation.side_by_side import EXPOSURE_ALONE, plain_measures, side_by_side
from core.attention.inference.cards import Result

MANY_SLOTS = 5000
RESAMPLES_OF_MANY = 200  # a page is waiting


@dataclass(frozen=True, eq=False)
class Agreement:
    """A model's estimates for the labelled slots of a study, less the people whom it has seen."""

    label: str
    predictions: pd.DataFrame  # as in core.attention.evaluation.out_of_fold, and with `p_exposure`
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
        """The model's figures under the name `predictor`, beside those of exposure and of hover time."""
        return self._compare({predictor: self.predictions})

    def results_after(self, predictor: str, recalibrated: pd.DataFrame, earlier: str) -> list[Result]:
        """The figures of the `recalibrated` predictions, beside the `earlier` model's and the baselines'."""
        return self._compare({predictor: recalibrated, earlier: self.predictions})

    def _compare(self, models: dict[str, pd.DataFrame]) -> list[Result]:
        own, before = next(iter(models.values())), self.predictions
        predictions = dict(models)
        if own.p_exposure.notna().any():
            # A slot with no estimate counts at the base rate, as it does for the model.
            p, score = (rows.p_exposure.where(rows.scorable, rows.p_noticed) for rows in (own, before))
            predictions[EXPOSURE_ALONE] = own.assign(p_noticed=p, score=score, attention_s=np.nan)
        resamples = RESAMPLES if len(own) <= MANY_SLOTS else RESAMPLES_OF_MANY
        return side_by_side(predictions | plain_measures(own), self.label, resamples=resamples)
