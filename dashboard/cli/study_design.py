"""The commands of `heedlab study` that read, write and plan a design."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.base.errors import HeedlabError
from core.base.outputs import write_files
from dashboard.cli.options import Data, Database, StudyArgument, open_store, store_and_study

if TYPE_CHECKING:
    from core.studies.design_file import Package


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
    from core.workflows import building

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
    _advise(package)


def write(
    name: StudyArgument,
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

    package = package_of(*store_and_study(name, data, database))
    if file is None:
        typer.echo(format_design(package.design).encode(), nl=False)
        return
    if file.suffix == ".zip":
        files = {file.name: zipped(package_files(package, f"{name}.yaml"))}
    else:
        files = package_files(package, file.name)
    write_files(file.parent, "a design", files)
    for path in files:
        typer.echo(f"Wrote {file.parent / path}")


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


def plan(name: StudyArgument, data: Data = None, database: Database = None) -> None:
    """Print who will see what, as CSV with a row for each participant."""
    from core.base.tables import to_csv
    from core.studies.plan import describe, plan_problems, plan_table, planned_places
    from core.workflows.building import design_of

    design = design_of(*store_and_study(name, data, database))
    if problem := next(plan_problems(design), ""):
        raise HeedlabError(problem)
    typer.echo(to_csv(plan_table(planned_places(design))), nl=False)
    typer.echo(describe(design), err=True)


def size(
    name: StudyArgument,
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

    store, found = store_and_study(name, data, database)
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


def _advise(package: "Package") -> None:
    """Say what was removed from saved pages, what keeps the study from opening, and what could be better."""
    from core.studies.layouts import advice
    from core.studies.plain_yaml import dump
    from core.studies.readiness import problems
    from core.studies.stimuli.saved import SavedPage, open_page
    from core.studies.stimuli.slots import suggestions, with_elements
    from core.workflows.translating import language_notices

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
