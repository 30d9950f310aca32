"""All that an evaluation found, and the folder that it is saved in."""

from pathlib import Path

import msgspec

from core.attention.evaluation.significance import Finding
from core.attention.evaluation.tables import results_table, tests_table
from core.attention.inference.cards import Placebo, Result
from core.attention.training.recipes import Recipe
from core.base.outputs import require_free, write_files
from core.base.tables import to_csv

REPORT_FILE, RESULTS_FILE, TESTS_FILE, PLOTS_FILE = "report.json", "results.csv", "tests.csv", "plots.html"
_KIND_OF_OUTPUT = "an evaluation"


class Report(msgspec.Struct, frozen=True, kw_only=True):
    """All that an evaluation found. It is saved as JSON."""

    data: str
    credit: str
    label: str
    method: str
    results: list[Result]
    breakdowns: list[Result]
    tests: list[Finding]
    recipes: dict[str, dict[str, Recipe]] = {}  # by group and predictor: how to train it
    changed_settings: str = ""  # as they were typed
    placebo: list[Placebo] = []


def write_report(report: Report, folder: Path, plots: str = "") -> None:
    """Write the report and its tables, and `plots`, a web page, if it is given."""
    files = {
        REPORT_FILE: msgspec.json.encode(report),
        RESULTS_FILE: to_csv(results_table([*report.results, *report.breakdowns])),
        TESTS_FILE: to_csv(tests_table(report.tests)),
    }
    if plots:
        files[PLOTS_FILE] = plots.encode()
    write_files(folder, _KIND_OF_OUTPUT, files, outdated=[] if plots else [PLOTS_FILE])


def check_report_folder(folder: Path) -> None:
    """Raise an error if `write_report` would refuse the folder."""
    require_free(folder, _KIND_OF_OUTPUT, [REPORT_FILE, RESULTS_FILE, TESTS_FILE, PLOTS_FILE])


def read_report(folder: Path) -> Report:
    return msgspec.json.decode((folder / REPORT_FILE).read_bytes(), type=Report)
