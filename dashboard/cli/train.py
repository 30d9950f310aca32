"""`heedlab train`"""

from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli import modelling as shared
from dashboard.cli.model_output import print_card
from dashboard.cli.options import Data, Database, open_store
from dashboard.cli.progress import watching


def train(
    path: shared.SourcePath = None,
    study: shared.SourceStudy = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write model.onnx and card.json to this folder.")
    ] = None,
    name: Annotated[
        str,
        typer.Option(
            "--name", metavar="NAME", help="Keep it in the store under this name. Default without --out."
        ),
    ] = "",
    family: shared.FamilyName = "heedlab",
    preset: shared.Preset = "",
    changes: shared.Changes = None,
    label: shared.LabelKind = "auto",
    slots: shared.SlotChoice = "all",
    condition: shared.Condition = "",
    split: shared.Split = "folds",
    seed: shared.Seed = 0,
    blstm: shared.Blstm = None,
    credit: Annotated[str, typer.Option(metavar="TEXT", help="Whose data this is, for the card.")] = "",
    device: shared.Device = "auto",
    scheduler: shared.Scheduler = None,
    data: Data = None,
    database: Database = None,
) -> None:
    """Fit a model, and export it to ONNX with a card of its out-of-fold figures."""
    shared.require_one_source(path, study)
    from dataclasses import replace

    from core.attention.inference.cluster import workers
    from core.attention.inference.model import check_model_folder, write_model
    from core.attention.training import train as training
    from core.workflows import library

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
    # Where it will go is checked before the wait, not after.
    if out:
        check_model_folder(out)
    store = open_store(data, database, create=not study) if name or not out else None
    if store and name:
        library.check_name(store, name)
    source = shared.open_source(path, study, data, database)
    with workers(scheduler, device) as mapper, watching() as watch:
        model = training.train(replace(source, credit=credit or source.credit), recipe, device, mapper, watch)
    kept = []
    if out:
        write_model(model, out)
        kept.append(f"Wrote model {model.version} to {out}.")
    if store:
        name = library.free_name(store, name or family)
        library.add_model(store, name, model)
        kept.append(f"Kept as '{name}'. To score a study with it: heedlab models choose {name} --study NAME")
    print_card(model.card)
    typer.echo("\n" + "\n".join(kept))
