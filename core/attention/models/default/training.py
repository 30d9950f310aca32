"""Fitting the two ensembles: one that reads every feature, and one that reads exposure alone."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from core.attention.models.default.features import ALL_ROWS, EXPOSURE_ROWS
from core.attention.models.default.lessons import Lesson, joined, lessons_of
from core.attention.models.default.network import (
    FLOOR_S,
    AdamW,
    Network,
    backward,
    new_network,
    shares_from,
    summed,
)
from core.attention.models.family import Example, Labelled, Run, Settings
from core.base.errors import HeedlabError
from core.recordings.labels.eye import EYE

RECORDINGS_PER_UPDATE = 4
PARTS = 5  # each member leaves out one of this many parts of the participants, and is calibrated on them
SAMPLE_RECORDINGS = 60  # they set the features' range and scale
WARM_UP_UPDATES = 20
REPORT_EVERY_UPDATES = 20
NOISE_COLUMNS = 2**14  # how many pairs' worth of noise is drawn, once
LEAST_CHANCE = 1e-6  # keeps a logarithm finite
PAIRS_PER_LABEL = 24  # a slot's label weighs as much as this many pairs
PAIRS_PER_UPDATE = 3000  # roughly; it only scales the gradient


def is_eye_tracked(data: Labelled) -> bool:
    """Whether the labels come from the recordings' fixations, which may then teach every step."""
    by_eye = np.concatenate([EYE.labels(example.recording)[example.slots] for example in data.examples])
    return np.array_equal(by_eye, data.labels)


def left_out_by_members(examples: Sequence[Example], members: int, rng: np.random.Generator) -> np.ndarray:
    """[members, examples]: true where the member learns nothing from the example's participant."""
    people, person = np.unique([example.recording.participant for example in examples], return_inverse=True)
    part = rng.permutation(len(people)) % PARTS
    return part[person] == np.arange(members)[:, None] % PARTS


def train(
    data: Labelled, left_out: np.ndarray, settings: Settings, run: Run, rng: np.random.Generator
) -> tuple[Network, Network]:
    """The ensemble that reads the cursor, and the one that does not. Both learn from the same lessons."""
    examples, updates, tracked = data.examples, settings["updates"], settings["eye_tracked"]
    labels = np.split(data.labels, np.cumsum([len(example.slots) for example in examples]))

    def draw(chosen: np.ndarray) -> tuple[Lesson, Lesson]:
        """A lesson for each ensemble. Maps need the cursor, so the second has the slots and no tiles."""
        each = [lessons_of(examples[at], at, None if tracked else labels[at], rng) for at in chosen]
        return joined([one for lessons in each for one in lessons]), joined([lessons[0] for lessons in each])

    needed = max(updates * RECORDINGS_PER_UPDATE, SAMPLE_RECORDINGS)
    order = np.concatenate([rng.permutation(len(examples)) for _ in range(needed // len(examples) + 1)])
    sample, of_slots = draw(order[:SAMPLE_RECORDINGS])
    if not of_slots.features.size:
        raise HeedlabError(
            "Too few of the labelled slots ever came into view to fit the Heedlab model on them."
        )
    shape = settings["members"], settings["units"]
    exposure_rng = rng.spawn(1)[0]
    with_cursor = _Learner(new_network(sample.features, ALL_ROWS, *shape, rng), settings, rng)
    exposure = _Learner(
        new_network(of_slots.features, EXPOSURE_ROWS, *shape, exposure_rng), settings, exposure_rng
    )
    losses = []
    for done in range(1, updates + 1):
        lesson, of_slots = draw(order[(done - 1) * RECORDINGS_PER_UPDATE : done * RECORDINGS_PER_UPDATE])
        rate = settings["rate"] * min(1, done / WARM_UP_UPDATES) * (1 - (done - 1) / updates)
        losses.append(with_cursor.learn(lesson, left_out, rate))
        exposure.learn(of_slots, left_out, rate)
        if done % REPORT_EVERY_UPDATES == 0 or done == updates:
            run.report(done / updates, {"loss": float(np.mean(losses[-REPORT_EVERY_UPDATES:]))})
    return with_cursor.network, exposure.network


class _Learner:
    """An ensemble while it is trained. Noise on its inputs keeps it from learning the recordings by heart."""

    def __init__(self, network: Network, settings: Settings, rng: np.random.Generator) -> None:
        self.network, self._rng, self._tracked = network, rng, settings["eye_tracked"]
        self._optimiser = AdamW(network, settings["decay"])
        # Fresh noise would take as long to draw as the rest of an update, so each takes a stretch of this.
        self._noise = rng.standard_normal((len(network.rows), NOISE_COLUMNS), np.float32) * settings["noise"]

    def learn(self, lesson: Lesson, left_out: np.ndarray, rate: float) -> float:
        """Make one update, and return the loss before it."""
        inputs, stretch = self.network.standardised(lesson.features), NOISE_COLUMNS // 2
        for first in range(0, inputs.shape[1], stretch):
            part, start = inputs[:, first : first + stretch], self._rng.integers(stretch)
            part += self._noise[:, start : start + part.shape[1]]
        loss, slopes = gradients(self.network, lesson, inputs, ~left_out[:, lesson.source], self._tracked)
        self._optimiser.update(slopes, rate)
        return loss


def gradients(
    network: Network, lesson: Lesson, inputs: np.ndarray, used: np.ndarray, tracked: bool
) -> tuple[float, list[np.ndarray]]:
    """The loss, and its gradient for each of `network.parameters`.

    The loss is the cross-entropy of each slot's label and, if `tracked`, of each pair's fixated share.
    `used` is [members, boxes], and says what each member may learn from.
    """
    layers = network.layers(inputs)
    shares = shares_from(layers, lesson.features)
    seconds = summed(shares * lesson.seconds, lesson.box, len(lesson.noticed)) + FLOOR_S
    slope, intercept = network.head
    p, noticed = expit(slope * np.log(seconds) + intercept), np.nan_to_num(lesson.noticed)
    per_label = (used & ~np.isnan(lesson.noticed)) * np.float32(PAIRS_PER_LABEL / PAIRS_PER_UPDATE)
    per_pair = (used * np.float32(tracked / PAIRS_PER_UPDATE))[:, lesson.box]

    errors = (p - noticed) * per_label
    slopes = (errors * slope / seconds)[:, lesson.box] * lesson.seconds * shares * (1 - shares)
    slopes += (shares - lesson.looked) * per_pair
    head = np.array([errors * np.log(seconds), errors]).sum(axis=2, keepdims=True)
    loss = _cross_entropy(noticed, p, per_label) + _cross_entropy(lesson.looked, shares, per_pair)
    return loss / len(p), [*backward(network, layers, slopes), head]


def _cross_entropy(truth: np.ndarray, p: np.ndarray, weights: np.ndarray) -> float:
    p = p.clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
    return -float(np.sum(weights * (truth * np.log(p) + (1 - truth) * np.log(1 - p))))
