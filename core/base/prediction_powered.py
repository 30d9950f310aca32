"""Rates from many estimates and a few labels, by prediction-powered inference with power tuning.

The method is PPI++ (Angelopoulos, Duchi and Zrnic, 2023). A group's rate is the mean of its labels, moved by
a weight times how far the estimates of all its rows lie from those of its labelled rows. That is right
however biased the model is, provided that the labelled people are like the others. The weight is the one that
makes the variance least, so a useless model gets none and costs nothing.

Here the participant is the unit, and the variance also counts that the weight was fitted on the same people.
"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from core.base.intervals import NO_VARIANCE, Means, bundles_of, jackknife


def corrected_means(rows: pd.DataFrame, by: str, estimate: str, label: str, highest: float = 1) -> Means:
    """Each group's mean over the rows that have an estimate. Every group needs two people with labels.

    A mean is kept between 0 and `highest`, which is 1 for a rate.
    """
    rows = rows[rows[estimate].notna()]
    bundles = bundles_of(rows[by], rows.participant)
    estimates, labels = rows[estimate].to_numpy(float), rows[label].to_numpy(float)
    has_label = ~np.isnan(labels)

    def in_bundles(values: np.ndarray) -> np.ndarray:
        return np.bincount(bundles.of_row, values)

    counts, labelled_counts = np.bincount(bundles.of_row), in_bundles(has_label)
    of_labels, pull_on_labels = jackknife(bundles, in_bundles(np.nan_to_num(labels)), labelled_counts)
    of_labelled, pull_on_labelled = jackknife(bundles, in_bundles(estimates * has_label), labelled_counts)
    of_all, pull_on_all = jackknife(bundles, in_bundles(estimates), counts)
    shift, pull_on_shift = of_all - of_labelled, pull_on_all - pull_on_labelled

    # The authors keep the weight of the unlabelled rows' mean between 0 and 1, which comes to this limit.
    size, group = bundles.totals(counts), bundles.group
    most = size / np.maximum(size - bundles.totals(labelled_counts), 1)
    products, squares = -pull_on_labels * pull_on_shift, pull_on_shift**2
    covariance, variance = bundles.totals(products), bundles.totals(squares)
    weight = _weight(covariance, variance, most)
    weight_without = _weight(covariance[group] - products, variance[group] - squares, most[group])
    pull = pull_on_labels + weight_without * pull_on_shift + (weight[group] - weight_without) * shift[group]

    return Means(
        name=bundles.names,
        mean=np.clip(of_labels + weight * shift, 0, highest),
        people=np.bincount(group),
        rows=size.astype(int),
        influence=bundles.matrix(pull),
        witnesses=bundles.totals(labelled_counts > 0).astype(int),
        bias=csr_array((len(size), 0)),
    )


def _weight(covariance: np.ndarray, variance: np.ndarray, most: np.ndarray) -> np.ndarray:
    """The weight of the estimates that makes the variance least, kept between 0 and `most`."""
    best = np.divide(covariance, variance, out=np.zeros(len(variance)), where=variance > NO_VARIANCE)
    return np.clip(best, 0, most)
