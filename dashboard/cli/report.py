"""`heedlab report`."""

from pathlib import Path
from typing import Annotated

import typer

from core.base.errors import HeedlabError
from core.base.outputs import writing_file
from dashboard.cli.options import Data, Database, StudyName, open_store


def report(
    study: StudyName,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The file to write.")],
    noticed: Annotated[
        str,
        typer.Option(
            metavar="MEASURE",
            help="estimate, or a source of labels such as eye or reported. Default: the one that Results "
            "opens on.",
        ),
    ] = "",
    condition: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this condition. May be repeated.")
    ] = None,
    full: Annotated[
        bool,
        typer.Option(
            "--full/--shared",
            help="--shared holds what a share link shows. --full holds everything as it is now, including "
            "single people's answers, paths and names.",
        ),
    ] = False,
    price: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[NAME=]CPM",
            help="The price of a thousand impressions, to say what attention costs. Repeat it with the name "
            "of a format, slot, creative, page or device that has another price.",
        ),
    ] = None,
    data: Data = None,
    database: Database = None,
) -> None:
    """Write a study's results and maps as one HTML file that opens offline and prints."""
    from core.results.prices import checked_prices, parse_prices
    from core.results.withholding import narrow_or_withhold
    from core.workflows.current_results import checked_filters, current_data
    from core.workflows.sharing.snapshots import publish
    from dashboard.report import document

    if out.suffix.lower() not in (".html", ".htm"):
        raise HeedlabError(f"The report is a web page, so --out must end in .html, unlike '{out}'.")
    store = open_store(data, database)
    results = current_data(store, study)
    filters = checked_filters(results, condition or (), noticed)
    prices = checked_prices(results, *parse_prices(price or ()))
    with writing_file(out, "a report", suffixes=[".html"]) as file:
        shared = None if full else publish(store, results.study)
        results = narrow_or_withhold(shared.data if shared else results, filters)
        file.write(document.report(store, results, noticed, prices).encode())
    typer.echo(f"Wrote {out}")
    if shared:
        typer.echo(f"{shared.status} For your own use, --full writes everything as it is now.")
