"""`heedlab export`"""

from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli.options import Data, Database, StudyName, store_and_study
from dashboard.cli.progress import watching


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
            help="csv or parquet (tidy tables with a codebook), paper (methods, SVG charts and "
            "scripts), mousetrap, or archive (the whole study).",
        ),
    ] = "csv",
    noticed: Annotated[
        str,
        typer.Option(
            metavar="MEASURE",
            help="What an export for a paper is about: estimate, or a source of labels such as "
            "eye or reported. Default: the one that Results opens on.",
        ),
    ] = "",
    shortest_stay_ms: Annotated[
        float, typer.Option(metavar="MS", help="Reading times count the stays on a word longer than this.")
    ] = 160,
    longest_stay_ms: Annotated[
        float, typer.Option(metavar="MS", help="Reading times count the stays on a word shorter than this.")
    ] = 4000,
    opening_words: Annotated[
        int, typer.Option(metavar="N", help="Reading begins on one of the first N words; with 0, anywhere.")
    ] = 4,
    data: Data = None,
    database: Database = None,
) -> None:
    """Write a study as tables, for a paper or for mousetrap, or as an archive that imports back."""
    from core.recordings.reading_times import Thresholds
    from core.workflows.exports import export_study

    thresholds = Thresholds(shortest_stay_ms, longest_stay_ms, opening_words)
    store, found = store_and_study(study, data, database)
    with watching() as watch:
        files = export_study(
            store,
            found,
            kind,
            out.expanduser(),
            lambda share: watch(share, "Writing", {}),
            thresholds,
            noticed,
        )
    for file in files:
        typer.echo(f"Wrote {file}")
    if found.simulated:
        typer.echo("The study is simulated, and the export says so.")
