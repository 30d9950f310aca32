"""`heedlab export`"""

from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli.modelling import watching
from dashboard.cli.options import Data, Database, StudyName, open_store


def export(
    study: StudyName,
    out: Annotated[
        Path,
        typer.Option(metavar="PATH", help="A folder or a .zip for tables; a file for the other formats."),
    ],
    kind: Annotated[
        str,
        typer.Option(
            "--format",
            metavar="NAME",
            help="csv or parquet (tidy tables with a codebook), mousetrap, or archive (the whole study).",
        ),
    ] = "csv",
    data: Data = None,
    database: Database = None,
) -> None:
    """Write a study as tables, for mousetrap, or as an archive that imports back."""
    from core.store.studies import get_study
    from core.workflows.exports import export_study

    store = open_store(data, database)
    found = get_study(store, study)
    with watching() as watch:
        files = export_study(store, found, kind, out.expanduser(), lambda share: watch(share, "Writing", {}))
    for file in files:
        typer.echo(f"Wrote {file}")
    if found.simulated:
        typer.echo("The study is simulated, and the export says so.")
