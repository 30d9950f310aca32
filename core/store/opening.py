"""Finding the store that a command or a notebook means."""

from pathlib import Path

from platformdirs import user_data_path

from core.store.database import Store


def open_store(data: Path | None = None, database: str | None = None, create: bool = False) -> Store:
    """The store in the folder `data`, by default in the account's application data, or in `database`.

    Only a job that adds something asks to `create` it. For any other, a store that is not there is a
    mistyped name, and an error.
    """
    return Store(data or user_data_path("heedlab", appauthor=False), database, create)
