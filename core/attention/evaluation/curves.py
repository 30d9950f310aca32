"""The points of a predictor's ROC curve and of its calibration curve."""

import numpy as np
import pandas as pd

from core.attention.evaluation.bootstrap import fits_of
from core.attention.evaluation.metrics import BINS, bin_of

ROC_POINTS = 51


def comparable_scores(predictions: pd.DataFrame) -> np.ndarray:
    """Each row's place among the scores of its own fit, from 0 to 1, so that fits can share a ROC curve."""
    by_fit = predictions.score.groupby(fits_of(predictions))
    return (by_fit.rank().to_numpy() - 0.5) / by_fit.transform("size").to_numpy()


def roc(truth: np.ndarray, score: np.ndarray) -> list[tuple[float, float]]:
    """Points of the ROC curve, evenly spread along it."""
    order = np.argsort(-score, kind="stable")
    ends = np.append(np.diff(score[order]) != 0, True)
    false, true = (np.append(0, np.cumsum(hit[order])[ends] / hit.sum()) for hit in (1 - truth, truth))
    keep = np.unique(np.searchsorted(false + true, np.linspace(0, 2, ROC_POINTS)).clip(max=len(true) - 1))
    return [(round(float(false[point]), 3), round(float(true[point]), 3)) for point in keep]


def reliability(truth: np.ndarray, p: np.ndarray) -> list[tuple[float, float, int]]:
    """Each bin's mean estimate, noticed share and size."""
    inside = (bin_of(p) == index for index in range(BINS))
    return [
        (round(float(p[rows].mean()), 3), round(float(truth[rows].mean()), 3), int(rows.sum()))
        for rows in inside
        if rows.any()
    ]
