"""An ensemble of small networks that give the share of a step spent looking at a box.

NumPy runs and differentiates it, so that fitting needs no PyTorch. Arrays are [members, units, pairs].
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import expit

FLOOR_S = 0.02  # keeps the log finite for a slot that was never in view


@dataclass(frozen=True, eq=False)
class Network:
    low: np.ndarray  # [features, 1]; inputs are held to the range met in training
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
        return (features.clip(self.low, self.high) - self.mean) / self.scale

    def layers(self, inputs: np.ndarray) -> list[np.ndarray]:
        """The inputs, each hidden layer, and the log-odds."""
        found = [inputs]
        for weights, biases in zip(self.weights, self.biases, strict=True):
            sums = weights @ found[-1]
            sums += biases
            found.append(sums if weights is self.weights[-1] else np.maximum(sums, 0, out=sums))
        return found

    def shares(self, features: np.ndarray) -> np.ndarray:
        """[members, pairs]"""
        return expit(self.layers(self.standardised(features))[-1][:, 0] + features[0])


def new_network(sample: np.ndarray, members: int, units: list[int], rng: np.random.Generator) -> Network:
    """An untrained network for features like those in `sample`."""
    sizes = list(pairwise([len(sample), *units, 1]))
    weights = [rng.standard_normal((members, b, a), np.float32) / (2 * a) ** 0.5 for a, b in sizes]
    biases = [np.zeros((members, b, 1), np.float32) for _, b in sizes]
    head = np.array([[[1.7]] * members, [[0.6]] * members], np.float32)
    low, high, mean, spread = (of(sample, axis=1, keepdims=True) for of in (np.min, np.max, np.mean, np.std))
    return Network(low, high, mean, np.maximum(spread, 0.02), weights, biases, head)


def summed(values: np.ndarray, slot: np.ndarray, slots: int) -> np.ndarray:
    """[members, pairs] to [members, slots]."""
    return np.array([np.bincount(slot, row, slots) for row in values], np.float32)


def backward(network: Network, layers: list[np.ndarray], slopes: np.ndarray) -> list[np.ndarray]:
    """A loss's gradient for the weights and then the biases, from its slopes in the log-odds."""
    for_weights, for_biases = [], []
    slopes = slopes[:, None]
    for weights, inputs in zip(network.weights[::-1], layers[-2::-1], strict=True):
        for_weights.append(slopes @ inputs.swapaxes(-1, -2))
        for_biases.append(slopes.sum(axis=2, keepdims=True))
        if inputs is not layers[0]:
            back = weights.swapaxes(1, 2)
            slopes = back * slopes if back.shape[2] == 1 else back @ slopes
            slopes *= inputs > 0
    return for_weights[::-1] + for_biases[::-1]


class AdamW:
    """Loshchilov and Hutter (2019). Only the weights decay."""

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
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            values -= rate * mean / (np.sqrt(square / (1 - 0.99**self._count)) + 1e-8)
