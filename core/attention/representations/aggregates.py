"""The aggregate functions of Table 2 in the pay-per-attention paper, over many signals at once."""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil, factorial

import numpy as np

WINDOWS = (2, 3, 4, 5)  # how many neighbouring values the permutation and approximate entropies look at
FREQUENCIES = 5  # how many of the strongest are kept
BINS = 10  # of Shannon's entropy, between a signal's least and greatest value
TOLERANCE = 0.2  # of approximate entropy, in standard deviations
# Whatever compares every position with every other reads only this many: a minute of unbroken movement.
PAIRWISE_POSITIONS = 400
_WORD_BITS = 64
_POWER_DECIMALS = 9  # frequencies whose shares of the power agree to this many decimals are equally strong
_BLOCK = 1_000_000  # comparisons made at once, which keeps them in the processor's cache

AGGREGATES = (
    *("min", "max", "sum", "mean", "median", "variance", "sd", "sst", "shannon_entropy"),
    *(f"permutation_entropy_{window}" for window in WINDOWS),
    *(f"weighted_permutation_entropy_{window}" for window in WINDOWS),
    *(f"approximate_entropy_{window}" for window in WINDOWS),
    *(f"frequency_{rank + 1}" for rank in range(FREQUENCIES)),
)


def aggregate_each(groups: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Apply `aggregate` to each array. Arrays of one length are done together, which is faster."""
    by_length = defaultdict(list)
    for index, group in enumerate(groups):
        by_length[group.shape[1]].append(index)
    results = {}
    for indexes in by_length.values():
        values, at = aggregate(np.concatenate([groups[index] for index in indexes])), 0
        for index in indexes:
            results[index] = values[at : at + len(groups[index])]
            at += len(groups[index])
    return [results[index] for index in range(len(groups))]


def aggregate(signals: np.ndarray) -> np.ndarray:
    """Sum up each row of `signals` in the numbers of AGGREGATES. One that it is too short for is 0."""
    count, length = signals.shape
    if not count or not length:
        return np.zeros((count, len(AGGREGATES)))
    ordered = np.sort(signals, axis=1)
    low, high = ordered[:, 0], ordered[:, -1]
    median = (ordered[:, length // 2] + ordered[:, (length - 1) // 2]) / 2
    total = signals.sum(axis=1)
    centred = (signals - total[:, None] / length) * (high > low)[:, None]
    sst = np.einsum("ij,ij->i", centred, centred)
    bins = (signals - low[:, None]) / np.where(high > low, high - low, 1)[:, None] * BINS
    return np.column_stack(
        [
            *(low, high, total, total / length, median, sst / length, np.sqrt(sst / length), sst),
            _entropy(np.minimum(bins.astype(np.intp), BINS - 1), BINS),
            _permutation_entropies(signals),
            _approximate_entropies(signals[:, :PAIRWISE_POSITIONS]),
            _strongest_frequencies(centred),
        ]
    )


def _entropy(symbols: np.ndarray, kinds: int, weights: np.ndarray | None = None) -> np.ndarray:
    """Shannon's entropy of each row of symbols, in bits."""
    cells = (symbols + kinds * np.arange(len(symbols))[:, None]).ravel()
    counts = np.bincount(cells, None if weights is None else weights.ravel())
    seen = np.flatnonzero(counts > 0)
    row, counts = seen // kinds, counts[seen]
    shares = counts / np.bincount(row, counts)[row]
    return np.bincount(row, -shares * np.log2(shares), len(symbols))


def _permutation_entropies(signals: np.ndarray) -> np.ndarray:
    """The entropy of the order in which neighbours rank: Bandt and Pompe's, then Fadlallah's weighted one."""
    entropies = np.zeros((len(signals), 2, len(WINDOWS)))
    pattern, squares = np.zeros(signals.shape, np.intp), np.zeros(signals.shape)
    for column, window in enumerate(WINDOWS[: signals.shape[1] - 1]):
        # A window's pattern is that of the shorter window, and the rank of the value that it gains.
        last = signals[:, window - 1 :]
        pattern, squares = pattern[:, :-1] * window, squares[:, :-1].copy()
        for offset in range(window - 1):
            rise = last - signals[:, offset : offset + last.shape[1]]
            pattern += rise < 0
            squares += rise * rise  # summed over pairs, this is in proportion to the variance
        entropies[:, 0, column] = _entropy(pattern, factorial(window))
        entropies[:, 1, column] = _entropy(pattern, factorial(window), squares)
    return entropies.reshape(len(signals), -1)


def _approximate_entropies(signals: np.ndarray) -> np.ndarray:
    """Pincus's ApEn: how much rarer the matches of a window become as it grows by one, in nats."""
    count, length = signals.shape
    entropies = np.zeros((count, len(WINDOWS)))
    widest = min(WINDOWS[-1] + 1, length)
    if widest < 3:
        return entropies
    reach = TOLERANCE * signals.std(axis=1, keepdims=True)
    upper, lower = signals + reach, signals - reach
    phi = np.empty((count, widest - 1))
    step = max(1, _BLOCK // length**2)
    for at in range(0, count, step):
        rows = slice(at, at + step)
        # One bit for each pair of positions, so that a machine word compares 64 pairs of windows.
        close = np.zeros((len(signals[rows]), length, ceil(length / _WORD_BITS) * _WORD_BITS), bool)
        others = signals[rows, None]
        np.logical_and(others <= upper[rows, :, None], others >= lower[rows, :, None], close[..., :length])
        matches = np.moveaxis(np.packbits(close, axis=2, bitorder="little").view("<u8"), 2, 0).copy()
        for window in range(2, widest + 1):
            # Two windows match if they did when one shorter, and so do the two that begin one position on.
            following = matches[..., 1:] >> 1
            following[:-1] |= matches[1:, :, 1:] << (_WORD_BITS - 1)
            matches = matches[..., :-1] & following
            found = np.bitwise_count(matches).sum(axis=0)
            phi[rows, window - 2] = np.log(found / found.shape[1]).mean(axis=1)
    entropies[:, : widest - 2] = phi[:, :-1] - phi[:, 1:]
    return entropies


def _strongest_frequencies(centred: np.ndarray) -> np.ndarray:
    """Each signal's strongest frequencies, in cycles a position. Of equal ones, the slowest is first."""
    frequencies = np.zeros((len(centred), FREQUENCIES))
    spectrum = np.fft.rfft(centred)[:, 1:]
    power = spectrum.real**2 + spectrum.imag**2
    share = np.round(
        power / np.maximum(power.sum(axis=1, keepdims=True), np.finfo(float).tiny), _POWER_DECIMALS
    )
    best = np.argsort(-share, axis=1, kind="stable")[:, :FREQUENCIES]
    frequencies[:, : best.shape[1]] = (best + 1) / centred.shape[1] * (np.take_along_axis(share, best, 1) > 0)
    return frequencies
