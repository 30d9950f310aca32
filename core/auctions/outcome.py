"""What each scheme gives each side, with 95% intervals, and which schemes earn most."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core.auctions.draws import GROUPS, plan
from core.auctions.scenario import Scenario
from core.auctions.schemes import SCHEMES
from core.auctions.simulation import Moments, averages

AUCTIONS = 2**18
STUDENT_T = 2.1314  # 95%, with GROUPS - 1 degrees of freedom
TIE = 0.005  # revenues closer than this share of the higher one count as the same


class Interval(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Quantity:
    label: str
    meaning: str
    of: Callable[[Moments], np.ndarray]
    share: bool = False  # from 0 to 1; else money
    least: float = 0

    def with_margin(self, found: Interval) -> str:
        margin = max(found.high - found.value, found.value - found.low)
        return f"{found.value:z.2%} ± {margin:.2%}" if self.share else f"{found.value:z.3f} ± {margin:.3f}"


def _ratio(part: np.ndarray, whole: np.ndarray, if_nothing: float) -> np.ndarray:
    return np.divide(part, whole, out=np.full_like(part, if_nothing), where=whole > 0)


def _deviation(mean: np.ndarray, mean_square: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum(mean_square - mean * mean, 0))


MEASURES = {
    "revenue": Quantity("Revenue", "What the publisher earns per impression.", lambda m: m.revenue),
    "surplus": Quantity(
        "Advertisers' surplus",
        "What the winners' sales bring in per impression, less their bills.",
        lambda m: m.surplus,
        least=-np.inf,
    ),
    "efficiency": Quantity(
        "Efficiency",
        "The value of the sales made, as a share of the most that any choice of winners would make.",
        lambda m: _ratio(m.value, m.best_value, 1),
        share=True,
    ),
    "publisher_risk": Quantity(
        "Publisher's risk",
        "The standard deviation of what the publisher earns from one impression.",
        lambda m: _deviation(m.revenue, m.revenue_squared),
    ),
    "advertiser_risk": Quantity(
        "Advertisers' risk",
        "The standard deviation of what the winners gain from one impression: a sale or none, less the bill.",
        lambda m: _deviation(m.surplus, m.surplus_squared),
    ),
    "unnoticed_spend": Quantity(
        "Spend on unnoticed ads",
        "The share of all bills that is for impressions which nobody noticed.",
        lambda m: _ratio(m.unnoticed_spend, m.revenue, 0),
        share=True,
    ),
}


@dataclass(frozen=True)
class Outcome:
    scenario: Scenario
    auctions: int
    measures: dict[str, dict[str, Interval]]  # by measure, then scheme
    leaders: tuple[str, ...]  # the schemes that earn most: several where they tie

    def records(self) -> list[dict[str, str | float]]:
        """A table's rows: the `value`, `low` and `high` of each `measure` under each `scheme`."""
        return [
            {"measure": measure, "scheme": scheme, **interval._asdict()}
            for measure, schemes in self.measures.items()
            for scheme, interval in schemes.items()
        ]


@dataclass(frozen=True)
class Revenues:
    """Each scheme's revenue in several scenarios, all simulated on the same draws."""

    groups: np.ndarray  # by scenario, scheme and group of draws

    def of(self, scheme: str) -> np.ndarray:
        return self.groups[:, list(SCHEMES).index(scheme)].mean(axis=-1)

    def margin(self, scheme: str) -> np.ndarray:
        """Half the width of the 95% interval."""
        return _margin(self.groups[:, list(SCHEMES).index(scheme)])

    def leaders(self) -> list[tuple[str, ...]]:
        """For each scenario, the schemes within `TIE` of the best or too close to it to tell apart."""
        best = self.groups[np.arange(len(self.groups)), self.groups.mean(axis=-1).argmax(axis=-1), None]
        gaps = best - self.groups
        tied = gaps.mean(axis=-1) <= np.maximum(_margin(gaps), TIE * best.mean(axis=-1))
        return [tuple(name for name, ties in zip(SCHEMES, row, strict=True) if ties) for row in tied]


@lru_cache(maxsize=128)
def simulate(scenario: Scenario, auctions: int = AUCTIONS, seed: int = 0) -> Outcome:
    groups = averages([scenario], auctions, seed)
    measures = {
        key: {name: _interval(measure, own) for name, own in zip(SCHEMES, groups[0], strict=True)}
        for key, measure in MEASURES.items()
    }
    size, rounds = plan(auctions)
    return Outcome(scenario, size * rounds * GROUPS, measures, Revenues(groups[:, :, 0]).leaders()[0])


def revenues(scenarios: Sequence[Scenario], auctions: int, seed: int) -> Revenues:
    return Revenues(averages(scenarios, auctions, seed, revenue_only=True)[:, :, 0])


def _margin(groups: np.ndarray) -> np.ndarray:
    return STUDENT_T * groups.std(axis=-1, ddof=1) / np.sqrt(GROUPS)


def _interval(measure: Quantity, groups: np.ndarray) -> Interval:
    """Give a quantity and its 95% interval, by the jackknife over the groups of draws.

    The jackknife serves ratios and standard deviations as well as means.
    """
    total = groups.sum(axis=-1, keepdims=True)
    value = measure.of(Moments(*total / GROUPS))[0]
    margin = _margin(measure.of(Moments(*(total - groups) / (GROUPS - 1)))) * (GROUPS - 1)
    ends = np.clip([value, value - margin, value + margin], measure.least, 1 if measure.share else np.inf)
    return Interval(*ends.tolist())
