"""Values that are fixed once for a store, and so shared by every server on it."""

from sqlalchemy import select

from core.store.database import Store, upsert
from core.store.schema import settings


def settle(store: Store, name: str, value: str) -> str:
    """Set a setting unless it has a value already, and give the value that it then has."""
    with store.write() as connection:
        connection.execute(
            upsert(connection, settings).values(name=name, value=value).on_conflict_do_nothing()
        )
        return connection.execute(select(settings.c.value).where(settings.c.name == name)).scalar_one()
