"""The rate of a measure in each group, and the gaps between groups, with intervals that leave nothing out.

A measured rate is uncertain only through who took part. An estimate is also uncertain through its model. If
enough people have labels of the kind that the model predicts, those correct it. Otherwise its intervals take
in the model's error.
"""

from dataclasses import replace

import pandas as pd

from core.base.intervals import Means, means, rates_of
from core.base.prediction_powered import corrected_means
from core.recordings.model_error import bias_of_means
from core.results.correction import can_correct, correcting_labels
from core.results.data import Data
from core.results.privacy import CURSOR_ADDS


def group_means(data: Data, rows: pd.DataFrame, by: str, column: str) -> Means:
    """The mean of any column for each value of `by`. `rows` are some of `data.slots`, with all their columns.

    To group by a trait, name its column with `trait_column`, so that a share link can tell what it may show.
    To compare only some of a chart's groups, use `Means.only`: with fewer rows, the correction may differ.
    """
    if column == "p_noticed" and can_correct(data, rows, by):
        return corrected_means(rows.assign(label=correcting_labels(data, rows)), by, column, "label")
    return uncorrected_means(data, rows, by, column)


def uncorrected_means(data: Data, rows: pd.DataFrame, by: str, column: str) -> Means:
    """As `group_means`, but an estimate is always the model's own."""
    found = means(rows, by, column)
    if data.estimator and column in data.estimator.errors:
        return replace(found, bias=bias_of_means(rows, by, column, data.estimator.errors[column]))
    return found


def group_rates(data: Data, rows: pd.DataFrame, by: str, column: str) -> pd.DataFrame:
    """As `core.base.intervals.rates_of` gives. If labels correct them, `labelled` counts those people."""
    return with_labelled(group_means(data, rows, by, column))


def noticed_bars(data: Data, rows: pd.DataFrame, by: str, column: str) -> tuple[pd.DataFrame, Means]:
    """`group_rates` and the means behind them. An estimate also gets its parts, where they can be shown.

    Those are `exposure`, which is what exposure alone predicts, and `uncorrected`, which adds the cursor.
    """
    groups = group_means(data, rows, by, column)
    bars = with_labelled(groups)
    if column != "p_noticed" or "p_exposure" not in rows or not data.may_show_groups(CURSOR_ADDS, rows, by):
        return bars, groups
    estimated = rows.loc[rows.p_noticed.notna(), [by, "p_exposure", "p_noticed"]]
    if estimated.empty or estimated.p_exposure.isna().any():
        return bars, groups
    parts = estimated.groupby(by, observed=True).mean().loc[bars.group]
    return bars.assign(exposure=parts.p_exposure.to_numpy(), uncorrected=parts.p_noticed.to_numpy()), groups


def with_labelled(groups: Means) -> pd.DataFrame:
    """As `rates_of`. If labels correct the means, `labelled` counts those people."""
    bars = rates_of(groups)
    return bars.assign(labelled=groups.witnesses) if (groups.witnesses < groups.people).any() else bars
