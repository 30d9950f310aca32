"""A whole figure of revenue curves, against one plain NumPy simulation a point at equal error."""

import time
import tracemalloc

import numpy as np

from core.auctions.attention import beta, parse_attention
from core.auctions.outcome import simulate
from core.auctions.paper import FIGURES
from core.auctions.scenario import Scenario
from core.auctions.sweeps import ALPHAS, RHOS, revenue_curves, sweep

PAPERS = ("ppa", "ppc", "ppi")
BIDDERS, CTR = 5, 0.5
SEEDS = 8
BLOCK = 4096
EVERY = 3  # the plain simulation takes as long at any point, so only every third is run


def plain_point(figure: int, rho: float, alpha: float, auctions: int, rng: np.random.Generator) -> np.ndarray:
    """Each auction's revenue under the paper's three schemes, which share their draws."""
    shape = auctions, BIDDERS
    p = rng.random(shape) if figure == 3 else rng.beta(15.07, 6.65, shape)
    gamma, q = rng.random(shape), rng.random(shape)
    v = 100 * np.where(rng.random((auctions, 1)) < rho, p, rng.random(shape))
    vpa = (CTR * gamma + (1 - CTR) * q) * v
    per_click = np.where(rng.random(shape) < alpha, gamma * v, vpa / CTR)

    def second(bids: np.ndarray) -> np.ndarray:
        return np.sort(bids, axis=1)[:, -2]

    def noticed(bids: np.ndarray) -> np.ndarray:
        return p[np.arange(auctions), bids.argmax(axis=1)]

    return np.array(
        [noticed(vpa) * second(vpa), noticed(per_click) * CTR * second(per_click), second(p * vpa)]
    )


def plain_mean(figure: int, rho: float, alpha: float, auctions: int, rng: np.random.Generator) -> np.ndarray:
    """In blocks that fit the processor's cache, which is faster than all at once."""
    sizes = np.diff([*range(0, auctions, BLOCK), auctions])
    return sum(plain_point(figure, rho, alpha, size, rng).sum(axis=1) for size in sizes) / auctions


def our_figure(figure: int, seed: int, **size: int) -> np.ndarray:
    """With no result kept from before. It also works out Ranked PPA, which the plain one does not."""
    sweep.cache_clear()
    beta.cache_clear()
    scenario = Scenario(BIDDERS, CTR, attention=parse_attention(FIGURES[figure]))
    curves = revenue_curves(scenario, seed=seed, **size)
    return np.array([curves.revenues.of(name) for name in PAPERS]).T


def compare(figure: int) -> str:
    exact = our_figure(figure, SEEDS, auctions=2**22)
    start = time.process_time()
    errors = np.array([our_figure(figure, seed) for seed in range(SEEDS)]) / exact - 1
    ours = (time.process_time() - start) / SEEDS
    error = np.sqrt(np.mean(errors**2))
    rng, points = np.random.default_rng(0), [(rho, alpha) for alpha in ALPHAS for rho in RHOS]
    pilots = np.array([plain_point(figure, *point, BLOCK, rng) for point in points])
    auctions = round(np.mean(pilots.var(axis=2) / exact**2) / error**2)
    start = time.process_time()
    sample = np.array([plain_mean(figure, *point, auctions, rng) for point in points[::EVERY]])
    plain = (time.process_time() - start) * EVERY
    plain_errors = sample / exact[::EVERY] - 1
    return (
        f"| Figure {figure} | {ours * 1000:.0f} ms | {error:.2%}, {abs(errors).max():.2%} | {plain:.1f} s "
        f"| {np.sqrt(np.mean(plain_errors**2)):.2%}, {abs(plain_errors).max():.2%} | {auctions:,} "
        f"| {plain / ours:.0f}x |"
    )


def peak_memory(auctions: int) -> str:
    tracemalloc.start()
    simulate(Scenario(BIDDERS, CTR, 0.5, 0.5), auctions)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"| {auctions:,} | {peak / 2**20:.1f} MB |"


def main() -> None:
    print(
        "| 21 rho x 3 alpha x 3 schemes | Heedlab | error: RMS, worst | plain NumPy | error: RMS, worst "
        "| its auctions a point | ratio |\n|---|---|---|---|---|---|---|"
    )
    for figure in FIGURES:
        print(compare(figure), flush=True)
    print(f"\nCPU time. The plain figure's is {EVERY} times that of one point in {EVERY}.")
    print("\n| auctions | peak memory |\n|---|---|")
    for auctions in (10**5, 10**6, 4 * 10**6):
        print(peak_memory(auctions), flush=True)


if __name__ == "__main__":
    main()
