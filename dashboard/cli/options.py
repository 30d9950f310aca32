"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from core.store.database import Store

Data = Annotated[
    Path | None,
    typer.Option(
        "--data",
        envvar="HEEDLAB_DATA",
        metavar="DIR",
        help="The data folder. Default: `heedlab` in your account's application data.",
    ),
]
Database = Annotated[
    str | None,
    typer.Option(
        "--database",
        envvar="HEEDLAB_DATABASE",
        metavar="URL",
        help="A postgresql:// address, to use in place of the data folder's SQLite file.",
    ),
]
StudyName = Annotated[str, typer.Option("--study", metavar="NAME", help="The study's name.")]


def open_store(data: Path | None, database: str | None, create: bool = False) -> "Store":
    """The store that the options name. The database's libraries load only now, so that `--help` is quick."""
    from core.store import opening

    return opening.open_store(data, database, create)
