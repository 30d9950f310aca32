"""The papers' significance tests: an omnibus test and then, if it is significant, corrected pairs."""

from itertools import combinations

import msgspec
import numpy as np
import pandas as pd

from core.base.statistics import ALPHA, holm

MIN_BLOCKS = 5


class Finding(msgspec.Struct, frozen=True):
    """The outcome of one significance test."""

    question: str
    test: str
    between: str
    n: int
    statistic: float
    p: float  # of a pair: after Holm's correction
    effect: float  # Kendall's W, rank-biserial r (above 0 if the first is higher), or phi
    group: str = ""  # of slots; empty for a test across groups


def friedman_wilcoxon(question: str, blocks: pd.DataFrame) -> list[Finding]:
    """Do the columns differ? Rows with a gap are left out. Arapakis and Leiva (2020), section 6.

    Two columns go straight to Wilcoxon's test.
    """
    from scipy import stats

    blocks = blocks.dropna(axis=1, how="all").dropna()
    (n, k), values = blocks.shape, blocks.to_numpy(float)
    if n < MIN_BLOCKS or k < 2 or not np.ptp(values, axis=1).any():
        return []
    found = []
    if k > 2:
        statistic, p = map(float, stats.friedmanchisquare(*values.T))
        found.append(Finding(question, "Friedman", f"all {k}", n, statistic, p, statistic / (n * (k - 1))))
        if p >= ALPHA:
            return found
    pairs = []
    for a, b in combinations(blocks, 2):
        gaps = (blocks[a] - blocks[b]).to_numpy(float)
        gaps = gaps[gaps != 0]
        statistic, p, effect = 0.0, 1.0, 0.0
        if len(gaps):
            ranks = stats.rankdata(np.abs(gaps))
            tied = len(np.unique(ranks)) < len(ranks)  # SciPy would then permute, for seconds a pair
            statistic, p = map(float, stats.wilcoxon(gaps, method="asymptotic" if tied else "auto"))
            effect = float(ranks @ np.sign(gaps) / ranks.sum())
        pairs.append(Finding(question, "Wilcoxon", f"{a} and {b}", n, statistic, p, effect))
    return found + _corrected(pairs)


def chi_squared(question: str, shares: dict[str, tuple[float, int]]) -> list[Finding]:
    """Do the proportions differ? Each is a share and its count. Pairs get Yates's correction.

    Arapakis, Penta, Joho and Leiva (2020), section 5.5.
    """
    from scipy import stats

    def test(names: tuple[str, ...]) -> Finding:
        share, count = np.array([shares[name] for name in names]).T
        table = np.stack([share * count, (1 - share) * count])
        statistic, p = (
            map(float, stats.chi2_contingency(table)[:2]) if table.sum(axis=1).all() else (0.0, 1.0)
        )
        between, n = " and ".join(names) if len(names) == 2 else f"all {len(names)}", int(count.sum())
        return Finding(question, "Chi-squared", between, n, statistic, p, (statistic / n) ** 0.5)

    if len(shares) < 2:
        return []
    omnibus = test(tuple(shares))
    if len(shares) == 2 or omnibus.p >= ALPHA:
        return [omnibus]
    return [omnibus, *_corrected([test(pair) for pair in combinations(shares, 2)])]


def _corrected(pairs: list[Finding]) -> list[Finding]:
    corrected = holm(np.array([pair.p for pair in pairs]))
    return [msgspec.structs.replace(pair, p=float(p)) for pair, p in zip(pairs, corrected, strict=True)]
