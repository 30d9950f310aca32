"""Whether figures differ between predictors, or between groups of people."""

from collections.abc import Sequence

import pandas as pd
from msgspec.structs import replace

from core.attention.evaluation.bootstrap import resample
from core.attention.evaluation.metrics import TITLES
from core.attention.evaluation.out_of_fold import summarise
from core.attention.evaluation.significance import Finding, chi_squared, friedman_wilcoxon
from core.attention.inference.cards import Result
from core.attention.training.dataset import TRAITS

MAX_LEVELS = 12  # of a trait: the commonest
PROPORTIONS = ("precision", "recall", "f1", "auc")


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
