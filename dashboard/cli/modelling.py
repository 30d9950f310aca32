"""The options that the commands about models share, and the recordings and the recipe that they name."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.base.errors import HeedlabError
from dashboard.cli.options import store_and_study

if TYPE_CHECKING:
    from core.attention.training.recipes import Recipe
    from core.attention.training.source import Source

SourcePath = Annotated[
    Path | None, typer.Argument(metavar="[PATH]", help="A file, folder or zip that `heedlab import` reads.")
]
SourceStudy = Annotated[
    str | None, typer.Option("--study", metavar="NAME", help="Read a study in place of PATH.")
]
FamilyName = Annotated[
    str, typer.Option(metavar="NAME", help="The kind of model. `heedlab models families` lists them.")
]
Preset = Annotated[str, typer.Option(metavar="NAME", help="Whose settings. Default: the family's first.")]
Changes = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a setting. May be repeated.")
]
LabelKind = Annotated[
    str,
    typer.Option(
        metavar="SOURCE", help="Whose labels, such as eye or reported. auto prefers the eye tracker's."
    ),
]
SlotChoice = Annotated[
    str, typer.Option(metavar="all|viewable|ads|viewable-ads", help="The slots to fit and test on.")
]
Condition = Annotated[str, typer.Option(metavar="NAME", help="One ad condition. Default: all, pooled.")]
Split = Annotated[
    str,
    typer.Option(metavar="folds|60-10-30|10x70-30", help="How participants are held out for the figures."),
]
Seed = Annotated[
    int, typer.Option(min=0, max=2**24, metavar="N", help="The same seed gives the same result.")
]
Blstm = Annotated[
    bool | None,
    typer.Option(
        "--blstm/--no-blstm",
        help="Also fit the papers' BLSTM. Default: beside the heedlab family, if PyTorch is installed.",
    ),
]
Full = Annotated[bool, typer.Option("--full", help="Print every figure, the breakdowns and the tests.")]
Device = Annotated[str, typer.Option(metavar="auto|cpu|cuda", help="auto uses a GPU if there is one.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler, to use its workers.")
]


def require_one_source(path: Path | None, study: str | None) -> None:
    if (path is None) == (study is None):
        raise HeedlabError("Name the recordings: either a PATH or --study NAME.")


def open_source(path: Path | None, study: str | None, data: Path | None, database: str | None) -> "Source":
    require_one_source(path, study)
    from core.workflows.sources import path_source, study_source

    if path:
        source = path_source(path)
        for remark in source.remarks:
            typer.echo(remark, err=True)
        return source
    from core.workflows.scoring import IDLE_S, score_pending

    store, found = store_and_study(study or "", data, database)
    score_pending(store, found, idle_s=IDLE_S)
    return study_source(store, found)


def make_recipe(family: str, changes: list[str] | None, blstm: bool | None, **fields: object) -> "Recipe":
    import msgspec

    from core.attention.models.families import DEFAULT_FAMILY, has_torch, require_trainable
    from core.attention.models.settings import parse_settings
    from core.attention.training.recipes import Recipe

    if blstm:
        require_trainable("blstm")
    elif blstm is None:
        blstm = family == DEFAULT_FAMILY and has_torch()
        if family == DEFAULT_FAMILY and not blstm:
            typer.echo("PyTorch is not installed, so the papers' BLSTM is left out.", err=True)
    chosen = {"family": family, "changes": parse_settings(changes or ()), "blstm": blstm}
    recipe = msgspec.convert(fields | chosen, Recipe)
    recipe.candidate()  # refuses a wrong family or setting before any recordings are read
    return recipe
