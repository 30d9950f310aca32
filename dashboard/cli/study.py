"""`heedlab study`: studies and their design files."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.base.errors import HeedlabError
from core.base.outputs import write_files
from dashboard.cli.options import Data, Database, open_store

if TYPE_CHECKING:
    from core.store.database import Store
    from core.studies.study import Study

study = typer.Typer(help="List, load, write, plan, open, pause, close, copy and delete studies.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="The study's name.")]


@study.command("list")
def list_(data: Data = None, database: Database = None) -> None:
    """List the studies, with their state and title."""
    from core.store.studies import current_design, list_studies

    store = open_store(data, database, create=not data and not database)
    studies = list_studies(store)
    if not studies:
        typer.echo(f"There are no studies in {store.folder}. Add one with `heedlab study load FILE`.")
    width = max((len(each.name) for each in studies), default=0)
    for each in studies:
        design = current_design(store, each)
        title = " ".join(design.title.split()) if design else "(imported)"
        typer.echo(f"{each.name:{width}}  {each.state:6}  {title}{' (simulated)' * each.simulated}")


@study.command()
def load(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A design in YAML, or a zip with its files.")],
    name: Annotated[
        str | None, typer.Option("--study", metavar="NAME", help="The study's name. Default: the file's.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Change the design of a study that exists. Its data stays.")
    ] = False,
    data: Data = None,
    database: Database = None,
) -> None:
    """Make a draft study from a design file, or change a study's design."""
    from core.base.names import short_name
    from core.store.studies import find_study
    from core.studies.design_file import read_package
    from core.studies.layouts import advice
    from core.studies.plain_yaml import dump
    from core.studies.readiness import problems
    from core.studies.stimuli.saved import SavedPage, open_page
    from core.studies.stimuli.slots import suggestions, with_elements
    from core.workflows import building
    from core.workflows.translating import language_notices

    package = read_package(file)
    store, name = open_store(data, database, create=True), name or short_name(file.stem)
    existing = find_study(store, name)
    if existing is None:
        building.create(store, name, package)
        typer.echo(f"Made the draft '{name}'. Open it with `heedlab study open {name}`.")
    elif building.design_of(store, existing) == package.design:
        typer.echo(f"'{name}' has this design already.")
    elif replace:
        building.revise(store, existing, package)
        typer.echo(f"Changed the design of '{name}'. Those who have begun keep the one they began with.")
    else:
        raise HeedlabError(f"'{name}' exists. Add --replace to change its design, or give another --study.")
    for page in package.design.stimuli:
        if isinstance(page, SavedPage):
            safe = open_page(page, package.files.get)
            typer.echo(f"{page.name}: {safe.report()}")
            if not page.slots and (suggested := with_elements(safe, {}, suggestions(safe))):
                typer.echo(f"It has no slots. Google's blocks would be these:\n{dump({'slots': suggested})}")
    for problem in problems(package.design, package.files.get):
        typer.echo(f"Before it can open: {problem}")
    for suggestion in (*advice(package.design), *language_notices(package.design)):
        typer.echo(suggestion)


@study.command()
def write(
    name: Name,
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A .yaml or .zip file. Default: print the design.")
    ] = None,
    data: Data = None,
    database: Database = None,
) -> None:
    """Write a study's design as YAML, with its saved pages and pictures beside it."""
    from core.base.archives import zipped
    from core.studies.design_file import format_design, package_files
    from core.workflows.building import package_of

    package = package_of(*_find(name, data, database))
    if file is None:
        typer.echo(format_design(package.design).encode(), nl=False)
        return
    files = package_files(package, f"{name}.yaml" if file.suffix == ".zip" else file.name)
    files = {file.name: zipped(files)} if file.suffix == ".zip" else files
    write_files(file.parent, "a design", files)
    for path in files:
        typer.echo(f"Wrote {file.parent / path}")


@study.command()
def words(
    language: Annotated[str, typer.Argument(metavar="[LANGUAGE]", help="Such as de or Japanese.")] = "en",
) -> None:
    """Print what Heedlab says to participants, as the part of a design file that rewords it."""
    from core.studies.languages import is_machine_made, language_tag
    from core.studies.plain_yaml import dump
    from core.studies.wording import Words

    tag = language_tag(language)
    if tag is None:
        raise HeedlabError(f"'{language}' is not a language. Give one such as de, pt-BR or Japanese.")
    note = "# This translation is machine-made.\n" if is_machine_made(tag) else ""
    wording = {entry.name: entry.shipped for entry in Words(tag).entries()}
    typer.echo((note + dump({"language": tag, "wording": wording})).encode(), nl=False)


@study.command()
def plan(name: Name, data: Data = None, database: Database = None) -> None:
    """Print who will see what, as CSV with a row for each participant."""
    from core.base.tables import to_csv
    from core.studies.plan import describe, plan_problems, plan_table, planned_places
    from core.workflows.building import design_of

    design = design_of(*_find(name, data, database))
    if problem := next(plan_problems(design), ""):
        raise HeedlabError(problem)
    typer.echo(to_csv(plan_table(planned_places(design))), nl=False)
    typer.echo(describe(design), err=True)


