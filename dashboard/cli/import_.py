"""`heedlab import`"""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from core.base.errors import HeedlabError
from dashboard.cli.options import Data, Database, StudyName, open_store
from dashboard.cli.progress import watching


def import_(
    study: StudyName,
    path: Annotated[
        Path | None, typer.Argument(metavar="[PATH]", help="A folder, a zip or one file.")
    ] = None,
    labels: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A table of labels. Without PATH, it is added to the study. Default: labels.csv in PATH.",
        ),
    ] = None,
    data: Data = None,
    database: Database = None,
) -> None:
    """Import and score recordings. The study is made if it is new.

    Reads evtrack logs, the Attentive Cursor Dataset, AdSERP, MoTR's tables, tables of events in CSV, Excel
    or Parquet, and study archives. Importing twice adds nothing, and an import that fails or is stopped adds
    nothing at all.
    """
    from core.workflows.importing import import_path

    source, labels = (path, labels) if path else (labels, None)
    if source is None:
        raise HeedlabError("Name what to import: a PATH, or --labels FILE.")
    store = open_store(data, database, create=path is not None)
    with watching() as watch, _stopping_between_steps() as stop_if_asked:

        def progress(share: float, step: str) -> None:
            stop_if_asked()
            watch(share, step, {})

        report = import_path(store, source, study, labels, progress)
    typer.echo("\n".join(report.sentences()))


@contextmanager
def _stopping_between_steps() -> Iterator[Callable[[], None]]:
    """Put off Ctrl-C and SIGTERM until the given function is called. A second one ends the process.

    An interrupt in the middle of a statement can leave SQLite locked against the process's own clearing up.
    """
    asked = False

    def ask(number: int, _: object) -> None:
        nonlocal asked
        asked = True
        signal.signal(number, signal.SIG_DFL)

    def stop_if_asked() -> None:
        if asked:
            raise HeedlabError("The import was stopped. Nothing was imported.")

    earlier = {number: signal.signal(number, ask) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop_if_asked
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
