"""Table 2 as a plain pandas loop over recordings: the peer for speed, and a second opinion for the tests.

It borrows Heedlab's polling and its counts of clicks and hovers, which makes it faster than it would be.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial.distance import cdist, pdist
from scipy.stats import wasserstein_distance

from core.attention.models.family import Example
from core.attention.representations.aggregates import AGGREGATES, PAIRWISE_POSITIONS, WINDOWS
from core.attention.representations.features import NAMES, NEAR_PX
from core.attention.representations.interactions import INTERACTIONS, interactions
from core.recordings.measures import main_boxes
from core.recordings.polling import poll
from core.recordings.timeline import timeline


def plain_features(examples: Sequence[Example]) -> pd.DataFrame:
    rows = []
    for example in examples:
        recording = example.recording
        path, line = poll(recording), timeline(recording)
        at = line.rows_at(path.t)
        frame = pd.DataFrame({"x": path.xy[:, 0], "y": path.xy[:, 1], "time": path.t / 1000})
        width, height = line.viewport[at].T
        frame["normalised_x"] = (frame.x - line.scroll[at, 0]) / width
        frame["normalised_y"] = (frame.y - line.scroll[at, 1]) / height
        dx, dy = frame.x.diff(), frame.y.diff()
        frame["step"] = np.hypot(dx, dy)
        frame["step_duration"] = pd.Series(path.t).diff().clip(lower=1) / 1000
        frame["speed"] = frame.step / frame.step_duration
        frame["normalised_speed"] = np.hypot(dx / width, dy / height) / frame.step_duration
        frame["angle"] = np.arctan2(dy, dx)
        frame["acceleration"] = frame.speed.diff() / frame.step_duration
        frame["normalised_acceleration"] = frame.normalised_speed.diff() / frame.step_duration
        shared = _aggregates(frame) | {
            "viewport_width": recording.viewport[0],
            "viewport_height": recording.viewport[1],
            "positions": len(frame),
            "unique_positions": len(frame.drop_duplicates(["x", "y"])),
            "unique_normalised_positions": len(
                (frame[["normalised_x", "normalised_y"]] * 100 // 1).drop_duplicates()
            ),
        }
        counted, boxes = interactions(recording, line), main_boxes(recording).astype(float)
        for slot in example.slots:
            rows.append(
                shared | _of_slot(frame, *boxes[slot]) | dict(zip(INTERACTIONS, counted[slot], strict=True))
            )
    return pd.DataFrame(rows)[list(NAMES)]


def _of_slot(frame: pd.DataFrame, left: float, top: float, right: float, bottom: float) -> dict[str, float]:
    marks = {
        "centre": ((left + right) / 2, (top + bottom) / 2),
        "top_left": (left, top),
        "top_right": (right, top),
        "bottom_left": (left, bottom),
        "bottom_right": (right, bottom),
    }
    xy = frame[["x", "y"]]
    to_marks = cdist(xy, list(marks.values()))
    signals = pd.DataFrame(to_marks, columns=[f"{name}_distance" for name in marks])
    signals["distance"] = np.sqrt((xy.x - xy.x.clip(left, right)) ** 2 + (xy.y - xy.y.clip(top, bottom)) ** 2)
    inside, near, gain = signals.distance == 0, signals.distance <= NEAR_PX, signals.centre_distance.diff()
    signals["inside"] = inside.astype(float)
    cursor = xy.mean().to_numpy(), xy.cov(ddof=0).to_numpy() + np.eye(2)
    box = np.array(marks["centre"]), np.diag([(right - left) ** 2 / 12 + 1, (bottom - top) ** 2 / 12 + 1])
    even = (np.arange(len(xy)) + 0.5) / len(xy)
    early = xy.index < PAIRWISE_POSITIONS
    return _aggregates(signals) | {
        "moves_towards": (gain < 0).sum(),
        "moves_away": (gain > 0).sum(),
        "near_moves_towards": (gain[near] < 0).sum(),
        "near_moves_away": (gain[near] > 0).sum(),
        "near_positions": near.sum(),
        "travel_px": frame.step.sum(),
        "travel_inside_px": frame.step[inside].sum(),
        "travel_outside_px": frame.step[~inside].sum(),
        "intra_distance_inside_px": pdist(xy[inside & early]).sum(),
        "intra_distance_outside_px": pdist(xy[~inside & early]).sum(),
        "kl_divergence": _divergence(*cursor, *box),
        "symmetric_kl_divergence": _divergence(*cursor, *box) + _divergence(*box, *cursor),
        "earth_movers_px": wasserstein_distance(xy.x, left + even * (right - left))
        + wasserstein_distance(xy.y, top + even * (bottom - top)),
        "hausdorff_px": max(to_marks.min(axis=0).max(), to_marks.min(axis=1).max()),
    }


def _divergence(mean: np.ndarray, spread: np.ndarray, other_mean: np.ndarray, other: np.ndarray) -> float:
    inverse, gap = np.linalg.inv(other), other_mean - mean
    ratio = np.linalg.det(other) / np.linalg.det(spread)
    return (np.trace(inverse @ spread) + gap @ inverse @ gap - 2 + np.log(ratio)) / 2


def _aggregates(signals: pd.DataFrame) -> dict[str, float]:
    return {
        f"{name}.{function}": value
        for name in signals
        for function, value in zip(AGGREGATES, plain_aggregate(signals[name].dropna()), strict=True)
    }


def plain_aggregate(signal: pd.Series) -> list[float]:
    if signal.empty:
        return [0.0] * len(AGGREGATES)
    values, low, high, variance = signal.to_numpy(), signal.min(), signal.max(), signal.var(ddof=0)
    found = [low, high, signal.sum(), signal.mean(), signal.median()]
    found += [variance, variance**0.5, variance * len(signal)]
    found.append(_bits(np.floor((signal - low) / (high - low or 1) * 10).clip(upper=9).value_counts()))
    plain, weighted = [0.0] * len(WINDOWS), [0.0] * len(WINDOWS)
    for index, width in enumerate(width for width in WINDOWS if width <= len(values)):
        windows = sliding_window_view(values, width)
        patterns = pd.Series(windows.argsort(axis=1, kind="stable") @ width ** np.arange(width))
        plain[index] = _bits(patterns.value_counts())
        weighted[index] = _bits(pd.Series((windows - windows[:, :1]).var(axis=1)).groupby(patterns).sum())
    early = values[:PAIRWISE_POSITIONS]
    phi = {width: _phi(early, width) for width in range(2, min(WINDOWS[-1] + 1, len(early)) + 1)}
    approximate = [phi[width] - phi[width + 1] if width + 1 in phi else 0.0 for width in WINDOWS]
    power = pd.Series(np.abs(np.fft.rfft(values - values[0])) ** 2, np.fft.rfftfreq(len(values))).iloc[1:]
    power = (power / power.sum()).round(9)
    strongest = list(power[power > 0].sort_values(ascending=False, kind="stable").index[:5])
    return found + plain + weighted + approximate + strongest + [0.0] * (5 - len(strongest))


def _bits(counts: pd.Series) -> float:
    shares = counts.to_numpy()[counts.to_numpy() > 0] / counts.sum()
    return -(shares * np.log2(shares)).sum()


def _phi(values: np.ndarray, width: int) -> float:
    windows = sliding_window_view(values, width)
    return np.log((cdist(windows, windows, "chebyshev") <= 0.2 * values.std()).mean(axis=1)).mean()
