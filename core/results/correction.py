"""When a study's own labels may correct its estimates."""

import numpy as np
import pandas as pd

from core.recordings.labels.eye import EYE
from core.results.data import Data
from core.results.privacy import CORRECTING

LEAST_LABELLED_PEOPLE = 10  # in every group that is compared
# A slot, condition or basis is taken to be one that never gets labels if it has none, although chance would
# have given it this many labelled people.
EXPECTED_LABELLED_PEOPLE = 5


def label_column(data: Data, estimate: str) -> str:
    """The column of the labels that a column of estimates tries to predict, or "" if there is none."""
    if data.estimator is None:
        return ""
    of_seconds = "fixation_s" if data.estimator.label == EYE.name else ""
    return {"p_noticed": data.estimator.label, "attention_s": of_seconds}.get(estimate, "")


def correcting_labels(data: Data, rows: pd.DataFrame, estimate: str = "p_noticed") -> pd.Series:
    """The labels that a column of estimates tries to predict, and NaN where there is none that may be used.

    People whom the model was fitted or calibrated on would hide its error, so their labels are not used.
    """
    column = label_column(data, estimate)
    if column not in rows:
        return pd.Series(np.nan, rows.index)
    labels = rows[column]
    if labels.isna().all():
        return labels
    return labels.where(rows.p_noticed.notna() & ~data.is_familiar(rows))


def can_correct(data: Data, rows: pd.DataFrame, by: str) -> bool:
    """Whether these groups are corrected. All are or none is, so that a gap compares like with like."""
    return has_enough_labels(data, rows, by) and data.may_show_groups(CORRECTING, rows, by)


def has_enough_labels(data: Data, rows: pd.DataFrame, by: str) -> bool:
    """Whether some people have no labels, and those who have can stand for them in every group."""
    has_label = correcting_labels(data, rows).notna()
    if not has_label.any():
        return False
    rows = rows.assign(labelled=rows.participant.where(has_label))[rows.p_noticed.notna()]
    if rows.labelled.nunique() == rows.participant.nunique():
        return False
    groups = _count_people(rows, [by])
    if groups.labelled.min() < LEAST_LABELLED_PEOPLE:
        return False
    for column in {"slot", "condition", "basis"} - {by}:
        parts = _count_people(rows, [by, column])
        expected = parts.participant.mul(groups.labelled / groups.participant, level=0)
        if ((parts.labelled == 0) & (expected >= EXPECTED_LABELLED_PEOPLE)).any():
            return False
    return True


def _count_people(rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    return rows.groupby(by, observed=True)[["participant", "labelled"]].nunique()
