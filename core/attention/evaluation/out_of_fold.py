"""Predictions for slots that a model has not seen, and what they come to.

Predictions are rows of a dataset's table, under the same index, with `split`, `p_noticed`, `attention_s` and
`score`, by which they are ranked. `score` is NaN in the rows that the predictor skipped. Where several fits
gave the scores, `fit` says which, and rows are ranked only against those of the same fit.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from core.attention.evaluation.bootstrap import RESAMPLES, figures, seconds_by_kind
from core.attention.evaluation.curves import comparable_scores, reliability, roc
from core.attention.evaluation.metrics import MIN_PARTICIPANTS, SECONDS
from core.attention.inference.cards import Result
from core.attention.inference.estimates import predict
from core.attention.inference.model import Model
from core.attention.models.family import Run
from core.attention.training.dataset import Dataset, judged
from core.attention.training.fitting import Candidate, fit_model
from core.attention.training.splits import SPLITS, TEST, TRAIN, VALID
from core.base.columns import is_among
from core.base.errors import HeedlabError
from core.base.plurals import counted

MIN_CLASS = 5
ESTIMATES = ["p_noticed", "attention_s"]

# Told the share done, the step in words, and that step's latest figures, such as `loss`.
Watch = Callable[[float, str, Mapping[str, float]], None]


def unwatched(share: float, step: str, curves: Mapping[str, float]) -> None:
    """A Watch that ignores what it is told."""


def watched(run: Run, watch: Watch, step: str, index: int, steps: int) -> Run:
    """Tell `watch` that fit number `index` of `steps` begins, and return a run that reports its progress."""
    watch(index / steps, step, {})
    return replace(run, report=lambda share, curves: watch((index + share) / steps, step, curves))


def make_splits(dataset: Dataset, scheme: str, seed: int) -> np.ndarray:
    """Each row's part in each split, as [splits, rows]. Every model meets the same splits."""
    if scheme not in SPLITS:
        raise HeedlabError(f"'{scheme}' is not a split. Choose from {', '.join(SPLITS)}.")
    table = dataset.table
    if shortage := too_little(table[judged(table, dataset.label)]):
        raise HeedlabError(shortage)
    return SPLITS[scheme].split(table.participant.to_numpy(), table.label.to_numpy(), seed)


def fit_and_test(candidate: Candidate, dataset: Dataset, parts: np.ndarray, run: Run) -> np.ndarray:
    """Fit on one split's training part, and return `estimate_test_part` of that model."""
    model = fit_model(candidate, dataset, run, parts == TRAIN, parts == VALID)
    return estimate_test_part(model, candidate, dataset, parts)


def estimate_test_part(model: Model, candidate: Candidate, dataset: Dataset, parts: np.ndarray) -> np.ndarray:
    """The model's ESTIMATES for the rows of the test part, as [2, rows]. Other rows are NaN.

    Slots of recordings that get no number are put at the training part's base rate.
    """
    table = dataset.table
    is_judged = judged(table, dataset.label) & candidate.can_read(dataset)
    scorable = candidate.can_score(dataset)
    test, known = is_judged & (parts == TEST), table[is_judged & scorable & (parts == TRAIN)]
    numbers = np.full((len(ESTIMATES), len(table)), np.nan)
    numbers[:, test & scorable] = predict(model, dataset.examples(test & scorable))[: len(ESTIMATES)]
    seconds = known.fixation_s.mean() if np.isfinite(numbers[1]).any() else np.nan
    # In float32 as a graph's output is, so that it ties with a model that gives the base rate.
    numbers[:, test & ~scorable] = np.array([[known.label.mean()], [seconds]], np.float32)
    return numbers


def gather(
    candidate: Candidate, dataset: Dataset, splits: np.ndarray, numbers: list[np.ndarray]
) -> pd.DataFrame:
    """The predictions, from what `fit_and_test` gave for each split."""
    table = dataset.table.assign(scorable=candidate.can_score(dataset))
    is_judged = judged(table, dataset.label)
    tested = (
        table.assign(split=index, fit=index, p_noticed=p, attention_s=seconds, score=p)[
            is_judged & (parts == TEST)
        ]
        for index, (parts, (p, seconds)) in enumerate(zip(splits, numbers, strict=True))
    )
    return pd.concat(tested)


def too_little(rows: pd.DataFrame) -> str:
    """Why these labelled slots can bear no figure, or "" if they can."""
    noticed, people = int(rows.label.sum()), rows.participant.nunique()
    if len(rows) and noticed in (0, len(rows)):
        word = "noticed" if noticed else "unnoticed"
        return f"One class only: every labelled slot is {word}, so there is nothing to tell apart."
    if min(noticed, len(rows) - noticed) < MIN_CLASS or people < MIN_PARTICIPANTS:
        return (
            f"Too little data: {noticed} noticed and {len(rows) - noticed} unnoticed slots from "
            f"{counted(people, 'participant')}. A figure needs {MIN_CLASS} of each, from {MIN_PARTICIPANTS}."
        )
    return ""


def summarise(
    predictor: str, group: str, predictions: pd.DataFrame, pooled: bool = True, resamples: int = RESAMPLES
) -> Result:
    """One predictor's figures and curves on one group of slots, or a note on why there are none."""
    skipped = predictions.score.isna()
    rows = predictions[~skipped]
    once = rows[~rows.index.duplicated()]
    estimated = bool(rows.p_noticed.notna().all())
    note = too_little(once)
    truth = rows.label.to_numpy()
    found = {} if note else figures(rows, pooled, resamples)
    return Result(
        predictor=predictor,
        group=group,
        slots=len(once),
        noticed=int(once.label.sum()),
        participants=once.participant.nunique(),
        unscored=int((~once.scorable).sum()) if estimated else 0,
        skipped=predictions.recording[skipped & ~is_among(predictions.recording, once.recording)].nunique(),
        figures=found,
        seconds=seconds_by_kind(rows, pooled, resamples) if SECONDS in found else {},
        roc=[] if note else roc(truth, comparable_scores(rows)),
        reliability=reliability(truth, rows.p_noticed.to_numpy()) if estimated and not note else [],
        note=note,
    )
