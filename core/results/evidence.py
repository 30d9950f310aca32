"""The rate of a measure in each group, and the gaps between groups, with intervals that leave nothing out.

A measured rate is uncertain only through who took part. An estimate is also uncertain through its model. If
enough people have labels of the kind that the model predicts, those correct it. Otherwise its intervals take
in the model's error.
"""

from dataclasses import replace

import pandas as pd

from core.base.intervals import Means, differences_of, means, rates_of
from core.base.prediction_powered import corrected_means
from core.recordings.model_error import bias_of_means
from core.results.correction import can_correct, correcting_labels
from core.results.data import Data


def group_means(data: Data, rows: pd.DataFrame, by: str, column: str) -> Means:
    """The mean of any column for each value of `by`. `rows` are some of `data.slots`, with all their columns.

    To group by a trait, name its column with `trait_column`, so that a share link can tell what it may show.
    """
    if column == "p_noticed" and can_correct(data, rows, by):
        return corrected_means(rows.assign(label=correcting_labels(data, rows)), by, column, "label")
    found = means(rows, by, column)
    if data.estimator and column in data.estimator.errors:
        return replace(found, bias=bias_of_means(rows, by, column, data.estimator.errors[column]))
    return found


def group_rates(data: Data, rows: pd.DataFrame, by: str, column: str) -> pd.DataFrame:
    """As `core.base.intervals.rates_of` gives."""
    return rates_of(group_means(data, rows, by, column))


def group_gaps(data: Data, rows: pd.DataFrame, by: str, column: str) -> pd.DataFrame:
    """As `core.base.intervals.differences_of` gives."""
    return differences_of(group_means(data, rows, by, column))
