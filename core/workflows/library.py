"""A store's models. Each is an ONNX graph and a card under a name that never changes its meaning."""

import re
from functools import lru_cache

import pandas as pd

from core.attention.inference.card_words import measured_on, spell_figure
from core.attention.inference.cards import Card, decode_card, encode_card
from core.attention.inference.model import Model, load_model, shipped_model
from core.base.errors import HeedlabError
from core.base.names import numbered_if_taken
from core.recordings.labels import SOURCES
from core.store.database import Store
from core.store.models import (
    delete_model,
    insert_model,
    model_added_at,
    model_cards,
    model_files,
    model_names,
    set_model,
)
from core.store.scores import mark_pending
from core.store.studies import list_studies
from core.store.tables import recordings_table
from core.studies.study import Study

SHIPPED_NAME = "shipped"


def list_cards(store: Store) -> dict[str, Card]:
    """Give every model's card by its name: the shipped model's first, and then from the newest down."""
    kept = {name: decode_card(card) for name, card in model_cards(store).items()}
    return {SHIPPED_NAME: shipped_model().card} | kept


def library_table(store: Store) -> pd.DataFrame:
    """A row for each model. Its figures are in `accuracy_tables`."""
    using = [(name_for(study), study.name) for study in list_studies(store)]
    return pd.DataFrame(
        {
            "Name": name,
            "Family": card.title,
            "Label": SOURCES[card.label].adjective,
            "Fitted on": card.data.partition(":")[0],
            "Scores": ", ".join(study for model, study in using if model == name),
        }
        for name, card in list_cards(store).items()
    )


def accuracy_tables(store: Store) -> dict[str, pd.DataFrame]:
    """The models' out-of-fold AUCs, with a table for each set of data, by the words that describe it.

    A model that met easier data has a higher figure, so figures from different data never share a table.
    """
    rows: dict[str, list[dict[str, str]]] = {}
    for name, card in list_cards(store).items():
        if card.results and "auc" in (own := card.results[0]).figures:
            slots = f"{own.slots:,} {own.group} of {own.participants:,} people, {own.noticed:,} noticed"
            about = f"{measured_on(card)}: {slots} ({SOURCES[card.label].adjective})"
            row = {"Name": name, "Out-of-fold AUC": spell_figure(own.figures["auc"]), "Held out": card.method}
            rows.setdefault(about, []).append(row)
    return {about: pd.DataFrame(table) for about, table in rows.items()}


def name_for(study: Study) -> str:
    """The name of the model that scores the study."""
    return study.model or SHIPPED_NAME


def model_for(store: Store, study: Study) -> Model:
    """The study's chosen model, or the shipped one."""
    return get_model(store, name_for(study))


def get_model(store: Store, name: str, device: str = "auto") -> Model:
    if name == SHIPPED_NAME:
        return shipped_model() if device == "auto" else shipped_model(device)
    created_at = model_added_at(store, name)
    if created_at is None:
        raise HeedlabError(f"There is no model called '{name}'. Models: {', '.join(_names(store))}.")
    return _loaded(store, name, created_at, device)


def check_name(store: Store, name: str) -> None:
    """Refuse a name that a new model cannot take, before any time goes into fitting it."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}", name):
        raise HeedlabError(
            f"'{name}' cannot name a model: use up to 100 letters, digits, - and _. "
            "Begin with a letter or a digit."
        )
    if name in _names(store):
        raise HeedlabError(f"There is already a model called '{name}'.")


def free_name(store: Store, stem: str) -> str:
    """`stem`, with a number after it if a model has that name already."""
    return numbered_if_taken(stem, _names(store))


def add_model(store: Store, name: str, model: Model) -> None:
    check_name(store, name)
    insert_model(store, name, model.onnx, encode_card(model.card).decode())


def choose_model(store: Store, study: Study, name: str) -> None:
    """Score the study with it. Earlier estimates stand until they are marked pending, or more are added."""
    get_model(store, name)
    set_model(store, study, "" if name == SHIPPED_NAME else name)


def remove_model(store: Store, name: str) -> str:
    """Delete a model, and say what was done.

    The estimates that it gave stay, unless it learned from simulated data. Without its card nothing would
    mark those as simulated, so they are made again.
    """
    if name == SHIPPED_NAME:
        raise HeedlabError("The shipped model cannot be removed.")
    simulated_versions = []
    if model_added_at(store, name) is not None:
        onnx, card = model_files(store, name)
        model = Model(onnx, decode_card(card))
        simulated_versions = [model.version, model.first_version] if model.card.simulated else []
    delete_model(store, name)
    outcome = f"Removed '{name}'."
    for study in list_studies(store) if simulated_versions else ():
        if recordings_table(store, study).model.isin(simulated_versions).any():
            mark_pending(store, study, but_version=model_for(store, study).version)
            outcome += f" Its estimates in {study.name} will be replaced by those of '{name_for(study)}'."
    return outcome


def _names(store: Store) -> list[str]:
    return [SHIPPED_NAME, *model_names(store)]


@lru_cache(maxsize=4)
def _loaded(store: Store, name: str, created_at: float, device: str) -> Model:
    """`created_at` is there for the cache, as a removed model's name can be given to another."""
    onnx, card = model_files(store, name)
    return load_model(onnx, decode_card(card), device)
