"""The models that a store keeps: each an ONNX graph and its card, as JSON, under a name."""

import time

from sqlalchemy import delete, select

from core.base.errors import HeedlabError
from core.store.database import Store, upsert
from core.store.revisions import touch_lightly
from core.store.schema import models, studies
from core.studies.study import Study


def model_names(store: Store) -> list[str]:
    with store.read() as connection:
        return list(connection.scalars(select(models.c.name).order_by(models.c.name)))


def model_cards(store: Store) -> dict[str, str]:
    """Each model's card by its name, the newest first."""
    query = select(models.c.name, models.c.card).order_by(models.c.created_at.desc())
    with store.read() as connection:
        return dict(connection.execute(query).all())


def model_added_at(store: Store, name: str) -> float | None:
    """When the model of this name was added, or None if there is none."""
    with store.read() as connection:
        return connection.scalar(select(models.c.created_at).where(models.c.name == name))


def model_files(store: Store, name: str) -> tuple[bytes, str]:
    """The model's graph and its card."""
    with store.read() as connection:
        row = connection.execute(select(models.c.onnx, models.c.card).where(models.c.name == name)).one()
    return row.onnx, row.card


def insert_model(store: Store, name: str, onnx: bytes, card: str) -> None:
    row = {"name": name, "card": card, "onnx": onnx, "created_at": time.time()}
    with store.write() as connection:
        added = upsert(connection, models).values(row).on_conflict_do_nothing().returning(models.c.name)
        if not connection.scalar(added):
            raise HeedlabError(f"There is already a model called '{name}'.")


def set_model(store: Store, study: Study, name: str) -> None:
    """Have this model score the study. An empty name stands for the shipped model."""
    with store.write() as connection:
        touch_lightly(connection, study.id, model=name)


def delete_model(store: Store, name: str) -> None:
    """Delete a model, unless a study is scored with it."""
    with store.write() as connection:
        if users := connection.scalars(select(studies.c.name).where(studies.c.model == name)).all():
            raise HeedlabError(f"'{name}' scores {', '.join(users)}. Choose another model there first.")
        if not connection.execute(delete(models).where(models.c.name == name)).rowcount:
            raise HeedlabError(f"There is no model called '{name}'.")
