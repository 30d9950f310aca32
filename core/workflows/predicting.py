"""Estimating attention for files or for a study, without keeping anything in the store."""

from collections.abc import Callable
from pathlib import Path

from core.attention.inference.estimates import Model, read_model, shipped_model
from core.store.database import Store
from core.workflows.library import SHIPPED_NAME, get_model


def find_model(wanted: str, device: str, open_store: Callable[[], Store]) -> Model:
    """The model in the folder `wanted`, or of that name in the store, or with no name the shipped one.

    The store is opened only if the model is to be found there.
    """
    if wanted in ("", SHIPPED_NAME):
        return shipped_model(device)
    path = Path(wanted)
    if path.name != wanted or path.is_dir() or path.suffix:
        return read_model(path, device)
    return get_model(open_store(), wanted, device)
