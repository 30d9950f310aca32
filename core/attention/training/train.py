"""A model beside its baselines, out of fold; and the model itself, with those figures on its card."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from msgspec.structs import replace

from core.attention.evaluation.metrics import GAIN, interval, resample
from core.attention.evaluation.out_of_fold import (
    Watch,
    estimate_test_part,
    gather,
    make_splits,
    summarise,
    too_little,
    unwatched,
    watched,
)
from core.attention.evaluation.reports import Report, breakdowns, model_tests
from core.attention.inference.cards import Result, fingerprints
from core.attention.inference.estimates import Model, load_model
from core.attention.models.default.variations import without_cursor
from core.attention.models.families import get_family, settings_for
from core.attention.models.family import Mapper, Run
from core.attention.training.dataset import Dataset, groups, make_dataset
from core.attention.training.fitting import Candidate, fit_model
from core.attention.training.recipes import Recipe, portable
from core.attention.training.source import Source
from core.attention.training.splits import SPLITS, TRAIN, VALID
from core.base.errors import HeedlabError

EXPOSURE_ALONE = "Exposure alone"
MEASURES = {"Hover time": "hover_s", "Time in view": "in_view_s"}
BLSTMS = {"The papers' BLSTM": False, "The papers' BLSTM, given the box": True}


@dataclass(frozen=True, eq=False)
class _Comparison:
    dataset: Dataset
    predictions: dict[str, pd.DataFrame]  # by predictor, the recipe's first
    results: list[Result]
    steps: int  # fits, for progress


def evaluate(
    source: Source, recipe: Recipe, device: str = "auto", mapper: Mapper = map, watch: Watch = unwatched
) -> Report:
    """Refit the recipe in each split. No model is kept, and none is judged on what it was fitted on."""
    found = _compare(source, recipe, Run(recipe.seed, device, map=mapper), watch, spare_steps=0)
    dataset, pooled = found.dataset, SPLITS[recipe.split].pooled
    headline, name = found.results[0].group, found.results[0].predictor
    parts, tests = breakdowns(name, headline, found.predictions[name], pooled)
    return Report(
        data=source.describe(dataset),
        credit=source.credit,
        label=dataset.label,
        method=SPLITS[recipe.split].title,
        results=found.results,
        breakdowns=parts,
        tests=model_tests(headline, found.predictions, found.results) + tests,
    )


def train(
    source: Source, recipe: Recipe, device: str = "auto", mapper: Mapper = map, watch: Watch = unwatched
) -> Model:
    """Measure the recipe out of fold, then fit it on everything."""
    run = Run(recipe.seed, device, map=mapper)
    found = _compare(source, recipe, run, watch, spare_steps=1)
    dataset, steps = found.dataset, found.steps
    last = watched(run, watch, "The final fit, on all the data", steps - 1, steps)
    model = fit_model(recipe.candidate(), dataset, last, np.ones(len(dataset.table), bool))
    card = replace(
        model.card,
        data=source.describe(dataset),
        credit=source.credit,
        simulated=source.simulated,
        command=f"heedlab train {source.argument} {recipe.options()}".strip(),
        settings={name: portable(value) for name, value in model.card.settings.items()},
        method=SPLITS[recipe.split].title,
        results=found.results,
        seen=" ".join(mark for recording in dataset.used() for mark in fingerprints(recording)),
    )
    return load_model(model.onnx, card, "cpu")


def _compare(source: Source, recipe: Recipe, run: Run, watch: Watch, spare_steps: int) -> _Comparison:
    own = recipe.candidate()
    dataset = make_dataset(source.recordings, recipe.label, recipe.slots, recipe.condition)
    splits = make_splits(dataset, recipe.split, recipe.seed)
    rivals = [
        Candidate(name, "blstm", settings_for("blstm", "pay-per-attention", {"box": box}))
        for name, box in (BLSTMS.items() if recipe.blstm else ())
    ]
    steps = (1 + len(rivals)) * len(splits) + spare_steps
    predictions: dict[str, pd.DataFrame] = {}
    failures = {}
    for turn, candidate in enumerate([own, *rivals]):
        runs = (
            watched(
                run,
                watch,
                f"{candidate.name}, split {at + 1} of {len(splits)}",
                turn * len(splits) + at,
                steps,
            )
            for at in range(len(splits))
        )
        try:
            predictions |= _out_of_fold(candidate, dataset, splits, runs)
        except HeedlabError as error:
            if candidate is own:
                raise
            failures[candidate.name] = str(error)
    tested = predictions[own.name]
    for name, column in MEASURES.items():
        predictions[name] = tested.assign(p_noticed=np.nan, attention_s=tested[column], score=tested[column])

    pooled, results = SPLITS[recipe.split].pooled, []
    for group, rows in groups(tested, dataset.label).items():
        first, *rest = (summarise(name, group, frame[rows], pooled) for name, frame in predictions.items())
        results += [_with_gain(first, tested[rows], pooled), *rest]
        results += [Result(predictor=name, group=group, note=note) for name, note in failures.items()]
    return _Comparison(dataset, predictions, results, steps)


def _out_of_fold(
    candidate: Candidate, dataset: Dataset, splits: np.ndarray, runs: Iterable[Run]
) -> dict[str, pd.DataFrame]:
    """The candidate's predictions by its name and, if it can do without, those with the cursor removed."""
    datasets = {candidate.name: dataset}
    if not get_family(candidate.family).needs_cursor:
        bare = [without_cursor(recording) for recording in dataset.recordings]
        datasets[EXPOSURE_ALONE] = Dataset(bare, dataset.table, dataset.label)
    numbers: dict[str, list[np.ndarray]] = {name: [] for name in datasets}
    for parts, run in zip(splits, runs, strict=True):
        model = fit_model(candidate, dataset, run, parts == TRAIN, parts == VALID)
        for name, tested in datasets.items():
            numbers[name].append(estimate_test_part(model, candidate, tested, parts))
    return {name: gather(candidate, dataset, splits, found) for name, found in numbers.items()}


def _with_gain(result: Result, predictions: pd.DataFrame, pooled: bool) -> Result:
    """Add its AUC less hover time's, on the same slots and the same resamples."""
    both = predictions.dropna(subset=["score", "hover_s"])
    if too_little(both[~both.index.duplicated()]):
        return result
    own, hover = (resample(rows, ["auc"], pooled)["auc"] for rows in (both, both.assign(score=both.hover_s)))
    return replace(result, figures=result.figures | {GAIN: interval(own - hover)})
