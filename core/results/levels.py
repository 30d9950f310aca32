"""The sections on a study's factors: their effects, and their levels in figures that agree with those."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from core.base.intervals import Means
from core.results.comparisons import factors, levels_compared
from core.results.correction import correcting_labels
from core.results.data import Data
from core.results.effects import CELL, Analysis, analyse, design_effects
from core.results.evidence import noticed_bars, with_labelled
from core.results.measures import Measure
from core.results.section import Section
from core.studies.factors import FACTOR_PREFIX

EQUAL_WEIGHTS = "A level's figure is the mean of its conditions, each of which counts equally."


def design_sections(data: Data, measure: Measure) -> Iterator[Section]:
    """Once effects are tested, levels are compared only where that says more, and by the same means.

    Two levels are the main effect itself. With an empty condition, levels have no means that are fair.
    """
    analysis = analyse(data, measure)
    if analysis:
        yield design_effects(data, analysis, measure)
    if not (analysis and analysis.is_tested):
        yield from factors(data, measure)
        return
    varied = [factor for factor in data.factors if factor in analysis.levels]
    for factor in () if analysis.missing else varied:
        if analysis.levels[factor].nunique() > 2:
            balanced = _balanced_bars(data, analysis, factor, measure)
            if section := levels_compared(data, measure, factor, EQUAL_WEIGHTS, balanced):
                yield section


def _balanced_bars(
    data: Data, analysis: Analysis, factor: str, measure: Measure
) -> tuple[pd.DataFrame, Means]:
    """As `noticed_bars`, with each level as the unweighted mean of its conditions."""
    rows, cells = analysis.rows, analysis.cells
    level, names = pd.factorize(analysis.levels[factor], sort=True)
    weights = csr_array((1 / np.bincount(level)[level], (level, np.arange(len(level)))))
    of_row = rows[f"{FACTOR_PREFIX}{factor}"]
    people = witnesses = rows.participant.groupby(of_row).nunique()[names].to_numpy()
    if (cells.witnesses < cells.people).any():
        labelled = rows.participant.where(correcting_labels(data, rows).notna())
        witnesses = labelled.groupby(of_row).nunique()[names].to_numpy()
    groups = Means(
        name=np.asarray(names, object),
        mean=weights @ cells.mean,
        people=people,
        rows=np.bincount(level, cells.rows).astype(int),
        influence=weights @ cells.influence,
        witnesses=witnesses,
        bias=weights @ cells.bias,
    )
    of_cells = noticed_bars(data, rows, CELL, measure.column)[0].filter(["exposure", "uncorrected"])
    parts = {str(name): weights @ values.to_numpy() for name, values in of_cells.items()}
    return with_labelled(groups).assign(**parts), groups
