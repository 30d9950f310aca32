"""`heedlab backup` and `heedlab move`."""

from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli.options import Data, Database, StudyName, open_store, store_and_study


def backup(
    folder: Annotated[Path, typer.Argument(help="A new data folder for the copy.")],
    data: Data = None,
    database: Database = None,
) -> None:
    """Copy the whole store at one instant, also during a live study."""
    from core.store.copying import back_up

    file = back_up(open_store(data, database), folder.expanduser())
    print(f"Wrote {file}. To restore it, run `heedlab serve --data {folder}`.")


def move(
    study: StudyName,
    to: Annotated[str, typer.Option(metavar="URL", help="A postgresql:// address.")],
    data: Data = None,
) -> None:
    """Move a study from SQLite to PostgreSQL. Stop the server on SQLite first."""
    from core.store.copying import move_study

    source, found = store_and_study(study, data, database=None)
    target = open_store(data, to, create=True)
    move_study(source, found, target)
    print(f"'{study}' is now in {target.engine.url}. The copy in {source.folder} is closed, and kept.")
