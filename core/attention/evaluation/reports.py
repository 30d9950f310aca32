"""What an evaluation found, as tables."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import msgspec
import pandas as pd
from msgspec.structs import astuple, replace

from core.attention.evaluation.bootstrap import resample
from core.attention.evaluation.metrics import GAIN, POOLED_AUC, SECONDS, TITLES
from core.attention.evaluation.out_of_fold import summarise
from core.attention.evaluation.significance import Finding, chi_squared, friedman_wilcoxon
from core.attention.inference.cards import Figure, Placebo, Result, spell_figure
from core.attention.training.dataset import TRAITS
from core.attention.training.recipes import Recipe
from core.base.outputs import require_free, write_files
from core.base.tables import to_csv

REPORT_FILE, RESULTS_FILE, TESTS_FILE, PLOTS_FILE = "report.json", "results.csv", "tests.csv", "plots.html"
_KIND_OF_OUTPUT = "an evaluation"
MAX_LEVELS = 12  # of a trait: the commonest
HEADLINE = ("auc", GAIN, "ece", "mean", "spearman", POOLED_AUC)
PAPERS_METRICS = ("auc", "precision", "recall", "f1", "brier")
CHANCE_AUC = 0.5
PROPORTIONS = ("precision", "recall", "f1", "auc")

PUBLISHED_NOTE = (
    "Published, from other data (the Attentive Cursor Dataset, self-reported): for reference only."
)
_SIGIR, _TOIS = "Arapakis and Leiva (2020)", "Arapakis, Penta, Joho and Leiva (2020)"
_PUBLISHED = (
    (_SIGIR, "native", "SqueezeNet and ResNet-50", 0.690),
    (_SIGIR, "display, top left", "AlexNet", 0.708),
    (_SIGIR, "display, top right", "ResNet-50", 0.739),
    (_TOIS, "native", "BLSTM", 0.634),
    (_TOIS, "display, top left", "Random forest", 0.641),
    (_TOIS, "display, top right", "BLSTM", 0.630),
)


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


def published_table() -> pd.DataFrame:
    """The best AUC that each of the two papers reports for each kind of ad."""
    rows = [(*row, f"{auc:.3f}") for *row, auc in _PUBLISHED]
    return pd.DataFrame(rows, columns=["Paper", "Ad", "Best model", "Published AUC"])


def best(results: Iterable[Result]) -> Result | None:
    """The result with the highest AUC, or None if none has one."""
    measured = [result for result in results if "auc" in result.figures]
    return max(measured, key=lambda result: result.figures["auc"].value, default=None)


def winner(results: Iterable[Result]) -> Result | None:
    """The best result if it beats chance, and so is worth training. ZeroR never does."""
    found = best(results)
    return found if found and found.figures["auc"].value > CHANCE_AUC else None


def about_the_winner(results: Sequence[Result]) -> str:
    """Which of one group's results leads, and how far to trust that, in words. It is "" if none wins."""
    leader = winner(results)
    if leader is None:
        return ""
    auc = leader.figures["auc"]
    level = sum("auc" in one.figures and one.figures["auc"].value == auc.value for one in results)
    who = f"{leader.predictor} has" if level == 1 else f"{level} models, {leader.predictor} first, share"
    among = " of those that could be fitted" if failed(results) else ""
    caution = "The best of several is a little flattered by luck, so see whether the intervals overlap."
    if auc.low <= CHANCE_AUC:
        caution = "Its interval takes in 0.5, so it may be no better than chance."
    return f"{who} the highest AUC{among}, {auc.value:.3f}. {caution}"


def failed(results: Iterable[Result]) -> list[Result]:
    """The results of models that could not be fitted. Each one's note says why."""
    return [result for result in results if result.note and not result.slots and not result.skipped]


def by_group(results: Iterable[Result]) -> dict[str, list[Result]]:
    """The results for each group of slots, in their order."""
    found: dict[str, list[Result]] = {}
    for result in results:
        found.setdefault(result.group, []).append(result)
    return found


