"""`heedlab grid`"""

from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli import modelling as shared
from dashboard.cli.model_output import print_report
from dashboard.cli.options import Data, Database
from dashboard.cli.progress import watching


def grid(
    path: shared.SourcePath = None,
    study: shared.SourceStudy = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where fits and the report are kept. The same folder resumes.")
    ] = Path("grid"),
    paper: Annotated[
        list[str] | None,
        typer.Option(metavar="representations|pay-per-attention", help="Whose experiment. Default: both."),
    ] = None,
    family: Annotated[
        list[str] | None, typer.Option(metavar="NAME[,NAME]", help="Only these. Default: all of the paper's.")
    ] = None,
    changes: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="[FAMILY.]NAME=VALUE[,VALUE]",
            help="Change a setting, or try several values, such as encoding=heatmap or box=false,true.",
        ),
    ] = None,
    condition: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this ad condition. Default: each in turn.")
    ] = None,
    pooled: Annotated[bool, typer.Option("--pooled", help="All conditions together.")] = False,
    label: shared.LabelKind = "auto",
    slots: shared.SlotChoice = "all",
    split: Annotated[
        str, typer.Option(metavar="folds|60-10-30|10x70-30", help="Default: each paper's own.")
    ] = "",
    seed: shared.Seed = 0,
    full: shared.Full = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the models, and fit none.")] = False,
    device: shared.Device = "auto",
    scheduler: shared.Scheduler = None,
    data: Data = None,
    database: Database = None,
) -> None:
    """Rerun the attention papers' grid of models, or a part of it. It resumes where it stopped."""
    from core.attention.evaluation.tables import PAPERS_METRICS, by_group
    from core.attention.evaluation.winners import best, failed, winner
    from core.attention.inference.cluster import workers
    from core.attention.models.settings import parse_axes
    from core.attention.training.grid import run_grid
    from core.attention.training.papers import GridPlan, entries

    plan = GridPlan(
        papers=paper or [],
        families=[name.strip() for names in family or () for name in names.split(",")],
        changes=parse_axes(changes or ()),
        label=label,
        slots=slots,
        conditions=condition or [],
        pooled=pooled,
        split=split,
        seed=seed,
    )
    models = entries(plan)
    if dry_run:
        typer.echo("\n".join(f"{entry.recipe.split}: {entry.name}" for entry in models))
        typer.echo(f"{len(models)} models in each condition.")
        return
    out = out.expanduser()
    source = shared.open_source(path, study, data, database)
    with workers(scheduler, device, ordered=False) as mapper, watching() as watch:
        report = run_grid(source, plan, out, device, mapper, watch)
    print_report(report, PAPERS_METRICS, full, out)
    for group, results in by_group(report.results).items():
        if leader := winner(results):
            options = report.recipes[group][leader.predictor].options()
            typer.echo(f"Highest AUC on {group}: heedlab train {source.argument} {options}")
        elif best(results):
            typer.echo(f"No model did better than chance on {group}.")
    if names := dict.fromkeys(result.predictor for result in failed(report.results)):
        typer.echo(f"Not fitted: {'; '.join(names)}. The same command tries them again, and keeps the rest.")
    if not best(report.results):
        raise typer.Exit(1)
