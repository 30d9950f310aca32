"""The sentences that say which bar of a chart is highest. Each is true of the whole chart."""

from collections.abc import Callable

import pandas as pd

from core.base.plurals import counted
from core.results.gaps import gap, how_sure, is_clear
from core.results.measures import Measure
from core.results.privacy import MIN_PEOPLE
from core.results.section import MOST_BARS
from core.results.words import MOST_NAMED, ROUNDING, listed, percent


def ranking(
    bars: pd.DataFrame, pairs: pd.DataFrame, measure: Measure, kind: str, name: Callable[[str], str]
) -> list[str]:
    """`bars` are from `rates`, highest first, and `pairs` are `differences_of` those in the chart.

    `kind` is what a bar stands for, such as "format", and `name` puts a bar's group into a sentence.
    """
    top = bars.iloc[0]
    share = measure.figure.format(percent(top.rate))
    if len(bars) == 1:
        sentences = [f"{name(top.group)} was noticed {share} of the time{_interval(top)}."]
    elif top.rate - bars.rate.iloc[-1] < ROUNDING:
        sentences = [f"No {kind} is ahead: each was noticed {share} of the time."]
    else:
        sentences = [*_highest(bars, pairs, measure, kind, name), *_lowest(bars, kind, name)]
    return [sentence[0].upper() + sentence[1:] for sentence in sentences]


def _highest(
    bars: pd.DataFrame, pairs: pd.DataFrame, measure: Measure, kind: str, name: Callable[[str], str]
) -> list[str]:
    """A bar of very few people does not lead while two larger ones can be compared, and the lead says so."""
    charted = bars.head(MOST_BARS)
    solid = charted[charted.people >= MIN_PEOPLE]
    ranked = solid if len(solid) > 1 else charted
    first, second = ranked.iloc[0], ranked.iloc[1]
    among, small = "", []
    level = bars[abs(bars.rate - first.rate) < ROUNDING]
    if (top := bars.iloc[0]).rate - first.rate >= ROUNDING:
        among = f"of the {kind}s with {MIN_PEOPLE} or more participants, "
        level = level[level.people >= MIN_PEOPLE]
        few = counted(top.people, "participant")
        small = [f"{name(top.group)} is higher still, at {percent(top.rate)}, but rests on only {few}."]
    share = measure.figure.format(percent(first.rate))
    if len(level) > 1:
        return [f"{among}{_names(level, kind, name)} tie: each was noticed {share} of the time.", *small]

    pair = pairs[(pairs.higher == first.group) & (pairs.lower == second.group)].iloc[0]
    lead = f"{among}{name(first.group)} was noticed most: {share} of the time."
    if not is_clear(pair):
        doubt = "It is too early to say" if pair.people < MIN_PEOPLE else "There is no clear winner"
        lead = f"{doubt}, but {lead}"
    runner_up = f"That is {gap(pair)} more than {name(second.group)}, at {percent(second.rate)}."
    return [lead, runner_up, how_sure(pair, len(pairs), measure.doubt), *small]


def _lowest(bars: pd.DataFrame, kind: str, name: Callable[[str], str]) -> list[str]:
    if len(bars) < 3:
        return []
    last = bars.iloc[-1]
    level = bars[bars.rate - last.rate < ROUNDING]
    if len(level) > 1:
        return [f"{_names(level, kind, name)} were noticed least, at {percent(last.rate)}."]
    few = f", but rests on only {counted(last.people, 'participant')}" if last.people < MIN_PEOPLE else ""
    return [f"{name(last.group)} was noticed least, at {percent(last.rate)}{few}."]


def _names(bars: pd.DataFrame, kind: str, name: Callable[[str], str]) -> str:
    return (
        listed([name(group) for group in bars.group]) if len(bars) <= MOST_NAMED else counted(len(bars), kind)
    )


def _interval(bar: pd.Series) -> str:
    return "" if pd.isna(bar.low) else f" (95% interval {percent(bar.low)} to {percent(bar.high)})"
