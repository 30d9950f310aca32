"""`heedlab models`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dashboard.cli.model_output import print_card, print_results, print_table
from dashboard.cli.options import Data, Database, StudyName, open_store, open_store_to_browse, store_and_study
from dashboard.cli.progress import watching

if TYPE_CHECKING:
    from core.store.database import Store

models = typer.Typer(help="List models, choose one for a study, and recalibrate it.", rich_markup_mode=None)

ModelName = Annotated[str, typer.Argument(metavar="NAME", help="As `heedlab models list` shows it.")]
NewName = Annotated[str, typer.Option("--name", metavar="NAME", help="What to call it in the store.")]
Rescore = Annotated[bool, typer.Option("--rescore", help="Also replace the estimates that the study has.")]
StudyLabel = Annotated[
    str, typer.Option(metavar="SOURCE", help="Such as eye or reported. auto prefers the model's own.")
]


@models.command("list")
def list_models(data: Data = None, database: Database = None) -> None:
    """The shipped model and the store's."""
    from core.workflows.library import accuracy_tables, library_table

    store = open_store_to_browse(data, database)
    print_table(library_table(store))
    for measured_on, table in accuracy_tables(store).items():
        typer.echo(f"\nMeasured on {measured_on}\n")
        print_table(table)


@models.command()
def families() -> None:
    """The kinds of model that can be trained, with their presets and settings."""
    from core.attention.models.families import MODULES, get_family
    from core.attention.training.recipes import spell

    for name in MODULES:
        family = get_family(name)
        typer.echo(
            f"{name}: {family.title}{' (needs PyTorch)' if family.needs_torch else ''}\n  {family.inputs}"
        )
        for preset, settings in family.presets.items():
            typer.echo(f"  --preset {preset}: " + " ".join(f"{k}={spell(v)}" for k, v in settings.items()))


@models.command()
def show(name: ModelName = "shipped", data: Data = None, database: Database = None) -> None:
    """A model's card."""
    from core.workflows.library import get_model

    model = get_model(open_store_to_browse(data, database), name)
    typer.echo(f"{name}, version {model.version}, running on {model.provider}")
    print_card(model.card)


@models.command()
def choose(
    name: ModelName, study: StudyName, rescore: Rescore = False, data: Data = None, database: Database = None
) -> None:
    """Score a study's new recordings with this model."""
    from core.workflows.library import choose_model

    store, found = store_and_study(study, data, database)
    choose_model(store, found, name)
    _finish_choosing(store, study, rescore)


@models.command()
def agreement(
    study: StudyName, label: StudyLabel = "auto", data: Data = None, database: Database = None
) -> None:
    """How well a study's model agrees with the study's own labels, beside exposure and hover time."""
    from core.attention.evaluation.checks import beside_baselines
    from core.attention.evaluation.tables import by_group
    from core.base.plurals import counted
    from core.recordings.labels import SOURCES
    from core.workflows import calibration
    from core.workflows.library import model_for, name_for

    store, found = store_and_study(study, data, database)
    compared = calibration.agreement(store, found, model_for(store, found), label)
    if compared.obstacle:
        typer.echo(compared.obstacle)
        return
    typer.echo(f"Label: {SOURCES[compared.label].meaning}")
    if compared.left_out:
        typer.echo(f"Left out {counted(compared.left_out, 'recording')} by people whom the model has seen.")
    results = compared.results(name_for(found))
    print_results(results)
    if sentence := beside_baselines(by_group(results)[results[0].group]):
        typer.echo(f"\n{sentence}")


@models.command()
def recalibrate(
    study: StudyName,
    label: StudyLabel = "auto",
    name: NewName = "",
    rescore: Rescore = False,
    data: Data = None,
    database: Database = None,
) -> None:
    """Rescale a study's model to the study's own labels and fixation times, and choose the result for it."""
    from core.workflows import calibration
    from core.workflows.library import get_model

    store, found = store_and_study(study, data, database)
    print_card(get_model(store, calibration.recalibrate(store, found, label, name)).card)
    typer.echo()
    _finish_choosing(store, study, rescore)


@models.command()
def add(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Holds model.onnx and card.json.")],
    name: NewName = "",
    data: Data = None,
    database: Database = None,
) -> None:
    """Keep a model from a folder in the store."""
    from core.attention.inference.model import read_model
    from core.attention.models.families import get_family
    from core.workflows.library import add_model, free_name

    model = read_model(folder)
    store = open_store(data, database, create=True)
    get_family(model.card.family)  # refuses a kind of model that this Heedlab does not know
    name = name or free_name(store, model.card.family)
    add_model(store, name, model)
    typer.echo(f"Kept model {model.version} as '{name}'.")


@models.command()
def save(
    name: ModelName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for model.onnx and card.json.")],
    data: Data = None,
    database: Database = None,
) -> None:
    """Write a model of the store to a folder."""
    from core.attention.inference.model import write_model
    from core.workflows.library import get_model

    write_model(get_model(open_store_to_browse(data, database), name), out)
    typer.echo(f"Wrote '{name}' to {out}.")


@models.command()
def remove(name: ModelName, data: Data = None, database: Database = None) -> None:
    """Delete a model that no study uses."""
    from core.workflows.library import remove_model

    typer.echo(remove_model(open_store(data, database), name))


def _finish_choosing(store: "Store", name: str, rescore: bool) -> None:
    """Say which model the study has now, and score its recordings again if that was asked for."""
    from core.store.scores import mark_pending
    from core.store.studies import get_study
    from core.workflows.library import name_for
    from core.workflows.scoring import score_pending

    study = get_study(store, name)
    typer.echo(f"'{name_for(study)}' now scores {name}.")
    if not rescore:
        typer.echo("Earlier estimates stand until a recording is added; --rescore replaces them now.")
        return
    mark_pending(store, study)
    with watching() as watch:
        score_pending(store, study, lambda share: watch(share, "Scoring", {}))
    typer.echo("Its recordings were scored again.")
