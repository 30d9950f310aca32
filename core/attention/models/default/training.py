"""Fitting the ensemble. Each member leaves out some participants, on whom it is then calibrated."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from core.attention.models.default.features import slot_pairs
from core.attention.models.default.lessons import Lesson, joined, lessons_of
from core.attention.models.default.network import FLOOR_S, AdamW, Network, backward, new_network, summed
from core.attention.models.family import Example, Labelled, Run, Settings
from core.base.errors import HeedlabError
from core.recordings.labels.eye import eye_labels

AT_ONCE = 4  # recordings in an update
PARTS = 5  # a member leaves out one of these parts of the participants
SAMPLE = 60  # recordings that set the features' range and scale
WARM_UP = 20
NOISE_COLUMNS = 2**14
STEPS_PER_LABEL = 24  # a slot's label weighs as much as this many pairs
PAIRS_PER_UPDATE = 3000  # about; it only scales the gradient


def is_eye_tracked(data: Labelled) -> bool:
    """Whether the labels come from the recordings' fixations, which may then teach every step."""
    by_eye = np.concatenate([eye_labels(example.recording)[example.slots] for example in data.examples])
    return np.array_equal(by_eye, data.labels)


def train(data: Labelled, settings: Settings, run: Run, tracked: bool) -> tuple[Network, float, float]:
    """The network, and the slope and intercept from the log of its seconds to the log-odds of a label."""
    rng, examples = np.random.default_rng(run.seed), data.examples
    members, updates = settings["members"], settings["updates"]
    labels = np.split(data.labels, np.cumsum([len(example.slots) for example in examples]))
    people, person = np.unique([example.recording.participant for example in examples], return_inverse=True)
    left_out = (rng.permutation(len(people)) % PARTS)[person] == np.arange(members)[:, None] % PARTS

    def draw(chosen: np.ndarray) -> Lesson:
        each = (lessons_of(examples[at], at, None if tracked else labels[at], rng) for at in chosen)
        return joined([lesson for lessons in each for lesson in lessons])

    needed = max(updates * AT_ONCE, SAMPLE)
    order = np.concatenate([rng.permutation(len(examples)) for _ in range(needed // len(examples) + 1)])
    sample = draw(order[:SAMPLE]).features
    if not sample.size:
        raise HeedlabError(
            "Too few of the labelled slots ever came into view to fit the Heedlab model on them."
        )
    network = new_network(sample, members, settings["units"], rng)
    optimiser = AdamW(network, settings["decay"])
    # Drawing fresh noise would take as long as the rest of an update.
    noise = rng.standard_normal((len(network.mean), NOISE_COLUMNS), np.float32) * settings["noise"]
    losses = []
    for update in range(updates):
        lesson = draw(order[update * AT_ONCE : (update + 1) * AT_ONCE])
        inputs = network.standardised(lesson.features)
        for at in range(0, inputs.shape[1], NOISE_COLUMNS // 2):
            part = inputs[:, at : at + NOISE_COLUMNS // 2]
            part += noise[:, rng.integers(NOISE_COLUMNS // 2) :][:, : part.shape[1]]
        loss, slopes = gradients(network, lesson, inputs, ~left_out[:, lesson.source], tracked)
        optimiser.update(slopes, settings["rate"] * min(1, (update + 1) / WARM_UP) * (1 - update / updates))
        losses.append(loss)
        if len(losses) % 20 == 0 or len(losses) == updates:
            run.report(len(losses) / updates, {"loss": float(np.mean(losses[-20:]))})
    return network, *_calibrate(network, examples, data.labels, left_out)


def gradients(
    network: Network, lesson: Lesson, inputs: np.ndarray, used: np.ndarray, tracked: bool
) -> tuple[float, list[np.ndarray]]:
    """Cross-entropy of each slot's label and, if `tracked`, of each pair's fixated share.

    `used` is [members, boxes]: what each member may learn from. The gradients follow `network.parameters`.
    """
    layers = network.layers(inputs)
    shares = expit(layers[-1][:, 0] + lesson.features[0])
    seconds = summed(shares * lesson.seconds, lesson.box, len(lesson.noticed)) + FLOOR_S
    slope, intercept = network.head
    p, noticed = expit(slope * np.log(seconds) + intercept), np.nan_to_num(lesson.noticed)
    per_label = (used & ~np.isnan(lesson.noticed)) * np.float32(STEPS_PER_LABEL / PAIRS_PER_UPDATE)
    per_pair = (used * np.float32(tracked / PAIRS_PER_UPDATE))[:, lesson.box]

    errors = (p - noticed) * per_label
    slopes = (errors * slope / seconds)[:, lesson.box] * lesson.seconds * shares * (1 - shares)
    slopes += (shares - lesson.looked) * per_pair
    head = np.array([errors * np.log(seconds), errors]).sum(axis=2, keepdims=True)
    loss = _entropy(noticed, p, per_label) + _entropy(lesson.looked, shares, per_pair)
    return loss / len(p), [*backward(network, layers, slopes), head]


def _entropy(truth: np.ndarray, p: np.ndarray, weights: np.ndarray) -> float:
    p = p.clip(1e-6, 1 - 1e-6)
    return -float(np.sum(weights * (truth * np.log(p) + (1 - truth) * np.log(1 - p))))


def _calibrate(
    network: Network, examples: Sequence[Example], labels: np.ndarray, left_out: np.ndarray
) -> tuple[float, float]:
    """Platt scaling, of each recording's seconds by the members that never saw its participant."""
    seconds = []
    for example, unseen in zip(examples, left_out.T, strict=True):
        pairs = slot_pairs(example)
        each = summed(network.shares(pairs.features), pairs.box, pairs.boxes) * pairs.seconds
        seconds.append(each[unseen if unseen.any() else ~unseen].mean(axis=0))
    logs = np.log(np.concatenate(seconds) + FLOOR_S)
    fitted = LogisticRegression(C=100).fit(logs[:, None], labels)
    if fitted.coef_[0, 0] <= 0:  # the cursor says nothing of these labels: give their base rate
        return 0.0, float(logit(labels.mean()))
    return float(fitted.coef_[0, 0]), float(fitted.intercept_[0])
