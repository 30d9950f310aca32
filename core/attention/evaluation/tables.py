"""What an evaluation found, as tables."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd
from msgspec.structs import astuple

from core.attention.evaluation.metrics import GAIN, POOLED_AUC, SECONDS, TITLES
from core.attention.evaluation.significance import Finding
from core.attention.inference.card_words import spell_figure
from core.attention.inference.cards import Figure, Result

HEADLINE = ("auc", GAIN, "ece", "mean", "spearman", POOLED_AUC)
PAPERS_METRICS = ("auc", "precision", "recall", "f1", "brier")


def by_group(results: Iterable[Result]) -> dict[str, list[Result]]:
    """The results for each group of slots, in their order."""
    found: dict[str, list[Result]] = {}
    for result in results:
        found.setdefault(result.group, []).append(result)
    return found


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
