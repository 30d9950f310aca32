"""A model beside simpler predictors. Two predictors share a table only if they met the very same slots."""

import numpy as np
import pandas as pd
from msgspec.structs import replace

from core.attention.evaluation.bootstrap import RESAMPLES, interval, resample
from core.attention.evaluation.metrics import GAIN
from core.attention.evaluation.out_of_fold import summarise
from core.attention.inference.cards import Result
from core.attention.training.dataset import groups

EXPOSURE_ALONE, HOVER_TIME = "Exposure alone", "Hover time"
MEASURES = {HOVER_TIME: "hover_s", "Time in view": "in_view_s"}


def plain_measures(predictions: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The predictions of hover time and of time in view, for the slots of a model's predictions."""
    return {
        name: predictions.assign(
            p_noticed=np.nan, attention_s=predictions[column], score=predictions[column], fit=0
        )
        for name, column in MEASURES.items()
    }


def side_by_side(
    predictions: dict[str, pd.DataFrame], label: str, pooled: bool = True, resamples: int = RESAMPLES
) -> list[Result]:
    """Each predictor's result on each group of slots. The first predictor is the model under test.

    The predictions all have the same rows. A group holds the slots that the model read, and the predictors
    that read all of those. One that read only some, for want of a box or a scroll offset, meets the model in
    a further group of just those slots.
    """
    own = next(iter(predictions.values()))
    read = {name: frame.score.notna().to_numpy() for name, frame in predictions.items()}
    results = []
    for group, rows in groups(own, label).items():
        own_slots = rows & own.score.notna().to_numpy()
        compared: list[np.ndarray] = []
        for name in predictions:
            slots = own_slots & read[name]
            if compared and (not slots.any() or any(np.array_equal(slots, other) for other in compared)):
                continue
            # The first group also counts the recordings that were skipped.
            title, kept = (f"{group} with a known {name.lower()}", slots) if compared else (group, rows)
            frames = {
                other: frame.assign(score=frame.score.where(slots))[kept]
                for other, frame in predictions.items()
                if read[other][slots].all()
            }
            first, *rest = (summarise(n, title, frame, pooled, resamples) for n, frame in frames.items())
            results += [_with_gain(first, own[slots], pooled, resamples), *rest]
            compared.append(slots)
    return results


def on_common_slots(predictions: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """The predictions, which all have the same rows, with every slot skipped that any predictor skipped."""
    common = np.all([frame.score.notna() for frame in predictions.values()], axis=0)
    return {name: frame.assign(score=frame.score.where(common)) for name, frame in predictions.items()}


def _with_gain(result: Result, predictions: pd.DataFrame, pooled: bool, resamples: int) -> Result:
    """Add its AUC less hover time's, on the same slots and the same resamples."""
    if "auc" not in result.figures or predictions.hover_s.isna().any():
        return result
    own, hover = (
        resample(rows, ["auc"], pooled, resamples)["auc"]
        for rows in (predictions, predictions.assign(score=predictions.hover_s, fit=0))
    )
    return replace(result, figures=result.figures | {GAIN: interval(own - hover)})
