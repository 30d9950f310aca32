"""Turning an ensemble's seconds into a chance of being noticed, and correcting them for each ad format.

Both are fitted on what each member says of the participants that it left out.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from core.attention.models.default.network import FLOOR_S, Network, summed
from core.attention.models.default.pairs import FORMATS, slot_pairs
from core.attention.models.family import Example, Feeds, Labelled
from core.recordings.labels.eye import fixation_seconds

PRIOR_S = 10  # added to both sides of a format's ratio, so that a few slots cannot move it far
CURVE_FREEDOM = 100  # scikit-learn's C. It is high, so that the curve's slope is hardly held back


@dataclass(frozen=True, eq=False)
class Calibrated:
    """An ensemble, with what turns its seconds into estimates."""

    network: Network
    slope: float  # with the intercept, from the log of a slot's seconds to the log-odds that it was noticed
    intercept: float
    format_factors: np.ndarray  # by the numbers in FORMATS. They correct the seconds, and not the chance

    def p_noticed(self, feeds: Feeds) -> np.ndarray:
        looked = self.network.shares(feeds["features"]) * feeds["seconds"]
        seconds = summed(looked, feeds["slot"], len(feeds["zeros"])).mean(axis=0)
        return expit(self.slope * np.log(seconds + FLOOR_S) + self.intercept)


def calibrate(network: Network, data: Labelled, left_out: np.ndarray, tracked: bool) -> Calibrated:
    """Fit the curve from seconds to the labels and, if the eyes were `tracked`, a factor for each format.

    `left_out` is [members, examples], and says which examples each member did not learn from.
    """
    seconds, formats = _unseen_seconds(network, data.examples, left_out)
    factors = np.ones(len(FORMATS) + 1)
    if tracked:
        fixated = np.concatenate([fixation_seconds(one.recording)[one.slots] for one in data.examples])
        for number in FORMATS.values():
            rows = formats == number
            factors[number] = (fixated[rows].sum() + PRIOR_S) / (seconds[rows].sum() + PRIOR_S)

    curve = LogisticRegression(C=CURVE_FREEDOM).fit(np.log(seconds + FLOOR_S)[:, None], data.labels)
    slope, intercept = float(curve.coef_[0, 0]), float(curve.intercept_[0])
    if slope <= 0:  # the recordings say nothing of these labels, so every slot gets their base rate
        slope, intercept = 0.0, float(logit(data.labels.mean()))
    return Calibrated(network, slope, intercept, factors)


def _unseen_seconds(
    network: Network, examples: Sequence[Example], left_out: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each slot's seconds, by the members that never saw its participant if there are any, and its format."""
    seconds, formats = [], []
    for example, unseen in zip(examples, left_out.T, strict=True):
        pairs = slot_pairs(example)
        by_member = summed(network.shares(pairs.features) * pairs.seconds, pairs.box, pairs.boxes)
        seconds.append((by_member[unseen] if unseen.any() else by_member).mean(axis=0))
        formats.append(pairs.formats)
    return np.concatenate(seconds), np.concatenate(formats)
