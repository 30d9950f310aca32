"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from core.store.database import Store
    from core.studies.study import Study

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
StudyArgument = Annotated[str, typer.Argument(metavar="NAME", help="The study's name.")]
ParticipantName = Annotated[str, typer.Argument(help="Their name in the study, or their platform ID.")]


def open_store(data: Path | None, database: str | None, create: bool = False) -> "Store":
    """The store that the options name. The database's libraries load only now, so that `--help` is quick."""
    from core.store import opening

    return opening.open_store(data, database, create)


def open_store_to_browse(data: Path | None, database: str | None) -> "Store":
    """Like `open_store`, but the default store is made if it is missing, so that a new user gets no error."""
    return open_store(data, database, create=not data and not database)


def store_and_study(name: str, data: Path | None, database: str | None) -> tuple["Store", "Study"]:
    """The store that the options name, and its study of this name."""
    from core.store.studies import get_study

    store = open_store(data, database)
    return store, get_study(store, name)
