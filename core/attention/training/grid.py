"""Runs a grid of models in each ad condition. Every fit is saved as it ends, so that a run can resume."""

from functools import partial
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from core.attention.evaluation.out_of_fold import (
    Watch,
    fit_and_test,
    unwatched,
    watched,
)
from core.attention.evaluation.reports import Report, check_report_folder, write_report
from core.attention.models.families import get_family
from core.attention.models.family import Run
from core.attention.training.dataset import Dataset, make_dataset
from core.attention.training.fitting import training_device
from core.attention.training.grid_cells import Fit, cells_of, file_of
from core.attention.training.grid_report import grid_report
from core.attention.training.papers import GridPlan, entries
from core.attention.training.source import Source
from core.base.cores import Mapper
from core.base.errors import HeedlabError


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
    cells = [cell for name, data in datasets.items() for cell in cells_of(models, data, name, plan.seed)]
    (folder / "fits").mkdir(parents=True, exist_ok=True)
    fits = {fit.key: fit for cell in cells for fit in cell.fits}
    todo = [fit for fit in fits.values() if not file_of(folder, fit.key).exists()]
    failures: dict[str, str] = {}
    done = len(fits) - len(todo)

    def run_for(fit: Fit) -> Run:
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
            unfinished = file_of(folder, key).with_suffix(".part.npy")
            np.save(unfinished, outcome)
            unfinished.replace(file_of(folder, key))
        done += 1
        watch(done / len(fits), f"{done} of {len(fits)} fits are done", {})
    report = grid_report(source, whole, datasets, cells, folder, failures)
    report = replace(report, changed_settings=plan.changed_settings())
    write_report(report, folder)
    return report


def _attempt(datasets: dict[str, Dataset], task: tuple[Fit, Run]) -> tuple[str, np.ndarray | str]:
    """Make one fit. Gives its key, and its estimates or the reason why it failed."""
    fit, run = task
    try:
        return fit.key, fit_and_test(fit.candidate, datasets[fit.condition], fit.parts, run)
    except HeedlabError as error:
        return fit.key, str(error)
    except (MemoryError, OSError, RuntimeError) as error:  # such as a GPU out of memory: other cells may do
        return fit.key, f"The fit stopped with {error!r}."


def _by_condition(whole: Dataset, plan: GridPlan) -> dict[str, Dataset]:
    """The dataset of each condition that the plan asks for. The key "" is all conditions together."""
    known = sorted(set(whole.table.condition) - {""})
    if len(known) < 2 and not plan.conditions:
        return {"": whole}
    chosen = plan.conditions or ([] if plan.pooled else known)
    return {name: whole.of_condition(name) for name in chosen} | ({"": whole} if plan.pooled else {})
