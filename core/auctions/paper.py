"""The figures of the pay-per-attention paper, and the percentages that its section 6 quotes from them."""

from dataclasses import dataclass
from typing import NamedTuple

from core.auctions.attention import parse_attention
from core.auctions.outcome import AUCTIONS
from core.auctions.scenario import Scenario
from core.auctions.sweeps import revenue_curves

# Each figure's attention. The paper gives neither its number of bidders nor its click rate.
FIGURES = {3: "uniform", 4: "beta:15.07,6.65"}


@dataclass(frozen=True)
class Claim:
    """A statement of the paper's, that paying per attention earns so much more than another scheme."""

    figure: int
    alpha: float
    rho: float | None  # None for every rho from 0 to 1
    rival: str
    quoted: str


CLAIMS = (
    Claim(3, 0.0, 0.0, "ppc", "the same"),
    Claim(3, 0.0, 0.0, "ppi", "the same"),
    Claim(3, 0.5, None, "ppc", "about +1.6%"),
    Claim(3, 0.5, 0.5, "ppi", "about +8%"),
    Claim(3, 0.5, 1.0, "ppi", "+9%"),
    Claim(4, 0.5, None, "ppc", "about +5%"),
)


class Check(NamedTuple):
    claim: Claim
    least: float  # PPA's lead in the model, as a share of the rival's revenue
    most: float


def check_claims(bidders: int, ctr: float, seed: int = 0) -> list[Check]:
    checks = []
    for claim in CLAIMS:
        scenario = Scenario(bidders, ctr, attention=parse_attention(FIGURES[claim.figure]))
        curves = revenue_curves(scenario, auctions=AUCTIONS, seed=seed)
        meant = [alpha == claim.alpha and claim.rho in (rho, None) for rho, alpha in curves.points()]
        lead = curves.revenues.of("ppa")[meant] / curves.revenues.of(claim.rival)[meant] - 1
        checks.append(Check(claim, float(lead.min()), float(lead.max())))
    return checks
