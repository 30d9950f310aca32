"""What the commands about models print: tables, evaluations and cards."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    import pandas as pd

    from core.attention.evaluation.reports import Report
    from core.attention.inference.cards import Card, Placebo, Result

HEADING_WIDTH = 15  # characters, in a model's card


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
    from core.attention.evaluation.tables import HEADLINE, by_group, has_figures, readable_table, remarks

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
    from core.attention.evaluation.published import PUBLISHED_NOTE, published_table
    from core.attention.evaluation.reports import write_report
    from core.attention.evaluation.tables import tests_table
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
    from core.attention.inference.card_words import describe

    for heading, words in describe(card).items():
        typer.echo(f"{heading}:".ljust(HEADING_WIDTH) + words.replace("\n", "\n" + " " * HEADING_WIDTH))
    print_results(card.results)
    print_placebo(card.placebo, recalibrated=bool(card.calibration))
