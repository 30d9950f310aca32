"""Tests of a factorial design's main effects and interactions, with repeated participants and stimuli.

An effect is a contrast between the means of the design's cells, in which every cell counts equally. With no
empty cell that is the Type III hypothesis. Otherwise it is what the effect adds, in the cells that there are,
to all the effects that do not contain it.

The covariance of the means comes from leaving out one participant at a time, and one stimulus at a time
(MacKinnon, Nielsen and Webb, 2024). That allows for any random intercepts and slopes, and for the uneven
variance of yes-or-no answers, with no model to fit. The statistic is the ANOVA-type one of Brunner, Dette and
Munk (1997), which inverts no matrix and so bears few participants or stimuli. For one factor it is Welch's
t-test, the paired t-test, or the repeated-measures F with Greenhouse and Geisser's correction.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import orth
from scipy.sparse.csgraph import connected_components
from scipy.special import fdtrc

from core.base.intervals import NO_VARIANCE, Means, bundles_of, means, variance_when_unanimous

MOST_FACTORS_IN_AN_INTERACTION = 3
NEGLIGIBLE = 1e-12  # a variance or a squared weight below this is rounding error

Term = tuple[str, ...]  # one factor for a main effect, and several for their interaction


class FTest(NamedTuple):
    f: float
    df: float
    error_df: float
    p: float


UNTESTED = FTest(np.nan, np.nan, np.nan, np.nan)


class Effect(NamedTuple):
    term: Term
    contrasts: int  # how many independent ones the cells allow; 0 if it cannot be told from other effects
    over_participants: FTest  # would it hold for other people, on these stimuli?
    over_both: FTest  # would it hold for other people on other stimuli?


class _Spread(NamedTuple):
    """How much an effect's contrasts vary from sample to sample."""

    covariance: np.ndarray
    freedom: float  # the degrees of freedom of `size`

    @property
    def size(self) -> float:
        return float(np.trace(self.covariance))


def factorial_effects(
    levels: pd.DataFrame, cells: Means, rows: pd.DataFrame, with_stimuli: bool = True
) -> list[Effect]:
    """Test each main effect and interaction.

    `levels` has a row for each of `cells`, and a column for each factor. `rows` are what the cells are means
    of, as `cell`, `participant`, `stimulus` and `value`. A test is UNTESTED if some cell has only one
    participant or, for the test over both, only one stimulus.
    """
    people = _Clusters(cells, rows, doubt_agreement=True)
    stimuli = pairs = None
    if with_stimuli:
        stimulus, person = pd.factorize(rows.stimulus)[0], pd.factorize(rows.participant)[0]
        stimuli, pairs = _clustered_by(stimulus, rows), _clustered_by(stimulus * len(rows) + person, rows)
    model_error = cells.bias_covariance
    found = []
    for term, contrasts in _contrasts(levels):
        over_participants = over_both = UNTESTED
        if len(contrasts) and people.are_enough:
            estimates, bias = contrasts @ cells.mean, contrasts @ model_error @ contrasts.T
            spread = people.spread(contrasts)
            over_participants = _test(estimates, spread, bias)
            if stimuli and pairs and stimuli.are_enough:
                both = _over_both(spread, stimuli.spread(contrasts), pairs.spread(contrasts))
                over_both = _test(estimates, both, bias)
        found.append(Effect(term, len(contrasts), over_participants, over_both))
    return found


def level_scores(levels: pd.DataFrame, cell_means: np.ndarray, factor: str) -> pd.Series:
    """Each level's mean with the other factors held equal. Only the differences between them mean much."""
    codes, names = pd.factorize(levels[factor])
    others = [_marks(levels, (str(name),)) for name in levels if name != factor]
    fitted = np.linalg.lstsq(np.hstack([np.eye(len(names))[codes], *others]), cell_means)[0]
    return pd.Series(fitted[: len(names)], names)


def _marks(levels: pd.DataFrame, term: Sequence[str]) -> np.ndarray:
    """For each combination of the term's levels, a column that is 1 in its cells and 0 in the others."""
    codes = pd.factorize(pd.MultiIndex.from_frame(levels[list(term)]))[0]
    return np.eye(codes.max() + 1)[codes]


