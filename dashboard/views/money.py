"""Sums of money in tables."""

from typing import Any

import pandas as pd
import streamlit as st

from core.base.money import money_decimals


def money_column(label: str, sums: pd.Series, help: str | None = None) -> Any:
    """A column with enough decimals to tell most of these sums apart, however small they are."""
    small = float(sums[sums > 0].quantile(0.1))
    return st.column_config.NumberColumn(label, help=help, format=f"%,.{money_decimals(small)}f")
