"""The commands of `heedlab study` that say how a page is shown in results."""

from pathlib import Path
from typing import Annotated

import typer

from core.base.errors import HeedlabError
from dashboard.cli.options import Data, Database, StudyArgument, open_store, store_and_study


def name_slots(
    name: StudyArgument,
    names: Annotated[
        list[str],
        typer.Argument(metavar="SLOT=NAME...", help="Such as ad:0=Masthead. ad:0= takes a name away."),
    ],
    data: Data = None,
    database: Database = None,
) -> None:
    """Give slots the names that results, bills, replays and exports show."""
    from core.base.plurals import counted
    from core.workflows import slot_names

    if lacking := [pair for pair in names if "=" not in pair]:
        raise HeedlabError(f"Write each name as SLOT=NAME, such as ad:0=Masthead; not '{lacking[0][:80]}'.")
    slot_names.name_slots(*store_and_study(name, data, database), dict(pair.split("=", 1) for pair in names))
    typer.echo(f"Changed the names of {counted(len(names), 'slot')}.")


def screenshot(
    name: StudyArgument,
    page: Annotated[str, typer.Argument(metavar="PAGE", help="A live page's name, such as /shop.")],
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A PNG, JPEG or WebP of the page from its top.")
    ],
    width: Annotated[
        int | None, typer.Option(help="Its window's width in CSS pixels. Default: the one that fits.")
    ] = None,
    condition: Annotated[str, typer.Option(metavar="NAME", help="Use it only for this condition.")] = "",
    data: Data = None,
    database: Database = None,
) -> None:
    """Draw a live page's maps and replays over a screenshot. Share links and reports show it too."""
    from core.results.screenshots import open_screenshot
    from core.workflows.current_results import current_data
    from core.workflows.screenshots import add_screenshot

    store, picture = open_store(data, database), open_screenshot(file, file.name)
    typer.echo(add_screenshot(store, current_data(store, name), page, picture, width, condition))
