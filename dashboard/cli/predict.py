"""`heedlab predict`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from core.base.outputs import writing_file
from dashboard.cli import modelling as shared
from dashboard.cli.options import Data, Database, open_store, store_and_study


def predict(
    out: Annotated[
        Path, typer.Option(metavar="FILE.csv", help="A row for each slot. FILE.parquet gives Parquet.")
    ],
    path: shared.SourcePath = None,
    study: shared.SourceStudy = None,
    model: Annotated[
        str,
        typer.Option(
            metavar="DIR|NAME",
            help="A folder from `heedlab train --out`, or a name in the store. "
            "Default: the study's model, or the shipped one.",
        ),
    ] = "",
    labels: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A table with the slots' boxes. Default: a labels.csv in PATH."),
    ] = None,
    device: shared.Device = "auto",
    scheduler: shared.Scheduler = None,
    data: Data = None,
    database: Database = None,
) -> None:
    """Estimate how likely each slot was to be noticed. A PATH needs no store and no labels."""
    shared.require_one_source(path, study)
    from dataclasses import replace

    from core.attention.inference.bulk import BulkProgress, write_estimates
    from core.attention.inference.cluster import workers
    from core.recordings.basis import limit_notes
    from core.recordings.formats import open_contents
    from core.workflows.estimators import as_estimator
    from core.workflows.library import SHIPPED_NAME
    from core.workflows.predicting import find_model, no_recordings, study_contents

    if path:
        source = open_contents(path, labels)
    else:
        store, found = store_and_study(study or "", data, database)
        source, model = study_contents(store, found), model or found.model
    device_here = "cpu" if scheduler else device  # a cluster's workers may have a GPU that this machine lacks
    chosen = find_model(model, device_here, lambda: open_store(data, database))

    def show(tally: BulkProgress) -> None:
        if sys.stderr.isatty():
            typer.echo(f"{tally.recordings:,} recordings\r", nl=False, err=True)

    inputs = [given for given in (path, labels) if given]
    with (
        writing_file(out, "a table of estimates", inputs, [".csv", ".parquet"]) as file,
        source as contents,
        workers(scheduler, device) if scheduler else chosen.cores(contents.count) as mapper,
    ):
        running = replace(chosen, device=device) if scheduler else chosen
        as_parquet = out.suffix.lower() == ".parquet"
        tally = write_estimates(running, contents.recordings, file, mapper, show, as_parquet)
        if not tally.recordings:
            raise no_recordings(str(path or study), contents)
    estimator = as_estimator(model or SHIPPED_NAME, chosen)
    typer.echo(
        f"Wrote {tally.slots:,} slots of {tally.recordings:,} recordings to {out}, "
        f"by model {estimator.title} on {' and '.join(sorted(tally.providers))}."
    )
    if tally.unscored:
        typer.echo(f"{tally.unscored:,} slots have no estimate; the column `reason` says why.")
    for sentence in filter(None, [estimator.warning, *limit_notes(tally.estimates), *contents.sentences()]):
        typer.echo(sentence)
