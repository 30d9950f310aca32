"""A model, which is an ONNX graph with its card, and the folder that holds one."""

import hashlib
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from core.attention.inference.cards import (
    INPUT_RULES,
    Card,
    decode_card,
    encode_card,
    fingerprints,
)
from core.attention.inference.runtime import CPU, Graph
from core.base.cores import Mapper, all_cores
from core.base.errors import HeedlabError
from core.base.outputs import require_free, write_files
from core.base.paths import ASSETS
from core.recordings.recording import Recording

SHIPPED = ASSETS / "model"
GRAPH_FILE, CARD_FILE = "model.onnx", "card.json"
_KIND_OF_OUTPUT = "a model"
VERSION_LENGTH = 12  # characters
WORTH_WORKERS = 500  # recordings; fewer may be scored before a worker has started


@dataclass(frozen=True, eq=False)
class Model:
    """An ONNX graph and its card."""

    onnx: bytes
    card: Card
    device: str = "auto"

    def __reduce__(self) -> tuple[type, tuple]:
        """A loaded graph cannot be pickled, so each process loads its own."""
        return Model, (self.onnx, self.card, self.device)

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.onnx, self.device)

    @property
    def provider(self) -> str:
        """The ONNX Runtime provider that it really runs on."""
        return self.graph.provider

    def cores(self, recordings: int = 0) -> AbstractContextManager[Mapper]:
        """A `map` for scoring many recordings: on all cores or, to load it on a card only once, on one.

        If the number of `recordings` is known and is large, the workers start before the first is read.
        """
        if self.provider != CPU:
            return nullcontext(map)
        return all_cores(start_with=self if recordings >= WORTH_WORKERS else None)

    @cached_property
    def version(self) -> str:
        """A short hash of all that decides its estimates, which is stored with each of them.

        A model of an earlier release gives other estimates today than it did, so it has another version.
        """
        if self.card.input_rules == INPUT_RULES:
            return self.first_version
        return hashlib.sha256(f"{self.first_version} {INPUT_RULES}".encode()).hexdigest()[:VERSION_LENGTH]

    @cached_property
    def first_version(self) -> str:
        """Its version in the release that fitted it: a short hash of the graph and its calibration."""
        digest = hashlib.sha256(self.onnx)
        if scaling := self.card.calibration:
            digest.update(repr((scaling.slope, scaling.intercept)).encode())
            if scaling.seconds_by_kind:
                digest.update(repr((scaling.seconds, sorted(scaling.seconds_by_kind.items()))).encode())
        return digest.hexdigest()[:VERSION_LENGTH]

    def has_seen(self, recording: Recording) -> bool:
        """Whether it was fitted or calibrated on the recording, which then can give no fair figure."""
        return not self._seen.isdisjoint(fingerprints(recording))

    @cached_property
    def _seen(self) -> frozenset[str]:
        return frozenset(self.card.seen.split())


def load_model(onnx: bytes, card: Card, device: str = "auto") -> Model:
    """A model whose graph is loaded, so that a bad file or a missing device fails here."""
    model = Model(onnx, card, device)
    _ = model.graph
    return model


def read_model(folder: Path, device: str = "auto") -> Model:
    """The model that `write_model` left in a folder."""
    folder = folder.parent if folder.name in (GRAPH_FILE, CARD_FILE) else folder
    if not ((folder / GRAPH_FILE).is_file() and (folder / CARD_FILE).is_file()):
        raise HeedlabError(
            f"{folder} holds no model: that is a folder with {GRAPH_FILE} and {CARD_FILE}, "
            "as `heedlab train --out` writes."
        )
    card = decode_card((folder / CARD_FILE).read_bytes())
    return load_model((folder / GRAPH_FILE).read_bytes(), card, device)


def write_model(model: Model, folder: Path) -> None:
    """Save a model's graph and card in a folder."""
    write_files(folder, _KIND_OF_OUTPUT, {GRAPH_FILE: model.onnx, CARD_FILE: encode_card(model.card)})


def check_model_folder(folder: Path) -> None:
    """Raise an error if `write_model` would refuse the folder."""
    require_free(folder, _KIND_OF_OUTPUT, [GRAPH_FILE, CARD_FILE])


@cache
def shipped_model(device: str = "auto") -> Model:
    """The model that comes with Heedlab."""
    return read_model(SHIPPED, device)
