"""`heedlab key`."""

from typing import Annotated

import typer

from core.base.errors import HeedlabError
from dashboard.cli.options import Data, Database, open_store

key = typer.Typer(help="Create, list and revoke keys to the scoring API.")


@key.command()
def create(
    label: Annotated[str, typer.Argument(help="What the key is for.")] = "Unnamed",
    data: Data = None,
    database: Database = None,
) -> None:
    """Print a new key. It is not shown again."""
    from core.store.keys import create_key

    print(create_key(open_store(data, database, create=True), "api", label))


@key.command("list")
def list_(data: Data = None, database: Database = None) -> None:
    """Print each key's number and label."""
    from core.store.keys import list_keys

    for found in list_keys(open_store(data, database), "api"):
        print(f"{found.id}\t{found.label}")


@key.command()
def revoke(
    number: Annotated[int, typer.Argument(help="As `heedlab key list` prints it.")],
    data: Data = None,
    database: Database = None,
) -> None:
    """Make a key stop working."""
    from core.store.keys import list_keys, revoke_key

    store = open_store(data, database)
    found = next((one for one in list_keys(store, "api") if one.id == number), None)
    if found is None:
        raise HeedlabError(f"There is no key number {number}. `heedlab key list` shows them.")
    revoke_key(store, found)
