"""How the chance of being noticed varies from one ad to the next."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from core.base.errors import HeedlabError

CELLS = 4096  # a continuous distribution is held as the means of this many equally likely ranges
BETA_LIMITS = (0.001, 1e6)
EDGE = 1e-6  # a Beta has no likelihood at exactly 0 or 1, so a fit moves those this far in
FIT_STEPS, FIT_TOLERANCE = 100, 1e-8  # a fit ends when a step changes A and B by less than this share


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
    from scipy.special import betainc, betaincinv  # slow to import, and the usual distribution is uniform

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
    if len(inside) > 1 and np.ptp(inside) >= EDGE:
        a, b = _likeliest_beta(inside)
        if BETA_LIMITS[0] <= min(a, b) <= max(a, b) <= BETA_LIMITS[1]:
            return a, b
    raise HeedlabError(
        f"No Beta fits these estimates ({len(inside):,}): they are too few or too alike. "
        "Use the estimates themselves."
    )


def _likeliest_beta(values: np.ndarray) -> tuple[float, float]:
    """A and B by Newton's method, from those that give the values' mean and variance.

    `scipy.stats.beta.fit` gives the same, but takes most of a second to import.
    """
    from scipy.special import digamma, polygamma

    mean, mean_logs = values.mean(), np.log([values, 1 - values]).mean(axis=1)
    shape = np.array([mean, 1 - mean]) * (mean * (1 - mean) / values.var() - 1)
    for _ in range(FIT_STEPS):
        slope = mean_logs - digamma(shape) + digamma(shape.sum())
        curvature = np.diag(polygamma(1, shape)) - polygamma(1, shape.sum())
        step = np.linalg.lstsq(curvature, slope, rcond=0)[0]
        while (shape + step <= 0).any():
            step /= 2
        shape += step
        if (np.abs(step) < FIT_TOLERANCE * shape).all():
            break
    return float(shape[0]), float(shape[1])
