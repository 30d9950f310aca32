"""An ensemble of small networks that each give the share of a step spent looking at a box.

NumPy runs and differentiates it, so that fitting needs no PyTorch. Arrays are [members, units, pairs].
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import expit

from core.attention.models.default.features import AREA_ROW

FLOOR_S = 0.02  # added to a slot's seconds, so that their log is finite even if it was never in view
MIN_SCALE = 0.02  # a feature that hardly varied in training is not magnified more than this allows
FIRST_SLOPE, FIRST_INTERCEPT = 1.7, 0.6  # where `Network.head` starts


@dataclass(frozen=True, eq=False)
class Network:
    """All the members of one ensemble, with the ranges and scales of their inputs."""

    rows: np.ndarray  # the rows of the features that it reads
    low: np.ndarray  # [rows, 1]; inputs are held to the range met in training
    high: np.ndarray
    mean: np.ndarray
    scale: np.ndarray
    weights: list[np.ndarray]  # for each layer, [members, outputs, inputs]
    biases: list[np.ndarray]  # [members, outputs, 1]
    head: np.ndarray  # [2, members, 1]: slope and intercept from log seconds to log-odds, while training

    @property
    def parameters(self) -> list[np.ndarray]:
        return [*self.weights, *self.biases, self.head]

    def standardised(self, features: np.ndarray) -> np.ndarray:
        """The rows that it reads, scaled as in training."""
        inputs = features.take(self.rows, axis=0)
        np.minimum(np.maximum(inputs, self.low, out=inputs), self.high, out=inputs)
        inputs -= self.mean
        inputs /= self.scale
        return inputs

    def layers(self, inputs: np.ndarray) -> list[np.ndarray]:
        """The inputs, then each hidden layer's values, then the last layer's."""
        found = [inputs]
        for weights, biases in zip(self.weights, self.biases, strict=True):
            sums = weights @ found[-1]
            sums += biases
            found.append(sums if weights is self.weights[-1] else np.maximum(sums, 0, out=sums))
        return found

    def shares(self, features: np.ndarray) -> np.ndarray:
        """[members, pairs]: the share of each pair's step that each member says was spent on its box."""
        return shares_from(self.layers(self.standardised(features)), features)


def shares_from(layers: list[np.ndarray], features: np.ndarray) -> np.ndarray:
    """The last layer gives the log-odds of a look for each unit of area, so the log of the area is added."""
    return expit(layers[-1][:, 0] + features[AREA_ROW])


def new_network(
    sample: np.ndarray, rows: np.ndarray, members: int, units: list[int], rng: np.random.Generator
) -> Network:
    """An untrained network that reads these rows of features like those in `sample`."""
    weights, biases = [], []
    for inputs, outputs in pairwise([len(rows), *units, 1]):
        weights.append(rng.standard_normal((members, outputs, inputs), np.float32) / (2 * inputs) ** 0.5)
        biases.append(np.zeros((members, outputs, 1), np.float32))
    sample = sample[rows]
    return Network(
        rows=rows,
        low=sample.min(axis=1, keepdims=True),
        high=sample.max(axis=1, keepdims=True),
        mean=sample.mean(axis=1, keepdims=True),
        scale=np.maximum(sample.std(axis=1, keepdims=True), MIN_SCALE),
        weights=weights,
        biases=biases,
        head=np.array([[[FIRST_SLOPE]] * members, [[FIRST_INTERCEPT]] * members], np.float32),
    )


def summed(values: np.ndarray, slot: np.ndarray, slots: int) -> np.ndarray:
    """Add up [members, pairs] into [members, slots]. `slot` says which slot each pair belongs to."""
    return np.array([np.bincount(slot, row, slots) for row in values], np.float32)


def backward(network: Network, layers: list[np.ndarray], slopes: np.ndarray) -> list[np.ndarray]:
    """A loss's gradient for the weights and then the biases, from its slopes in the last layer's values."""
    for_weights, for_biases = [], []
    slopes = slopes[:, None]
    for weights, inputs in zip(network.weights[::-1], layers[-2::-1], strict=True):
        for_weights.append(slopes @ inputs.swapaxes(-1, -2))
        for_biases.append(slopes.sum(axis=2, keepdims=True))
        if inputs is not layers[0]:
            back = weights.swapaxes(1, 2)
            # Over a single unit, broadcasting gives the matrix product, and sooner.
            slopes = back * slopes if back.shape[2] == 1 else back @ slopes
            slopes *= inputs > 0
    return for_weights[::-1] + for_biases[::-1]


class AdamW:
    """The optimiser of Loshchilov and Hutter (2019). Only the weights decay."""

    BETA_1, BETA_2, EPSILON = 0.9, 0.99, 1e-8

    def __init__(self, network: Network, decay: float) -> None:
        self._network, self._decay, self._count = network, decay, 0
        self._moments = [(np.zeros_like(one), np.zeros_like(one)) for one in network.parameters]

    def update(self, gradients: list[np.ndarray], rate: float) -> None:
        self._count += 1
        for weights in self._network.weights:
            weights *= 1 - rate * self._decay
        for values, gradient, (mean, square) in zip(
            self._network.parameters, gradients, self._moments, strict=True
        ):
            mean += (1 - self.BETA_1) * (gradient - mean)
            square += (1 - self.BETA_2) * (gradient * gradient - square)
            values -= rate * mean / (np.sqrt(square / (1 - self.BETA_2**self._count)) + self.EPSILON)
