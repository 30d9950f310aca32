"""`heedlab evaluate`"""

from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli import modelling as shared
from dashboard.cli.model_output import print_report
from dashboard.cli.options import Data, Database
from dashboard.cli.progress import watching


def evaluate(
    path: shared.SourcePath = None,
    study: shared.SourceStudy = None,
    family: shared.FamilyName = "heedlab",
    preset: shared.Preset = "",
    changes: shared.Changes = None,
    label: shared.LabelKind = "auto",
    slots: shared.SlotChoice = "all",
    condition: shared.Condition = "",
    split: shared.Split = "folds",
    seed: shared.Seed = 0,
    blstm: shared.Blstm = None,
    full: shared.Full = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write tables and plots here.")] = None,
    device: shared.Device = "auto",
    scheduler: shared.Scheduler = None,
    data: Data = None,
    database: Database = None,
) -> None:
    """Compare a model with hover time, time in view and the papers' BLSTM, refitting it in each fold."""
    shared.require_one_source(path, study)
    from core.attention.evaluation.reports import check_report_folder
    from core.attention.evaluation.tables import HEADLINE
    from core.attention.inference.cluster import workers
    from core.attention.training import train as training

    recipe = shared.make_recipe(
        family,
        changes,
        blstm,
        preset=preset,
        label=label,
        slots=slots,
        condition=condition,
        split=split,
        seed=seed,
    )
    if out:
        check_report_folder(out)
    source = shared.open_source(path, study, data, database)
    with workers(scheduler, device) as mapper, watching() as watch:
        report = training.evaluate(source, recipe, device, mapper, watch)
    print_report(report, HEADLINE, full, out)
