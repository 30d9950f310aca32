"""How often the 95% intervals on estimates hold the truth: with the model's error, and corrected by labels.

AdSERP's estimates are out of fold, from the folds of `heedlab evaluate`. The truth is the eye tracker's.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from core.attention.evaluation.model_errors import measure_errors
from core.attention.evaluation.out_of_fold import fit_and_test, gather, make_splits
from core.attention.models.family import Run
from core.attention.training.dataset import make_dataset
from core.attention.training.recipes import Recipe
from core.base.intervals import means
from core.recordings.basis import CURSOR
from core.recordings.model_error import bias_of_means
from core.recordings.recording import slot_kind
from core.results.privacy import MIN_PEOPLE
from harness.biased_model import biased_study, true_rates
from harness.coverage import COMMON_KINDS, hiding_labels, outcomes, try_correction
from harness.files import read_recordings
from harness.shared_data import ADSERP

STUDIES = 1000
HALVINGS = 100
UNLABELLED_PEOPLE = 100
LARGE_STUDY = 100  # times as many people


def print_correction(name: str, study: Callable[[], pd.DataFrame], truth: pd.Series) -> None:
    """Coverage over random studies, in which `label` is NaN for the people who have no labels."""
    found = try_correction(study, truth, STUDIES).loc[["rates", "gaps"]]
    cells = [*(f"{share:.1%}" for share in found.covered), *(f"{share:.0%}" for share in found.narrower)]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def report_correction(table: pd.DataFrame) -> None:
    print("| corrected by labels | rates covered | gaps covered | rates narrower by | gaps narrower by |")
    print("|---|--:|--:|--:|--:|")
    random = np.random.default_rng(0)
    rows = table.loc[table.kind.isin(COMMON_KINDS), ["participant", "kind", "p_noticed", "label"]]
    truth, study_of = rows.groupby("kind").label.mean(), hiding_labels(rows)
    everyone = rows.participant.nunique()
    print_correction(
        f"AdSERP: labels of 12 of its {everyone} people",
        lambda: study_of(random.permutation(everyone), 12),
        truth,
    )
    # The truth above is partly made of the labels that were kept. Drawing people with replacement ends that.
    for labelled in (12, 30):
        print_correction(
            f"AdSERP's people drawn again: {labelled} with labels, {UNLABELLED_PEOPLE} without",
            lambda n=labelled: study_of(random.choice(everyone, n + UNLABELLED_PEOPLE), n),
            truth,
        )
    for labelled, within in ((20, False), (60, False), (10, True), (30, True)):
        print_correction(
            f"simulated, biased model, {'within' if within else 'between'} people: {labelled} with labels",
            partial(biased_study, random, labelled, UNLABELLED_PEOPLE, within),
            true_rates(),
        )


def model_error_outcomes(setting: pd.DataFrame, checked: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Set the model's error on some people, and try the intervals on groups of the others' slots."""
    error = measure_errors(setting)["p_noticed"]
    for by in ("kind", "slot", "gender", "age"):
        plain = means(checked, by, "p_noticed")
        with_error = replace(plain, bias=bias_of_means(checked, by, "p_noticed", error))
        large_enough, truth = plain.name[plain.people >= MIN_PEOPLE], checked.groupby(by).label.mean()
        if not len(large_enough):
            continue
        for name, groups in (("without", plain), ("with", with_error)):
            # As if each of these people had taken part many times: only the model's error is then left.
            large = replace(groups, influence=groups.influence / np.sqrt(LARGE_STUDY))
            for size, one in (("as it is", groups), (f"{LARGE_STUDY} times as large", large)):
                yield outcomes(one.only(large_enough), truth).assign(error=name, study=size)


def report_model_error(table: pd.DataFrame) -> None:
    random = np.random.default_rng(0)
    people = sorted(set(table.participant))
    checks = {
        "the nine who were kept out": [people[3::4]],
        "random halves": [random.permutation(people)[::2] for _ in range(HALVINGS)],
    }
    for name, parts in checks.items():
        checked = [table.participant.isin(part) for part in parts]
        found = pd.concat(one for rows in checked for one in model_error_outcomes(table[~rows], table[rows]))
        print(f"\nCoverage and width, with and without the model's error, on {name}:")
        summary = found.groupby(["study", "figure", "error"]).agg(
            intervals=("covered", "size"), covered=("covered", "mean"), width=("width", "mean")
        )
        print(summary.round(3).to_string(), flush=True)


def main() -> None:
    if not ADSERP.is_dir():
        print("Skipped: the benchmark of intervals needs ../shared/data/adserp.")
        return
    dataset, candidate = make_dataset(read_recordings(ADSERP)), Recipe().candidate()
    splits = make_splits(dataset, "folds", seed=0)
    table = gather(candidate, dataset, splits, [fit_and_test(candidate, dataset, s, Run()) for s in splits])
    table = table.assign(kind=table.slot.map(slot_kind), basis=CURSOR)
    report_model_error(table)
    print()
    report_correction(table)


if __name__ == "__main__":
    main()
