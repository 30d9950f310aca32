"""What the Auctions page may show. Each `require` function raises WithheldError, and only for shared data."""

from dataclasses import replace

import pandas as pd

from core.auctions.replay import Replay, replay
from core.auctions.scenario import Scenario
from core.base.errors import HeedlabError
from core.results.data import Data
from core.results.privacy import ESTIMATED, MIN_PEOPLE, WITHHELD


class WithheldError(HeedlabError):
    """A figure may not be shown on a share link. That is nobody's mistake."""


def require_estimates(data: Data, by_slot: bool) -> None:
    """The mean and the fitted curve of the estimates, for each format or for each slot."""
    if not data.may_show("p_noticed", "slot" if by_slot else "format"):
        raise WithheldError(WITHHELD)


def require_single_estimates(data: Data) -> None:
    if data.shared:
        raise WithheldError(
            "The estimates themselves are not shared, because each is one person's. Choose the fitted Beta."
        )


def require_clicks(data: Data, *columns: str) -> None:
    """Each slot's estimates and clicks, for each value of these columns."""
    if not (
        data.may_show("p_noticed", "slot", *columns) and data.may_show("clicked", "slot", ESTIMATED, *columns)
    ):
        raise WithheldError(WITHHELD)


def shown_replay(data: Data, ads: pd.DataFrame, bids: pd.DataFrame, scenario: Scenario, seed: int) -> Replay:
    """The replay. A stakeholder gets the same totals or none, and no row of a single impression."""
    targets = {"condition": "condition", "stimulus": "page"}
    require_clicks(data, *(column for target, column in targets.items() if (bids[target] != "").any()))
    result = replay(ads, bids, scenario, seed)
    if not data.shared:
        return result
    few = f"could tell about fewer than {MIN_PEOPLE} people"
    if result.has_ties:
        raise WithheldError(f"Equal bids split a slot's impressions, which {few}. Make the best bids differ.")
    if scenario.bias > 0:
        raise WithheldError(f"A bias above 0 cuts off the highest estimates, which {few}. Lower the bias.")
    return replace(result, bills=result.bills[:0])