@study.command()
def size(
    name: Name,
    difference: Annotated[float, typer.Option(min=1, max=90, help="The gap to find, in percentage points.")],
    power: Annotated[float, typer.Option(min=50, max=99, help="The chance of finding it, in percent.")] = 80,
    rate: Annotated[float, typer.Option(min=1, max=99, help="The mean share noticed, in percent.")] = 50,
    person: Annotated[
        float, typer.Option(min=0, max=95, help="The variance that is due to the person, in percent.")
    ] = 20,
    pilot: Annotated[
        str, typer.Option(metavar="NAME", help="A study whose results replace --rate and --person.")
    ] = "",
    measure: Annotated[str, typer.Option(metavar="NAME", help="The pilot's measure.")] = "estimate",
    data: Data = None,
    database: Database = None,
) -> None:
    """Say how many people it takes to find a difference between two levels of each factor."""
    from core.store.studies import get_study
    from core.studies.plan import balanced_quota
    from core.studies.sample_size import Assumptions, describe, sample_size
    from core.workflows.building import design_of
    from core.workflows.planning import pilot_assumptions

    store, found = _find(name, data, database)
    design = design_of(store, found)
    factors = [factor for factor in design.all_factors if len(factor.levels) > 1]
    if not factors:
        raise HeedlabError(f"Nothing varies in '{name}', so there is no difference to find.")
    if pilot and get_study(store, pilot).simulated:
        typer.echo(f"The pilot '{pilot}' is simulated, and says nothing about real people.")
    for factor in factors:
        assumed = Assumptions(rate=rate / 100, person_share=person / 100)
        if pilot:
            assumed = pilot_assumptions(store, get_study(store, pilot), factor.name, measure)
        needed = sample_size(design, factor, difference / 100, assumed, power / 100)
        typer.echo(f"{factor.name}: {needed.people:,} participants. {describe(needed, assumed)}")
        if (quota := balanced_quota(design, needed.people)) > needed.people:
            typer.echo(f"The next number that keeps the plan balanced is {quota:,}.")


@study.command()
def pay(
    name: Name,
    ids: Annotated[bool, typer.Option("--ids", help="Only the IDs to approve, with commas between.")] = False,
    data: Data = None,
    database: Database = None,
) -> None:
    """Print whom to pay, as CSV with platform IDs, failed checks and flags."""
    from core.base.tables import to_csv
    from core.workflows.payments import ids_to_approve, payment_table

    table = payment_table(*_find(name, data, database))
    typer.echo(",".join(ids_to_approve(table)) if ids else to_csv(table), nl=ids)


@study.command("open")
def open_(name: Name, data: Data = None, database: Database = None) -> None:
    """Check that a study can run, and let participants in."""
    from core.studies.links import link_query
    from core.workflows.building import design_of, open_study

    found = _find(name, data, database)
    open_study(*found)
    query = link_query(design_of(*found).recruitment)
    typer.echo(f"'{name}' is open while `heedlab serve` runs, at /s/{name}?{query}")


@study.command()
def pause(name: Name, data: Data = None, database: Database = None) -> None:
    """Let nobody new in for now. Those who have begun can finish."""
    from core.store.studies import set_state

    set_state(*_find(name, data, database), "paused")
    typer.echo(f"'{name}' is paused.")


@study.command()
def close(name: Name, data: Data = None, database: Database = None) -> None:
    """Tell newcomers that the study is over. Those who have begun can finish."""
    from core.store.studies import set_state

    set_state(*_find(name, data, database), "closed")
    typer.echo(f"'{name}' is closed.")


@study.command()
def copy(
    name: Name,
    new_name: Annotated[str, typer.Argument(metavar="NEW_NAME", help="The copy's name.")],
    data: Data = None,
    database: Database = None,
) -> None:
    """Make a draft with the same design and no participants."""
    from core.store.studies import copy_study

    copy_study(*_find(name, data, database), new_name)
    typer.echo(f"Made the draft '{new_name}'.")


@study.command()
def delete(
    name: Name,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    data: Data = None,
    database: Database = None,
) -> None:
    """Delete a study, with all its participants and recordings, for good."""
    from core.workflows.deleting import delete_study_and_jobs

    found = _find(name, data, database)
    if not yes:
        typer.confirm(f"Delete '{name}' with all its participants and recordings, for good?", abort=True)
    delete_study_and_jobs(*found)
    typer.echo(f"Deleted '{name}'.")


@study.command("name-slots")
def name_slots_(
    name: Name,
    names: Annotated[
        list[str],
        typer.Argument(metavar="SLOT=NAME...", help="Such as ad:0=Masthead. ad:0= takes a name away."),
    ],
    data: Data = None,
    database: Database = None,
) -> None:
    """Give slots the names that results, bills, replays and exports show."""
    from core.base.plurals import counted
    from core.workflows.slot_names import name_slots

    if lacking := [pair for pair in names if "=" not in pair]:
        raise HeedlabError(f"Write each name as SLOT=NAME, such as ad:0=Masthead; not '{lacking[0][:80]}'.")
    name_slots(*_find(name, data, database), dict(pair.split("=", 1) for pair in names))
    typer.echo(f"Changed the names of {counted(len(names), 'slot')}.")


@study.command()
def screenshot(
    name: Name,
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


def _find(name: str, data: Path | None, database: str | None) -> tuple["Store", "Study"]:
    from core.store.studies import get_study

    store = open_store(data, database)
    return store, get_study(store, name)
