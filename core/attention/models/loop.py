"""The one training loop of the torch families, and their export to ONNX. Imported only by a fit."""

import io
import math
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, islice

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from core.attention.models.family import Fitted, Settings
from core.attention.models.tuning import TrainingRows
from core.base.errors import HeedlabError

Report = Callable[[float, Mapping[str, float]], None]

OPSET = 17  # ONNX's version of the operators
ROWS_AT_ONCE, IMAGES_AT_ONCE = 1024, 16  # when a network is run without learning
LOWEST_RATE_SHARE = 0.1  # of the peak, in a cycle
# The search for a learning rate:
FINDER_RATES = (1e-7, 1e-2)  # the lowest and the highest that it tries
FINDER_SMOOTHING_PARTS = 6  # the loss is smoothed over about one such part of its steps, and at least 2 steps
FINDER_WARMING_PARTS = 5  # the first such part of its steps has means of too few batches to trust
FINDER_DIVERGENCE = 4  # it stops once the loss is this many times the lowest so far
FINDER_CAUTION = 10  # the rate with the lowest loss is divided by this

_generator_in_use = threading.RLock()  # torch has one random generator for all threads


@dataclass(frozen=True)
class Schedule:
    """How fast and for how long a network is trained."""

    learning_rate: float  # the peak, if the rate cycles
    batch_size: int
    epochs: int
    patience: int = 0  # epochs without improvement before stopping; 0 trains to the end
    monitor: str = "validation_loss"  # or "validation_auc"
    cycle_epochs: int = 0  # 0 keeps the rate fixed


@dataclass(frozen=True)
class TrainingRun:
    """How a training ended."""

    epoch: int  # whose weights were kept, from 1
    validation_loss: float  # at that epoch; infinite with no validation rows


@contextmanager
def seeded(seed: int, device: str) -> Iterator[None]:
    """Make whatever is built and trained inside the block come out the same for the same seed."""
    devices = [] if device == "cpu" else [torch.device(device)]
    with (
        _generator_in_use,
        torch.random.fork_rng(devices),
        torch.backends.cudnn.flags(enabled=True, benchmark=False, deterministic=True),
    ):
        torch.manual_seed(seed)
        yield


def train(
    network: nn.Module,
    rows: TrainingRows,
    validation: TrainingRows | None,
    plan: Schedule,
    device: str,
    report: Report | None,
) -> TrainingRun:
    """Minimise binary cross-entropy with Adam. Early stopping leaves the best epoch's weights."""
    optimiser = _adam(network.to(device))
    best, best_score, best_state = TrainingRun(0, math.inf), (math.inf, math.inf), None
    for epoch in range(plan.epochs):
        batches, total = _batches(rows, plan.batch_size), 0.0
        for index, batch in enumerate(batches):
            gone = epoch + index / len(batches)
            total += len(batch) * _step(network, optimiser, rows, batch, _rate(plan, gone), device)
            if report and _are_images(rows.inputs) and index + 1 < len(batches):
                report(gone / plan.epochs, {})  # an epoch over images is too long to wait for a cancel
        figures = {"loss": total / len(rows)}
        if validation is not None:
            figures |= _judge(network, validation, device)
        if not all(map(math.isfinite, figures.values())):
            best = best if best_state else TrainingRun(0, math.inf)  # so that a search passes it over
            break
        loss = figures.get("validation_loss", math.inf)
        score = (-figures.get("validation_auc", 0) if plan.monitor == "validation_auc" else 0, loss)
        if not plan.patience or validation is None:
            best = TrainingRun(epoch + 1, loss)
        elif score < best_score:
            best, best_score, best_state = TrainingRun(epoch + 1, loss), score, _state(network)
        if report:
            report((epoch + 1) / plan.epochs, figures)
        if plan.patience and epoch + 1 - best.epoch >= plan.patience:
            break
    if best_state is not None:
        network.load_state_dict(best_state)
    return best


