"""Revenue as settings vary: curves over rho, and a map over any two."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from core.auctions.outcome import Revenues, revenues
from core.auctions.scenario import SETTINGS, Scenario
from core.base.errors import HeedlabError

RHOS = tuple(step / 20 for step in range(21))
SIGNED_RHOS = tuple(step / 20 for step in range(-20, 21))
ALPHAS = (0.0, 0.5, 1.0)
CURVE_AUCTIONS = 2**16
MAP_AUCTIONS = 2**14


@dataclass(frozen=True)
class Sweep:
    """Revenues for each value of the setting `down`, and within that for each value of `across`."""

    across: str
    columns: tuple[float, ...]
    down: str
    rows: tuple[float, ...]
    revenues: Revenues

    def points(self) -> list[tuple[float, float]]:
        return [(column, row) for row in self.rows for column in self.columns]


def revenue_curves(
    scenario: Scenario, rhos: tuple[float, ...] = RHOS, auctions: int = CURVE_AUCTIONS, seed: int = 0
) -> Sweep:
    """Simulate revenue over rho with none, half and all of the bidders framed, as in Figures 3 and 4."""
    return sweep(replace(scenario, rho=0, alpha=0), "rho", rhos, "alpha", ALPHAS, auctions, seed)


def winner_map(scenario: Scenario, across: str, down: str, seed: int = 0) -> Sweep:
    """Simulate revenue for every pair of values of two settings."""
    if across == down:
        raise HeedlabError("A map needs two different settings.")
    columns, rows = SETTINGS[across].grid, SETTINGS[down].grid
    rest = _with(scenario, {across: columns[0], down: rows[0]})
    return sweep(rest, across, columns, down, rows, MAP_AUCTIONS, seed)


@lru_cache(maxsize=64)
def sweep(
    scenario: Scenario,
    across: str,
    columns: tuple[float, ...],
    down: str,
    rows: tuple[float, ...],
    auctions: int,
    seed: int,
) -> Sweep:
    scenarios = [_with(scenario, {across: column, down: row}) for row in rows for column in columns]
    return Sweep(across, columns, down, rows, revenues(scenarios, auctions, seed))


def _with(scenario: Scenario, settings: dict[str, Any]) -> Scenario:
    return replace(scenario, **settings)
