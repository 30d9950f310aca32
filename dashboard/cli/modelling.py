"""What the commands about models share: options, progress and printed reports."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.base.errors import HeedlabError
from dashboard.cli.options import open_store

if TYPE_CHECKING:
    import pandas as pd

    from core.attention.evaluation.out_of_fold import Watch
    from core.attention.evaluation.reports import Report
    from core.attention.inference.cards import Card, Placebo, Result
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
    from core.store.studies import get_study
    from core.workflows.scoring import score_pending

    store = open_store(data, database)
    found = get_study(store, study or "")
    score_pending(store, found, idle_s=60)
    return study_source(store, found)


def make_recipe(family: str, changes: list[str] | None, blstm: bool | None, **fields: object) -> "Recipe":
    import msgspec

    from core.attention.models.families import DEFAULT_FAMILY, has_torch, parse_settings, require_trainable
    from core.attention.training.recipes import Recipe

    if blstm is None and family == DEFAULT_FAMILY and not has_torch():
        typer.echo("PyTorch is not installed, so the papers' BLSTM is left out.", err=True)
    elif blstm:
        require_trainable("blstm")
    blstm = family == DEFAULT_FAMILY and has_torch() if blstm is None else blstm
    chosen = {"family": family, "changes": parse_settings(changes or ()), "blstm": blstm}
    recipe = msgspec.convert(fields | chosen, Recipe)
    recipe.candidate()
    return recipe


@contextmanager
def watching() -> Iterator["Watch"]:
    """A bar on a terminal; elsewhere, a line for each step. Both go to standard error."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = (
        BarColumn(20),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
    )
    live, last = sys.stderr.isatty(), ""
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not live) as bar:
        task = bar.add_task("Reading", total=1)

        def watch(share: float, step: str, curves: Mapping[str, float]) -> None:
            nonlocal last
            if not live and step != last:
                typer.echo(f"{share:4.0%} {step}", err=True)
            last = step
            figures = "".join(f", {name} {value:.3g}" for name, value in curves.items())
            bar.update(task, completed=share, description=step + figures)

        yield watch


def print_table(frame: "pd.DataFrame") -> None:
    """Print a table in Markdown, which reads well as it is and can be pasted."""
    rows = [list(frame.columns), *frame.astype(str).to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    for row in rows:
        typer.echo(
            "| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |"
        )


def print_results(results: Sequence["Result"], metrics: Iterable[str] | None = None) -> None:
    """Print a table for each group of slots, and then how right the seconds are in the first group."""
    from core.attention.evaluation.checks import seconds_table
    from core.attention.evaluation.metrics import SECONDS, TITLES
    from core.attention.evaluation.reports import HEADLINE, by_group, has_figures, readable_table, remarks

    groups = by_group(results)
    for group, found in groups.items():
        whole = max(found, key=lambda result: result.slots)
        counts = (
            f": {whole.slots:,}, {whole.noticed / whole.slots:.1%} of them noticed" if whole.slots else ""
        )
        typer.echo(f"\n{group[0].upper()}{group[1:]}{counts}\n")
        if has_figures(found):
            print_table(readable_table(found, metrics or HEADLINE))
        for remark in remarks(found):
            typer.echo(remark)
    if len(seconds := seconds_table(next(iter(groups.values()), []))):
        typer.echo(f"\n{TITLES[SECONDS]}, {results[0].group}\n")
        print_table(seconds)


def print_placebo(placebo: Sequence["Placebo"], recalibrated: bool = False) -> None:
    """Print the placebo test, if there was one."""
    from core.attention.evaluation.checks import PLACEBO_TITLE, placebo_method, placebo_table

    if placebo:
        typer.echo(f"\n{PLACEBO_TITLE}: shares noticed\n")
        print_table(placebo_table(placebo))
        typer.echo(placebo_method(recalibrated))


def print_report(report: "Report", metrics: Iterable[str], full: bool, out: Path | None) -> None:
    """Print an evaluation. With `out`, also write its tables and plots into that folder."""
    from core.attention.evaluation.metrics import TITLES
    from core.attention.evaluation.reports import PUBLISHED_NOTE, published_table, tests_table, write_report
    from core.base.p_values import with_p_as_text
    from core.recordings.labels import SOURCES

    typer.echo(f"{report.data}\nLabel: {SOURCES[report.label].meaning}\nHeld out: {report.method}")
    if report.changed_settings:
        typer.echo(f"Changed settings: {report.changed_settings}")
    typer.echo("In brackets: 95% bootstrap intervals over participants.")
    print_results([*report.results, *(report.breakdowns if full else [])], TITLES if full else metrics)
    print_placebo(report.placebo)
    if full and report.tests:
        typer.echo("\nSignificance tests; p of pairs is after Holm's correction\n")
        tests = with_p_as_text(tests_table(report.tests))
        print_table(tests.map(lambda cell: f"{cell:.3g}" if isinstance(cell, float) else cell))
    typer.echo(f"\n{PUBLISHED_NOTE}\n")
    print_table(published_table())
    if out:
        from dashboard.charts.models import plots_page

        write_report(report, out, plots_page(report))
        typer.echo(f"\nEvery figure, the breakdowns, the tests, and ROC and calibration plots are in {out}.")


def print_card(card: "Card") -> None:
    from core.attention.inference.cards import describe

    for heading, words in describe(card).items():
        typer.echo(f"{heading + ':':<15}" + words.replace("\n", "\n" + " " * 15))
    print_results(card.results)
    print_placebo(card.placebo, recalibrated=bool(card.calibration))
