"""Showing how far a long command has come."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from core.attention.evaluation.out_of_fold import Watch

BAR_CHARACTERS = 20


@contextmanager
def watching() -> Iterator["Watch"]:
    """A bar on a terminal; elsewhere, a line for each step. Both go to standard error."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = (
        BarColumn(BAR_CHARACTERS),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
    )
    is_terminal, last_step = sys.stderr.isatty(), ""
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not is_terminal) as bar:
        task = bar.add_task("Reading", total=1)

        def watch(share: float, step: str, curves: Mapping[str, float]) -> None:
            nonlocal last_step
            if not is_terminal and step != last_step:
                typer.echo(f"{share:4.0%} {step}", err=True)
            last_step = step
            figures = "".join(f", {name} {value:.3g}" for name, value in curves.items())
            bar.update(task, completed=share, description=step + figures)

        yield watch
