"""How often intervals hold the truth, over random studies in which most labels are hidden."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from core.base.intervals import Means, differences_of, means, rates_of
from core.base.prediction_powered import corrected_means
from core.results.correction import LEAST_LABELLED_PEOPLE

AT_ONCE = 20  # studies that are worked out as the groups of one, which is quicker
COMMON_KINDS = ["dd_top", "native_ad", "organic_result"]  # nearly everyone in AdSERP met these


def outcomes(
    groups: Means, truth: pd.Series, study_of: Callable[[pd.Series], pd.Series] | None = None
) -> pd.DataFrame:
    """For each rate, and each gap within a study, whether its interval holds the truth and how wide it is."""
    rates, gaps = rates_of(groups), differences_of(groups)
    if study_of:
        gaps = gaps[study_of(gaps.higher) == study_of(gaps.lower)]
    rates = rates.assign(figure="rates", truth=truth[rates.group].to_numpy())
    gaps = gaps.assign(figure="gaps", truth=truth[gaps.higher].to_numpy() - truth[gaps.lower].to_numpy())
    both = pd.concat([rates, gaps])
    covered = (both.low <= both.truth + 1e-12) & (both.truth - 1e-12 <= both.high)
    return pd.DataFrame({"figure": both.figure, "covered": covered, "width": both.high - both.low})


def try_correction(study: Callable[[], pd.DataFrame], truth: pd.Series, studies: int) -> pd.DataFrame:
    """For rates and for gaps: the share `covered`, and how much `narrower` they are than from labels alone.

    `study` makes a random one, in which `label` is NaN for the people who have no labels.
    """
    corrected, alone = [], []
    for _ in range(studies // AT_ONCE):
        rows = pd.concat([study().assign(study=f"{number}:") for number in range(AT_ONCE)], ignore_index=True)
        rows = rows.assign(
            group=rows.study + rows.kind, participant=rows.study + rows.participant.astype(str)
        )
        labelled = rows.participant.where(rows.label.notna()).groupby([rows.study, rows.kind]).nunique()
        rows = rows[rows.study.map(labelled.groupby("study").min() >= LEAST_LABELLED_PEOPLE)]
        of_groups = rows.groupby("group").kind.first().map(truth)
        for found, groups in (
            (corrected, corrected_means(rows, "group", "p_noticed", "label")),
            (alone, means(rows, "group", "label")),
        ):
            found.append(outcomes(groups, of_groups, lambda names: names.str.split(":").str[0]))
    ours, theirs = (pd.concat(found).groupby("figure").mean() for found in (corrected, alone))
    return pd.DataFrame({"covered": ours.covered, "narrower": 1 - ours.width / theirs.width})


def hiding_labels(rows: pd.DataFrame) -> Callable[[np.ndarray, int], pd.DataFrame]:
    """A function that makes a study of some of these people, by number, of whom the first keep labels."""
    of_people = list(rows.groupby("participant").indices.values())

    def study_of(people: np.ndarray, labelled: int) -> pd.DataFrame:
        person = np.repeat(np.arange(len(people)), [len(of_people[one]) for one in people])
        drawn = rows.iloc[np.concatenate([of_people[one] for one in people])]
        return drawn.assign(participant=person, label=drawn.label.where(person < labelled))

    return study_of
