"""The random forest over the features of Table 2 (pay-per-attention paper, section 5.2)."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from core.attention.models.family import Example, Family, Feeds, Fitted, Labelled, Run, Settings
from core.attention.models.settings import candidates, number
from core.attention.models.tuning import TrainingRows, tuning_pairs
from core.attention.representations.features import NAMES, features
from core.base.errors import HeedlabError

SIGNIFICANCE = 0.05  # of a correlation between two features
LEAST_NEW_LENGTH = 1e-5  # a feature of length 1 must have more than this left once the others are taken out
LEAST_RANGE = np.float32(1e-30)  # avoids dividing by 0 when a feature is scaled
OPSETS = {"": 17, "ai.onnx.ml": 3}  # ONNX's versions of the operators, by their domain


def encode(examples: Sequence[Example], settings: Settings) -> Feeds:
    """The forest's input: each slot's features from Table 2."""
    return {"features": features(examples)}


def prune(table: np.ndarray, correlation: float) -> np.ndarray:
    """The columns to keep, the earlier ones first.

    A column is dropped if it is constant, significantly and highly correlated with a kept one, or a linear
    combination of kept ones.
    """
    from scipy.special import stdtrit

    varying = np.flatnonzero(np.ptp(table, axis=0) > 0)
    unit = (table[:, varying] - table[:, varying].mean(axis=0, dtype=np.float64)).T.copy()
    unit /= np.linalg.norm(unit, axis=1, keepdims=True)
    freedom = max(len(table) - 2, 1)
    t = stdtrit(freedom, 1 - SIGNIFICANCE / 2)
    related = np.abs(unit @ unit.T) >= max(correlation, t / np.sqrt(freedom + t * t))
    kept: list[int] = []
    basis = np.empty_like(unit)
    for index, column in enumerate(unit):
        if related[index, kept].any():
            continue
        rest = column
        for _ in range(2):  # the second pass removes the first one's rounding
            rest = rest - (basis[: len(kept)] @ rest) @ basis[: len(kept)]
        if (length := np.linalg.norm(rest)) > LEAST_NEW_LENGTH:
            basis[len(kept)] = rest / length
            kept.append(index)
    return varying[kept]


def _grow(rows: TrainingRows, trees: int, share: float, epsilon: float, seed: int) -> Any:
    from sklearn.ensemble import RandomForestRegressor

    # On labels of 0 and 1 this grows a classifier's trees (variance is half the Gini impurity), and its
    # one output is the probability, even where a fold holds a single class.
    forest = RandomForestRegressor(
        trees, max_features=share, min_impurity_decrease=epsilon / 2, random_state=seed
    )
    return forest.fit(rows.inputs, rows.labels)


def _brier_scores(
    sizes: list[int], seed: int, attempt: tuple[float, float, tuple[TrainingRows, TrainingRows]]
) -> np.ndarray:
    """Score one combination of settings at each size. A smaller forest is the first trees of the largest."""
    share, epsilon, (learn, judge) = attempt
    trees = _grow(learn, max(sizes), share, epsilon, seed).estimators_
    votes = np.cumsum([tree.predict(judge.inputs, check_input=False) for tree in trees], axis=0)
    return np.array([np.mean((votes[size - 1] / size - judge.labels) ** 2) for size in sizes])


def _checked(settings: Settings) -> Settings:
    """The settings as numbers within their bounds. Those that are searched are lists."""
    return {
        "trees": candidates(settings, "trees", 1, 5000),
        "features": candidates(settings, "features", 0.001, 1.0),
        "epsilon": candidates(settings, "epsilon", 0.0, 1.0),
        "folds": number(settings, "folds", 1, 20),
        "correlation": number(settings, "correlation", 0.0, 1.0),
    }


def fit(train: Labelled, validation: Labelled | None, settings: Settings, run: Run) -> Fitted:
    """Prune, scale to [0, 1], search the grid for the lowest Brier score, and grow the winner."""
    given = _checked(settings)
    sizes, grid = given["trees"], list(product(given["features"], given["epsilon"]))

    table = features(train.examples)
    kept = prune(table, given["correlation"])
    if not len(kept):
        raise HeedlabError("The forest has nothing to learn from: every slot has the same features.")
    low, scale = table[:, kept].min(axis=0), 1 / np.maximum(np.ptp(table[:, kept], axis=0), LEAST_RANGE)

    def scaled(inputs: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray((inputs[:, kept] - low) * scale)

    rows = TrainingRows.of(scaled(table), train.labels)
    best, size = 0, 0  # indexes into `grid` and `sizes`
    if len(grid) * len(sizes) > 1:
        pairs = tuning_pairs(
            rows,
            train,
            validation,
            lambda part: TrainingRows.of(scaled(features(part.examples)), part.labels),
            given["folds"],
            run.seed,
        )
        attempts = [(*point, pair) for point in grid for pair in pairs]
        scores = []
        for found in run.map(partial(_brier_scores, sizes, run.seed), attempts):
            scores.append(found)
            run.report(len(scores) / (len(attempts) + 1), {})
        mean_scores = np.reshape(scores, (len(grid), len(pairs), len(sizes))).mean(axis=1)
        best, size = divmod(int(mean_scores.argmin()), len(sizes))
    forest = _grow(rows, sizes[size], *grid[best], run.seed)
    run.report(1, {})
    chosen = {"trees": sizes[size], "features": grid[best][0], "epsilon": grid[best][1], "kept": len(kept)}
    return Fitted(
        _export(forest, kept, low, scale),
        {**settings, "chosen": chosen},
        lambda feeds: forest.predict(scaled(feeds["features"])),
    )


def _export(forest: Any, kept: np.ndarray, low: np.ndarray, scale: np.ndarray) -> bytes:
    """The forest as a graph, with the pruning and scaling in the same float32 steps as in training."""
    from onnx import TensorProto, helper, numpy_helper
    from skl2onnx import to_onnx

    trees = to_onnx(forest, np.zeros((1, len(kept)), np.float32), target_opset=dict(OPSETS))
    constants = {
        "kept": kept,
        "low": low,
        "scale": scale,
        "flat": np.array([-1]),
        "least": np.float32(0),
        "most": np.float32(1),
    }
    graph = helper.make_graph(
        [
            helper.make_node("Gather", ["features", "kept"], ["pruned"], axis=1),
            helper.make_node("Sub", ["pruned", "low"], ["shifted"]),
            helper.make_node("Mul", ["shifted", "scale"], [trees.graph.input[0].name]),
            *trees.graph.node,
            helper.make_node("Reshape", [trees.graph.output[0].name, "flat"], ["mean"]),
            helper.make_node("Clip", ["mean", "least", "most"], ["p_noticed"]),
        ],
        "forest",
        [helper.make_tensor_value_info("features", TensorProto.FLOAT, ["slots", len(NAMES)])],
        [helper.make_tensor_value_info("p_noticed", TensorProto.FLOAT, ["slots"])],
        [numpy_helper.from_array(np.asarray(values), name) for name, values in constants.items()],
    )
    opsets = [helper.make_opsetid(domain, version) for domain, version in OPSETS.items()]
    return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()


FAMILIES = {
    "forest": Family(
        title="Random forest",
        inputs=f"{len(NAMES)} features of the cursor's path and of its relation to the slot, before pruning",
        encode=encode,
        fit=fit,
        check=_checked,
        presets={
            "pay-per-attention": {
                "correlation": 0.8,
                "trees": [50, 100, 200],
                "features": [0.05, 0.1, 0.2],
                "epsilon": [0.0, 0.001, 0.01],
                "folds": 3,
            }
        },
    )
}
