"""Rescaling a model's probabilities so that they predict other labels."""

import numpy as np

from core.attention.inference.cards import Calibration
from core.attention.inference.estimates import log_odds

MIN_SLOPE = 0.01  # so that the order of slots is kept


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
