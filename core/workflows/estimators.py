"""Which model a stored estimate came from. A recording keeps only the version, which is a hash."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from core.attention.inference.cards import decode_card
from core.attention.inference.model import Model, shipped_model
from core.recordings.estimator import Estimator
from core.recordings.model_error import SENSITIVITY, ModelError
from core.store.database import Store
from core.store.models import model_added_at, model_files, model_names
from core.studies.study import Study
from core.workflows.library import SHIPPED_NAME

# The versions that earlier releases shipped. All of them predicted the eye tracker.
EARLIER_SHIPPED = {"0b568c77f544"}
EARLIER_SHIPPED_NAME = "shipped with an earlier release"
UNKNOWN_NAME = "not in this store"


def estimator_of(store: Store, study: Study, version: str) -> Estimator:
    """The model of this version, or what can be said without it if the store does not have it."""
    for estimator in _candidates(store, study):
        if estimator.version == version:
            return estimator
    earlier = version in EARLIER_SHIPPED
    return Estimator(
        name=EARLIER_SHIPPED_NAME if earlier else UNKNOWN_NAME,
        version=version,
        label="eye" if earlier else "",
        simulated=False,
        errors=dict.fromkeys(SENSITIVITY, ModelError()),
        error_is_measured=False,
    )


def as_estimator(name: str, model: Model) -> Estimator:
    """What analyses need to know of a model. An error that was not measured gets a wide allowance."""
    card = model.card
    # An error that was measured on simulated people tells nothing of real ones.
    measured = {} if card.simulated else card.errors
    return Estimator(
        name=name,
        version=model.version,
        label=card.label,
        simulated=card.simulated,
        errors=dict.fromkeys(SENSITIVITY, ModelError()) | measured,
        error_is_measured=bool(measured),
    )


def _candidates(store: Store, study: Study) -> Iterator[Estimator]:
    """Every model, the likeliest first. One graph may be kept under several names."""
    if study.model:
        yield from _kept(store, study.model, model_added_at(store, study.model))
    yield as_estimator(SHIPPED_NAME, shipped_model())
    for name in model_names(store):
        yield from _kept(store, name, model_added_at(store, name))


@lru_cache(maxsize=256)
def _kept(store: Store, name: str, added_at: float | None) -> list[Estimator]:
    """The model of this name under each version that it has had, or none if it has just been removed.

    Its graph is hashed, and never loaded.
    """
    if added_at is None:
        return []
    onnx, card = model_files(store, name)
    model = Model(onnx, decode_card(card))
    estimator = as_estimator(name, model)
    return [estimator, replace(estimator, version=model.first_version)]
