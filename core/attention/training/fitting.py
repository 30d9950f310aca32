"""One fit, from labelled slots to an ONNX model that is checked against its original."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.attention.inference.cards import Card, decode_card, encode_card
from core.attention.inference.gpus import own_gpu
from core.attention.inference.model import Model, load_model
from core.attention.inference.runtime import Graph, check_device
from core.attention.models.families import get_family, require_trainable
from core.attention.models.family import Example, Family, Fitted, Run, Settings
from core.attention.training.dataset import Dataset
from core.base.errors import HeedlabError

TOLERANCE = 1e-4  # how far an exported model's probabilities may be from the original's
BATCH_SIZES = (1, 2, 7, 64)  # in slots, at which that is checked
MIN_PER_CLASS = 2  # noticed slots, and unnoticed ones, to train on


@dataclass(frozen=True)
class Candidate:
    """A family with its settings."""

    name: str  # in tables
    family: str
    settings: Settings

    def can_read(self, dataset: Dataset) -> np.ndarray:
        """A mask of the rows that it can read: those with a box, or all if it needs none."""
        return dataset.table.boxed.to_numpy() | (not get_family(self.family).needs_box(self.settings))

    def can_score(self, dataset: Dataset) -> np.ndarray:
        """The rows whose recordings it gives an estimate. It learns only from those with a cursor."""
        column = "scorable" if get_family(self.family).needs_cursor else "scorable_by_exposure"
        return dataset.table[column].to_numpy()


def fit_model(
    candidate: Candidate, dataset: Dataset, run: Run, train: np.ndarray, valid: np.ndarray | None = None
) -> Model:
    """Fit on the rows in the mask `train`. The family sees no other rows than those and `valid`."""
    require_trainable(candidate.family)
    family = get_family(candidate.family)
    usable = candidate.can_read(dataset) & dataset.table.scorable.to_numpy()
    training = dataset.labelled(train & usable)
    unnoticed, noticed = np.bincount(training.labels, minlength=2)
    if min(noticed, unnoticed) < MIN_PER_CLASS:
        raise HeedlabError(
            f"Too little data to fit {candidate.name}: its training part has {noticed} noticed and "
            f"{unnoticed} unnoticed slots that it can read, and it needs {MIN_PER_CLASS} of each."
        )
    checking = None if valid is None else dataset.labelled(valid & usable)
    if checking and len(set(checking.labels)) < 2:
        checking = None
    device = training_device(run.device, family)
    try:
        fitted = family.fit(training, checking, candidate.settings, replace(run, device=device))
    except (TypeError, ValueError, KeyError, IndexError, ZeroDivisionError) as error:
        if candidate.settings in family.presets.values():
            raise
        raise HeedlabError(f"{candidate.name} cannot be fitted with these settings: {error}") from error
    card = Card(
        family=candidate.family,
        title=family.title,
        inputs=family.inputs,
        needs_cursor=family.needs_cursor,
        label=dataset.label,
        settings=dict(fitted.settings),
    )
    # As it will be read back, so that the check covers what a saved card does to the settings.
    card = decode_card(encode_card(card))
    model = load_model(fitted.onnx, card, "cpu" if device == "cpu" else "auto")
    check_export(family, fitted, model.graph, card.settings, training.examples)
    return model


def check_export(
    family: Family, fitted: Fitted, graph: Graph, settings: Settings, examples: Sequence[Example]
) -> None:
    """Refuse a graph that strays from the model it was exported from, at any of several batch sizes."""
    for size in sorted({min(size, family.batch) for size in BATCH_SIZES}):
        batch, left = [], size
        for example in examples[-size:]:
            if left:
                batch.append(Example(example.recording, example.slots[:left]))
                left -= len(batch[-1].slots)
        feeds = family.encode(batch, settings)
        exported, original = graph.run(feeds)["p_noticed"].ravel(), np.ravel(fitted.original(feeds))
        if not len(exported) == len(original) == size - left:
            raise HeedlabError(f"The exported model gave {len(exported)} numbers for {size - left} slots.")
        gap = np.abs(exported - original).max()
        if not gap <= TOLERANCE:
            raise HeedlabError(
                f"The exported model differs from the original by {gap:.2g} at a batch of {size - left}, "
                f"over the limit of {TOLERANCE:g}. It was not kept."
            )


def training_device(device: str, family: Family) -> str:
    """The device to train on as PyTorch names it, such as `cpu` or `cuda:0`."""
    check_device(device)
    if device == "cpu":
        return device
    try:
        return _gpu_for(family)
    except HeedlabError as error:
        if device == "auto":
            return "cpu"
        raise HeedlabError(
            f"Cannot train {family.title} on CUDA: {error} Use --device cpu or auto."
        ) from error


def _gpu_for(family: Family) -> str:
    if not family.needs_torch:
        raise HeedlabError("this family trains on the CPU only.")
    gpu = own_gpu()
    import torch

    if not torch.cuda.is_available():
        raise HeedlabError(f"this build of PyTorch does not find the {gpu.name}.")
    device = f"cuda:{gpu.index}"
    try:  # a build that has no code for a card still calls it available
        torch.ones(1, device=device).sigmoid().item()
    except RuntimeError as error:
        raise HeedlabError(f"this build of PyTorch fails on the {gpu.name} ({error}).") from error
    return device
