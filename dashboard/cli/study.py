"""`heedlab study`: the group of commands, and those that run a study from its opening to its deletion."""

from collections.abc import Callable
from typing import Annotated

import typer

from dashboard.cli import study_design, study_pages
from dashboard.cli.options import Data, Database, StudyArgument, open_store_to_browse, store_and_study


def list_(data: Data = None, database: Database = None) -> None:
    """List the studies, with their state and title."""
    from core.store.studies import design_title, list_studies

    store = open_store_to_browse(data, database)
    studies = list_studies(store)
    if not studies:
        typer.echo(f"There are no studies in {store.folder}. Add one with `heedlab study load FILE`.")
    width = max((len(each.name) for each in studies), default=0)
    for each in studies:
        title = " ".join(design_title(store, each.design_id).split()) if each.design_id else "(imported)"
        if each.simulated:
            title += " (simulated)"
        typer.echo(f"{each.name:{width}}  {each.state:6}  {title}")


def pay(
    name: StudyArgument,
    ids: Annotated[bool, typer.Option("--ids", help="Only the IDs to approve, with commas between.")] = False,
    data: Data = None,
    database: Database = None,
) -> None:
    """Print whom to pay, as CSV with platform IDs, failed checks and flags."""
    from core.base.tables import to_csv
    from core.workflows.payments import ids_to_approve, payment_table

    table = payment_table(*store_and_study(name, data, database))
    if ids:
        typer.echo(",".join(ids_to_approve(table)))
    else:
        typer.echo(to_csv(table), nl=False)


def open_(name: StudyArgument, data: Data = None, database: Database = None) -> None:
    """Check that a study can run, and let participants in."""
    from core.studies.links import link_query
    from core.workflows.building import design_of, open_study

    store, found = store_and_study(name, data, database)
    open_study(store, found)
    query = link_query(design_of(store, found).recruitment)
    typer.echo(f"'{name}' is open while `heedlab serve` runs, at /s/{name}?{query}")


def pause(name: StudyArgument, data: Data = None, database: Database = None) -> None:
    """Let nobody new in for now. Those who have begun can finish."""
    from core.store.studies import set_state

    set_state(*store_and_study(name, data, database), "paused")
    typer.echo(f"'{name}' is paused.")


def close(name: StudyArgument, data: Data = None, database: Database = None) -> None:
    """Tell newcomers that the study is over. Those who have begun can finish."""
    from core.store.studies import set_state

    set_state(*store_and_study(name, data, database), "closed")
    typer.echo(f"'{name}' is closed.")


def copy(
    name: StudyArgument,
    new_name: Annotated[str, typer.Argument(metavar="NEW_NAME", help="The copy's name.")],
    data: Data = None,
    database: Database = None,
) -> None:
    """Make a draft with the same design and no participants."""
    from core.store.studies import copy_study

    copy_study(*store_and_study(name, data, database), new_name)
    typer.echo(f"Made the draft '{new_name}'.")


def delete(
    name: StudyArgument,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    data: Data = None,
    database: Database = None,
) -> None:
    """Delete a study, with all its participants and recordings, for good."""
    from core.workflows.deleting import delete_study_and_jobs

    store, found = store_and_study(name, data, database)
    if not yes:
        typer.confirm(f"Delete '{name}' with all its participants and recordings, for good?", abort=True)
    delete_study_and_jobs(store, found)
    typer.echo(f"Deleted '{name}'.")


# In the order in which `heedlab study --help` lists them.
COMMANDS: dict[str, Callable[..., None]] = {
    "list": list_,
    "load": study_design.load,
    "write": study_design.write,
    "words": study_design.words,
    "plan": study_design.plan,
    "size": study_design.size,
    "pay": pay,
    "open": open_,
    "pause": pause,
    "close": close,
    "copy": copy,
    "delete": delete,
    "name-slots": study_pages.name_slots,
    "screenshot": study_pages.screenshot,
}

study = typer.Typer(help="List, load, write, plan, open, pause, close, copy and delete studies.")
for command_name, command in COMMANDS.items():
    study.command(command_name)(command)
