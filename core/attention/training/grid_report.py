"""The report of a grid, from the fits that it saved."""

from pathlib import Path

import numpy as np
import pandas as pd
from msgspec.structs import replace

from core.attention.evaluation.differences import breakdowns, model_tests
from core.attention.evaluation.out_of_fold import (
    gather,
    summarise,
)
from core.attention.evaluation.reports import Report
from core.attention.evaluation.side_by_side import on_common_slots
from core.attention.evaluation.significance import Finding, friedman_wilcoxon
from core.attention.evaluation.winners import best
from core.attention.inference.cards import Result
from core.attention.training.dataset import Dataset, groups
from core.attention.training.grid_cells import Cell, file_of
from core.attention.training.source import Source
from core.attention.training.splits import SPLITS


def grid_report(
    source: Source,
    whole: Dataset,
    datasets: dict[str, Dataset],
    cells: list[Cell],
    folder: Path,
    failures: dict[str, str],
) -> Report:
    """A section for each kind of split and each condition. `failures` has the reason for each failed fit."""
    sections: dict[tuple[str, str], list[Cell]] = {}
    for cell in cells:
        sections.setdefault((cell.entry.recipe.split, cell.condition), []).append(cell)
    results, parts, tests, recipes, aucs = [], [], [], {}, []
    for (split, condition), members in sections.items():
        dataset, pooled = datasets[condition], SPLITS[split].pooled
        notes = {cell.entry.name: _why_no_result(cell, failures) for cell in members}
        finished = [cell for cell in members if not notes[cell.entry.name]]
        predictions = on_common_slots({cell.entry.name: _saved(cell, dataset, folder) for cell in finished})
        for turn, (slots, rows) in enumerate(groups(dataset.table, dataset.label).items()):
            group = ", ".join(filter(None, [slots, condition, split]))
            frames = {name: frame[rows[frame.index]] for name, frame in predictions.items()}
            found = [
                Result(predictor=name, group=group, note=note)
                if note
                else summarise(name, group, frames[name], pooled)
                for name, note in notes.items()
            ]
            results += found
            recipes[group] = {
                cell.entry.name: replace(cell.entry.recipe, condition=condition) for cell in members
            }
            if turn == 0 and (winner := best(found)):  # the first group of slots is the headline
                its_parts, its_tests = breakdowns(winner.predictor, group, frames[winner.predictor], pooled)
                parts += its_parts
                tests += model_tests(group, frames, found) + its_tests
                aucs += [
                    (cell, result.figures["auc"].value)
                    for cell, result in zip(members, found, strict=True)
                    if result.figures
                ]
    return Report(
        data=source.describe(whole),
        credit=source.credit,
        label=whole.label,
        method="; ".join(dict.fromkeys(SPLITS[split].title for split, _ in sections)),
        results=results,
        breakdowns=parts,
        tests=tests + _factor_tests(aucs),
        recipes=recipes,
    )


def _why_no_result(cell: Cell, failures: dict[str, str]) -> str:
    """Why the cell was not fitted, or why its first failed fit failed. It is "" if all went well."""
    return cell.note or next((failures[fit.key] for fit in cell.fits if fit.key in failures), "")


def _saved(cell: Cell, dataset: Dataset, folder: Path) -> pd.DataFrame:
    """The cell's predictions, from the files of its fits."""
    numbers = [np.load(file_of(folder, fit.key)) for fit in cell.fits]
    return gather(cell.fits[0].candidate, dataset, np.array([fit.parts for fit in cell.fits]), numbers)


def _factor_tests(aucs: list[tuple[Cell, float]]) -> list[Finding]:
    """The effect of each varied setting, of the family and of the condition, over cells that match otherwise.

    Arapakis and Leiva (2020), sections 6.1 to 6.4.
    """
    designs: dict[tuple[str, ...], list[dict[str, object]]] = {}
    for cell, auc in aucs:
        recipe, varied = cell.entry.recipe, cell.entry.varied
        row = {"family": recipe.family, "condition": cell.condition or "pooled", **varied, "AUC": auc}
        designs.setdefault((recipe.split, recipe.preset, *varied), []).append(row)
    tests = []
    for (split, *_), rows in designs.items():
        cells = pd.DataFrame(rows)
        factors = list(cells.columns[:-1])
        for factor in factors:
            others = [other for other in factors if other != factor]
            blocks = cells.pivot_table("AUC", others, factor)
            tests += friedman_wilcoxon(f"AUC by {factor}, {split}", blocks)
    return tests
