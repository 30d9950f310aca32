"""The attention, click rate and positions that a study's ad impressions show."""

from functools import lru_cache

import numpy as np
import pandas as pd

from core.auctions.attention import Attention, beta, fit_beta, observed
from core.auctions.scenario import MAX_SLOTS, SETTINGS, check_range
from core.base.errors import HeedlabError
from core.recordings.basis import SPOTLIGHT


def click_rate(ads: pd.DataFrame) -> float | None:
    """Give the clicks for each impression that is estimated to be noticed, or None if no click was seen.

    Impressions whose clicks are not known are left out.
    """
    known = ads[ads.p_noticed.notna() & ads.clicked.notna()]
    clicks = known.clicked.sum()
    return max(clicks / max(known.p_noticed.sum(), clicks), SETTINGS["ctr"].low) if clicks else None


def slot_attention(ads: pd.DataFrame, slots: int) -> pd.Series:
    """The mean estimate of each of the most noticed slots, from the best down."""
    check_range("slots", slots, 1, MAX_SLOTS)
    means = ads.groupby("slot").p_noticed.mean().sort_values(ascending=False, kind="stable")
    means = means[means > 0]
    if len(means) < slots:
        raise HeedlabError(
            f"slots is {slots}, but the study shows attention to only {len(means)}. Ask for fewer slots."
        )
    return means[:slots]


def study_positions(means: pd.Series) -> tuple[float, ...]:
    return tuple((means / means.iloc[0]).tolist())


def is_measured(ads: pd.DataFrame) -> bool:
    """Whether a spotlight measured these ads. Each is then 0 or 1, and no curve is fitted to them."""
    return bool((ads.basis == SPOTLIGHT).any())


def study_estimates(ads: pd.DataFrame, means: pd.Series | None = None) -> np.ndarray:
    """Pick the estimates from which bidders' attention is drawn.

    If the study gives the slots' positions too, as `means`, only the best slot's estimates are used. The
    other slots are scaled from it. A measured ad has the chance that its slot had over everyone.
    """
    if is_measured(ads):
        ads = ads.assign(p_noticed=ads.groupby("slot").p_noticed.transform("mean"))
    return (ads if means is None else ads[ads.slot == means.index[0]]).p_noticed.dropna().to_numpy()


def study_attention(estimates: np.ndarray, fitted: bool) -> Attention:
    return beta(*fitted_beta(observed(estimates))) if fitted else observed(estimates)


@lru_cache(maxsize=16)
def fitted_beta(estimates: Attention) -> tuple[float, float]:
    return fit_beta(estimates.values)
