"""`heedlab auction`."""

from pathlib import Path
from typing import Annotated

import typer

from core.base.errors import HeedlabError
from dashboard.cli.options import Data, Database, open_store


def _option(flag: str, metavar: str, meaning: str) -> object:
    return typer.Option(flag, metavar=metavar, help=meaning, show_default=False)


def auction(
    bidders: Annotated[int, typer.Option(help="Advertisers in each auction, 2 to 200.")] = 5,
    ctr: Annotated[
        float | None,
        typer.Option(
            help="The click rate once noticed (the paper's x). Default: 0.5; in a replay, the study's."
        ),
    ] = None,
    rho: Annotated[float, typer.Option(help="How closely value follows attention, -1 to 1.")] = 0.0,
    alpha: Annotated[float, typer.Option(help="The share of bidders who are framed, 0 to 1.")] = 0.0,
    attention: Annotated[
        str,
        _option(
            "--attention",
            "SPEC",
            "uniform (the default), beta:A,B or fixed:P. With --study: fitted (the default), the "
            "maximum-likelihood Beta of its estimates; or estimates, to draw from them as they are.",
        ),
    ] = "",
    reserve: Annotated[float, typer.Option(help="The reserve price per impression.")] = 0.0,
    slots: Annotated[
        int | None, typer.Option(help="Slots on sale. Each gets 70% of the attention above, or the study's.")
    ] = None,
    positions: Annotated[
        str, _option("--positions", "LIST", "The share of attention that each slot keeps, such as 1,0.6,0.3.")
    ] = "",
    rule: Annotated[str, typer.Option(help="How several slots are priced: gsp or vcg.")] = "gsp",
    noise: Annotated[float, typer.Option(help="How far the predictor's estimates scatter, 0 to 1.")] = 0.0,
    bias: Annotated[float, typer.Option(help="0.2 makes estimates 20% too high; -1 to 1.")] = 0.0,
    study: Annotated[str, _option("--study", "NAME", "Take attention from this study's ads.")] = "",
    condition: Annotated[str, _option("--condition", "NAME", "Only this condition of the study.")] = "",
    group: Annotated[str, _option("--group", "TRAIT=VALUE", "Only these participants.")] = "",
    kind: Annotated[str, _option("--kind", "KIND", "Only this kind of ad, such as native_ad.")] = "",
    noticed: Annotated[
        str, _option("--noticed", "EVIDENCE", "Price by the estimate, or by what a spotlight measured.")
    ] = "",
    bids: Annotated[
        Path | None, _option("--bids", "FILE", "Replay the study with this table of `advertiser` and `bid`.")
    ] = None,
    out: Annotated[Path | None, _option("--out", "FILE", "Write the replay's bills here, as CSV.")] = None,
    auctions: Annotated[int | None, typer.Option(help="Simulate at least so many. Default: 262,144.")] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same figures.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of a table.")] = False,
    data: Data = None,
    database: Database = None,
) -> None:
    """Compare paying per attention, per click and per impression, or replay a study's bills."""
    from core.auctions.outcome import AUCTIONS, simulate
    from core.auctions.settings import (
        STUDY_ATTENTION,
        AuctionSettings,
        plain_scenario,
        replay_scenario,
        study_scenario,
    )
    from dashboard.cli import auction_output as output

    about_a_study = {
        f"--attention {attention}": attention in STUDY_ATTENTION,
        "--bids": bids,
        "--condition": condition,
        "--group": group,
        "--kind": kind,
        "--noticed": noticed,
    }
    for flag, is_given in about_a_study.items():
        if is_given and not study:
            raise HeedlabError(f"{flag} needs --study.")
    if out and not bids:
        raise HeedlabError("--out writes a replay's bills, so it needs --bids.")
    settings = AuctionSettings(
        bidders=bidders,
        ctr=ctr,
        rho=rho,
        alpha=alpha,
        attention=attention,
        reserve=reserve,
        slots=slots,
        positions=_parse_positions(positions),
        rule=rule,
        noise=noise,
        bias=bias,
    )
    how_many = AUCTIONS if auctions is None else auctions
    if not study:
        output.print_outcome(simulate(plain_scenario(settings), how_many, seed), seed, None, as_json)
        return

    from core.auctions.bids import read_bids
    from core.auctions.replay import replay
    from core.base.outputs import writing_file
    from core.base.tables import to_csv
    from core.results.estimates import model_columns
    from core.workflows.study_ads import study_ads

    results, ads, cautions = study_ads(open_store(data, database), study, condition, group, kind, noticed)
    for caution in cautions:
        typer.echo(caution, err=True)
    if bids:
        billed = replay(ads, read_bids(bids, bids.name), replay_scenario(settings, ads), seed)
        if out:
            with writing_file(out, "a table of bills", [bids], [".csv"]) as file:
                bills = billed.bills.assign(simulated=True) if results.study.simulated else billed.bills
                file.write(to_csv(bills.assign(**model_columns(results))))
        output.print_replay(billed, results, out, as_json)
    else:
        output.print_outcome(simulate(study_scenario(settings, ads), how_many, seed), seed, results, as_json)


def _parse_positions(positions: str) -> list[float]:
    try:
        return [float(part) for part in positions.split(",")] if positions else []
    except ValueError:
        raise HeedlabError(f"positions must be numbers, such as 1,0.6,0.3; not '{positions[:60]}'.") from None