def _contrasts(levels: pd.DataFrame) -> Iterator[tuple[Term, np.ndarray]]:
    """Each term, with orthonormal contrasts between the cells that span its effect, one in each row."""
    factors = [str(name) for name in levels]
    sizes = range(1, min(len(factors), MOST_FACTORS_IN_AN_INTERACTION) + 1)
    marks = {term: _marks(levels, term) for size in sizes for term in combinations(factors, size)}
    for term, its_own in marks.items():
        others = [columns for other, columns in marks.items() if not set(term) <= set(other)]
        explained = orth(np.hstack([np.ones((len(levels), 1)), *others]), rcond=NEGLIGIBLE**0.5)
        directions, lengths, _ = np.linalg.svd(its_own - explained @ (explained.T @ its_own), False)
        yield term, directions[:, lengths**2 > NEGLIGIBLE].T


class _Clusters:
    """How the cells' means vary with the clusters that were sampled, such as participants or stimuli.

    The rows name their cluster in the column `participant`. With `doubt_agreement`, a cell in which all
    clusters have the same mean still gets a variance.
    """

    def __init__(self, cells: Means, rows: pd.DataFrame, doubt_agreement: bool = False) -> None:
        self.are_enough = bool(cells.witnesses.min() > 1)
        self.covariance = (cells.influence @ cells.influence.T).toarray()
        if doubt_agreement:
            agreed = self.covariance.diagonal() < NO_VARIANCE
            self.covariance += np.diag(agreed * variance_when_unanimous(cells.mean, cells.witnesses))
        bundles = bundles_of(rows.cell, rows.participant)
        self.weight = bundles.matrix(np.bincount(bundles.of_row) / cells.rows[bundles.group] ** 2)
        self.share_that_counts = float((cells.witnesses / cells.people).min())
        # Cells that share no cluster, such as the groups of a design between participants, are apart.
        self.block = connected_components(self.weight @ self.weight.T, directed=False)[1]

    def spread(self, contrasts: np.ndarray) -> _Spread:
        """How much these contrasts would vary in another sample of clusters.

        The degrees of freedom are Welch's over the blocks, each of which counts its clusters by weight.
        """
        importance = (contrasts**2).sum(axis=0)
        uncertainty = 0.0
        for block in np.unique(self.block[importance > NEGLIGIBLE]):
            inside = self.block == block
            weights = (importance * inside) @ self.weight
            clusters = self.share_that_counts * weights.sum() ** 2 / (weights**2).sum()
            part = contrasts[:, inside] @ self.covariance[np.ix_(inside, inside)] @ contrasts[:, inside].T
            uncertainty += (part**2).sum() / max(clusters - 1, 1)
        covariance = contrasts @ self.covariance @ contrasts.T
        return _Spread(covariance, np.trace(covariance) ** 2 / uncertainty if uncertainty else 1.0)


def _clustered_by(cluster: np.ndarray, rows: pd.DataFrame) -> _Clusters:
    """The clusters that result if each row's `cluster` takes the place of its participant."""
    rows = rows.assign(participant=cluster)
    return _Clusters(means(rows, "cell", "value"), rows)


def _over_both(people: _Spread, stimuli: _Spread, pairs: _Spread) -> _Spread:
    """The spread when both the participants and the stimuli are a sample.

    The spreads over people and over stimuli each include that over pairs of the two, so it is taken away
    once. The result is never below either of the two.
    """
    summed = people.covariance + stimuli.covariance - pairs.covariance
    covariance = max(people.covariance, stimuli.covariance, summed, key=np.trace)
    uncertainty = sum(spread.size**2 / spread.freedom for spread in (people, stimuli))
    satterthwaite = np.trace(covariance) ** 2 / uncertainty if uncertainty else 1.0
    return _Spread(covariance, max(min(satterthwaite, people.freedom), 1.0))


def _test(estimates: np.ndarray, spread: _Spread, bias: np.ndarray) -> FTest:
    """Test whether the contrasts are 0. `bias` is the covariance of errors that no sample would show."""
    # Where every participant shows exactly the same effect, the spread is nothing.
    sampling = spread.covariance + np.eye(len(estimates)) * NEGLIGIBLE
    total = sampling + bias
    size = np.trace(total)
    f, df = estimates @ estimates / size, size**2 / (total**2).sum()
    error_df = spread.freedom * (size / np.trace(sampling)) ** 2
    return FTest(float(f), float(df), float(error_df), float(fdtrc(df, error_df, f)))
