"""The tables of the keyword methods' evaluation, with their headings in words."""

from typing import Any

import pandas as pd
import streamlit as st

from core.keywords.scores import MEASURES, TITLES
from core.studies.study import Study
from dashboard import widgets

MEASURE_TITLES = dict(zip(MEASURES, ("Precision", "Recall", "F"), strict=True))


def titled(table: pd.DataFrame) -> pd.DataFrame:
    """The table with each method's title in place of its name."""
    return table.assign(method=table.method.map(TITLES)) if "method" in table else table


def show_table(study: Study, table: pd.DataFrame, name: str) -> None:
    """Any table of the evaluation, with a download called `name`."""
    number = st.column_config.NumberColumn
    shares = {"difference": "Difference", "low": "95% from", "high": "95% to"}
    for measure, title in MEASURE_TITLES.items():
        shares |= {measure: title, f"{measure}_low": f"{title} from", f"{measure}_high": f"{title} to"}
    statistics = {"F": "F ratio", "partial_eta_squared": "Partial η²"}
    columns: dict[str, Any] = {column: column.capitalize() for column in table.columns}
    columns |= {"p": "p", "p_holm": "Holm’s p"}
    columns |= {"k": "Top", "df": "Degrees of freedom", "error_df": "Error degrees of freedom"}
    columns |= {column: number(title, format="percent") for column, title in shares.items()}
    columns |= {column: number(title, format="%.3g") for column, title in statistics.items()}
    widgets.table(titled(table), f"{study.name}-{name}", columns, study.simulated)
