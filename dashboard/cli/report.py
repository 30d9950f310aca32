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
    shared: Annotated[
        bool, typer.Option("--shared", help="Hold only what a share link shows: no groups of a few people.")
    ] = False,
    data: Data = None,
    database: Database = None,
) -> None:
    """Write a study's results and maps as one HTML file that opens offline and prints."""
    from core.results.data import Filters, narrow
    from core.results.privacy import for_sharing
    from core.results.section import known_measures
    from core.store.studies import get_study
    from core.workflows.results import load_data
    from core.workflows.scoring import score_pending
    from dashboard.report import document

    if out.suffix.lower() not in (".html", ".htm"):
        raise HeedlabError(f"The report is a web page, so --out must end in .html, unlike '{out}'.")
    store = open_store(data, database)
    score_pending(store, get_study(store, study))
    results = load_data(store, get_study(store, study))
    results = for_sharing(results) if shared else results
    if unknown := sorted(set(condition or ()) - set(results.conditions)):
        known = ", ".join(results.conditions) or "none"
        raise HeedlabError(f"'{study}' has no results for the condition '{unknown[0]}'. It has: {known}.")
    results = narrow(results, Filters(tuple(condition or ())))
    if noticed != "estimate" and noticed not in known_measures(results):
        raise HeedlabError(f"'{study}' has no labels for --noticed {noticed}.")
    with writing_file(out, "a report") as file:
        file.write(document.report(store, results, noticed).encode())
    typer.echo(f"Wrote {out}")
