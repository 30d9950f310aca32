"""From the settings that a user gives, on the command line or in Python, to the scenario that is run."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypedDict

from core.auctions.attention import parse_attention
from core.auctions.scenario import Scenario, falling_positions
from core.base.errors import HeedlabError

if TYPE_CHECKING:
    import pandas as pd

STUDY_ATTENTION = ("fitted", "estimates")  # the kinds of attention that only a study can give


class AuctionSettings(TypedDict, total=False):
    """The options of `heedlab auction`. Each may be left out."""

    bidders: int  # advertisers in each auction; 5 by default
    ctr: float | None  # the click rate once an ad is noticed; 0.5 by default, or in a replay the study's
    rho: float  # how closely value follows attention, from -1 to 1
    alpha: float  # the share of bidders who are framed, from 0 to 1
    attention: str  # uniform, beta:A,B or fixed:P; with a study also fitted (the default) or estimates
    reserve: float  # the reserve price per impression
    slots: int | None  # how many are on sale
    positions: Sequence[float]  # the share of attention that each slot keeps
    rule: str  # how several slots are priced: gsp or vcg
    noise: float  # how far the predictor's estimates scatter, from 0 to 1
    bias: float  # 0.2 makes estimates 20% too high


def plain_scenario(settings: AuctionSettings) -> Scenario:
    """The scenario that these settings describe, with no study behind it."""
    if unknown := sorted(set(settings) - set(AuctionSettings.__annotations__)):
        known = ", ".join(AuctionSettings.__annotations__)
        raise HeedlabError(f"An auction has no setting '{unknown[0]}'. It has: {known}.")
    ctr = settings.get("ctr")
    return Scenario(
        bidders=settings.get("bidders", Scenario.bidders),
        ctr=Scenario.ctr if ctr is None else ctr,
        rho=settings.get("rho", Scenario.rho),
        alpha=settings.get("alpha", Scenario.alpha),
        attention=parse_attention(settings.get("attention") or "uniform"),
        reserve=settings.get("reserve", Scenario.reserve),
        positions=_positions(settings.get("positions", ()), settings.get("slots")),
        rule=settings.get("rule", Scenario.rule).lower(),
        noise=settings.get("noise", Scenario.noise),
        bias=settings.get("bias", Scenario.bias),
    )


def study_scenario(settings: AuctionSettings, ads: "pd.DataFrame") -> Scenario:
    """The scenario in which a study's ad impressions give the attention and positions that are not set."""
    from core.auctions import study  # it loads pandas, which an auction without a study does not wait for

    scenario, means = plain_scenario(_without_study_attention(settings)), None
    if len(scenario.positions) > 1 and not settings.get("positions"):
        means = study.slot_attention(ads, len(scenario.positions))
        scenario = replace(scenario, positions=study.study_positions(means))
    attention = settings.get("attention") or "fitted"
    if attention not in STUDY_ATTENTION:
        return scenario
    estimates = study.study_estimates(ads, means)
    fitted = attention == "fitted" and not study.is_measured(ads)
    return replace(scenario, attention=study.study_attention(estimates, fitted))


def replay_scenario(settings: AuctionSettings, ads: "pd.DataFrame") -> Scenario:
    """The scenario for billing a study's impressions. Its click rate is the study's unless one is set."""
    from core.auctions.study import click_rate

    scenario = plain_scenario(_without_study_attention(settings))
    return replace(scenario, ctr=settings.get("ctr") or click_rate(ads) or scenario.ctr)


def _without_study_attention(settings: AuctionSettings) -> AuctionSettings:
    return {**settings, "attention": ""} if settings.get("attention") in STUDY_ATTENTION else settings


def _positions(shares: Sequence[float], slots: int | None) -> tuple[float, ...]:
    if not shares:
        return falling_positions(1 if slots is None else slots)
    if slots not in (None, len(shares)):
        raise HeedlabError(f"slots is {slots}, but positions lists {len(shares)}.")
    return tuple(shares)
