"""What `heedlab auction` prints."""

import json
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from core.auctions.outcome import MEASURES, Outcome
from core.auctions.scenario import RULES, SETTINGS, TOP_VALUE
from core.auctions.schemes import SCHEMES
from core.auctions.summary import who_earns_what
from core.base.money import money

if TYPE_CHECKING:
    import pandas as pd

    from core.auctions.replay import Replay
    from core.results.data import Data

LINE_CHARACTERS = 100


def print_outcome(outcome: Outcome, seed: int, source: "Data | None", as_json: bool) -> None:
    scenario = outcome.scenario
    settings = {name: getattr(scenario, name) for name in (*SETTINGS, "positions", "rule")}
    settings |= {"attention": scenario.attention.name, "auctions": outcome.auctions, "seed": seed}
    if as_json:
        measures = outcome.measures.items()
        values = {key: {name: found.value for name, found in row.items()} for key, row in measures}
        intervals = {
            key: {name: (found.low, found.high) for name, found in row.items()} for key, row in measures
        }
        rest = {"intervals": intervals, "leaders": outcome.leaders, "summary": who_earns_what(outcome)}
        typer.echo(
            json.dumps(
                values | rest | {"settings": settings} | _source_fields(source), indent=2, allow_nan=False
            )
        )
        return
    _say(who_earns_what(outcome))
    rows = [["", *(scheme.short for scheme in SCHEMES.values())]]
    for key, measure in MEASURES.items():
        rows.append([measure.label, *map(measure.with_margin, outcome.measures[key].values())])
    _print_table(rows)
    _say("; ".join(f"{scheme.short}: {scheme.title}" for scheme in SCHEMES.values()) + ".")
    changed = "".join(
        f", {name} {settings[name]:g}" for name in ("reserve", "noise", "bias") if settings[name]
    )
    _say(
        f"{outcome.auctions:,} simulated auctions, with 95% intervals. Money is per impression, where the "
        f"best sale is worth {TOP_VALUE}. {scenario.bidders} bidders, click rate once noticed "
        f"{scenario.ctr:g}, rho {scenario.rho:g}, alpha {scenario.alpha:g}{changed}; attention: "
        f"{scenario.attention.label}."
    )
    if len(scenario.positions) > 1:
        _say(
            f"Positions: {', '.join(f'{share:.3g}' for share in scenario.positions)}. {RULES[scenario.rule]}"
        )
    if source:
        _say(_about_source(source))


def print_replay(result: "Replay", source: "Data", out: Path | None, as_json: bool) -> None:
    if as_json:
        found = {
            "revenue": {name: revenue.total for name, revenue in result.revenue.items()},
            "totals": _records(result.totals),
            "impressions": result.impressions,
            "notes": result.notes,
            "sold": {name: revenue.sold for name, revenue in result.revenue.items()},
            "bids": _records(result.bids),
        }
        typer.echo(json.dumps(found | _source_fields(source), indent=2, allow_nan=False))
        return
    _say(f"{result.headline}. The number won is in brackets. {_about_source(source)}")
    rows = [["Advertiser", *(scheme.short for scheme in SCHEMES.values())]]
    for row in result.totals.to_dict("records"):
        cells = (f"{money(row[f'{name}_bill'])} ({row[f'{name}_impressions']:,})" for name in SCHEMES)
        rows.append([_printable(row["advertiser"]), *cells])
    _print_table([*rows, ["Total", *map(str, result.revenue.values())]])
    for note in result.notes:
        _say(note)
    _say(f"Wrote each impression's bills to {out}." if out else "Add --out FILE for each impression's bills.")


def _records(table: "pd.DataFrame") -> list[Any]:
    """A table's rows for JSON, with null for what is not known."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def _source_fields(source: "Data | None") -> dict[str, Any]:
    if source is None:
        return {}
    model = source.estimator.columns if source.estimator else {}
    return {"study": source.study.name, "simulated_study": source.study.simulated, **model}


def _about_source(source: "Data") -> str:
    study = source.study
    named = f"Estimates are from the {'simulated ' if study.simulated else ''}study '{study.name}'."
    return f"{named} The model is {source.estimator.title}." if source.estimator else named


def _printable(name: str) -> str:
    """A name from a user's file, with a space for each character that could control the terminal."""
    return "".join(character if character.isprintable() else " " for character in name)


def _say(text: str) -> None:
    typer.echo(textwrap.fill(text, LINE_CHARACTERS, break_long_words=False, break_on_hyphens=False))


def _print_table(rows: list[list[str]]) -> None:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ["   ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows]
    typer.echo("\n".join(["", *lines, ""]))
