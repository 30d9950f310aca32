"""Secrets that the researcher hands out and can revoke: API keys and share links."""

import hashlib
import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import ColumnElement, delete, insert, select

from core.store.database import Store
from core.store.schema import keys, studies
from core.studies.study import Study

Purpose = Literal["api", "share"]


@dataclass(frozen=True)
class Key:
    id: int
    label: str
    created_at: float
    study: str | None  # the name of the one study that it opens


def create_key(store: Store, purpose: Purpose, label: str, study: Study | None = None) -> str:
    """Make a key and give its secret. Only a digest is stored, so the secret cannot be shown again."""
    secret = secrets.token_urlsafe(24)
    row = {"digest": _digest(secret), "purpose": purpose, "label": label, "created_at": time.time()}
    with store.write() as connection:
        connection.execute(insert(keys).values(**row, study_id=study.id if study else None))
    return secret


def find_key(store: Store, purpose: Purpose, secret: str) -> Key | None:
    return next(iter(find_keys(store, purpose, [secret])), None)


def find_keys(store: Store, purpose: Purpose, given: Iterable[str]) -> list[Key]:
    """The keys that these secrets belong to. A secret that is wrong or revoked gives none."""
    return _keys(store, keys.c.purpose == purpose, keys.c.digest.in_([_digest(secret) for secret in given]))


def list_keys(store: Store, purpose: Purpose) -> list[Key]:
    return _keys(store, keys.c.purpose == purpose)


def revoke_key(store: Store, key: Key) -> None:
    with store.write() as connection:
        connection.execute(delete(keys).where(keys.c.id == key.id))


def _keys(store: Store, *where: ColumnElement[bool]) -> list[Key]:
    query = select(keys.c.id, keys.c.label, keys.c.created_at, studies.c.name).outerjoin(studies)
    with store.read() as connection:
        return [Key(*row) for row in connection.execute(query.where(*where).order_by(keys.c.id))]


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
