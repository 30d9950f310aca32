"""How large a gap between two rates is, and how sure, in words."""

import pandas as pd

from core.base.p_values import p_value
from core.base.plurals import counted
from core.base.statistics import ALPHA
from core.results.privacy import MIN_PEOPLE


def is_clear(pair: pd.Series) -> bool:
    return bool(pair.people >= MIN_PEOPLE and pair.p < ALPHA)


def verdict(pair: pd.Series, doubt: str) -> str:
    """The end of a sentence about a gap: whether it is clear, and its p."""
    words = "a clear difference" if is_clear(pair) else f"which could be {doubt}"
    return f"{words} ({p_value(pair.p)})"


def allowing_for(comparisons: int) -> str:
    return f", allowing for {comparisons} comparisons" if comparisons > 1 else ""


def how_sure(pair: pd.Series, comparisons: int, doubt: str = "chance") -> str:
    """Say in words how sure a difference is, given its row of `differences_of`."""
    if pair.people < MIN_PEOPLE:
        fewest = counted(pair.people, "participant")
        return f"With only {fewest} on one side, that is too few to tell from chance."
    low, high = (f"{round(end * 100):d}".replace("-", "−") for end in (pair.low, pair.high))
    if pair.low > 0 and not is_clear(pair):  # p allows for the other comparisons, and the interval does not
        return (
            f"Among {comparisons} comparisons, that gap could be {doubt} ({p_value(pair.p)}), although its "
            f"own 95% interval is {low} to {high} points."
        )
    sureness = "is unlikely to be chance" if is_clear(pair) else f"could be {doubt}"
    test = f"{p_value(pair.p)}{allowing_for(comparisons)}"
    return f"That gap {sureness}: its 95% interval is {low} to {high} points ({test})."


def gap(pair: pd.Series) -> str:
    """A difference in words that agree with its table, and with the two rates as they are rounded."""
    points = round(100 * pair.difference, 1)
    if points < 1:
        return "under one percentage point"
    if abs(points - pair.points) <= 0.5:
        return f"about {counted(pair.points, 'percentage point')}"
    return f"{points:.1f} percentage points"