def breakdowns(
    predictor: str, group: str, predictions: pd.DataFrame, pooled: bool
) -> tuple[list[Result], list[Finding]]:
    """A predictor's figures by condition, gender and age, and tests of whether they differ."""
    results: list[Result] = []
    tests = []
    for trait in TRAITS:
        values = predictions[trait]
        levels = sorted(values[values != ""].value_counts().index[:MAX_LEVELS])
        if len(levels) > 1:
            found = {
                level: summarise(predictor, f"{group}; {trait} {level}", predictions[values == level], pooled)
                for level in levels
            }
            results += found.values()
            tests += _proportion_tests(f"{{}} by {trait}", found)
    return results, [replace(test, group=group) for test in tests]


def model_tests(group: str, predictions: dict[str, pd.DataFrame], results: Sequence[Result]) -> list[Finding]:
    """Tests of whether predictors of the same slots differ."""
    measured = {r.predictor: r for r in results if r.group == group and r.figures}
    errors, aucs = {}, {}
    for name in measured:
        rows = predictions[name].dropna(subset="score")
        errors[name] = ((rows.p_noticed - rows.label) ** 2).groupby(rows.participant).mean()
        aucs[name] = {
            split: resample(part, ["auc"], resamples=0)["auc"][0] for split, part in rows.groupby("split")
        }
    tests = [
        *friedman_wilcoxon("Each person's Brier score", pd.DataFrame(errors)),
        *friedman_wilcoxon("Each split's AUC", pd.DataFrame(aucs)),
        *_proportion_tests("{}", measured),
    ]
    return [replace(test, group=group) for test in tests]


def _proportion_tests(question: str, results: dict[str, Result]) -> list[Finding]:
    """Chi-squared tests of each metric that is a proportion. Its title replaces `{}` in `question`."""
    return [
        finding
        for metric in PROPORTIONS
        for finding in chi_squared(
            question.replace("{}", TITLES[metric]),
            {name: (r.figures[metric].value, r.slots) for name, r in results.items() if metric in r.figures},
        )
    ]


def readable_table(results: Sequence[Result], metrics: Iterable[str]) -> pd.DataFrame:
    """A row a result, with each figure and its interval as text. Empty columns are left out."""
    shown = [name for name in metrics if any(name in result.figures for result in results)]
    return pd.DataFrame(
        {"Predictor": r.predictor, "Slots": r.slots}
        | {TITLES[name]: spell_figure(r.figures.get(name), name == GAIN) for name in shown}
        for r in results
    )


def has_figures(results: Iterable[Result]) -> bool:
    """Whether any of the results has a figure. If none has, `remarks` says why, and a table says nothing."""
    return any(result.figures for result in results)


def remarks(results: Sequence[Result], names: Sequence[str] = ()) -> list[str]:
    """Notes on slots that the figures skip or fill in. `names` label the results, if not their predictors."""
    about: dict[str, list[str]] = {}
    for name, r in zip(names or [r.predictor for r in results], results, strict=True):
        skipped = r.skipped and f"Recordings skipped for want of a box or a scroll offset: {r.skipped:,}."
        unscored = r.unscored and f"Slots with no estimate, counted at the base rate: {r.unscored:,}."
        for words in (r.note, skipped, unscored):
            if words:
                about.setdefault(words, []).append(name)
    return [
        words if len(who) == len(results) else f"{'; '.join(who)}. {words}" for words, who in about.items()
    ]


def results_table(results: Iterable[Result]) -> pd.DataFrame:
    """A row a result, with a column for each figure and for each end of its interval."""
    counts = ("predictor", "group", "slots", "noticed", "participants", "unscored", "skipped")
    rows = []
    for result in results:
        first = dict(result.figures)
        last = {name: first.pop(name) for name in (POOLED_AUC, SECONDS) if name in first}
        last |= {f"{SECONDS}_{kind}": figure for kind, figure in result.seconds.items()}
        about = {name: getattr(result, name) for name in counts}
        rows.append(about | _figure_columns(first) | {"note": result.note} | _figure_columns(last))
    return pd.DataFrame(rows)


def _figure_columns(figures: Mapping[str, Figure]) -> dict[str, float]:
    return {
        name + end: value
        for name, figure in figures.items()
        for end, value in zip(("", "_low", "_high"), astuple(figure), strict=True)
    }


def tests_table(tests: Iterable[Finding]) -> pd.DataFrame:
    return pd.DataFrame(map(astuple, tests), columns=list(Finding.__struct_fields__))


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
