"""Judging a recipe beside its baselines, out of fold, and training a model that carries those figures."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from msgspec.structs import replace

from core.attention.evaluation.differences import breakdowns, model_tests
from core.attention.evaluation.model_errors import measure_errors
from core.attention.evaluation.out_of_fold import (
    Watch,
    estimate_test_part,
    gather,
    make_splits,
    unwatched,
    watched,
)
from core.attention.evaluation.placebo import Trial, estimate_trials, placebo_trials, summarise_placebo
from core.attention.evaluation.reports import Report
from core.attention.evaluation.side_by_side import EXPOSURE_ALONE, plain_measures, side_by_side
from core.attention.inference.cards import Placebo, Result, fingerprints
from core.attention.inference.model import Model, load_model
from core.attention.models.default.variations import without_cursor
from core.attention.models.families import get_family, settings_for
from core.attention.models.family import Run
from core.attention.training.dataset import Dataset, make_dataset
from core.attention.training.fitting import Candidate, fit_model
from core.attention.training.recipes import Recipe, portable
from core.attention.training.source import Source
from core.attention.training.splits import SPLITS, TEST, TRAIN, VALID
from core.base.cores import Mapper
from core.base.errors import HeedlabError

BLSTMS = {"The papers' BLSTM": False, "The papers' BLSTM, given the box": True}  # their setting `box`


@dataclass(frozen=True, eq=False)
class _Comparison:
    dataset: Dataset
    predictions: dict[str, pd.DataFrame]  # by predictor, the recipe's first
    results: list[Result]
    placebo: list[Placebo]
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
        changed_settings=recipe.changed_settings(),
        placebo=found.placebo,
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
    own = found.predictions[found.results[0].predictor]
    card = replace(
        model.card,
        data=source.describe(dataset),
        credit=source.credit,
        simulated=source.simulated,
        command=f"heedlab train {source.argument} {recipe.options()}".strip(),
        settings={name: portable(value) for name, value in model.card.settings.items()},
        method=SPLITS[recipe.split].title,
        results=found.results,
        errors=measure_errors(own[~own.index.duplicated()]),  # repeated splits test a slot several times
        placebo=found.placebo,
        seen=" ".join(mark for recording in dataset.used() for mark in fingerprints(recording)),
    )
    return load_model(model.onnx, card, "cpu")


def _compare(source: Source, recipe: Recipe, run: Run, watch: Watch, spare_steps: int) -> _Comparison:
    """Fit the recipe and its rivals in each split. `spare_steps` is how many fits the caller will add."""
    own = recipe.candidate()
    dataset = make_dataset(source.recordings, recipe.label, recipe.slots, recipe.condition)
    splits = make_splits(dataset, recipe.split, recipe.seed)
    rivals = [
        Candidate(name, "blstm", settings_for("blstm", "pay-per-attention", {"box": box}))
        for name, box in (BLSTMS.items() if recipe.blstm else ())
    ]
    steps = (1 + len(rivals)) * len(splits) + spare_steps

    def runs(candidate: Candidate, turn: int) -> Iterator[Run]:
        for at in range(len(splits)):
            step = f"{candidate.name}, split {at + 1} of {len(splits)}"
            yield watched(run, watch, step, turn * len(splits) + at, steps)

    predictions, placebo = _out_of_fold(own, dataset, splits, runs(own, 0), placebo_trials(dataset))
    failures = {}
    for turn, rival in enumerate(rivals, 1):
        try:
            predictions |= _out_of_fold(rival, dataset, splits, runs(rival, turn), trials=[])[0]
        except HeedlabError as error:
            failures[rival.name] = str(error)
    predictions |= plain_measures(predictions[own.name])
    results = side_by_side(predictions, dataset.label, SPLITS[recipe.split].pooled)
    results += [Result(predictor=name, group=results[0].group, note=why) for name, why in failures.items()]
    return _Comparison(dataset, predictions, results, placebo, steps)


def _out_of_fold(
    candidate: Candidate, dataset: Dataset, splits: np.ndarray, runs: Iterable[Run], trials: list[Trial]
) -> tuple[dict[str, pd.DataFrame], list[Placebo]]:
    """The candidate's predictions, and its figures in the placebo test of these trials.

    The predictions are under its name. If it needs no cursor, those made without one are there too.
    """
    datasets = {candidate.name: dataset}
    if not get_family(candidate.family).needs_cursor:
        bare = [without_cursor(recording) for recording in dataset.recordings]
        datasets[EXPOSURE_ALONE] = Dataset(bare, dataset.table, dataset.label)
    numbers: dict[str, list[np.ndarray]] = {name: [] for name in datasets}
    tried = []
    for parts, run in zip(splits, runs, strict=True):
        model = fit_model(candidate, dataset, run, parts == TRAIN, parts == VALID)
        for name, tested in datasets.items():
            numbers[name].append(estimate_test_part(model, candidate, tested, parts))
        unseen = set(dataset.table.participant[parts == TEST])
        if its_trials := [trial for trial in trials if trial.recording.participant in unseen]:
            tried.append(estimate_trials(model, its_trials))
    predictions = {name: gather(candidate, dataset, splits, found) for name, found in numbers.items()}
    return predictions, summarise_placebo(pd.concat(tried)) if tried else []
