"""Making, changing and opening a study, for the dashboard and the command line alike."""

from collections.abc import Mapping

from core.base.errors import HeedlabError
from core.store.database import Store
from core.store.files import add_file, files_of, read_file
from core.store.studies import create_study, current_design, get_study, save_design, set_state
from core.studies.design import Design
from core.studies.design_file import Package, gather
from core.studies.readiness import problems
from core.studies.stimuli import ReadFile
from core.studies.stimuli.pictures import check_picture, is_picture_file
from core.studies.stimuli.saved import safe_page
from core.studies.study import Study
from core.workflows.standing import standing_of

MOST_PROBLEMS_LISTED = 10


def create(store: Store, name: str, package: Package) -> Study:
    """Make a draft study of a design and its files."""
    _require_readable_files(package.files)
    study = create_study(store, name, package.design)
    _store_files(store, study, package.files)
    return study


def revise(store: Store, study: Study, package: Package) -> None:
    """Change the design for those who begin from now on. An open study must stay able to run."""
    study = get_study(store, study.name)
    design_of(store, study)  # which refuses an imported study
    _require_readable_files(package.files)
    if study.state == "open":
        _require_ready(
            package.design,
            lambda name: package.files.get(name) or read_file(store, study, name),
            "The study is open, and could not run with this change. Pause it first, or put this right:",
        )
    _store_files(store, study, package.files)
    save_design(store, study, package.design)


def open_study(store: Store, study: Study) -> None:
    """Let participants in, unless the study could not run or has no place for them."""
    _require_ready(design_of(store, study), files_of(store, study), f"'{study.name}' cannot open yet.")
    if no_room := standing_of(store, study).no_room:
        raise HeedlabError(f"'{study.name}' stays as it is. {no_room}")
    set_state(store, study, "open")


def package_of(store: Store, study: Study) -> Package:
    """The study's design, with the files that it names."""
    return gather(design_of(store, study), files_of(store, study))


def design_of(store: Store, study: Study) -> Design:
    """The study's newest design. It is an error if the study was imported."""
    design = current_design(store, study)
    if design is None:
        raise HeedlabError(f"'{study.name}' was imported, so it has no design.")
    return design


def add_files(store: Store, study: Study, files: Mapping[str, bytes]) -> None:
    """Keep pages and pictures with the study, if all of them can be read."""
    _require_readable_files(files)
    _store_files(store, study, files)


def _store_files(store: Store, study: Study, files: Mapping[str, bytes]) -> None:
    for name, body in files.items():
        add_file(store, study, name, body)


def _require_readable_files(files: Mapping[str, bytes]) -> None:
    for name, body in files.items():
        if is_picture_file(name):
            check_picture(name, body)
            continue
        try:
            safe_page(body)
        except HeedlabError as error:
            raise HeedlabError(f"{name}: {error}") from error


def _require_ready(design: Design, read: ReadFile, refusal: str) -> None:
    if found := problems(design, read):
        lines = [refusal, *found[:MOST_PROBLEMS_LISTED]]
        if len(found) > MOST_PROBLEMS_LISTED:
            lines.append(f"And {len(found) - MOST_PROBLEMS_LISTED} more.")
        raise HeedlabError("\n".join(lines))