def find_learning_rate(
    network: nn.Module, rows: TrainingRows, batch_size: int, steps: int, device: str, report: Report
) -> float:
    """Smith's range test: raise the rate at each batch, and take a tenth of the rate with the lowest loss.

    The network's weights are left as they were.
    """
    start = _state(network.to(device))
    optimiser = _adam(network)
    rates = np.geomspace(*FINDER_RATES, steps).tolist()
    batches = islice((batch for _ in count() for batch in _batches(rows, batch_size)), steps)
    keep = 1 - min(0.5, FINDER_SMOOTHING_PARTS / steps)  # the weight of the past in a moving mean
    mean, smoothed = 0.0, list[float]()
    for step, (rate, batch) in enumerate(zip(rates, batches, strict=True), 1):
        mean = keep * mean + (1 - keep) * _step(network, optimiser, rows, batch, rate, device)
        smoothed.append(mean / (1 - keep**step) if math.isfinite(mean) else math.inf)
        report(step / steps, {})
        if smoothed[-1] > FINDER_DIVERGENCE * min(smoothed):
            break
    network.load_state_dict(start)
    warm = min(steps // FINDER_WARMING_PARTS, len(smoothed) - 1)
    return rates[warm + int(np.argmin(smoothed[warm:]))] / FINDER_CAUTION


def export(network: nn.Module, name: str, sample: np.ndarray, settings: Settings) -> Fitted:
    """The network as a graph from the input `name` to `p_noticed`, for any number of rows."""
    network = network.cpu().eval()
    network.zero_grad()
    if not all(values.isfinite().all() for values in network.parameters()):
        raise HeedlabError("Training diverged. Set a lower `learning_rate`.")
    graph = io.BytesIO()
    # The tracing exporter, though deprecated, keeps a recurrent layer as one operator for any batch size.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            nn.Sequential(network, nn.Sigmoid()).eval(),
            (torch.tensor(sample[:1]),),
            graph,
            input_names=[name],
            output_names=["p_noticed"],
            dynamic_axes={name: {0: "slots"}, "p_noticed": {0: "slots"}},
            opset_version=OPSET,
            dynamo=False,
        )
    return Fitted(
        graph.getvalue(), settings, lambda feeds: _logits(network, feeds[name], "cpu").sigmoid().numpy()
    )


def _adam(network: nn.Module) -> torch.optim.Optimizer:
    return torch.optim.Adam(network.parameters(), betas=(0.9, 0.999), fused=True)


def _rate(plan: Schedule, epochs_gone: float) -> float:
    """The learning rate by Smith's triangular policy, between a tenth of the peak and the peak."""
    if not plan.cycle_epochs:
        return plan.learning_rate
    height = 1 - abs(2 * (epochs_gone / plan.cycle_epochs % 1) - 1)
    return plan.learning_rate * (LOWEST_RATE_SHARE + (1 - LOWEST_RATE_SHARE) * height)


def _batches(rows: TrainingRows, size: int) -> list[np.ndarray]:
    """Shuffle the rows into batches of even size: batch normalisation cannot learn from a row on its own."""
    parts = max(1, min(math.ceil(len(rows) / size), len(rows) // 2))
    return np.array_split(torch.randperm(len(rows)).numpy(), parts)


def _loss(logits: torch.Tensor, rows: TrainingRows) -> torch.Tensor:
    labels, weights = (torch.from_numpy(column).to(logits.device) for column in (rows.labels, rows.weights))
    return binary_cross_entropy_with_logits(logits, labels, weights / weights.mean())


def _step(
    network: nn.Module,
    optimiser: torch.optim.Optimizer,
    rows: TrainingRows,
    batch: np.ndarray,
    rate: float,
    device: str,
) -> float:
    """Learn from one batch, and give its loss."""
    chosen = rows.take(batch)
    optimiser.param_groups[0]["lr"] = rate
    optimiser.zero_grad()
    loss = _loss(network.train()(torch.from_numpy(chosen.inputs).to(device)), chosen)
    loss.backward()
    optimiser.step()
    return loss.item()


def _are_images(inputs: np.ndarray) -> bool:
    return inputs.ndim == 4  # [rows, height, width, colours]


def _logits(network: nn.Module, inputs: np.ndarray, device: str) -> torch.Tensor:
    size = IMAGES_AT_ONCE if _are_images(inputs) else ROWS_AT_ONCE
    network.eval()
    with torch.no_grad():
        parts = [torch.tensor(inputs[at : at + size], device=device) for at in range(0, len(inputs), size)]
        return torch.cat([network(part).cpu() for part in parts])


def _judge(network: nn.Module, rows: TrainingRows, device: str) -> dict[str, float]:
    """The network's loss on validation rows, and its AUC if they have both classes."""
    logits = _logits(network, rows.inputs, device)
    figures = {"validation_loss": _loss(logits, rows).item()}
    noticed = rows.labels * rows.weights
    if 0 < noticed.sum() < rows.weights.sum():
        # A row may stand for both noticed and unnoticed slots, so pairs are counted by weight.
        _, level = np.unique(logits.numpy(), return_inverse=True)
        positive, negative = np.bincount(level, noticed), np.bincount(level, rows.weights - noticed)
        beaten = positive @ (negative.cumsum() - negative / 2)
        figures["validation_auc"] = float(beaten / (positive.sum() * negative.sum()))
    return figures


def _state(network: nn.Module) -> dict[str, torch.Tensor]:
    return {name: values.clone() for name, values in network.state_dict().items()}
