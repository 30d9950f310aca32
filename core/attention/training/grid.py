"""Runs a grid of models in each ad condition. Every fit is saved as it ends, so that a run can resume."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from msgspec.structs import replace

from core.attention.evaluation.out_of_fold import (
    Watch,
    fit_and_test,
    gather,
    make_splits,
    summarise,
    too_little,
    unwatched,
    watched,
)
from core.attention.evaluation.reports import (
    Report,
    best,
    breakdowns,
    check_report_folder,
    model_tests,
    write_report,
)
from core.attention.evaluation.side_by_side import on_common_slots
from core.attention.evaluation.significance import Finding, friedman_wilcoxon
from core.attention.inference.cards import Result, fingerprints
from core.attention.models.families import get_family
from core.attention.models.family import Run
from core.attention.training.dataset import TRAITS, Dataset, groups, judged, make_dataset
from core.attention.training.fitting import Candidate, training_device
from core.attention.training.papers import GridEntry, GridPlan, entries
from core.attention.training.source import Source
from core.attention.training.splits import SPLITS
from core.base.cores import Mapper
from core.base.errors import HeedlabError


@dataclass(frozen=True, eq=False)
class _Fit:
    key: str  # a digest of all that decides its outcome
    step: str
    candidate: Candidate
    condition: str
    parts: np.ndarray


@dataclass(frozen=True, eq=False)
class _Cell:
    """One entry in one condition."""

    entry: GridEntry
    condition: str
    fits: list[_Fit]
    note: str = ""  # why it has none


def run_grid(
    source: Source,
    plan: GridPlan,
    folder: Path,
    device: str = "auto",
    mapper: Mapper = map,
    watch: Watch = unwatched,
) -> Report:
    """Make the fits that `folder` lacks, and write the report there. `mapper` may return in any order."""
    check_report_folder(folder)
    models = entries(plan)
    whole = make_dataset(source.recordings, plan.label, plan.slots)
    datasets = _by_condition(whole, plan)
    cells = [cell for name, data in datasets.items() for cell in _cells(models, data, name, plan.seed)]
    (folder / "fits").mkdir(parents=True, exist_ok=True)
    fits = {fit.key: fit for cell in cells for fit in cell.fits}
    todo = [fit for fit in fits.values() if not _file(folder, fit.key).exists()]
    failures: dict[str, str] = {}
    done = len(fits) - len(todo)

    def run_for(fit: _Fit) -> Run:
        run = Run(plan.seed, device)
        step = f"Fit {done + 1} of {len(fits)}: {fit.step}"
        return watched(run, watch, step, done, len(fits)) if mapper is map else run

    if device == "cuda" and mapper is map:  # stop now, where a cell's own trouble only marks the cell
        for entry in models:
            training_device(device, get_family(entry.recipe.family))
    watch(done / max(len(fits), 1), f"{done} of {len(fits)} fits were saved earlier", {})
    for key, outcome in mapper(partial(_attempt, datasets), ((fit, run_for(fit)) for fit in todo)):
        if isinstance(outcome, str):
            failures[key] = outcome
        else:
            unfinished = _file(folder, key).with_suffix(".part.npy")
            np.save(unfinished, outcome)
            unfinished.replace(_file(folder, key))
        done += 1
        watch(done / len(fits), f"{done} of {len(fits)} fits are done", {})
    report = _report(source, whole, datasets, cells, folder, failures)
    report = replace(report, changed_settings=plan.changed_settings())
    write_report(report, folder)
    return report


def _attempt(datasets: dict[str, Dataset], task: tuple[_Fit, Run]) -> tuple[str, np.ndarray | str]:
    fit, run = task
    try:
        return fit.key, fit_and_test(fit.candidate, datasets[fit.condition], fit.parts, run)
    except HeedlabError as error:
        return fit.key, str(error)
    except (MemoryError, OSError, RuntimeError) as error:  # such as a GPU out of memory: other cells may do
        return fit.key, f"The fit stopped with {error!r}."


def _file(folder: Path, key: str) -> Path:
    return folder / "fits" / f"{key}.npy"


def _by_condition(whole: Dataset, plan: GridPlan) -> dict[str, Dataset]:
    """The dataset of each condition that the plan asks for. The key "" is all conditions together."""
    known = sorted(set(whole.table.condition) - {""})
    if len(known) < 2 and not plan.conditions:
        return {"": whole}
    chosen = plan.conditions or ([] if plan.pooled else known)
    return {name: whole.of_condition(name) for name in chosen} | ({"": whole} if plan.pooled else {})


def _cells(models: list[GridEntry], dataset: Dataset, condition: str, seed: int) -> Iterator[_Cell]:
    digest = hashlib.sha256(" ".join(fingerprints(r)[0] for r in dataset.used()).encode())
    digest.update(dataset.table.drop(columns=["at", *TRAITS]).round(3).to_csv(lineterminator="\n").encode())
    shortage = too_little(dataset.table[judged(dataset.table, dataset.label)])
    splits: dict[str, np.ndarray] = {}
    for entry in models:
        recipe = entry.recipe
        candidate = Candidate(entry.name, recipe.family, recipe.candidate().settings)
        if shortage:
            yield _Cell(entry, condition, [], shortage)
            continue
        if recipe.split not in splits:
            splits[recipe.split] = make_splits(dataset, recipe.split, seed)
        fits = []
        for index, parts in enumerate(splits[recipe.split]):
            about = json.dumps([digest.hexdigest(), recipe.family, candidate.settings, seed], sort_keys=True)
            key = hashlib.sha256(about.encode() + parts.astype(np.uint8).tobytes()).hexdigest()[:16]
            step = ", ".join(filter(None, [entry.name, condition, f"split {index + 1}"]))
            fits.append(_Fit(f"{recipe.family}-{key}", step, candidate, condition, parts))
        yield _Cell(entry, condition, fits)


def _report(
    source: Source,
    whole: Dataset,
    datasets: dict[str, Dataset],
    cells: list[_Cell],
    folder: Path,
    failures: dict[str, str],
) -> Report:
    sections: dict[tuple[str, str], list[_Cell]] = {}
    for cell in cells:
        sections.setdefault((cell.entry.recipe.split, cell.condition), []).append(cell)
    results, parts, tests, recipes, aucs = [], [], [], {}, []
    for (split, condition), members in sections.items():
        dataset, pooled = datasets[condition], SPLITS[split].pooled
        notes, predictions = {}, {}
        for cell in members:
            failed = [failures[fit.key] for fit in cell.fits if fit.key in failures]
            notes[cell.entry.name] = cell.note or "".join(failed[:1])
            if not notes[cell.entry.name]:
                numbers = [np.load(_file(folder, fit.key)) for fit in cell.fits]
                predictions[cell.entry.name] = gather(
                    cell.fits[0].candidate, dataset, np.array([f.parts for f in cell.fits]), numbers
                )
        predictions = on_common_slots(predictions)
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
            recipes[group] = {c.entry.name: replace(c.entry.recipe, condition=condition) for c in members}
            if not turn and (winner := best(found)):
                its_parts, its_tests = breakdowns(winner.predictor, group, frames[winner.predictor], pooled)
                parts += its_parts
                tests += model_tests(group, frames, found) + its_tests
                aucs += [
                    (c, r.figures["auc"].value) for c, r in zip(members, found, strict=True) if r.figures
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


def _factor_tests(aucs: list[tuple[_Cell, float]]) -> list[Finding]:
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
