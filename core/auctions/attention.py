"""How the chance of being noticed varies from one ad to the next."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from scipy import stats
from scipy.special import betainc, betaincinv

from core.base.errors import HeedlabError

CELLS = 4096  # a continuous distribution is held as the means of this many equally likely ranges
BETA_LIMITS = (0.001, 1e6)
EDGE = 1e-6  # a Beta has no likelihood at exactly 0 or 1, so a fit moves those this far in


@dataclass(frozen=True)
class Attention:
    """A distribution of attention, as equally likely values in rising order."""

    name: str  # tells distributions apart
    label: str = field(compare=False)
    values: np.ndarray = field(compare=False, repr=False)

    @cached_property
    def mean(self) -> float:
        return float(self.values.mean())

    def quantile(self, share: np.ndarray) -> np.ndarray:
        return self.values.take((share * len(self.values)).astype(np.intp), mode="clip")


UNIFORM = Attention("uniform", "uniform", (np.arange(CELLS) + 0.5) / CELLS)


def parse_attention(text: str) -> Attention:
    """Read a distribution as users type it: `uniform`, `beta:A,B`, or `fixed:P` for one value for all."""
    kind, _, rest = text.strip().lower().partition(":")
    try:
        numbers = [float(part) for part in rest.split(",")] if rest else []
    except ValueError:
        kind, numbers = "", []
    match kind.strip(), numbers:
        case "uniform", []:
            return UNIFORM
        case "beta", [a, b]:
            return beta(a, b)
        case "fixed", [chance]:
            return fixed(chance)
    raise HeedlabError(
        f"attention must be uniform, beta:A,B (such as beta:15.07,6.65) or fixed:P, not '{text[:60]}'."
    )


def fixed(chance: float) -> Attention:
    if not 0 <= chance <= 1:
        raise HeedlabError(f"attention fixed:P needs P between 0 and 1, not {chance:g}.")
    return Attention(f"fixed:{chance:.15g}", f"{chance:g} for every ad", np.array([abs(chance)], float))


@lru_cache(maxsize=32)
def beta(a: float, b: float) -> Attention:
    low, high = BETA_LIMITS
    if not (low <= a <= high and low <= b <= high):
        raise HeedlabError(
            f"attention beta:A,B needs A and B between {low:g} and {high:,.0f}, not {a:g} and {b:g}."
        )

    edges = betaincinv(a, b, np.linspace(0, 1, CELLS + 1))
    means = np.diff(betainc(a + 1, b, edges)) * CELLS * a / (a + b)
    return Attention(f"beta:{a:.15g},{b:.15g}", f"Beta({a:.4g}, {b:.4g})", means.clip(edges[:-1], edges[1:]))


def observed(estimates: np.ndarray) -> Attention:
    """Make a distribution of the estimates themselves, each as likely as any other."""
    values = np.sort(np.asarray(estimates, float))
    digest = hashlib.sha256(values.tobytes()).hexdigest()[:16]
    return Attention(f"estimates:{digest}", f"{len(values):,} estimates", values)


def fit_beta(estimates: np.ndarray) -> tuple[float, float]:
    """Fit a Beta by maximum likelihood and give its A and B, as the pay-per-attention paper does."""
    inside = np.clip(np.asarray(estimates, float), EDGE, 1 - EDGE)
    refusal = HeedlabError(
        f"No Beta fits these estimates ({len(inside):,}): they are too few or too alike. "
        "Use the estimates themselves."
    )
    if len(inside) < 2 or np.ptp(inside) < EDGE:
        raise refusal
    try:
        a, b, _, _ = stats.beta.fit(inside, floc=0, fscale=1)
    except stats.FitError as error:
        raise refusal from error
    if not BETA_LIMITS[0] <= min(a, b) <= max(a, b) <= BETA_LIMITS[1]:
        raise refusal
    return float(a), float(b)
