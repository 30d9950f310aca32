"""Rescaling a model's estimates so that they predict a study's own labels and fixation times."""

import numpy as np
import pandas as pd
from msgspec.structs import replace

from core.attention.evaluation.metrics import MIN_PARTICIPANTS
from core.attention.evaluation.out_of_fold import too_little
from core.attention.inference.cards import Calibration
from core.attention.inference.estimates import calibrated, log_odds, seconds_factors
from core.attention.training.splits import SPLITS, TEST
from core.base.errors import HeedlabError
from core.recordings.recording import slot_kind

MIN_SLOPE = 0.01  # so that the order of slots is kept
PRIOR_S = 10  # added to both sides of a ratio of seconds, so that a few slots cannot move it far


def fit_calibration(predictions: pd.DataFrame) -> Calibration:
    """The scaling of the chances to the labels and, where fixations were timed, of the seconds to those."""
    rows = predictions[scaled_rows(predictions)]
    if shortage := too_little(rows):
        raise HeedlabError(shortage)
    return _fit(rows, _corrects_seconds(rows))


def calibrated_out_of_fold(predictions: pd.DataFrame) -> pd.DataFrame:
    """The predictions after a calibration that was fitted on the other four of five folds of participants.

    `score` stays as it is. One scaling keeps the slots in their order, and it is one that will be used.
    Ranking the estimates of five different scalings together would shuffle them.
    """
    scaled = scaled_rows(predictions)
    unscored = (~predictions.scorable & predictions.score.notna()).to_numpy()
    with_seconds = _corrects_seconds(predictions[scaled])
    truth, after = predictions.label.to_numpy(), predictions.copy()
    for test in SPLITS["folds"].split(predictions.participant.to_numpy(), truth, 0) == TEST:
        scaling, rows = _fit(predictions[~test & scaled], with_seconds), test & scaled
        for chance in ("p_noticed", "p_exposure"):
            after.loc[rows, chance] = calibrated(predictions[chance].to_numpy()[rows], scaling)
        after.loc[rows, "attention_s"] *= seconds_factors(predictions.slot[rows], scaling)
        after.loc[test & unscored, "p_noticed"] = truth[~test].mean()
    return after


def scaled_rows(predictions: pd.DataFrame) -> np.ndarray:
    """The rows that say something of a scaling. A slot that nobody could see gets 0 under any."""
    unseen = (predictions.p_noticed == 0) & ~(predictions.in_view_s > 0)
    return (predictions.scorable & predictions.score.notna() & ~unseen).to_numpy()


def chained(first: Calibration, second: Calibration) -> Calibration:
    """One calibration that does what `first` and then `second` do."""
    kinds = sorted({*first.seconds_by_kind, *second.seconds_by_kind})
    factors = seconds_factors(kinds, first) * seconds_factors(kinds, second)
    return Calibration(
        slope=second.slope * first.slope,
        intercept=second.slope * first.intercept + second.intercept,
        data="; ".join(filter(None, [first.data, second.data])),
        seconds=first.seconds * second.seconds,
        seconds_by_kind=dict(zip(kinds, factors.tolist(), strict=True)),
    )


def fit_scaling(p: np.ndarray, truth: np.ndarray) -> Calibration:
    """Fit Platt's (1999) scaling. His softened targets keep the slope finite on a small study."""
    from scipy.optimize import minimize
    from scipy.special import expit

    noticed = truth.sum()
    target = np.where(truth, (noticed + 1) / (noticed + 2), 1 / (len(truth) - noticed + 2))
    inputs = np.stack([log_odds(p), np.ones(len(p))], axis=1)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        z = inputs @ weights
        return (np.logaddexp(0, z) - target * z).sum(), inputs.T @ (expit(z) - target)

    slope, intercept = minimize(loss, [1, 0], jac=True, bounds=[(MIN_SLOPE, None), (None, None)]).x
    return Calibration(float(slope), float(intercept))


def _timed(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.dropna(subset=["attention_s", "fixation_s"])


def _corrects_seconds(rows: pd.DataFrame) -> bool:
    """Whether enough people had their fixations timed to rescale the seconds too."""
    return _timed(rows).participant.nunique() >= MIN_PARTICIPANTS


def _fit(rows: pd.DataFrame, with_seconds: bool) -> Calibration:
    """Fit one calibration. Seconds get a factor for each kind of slot, drawn towards that of all kinds."""
    scaling = fit_scaling(rows.p_noticed.to_numpy(), rows.label.to_numpy())
    if not with_seconds:
        return scaling
    timed = _timed(rows)
    totals = timed.groupby(timed.slot.map(slot_kind))[["attention_s", "fixation_s"]].sum()
    overall = (totals.fixation_s.sum() + PRIOR_S) / (totals.attention_s.sum() + PRIOR_S)
    by_kind = (totals.fixation_s + PRIOR_S * overall) / (totals.attention_s + PRIOR_S)
    return replace(scaling, seconds=float(overall), seconds_by_kind=by_kind.to_dict())
