"""`heedlab import`"""

from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli.modelling import watching
from dashboard.cli.options import Data, Database, StudyName, open_store


def import_(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A folder, a zip or one file.")],
    study: StudyName,
    labels: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A table of labels. Default: a labels.csv in PATH, if it has one."),
    ] = None,
    data: Data = None,
    database: Database = None,
) -> None:
    """Import and score recordings. The study is made if it is new.

    Reads evtrack logs, the Attentive Cursor Dataset, AdSERP, tables of events in CSV or Parquet, and study
    archives. Importing twice adds nothing, and a bad file adds nothing at all.
    """
    from core.workflows.importing import import_path

    store = open_store(data, database, create=True)
    with watching() as watch:
        report = import_path(store, path, study, labels, lambda share, step: watch(share, step, {}))
    typer.echo("\n".join(report.sentences()))
