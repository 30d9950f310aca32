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
        str, typer.Option(metavar="MEASURE", help="estimate, or a source of labels such as eye or reported.")
    ] = "estimate",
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
    data: Data = None,
    database: Database = None,
) -> None:
    """Write a study's results and maps as one HTML file that opens offline and prints."""
    from core.results.data import Filters, narrow
    from core.results.section import known_measures
    from core.results.withholding import narrow_or_withhold
    from core.store.studies import get_study
    from core.workflows.results import load_data
    from core.workflows.scoring import score_pending
    from core.workflows.sharing.snapshots import publish
    from dashboard.report import document

    if out.suffix.lower() not in (".html", ".htm"):
        raise HeedlabError(f"The report is a web page, so --out must end in .html, unlike '{out}'.")
    store = open_store(data, database)
    score_pending(store, get_study(store, study))
    results = load_data(store, get_study(store, study))
    if unknown := sorted(set(condition or ()) - set(results.conditions)):
        known = ", ".join(results.conditions) or "none"
        raise HeedlabError(f"'{study}' has no results for the condition '{unknown[0]}'. It has: {known}.")
    filters = Filters(tuple(condition or ()))
    if noticed != "estimate" and noticed not in known_measures(narrow(results, filters)):
        raise HeedlabError(f"'{study}' has no labels for --noticed {noticed}.")
    with writing_file(out, "a report") as file:
        shared = None if full else publish(store, results.study)
        results = narrow_or_withhold(shared.data if shared else results, filters)
        file.write(document.report(store, results, noticed).encode())
    typer.echo(f"Wrote {out}")
    if shared:
        typer.echo(f"{shared.status} For your own use, --full writes everything as it is now.")
