"""Rates, and the gaps between them, as tables with headings in words."""

import numpy as np
import pandas as pd

from core.base.statistics import ALPHA
from core.results.cautions import SMALL_SAMPLE
from core.results.measures import Measure
from core.results.privacy import MIN_PEOPLE


def rate_table(bars: pd.DataFrame, heading: str, measure: Measure, noun: str) -> pd.DataFrame:
    return pd.DataFrame(
        {
            heading: bars.group,
            f"{measure.axis} (%)": in_percent(bars.rate),
            **interval_columns(bars),
            "Participants": bars.people,
            f"{noun.capitalize()}s": bars.rows,
            "Sample": np.where(bars.people < SMALL_SAMPLE, "Small", ""),
            **_parts(bars),
        }
    ).reset_index(drop=True)


def interval_columns(bars: pd.DataFrame) -> dict[str, pd.Series]:
    return {"95% interval, low (%)": in_percent(bars.low), "95% interval, high (%)": in_percent(bars.high)}


def _parts(bars: pd.DataFrame) -> dict[str, pd.Series]:
    """Columns that add up to an estimate as it is rounded, and the number of people who correct it."""
    parts = {}
    if "exposure" in bars:
        exposure, uncorrected = in_percent(bars.exposure), in_percent(bars.uncorrected)
        parts = {
            "Exposure alone (%)": exposure,
            "The cursor adds (points)": (uncorrected - exposure).round(1),
        }
        if "labelled" in bars:
            parts["Labels add (points)"] = (in_percent(bars.rate) - uncorrected).round(1)
    return parts | ({"Participants with labels": bars.labelled} if "labelled" in bars else {})


def pair_table(pairs: pd.DataFrame) -> pd.DataFrame:
    verdicts = np.where(pairs.p < ALPHA, "Clear difference", "Could be chance")
    return pd.DataFrame(
        {
            "Higher": pairs.higher,
            "Lower": pairs.lower,
            "Difference (points)": in_percent(pairs.difference),
            "95% interval, low (points)": in_percent(pairs.low),
            "95% interval, high (points)": in_percent(pairs.high),
            "p (Holm)": pairs.p,
            "Verdict": np.where(pairs.people < MIN_PEOPLE, "Too few participants", verdicts),
        }
    )


def in_percent(shares: pd.Series) -> pd.Series:
    return (shares * 100).round(1)
