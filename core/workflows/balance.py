"""How full each of a running study's conditions is."""

import pandas as pd

from core.store.database import Store
from core.store.studies import current_design
from core.studies.study import Study
from core.workflows.payments import STATUSES


def group_table(store: Store, study: Study, people: pd.DataFrame) -> pd.DataFrame:
    """How many of `people` each condition has, by status. A condition that nobody is in has zeros."""
    design = current_design(store, study)
    names = dict.fromkeys([*(design.groups if design else ()), *sorted(people.condition.unique())])
    counts = pd.crosstab(people.condition, people.status).reindex(
        index=[name for name in names if name], columns=["finished", "active", "abandoned"], fill_value=0
    )
    return counts.rename(columns=STATUSES).rename_axis(index="Condition", columns=None).reset_index()


def trial_table(store: Store, study: Study, recordings: pd.DataFrame) -> pd.DataFrame:
    """How many of the `recordings` that count each page has in each cell, with zeros where it has none."""
    design = current_design(store, study)
    kept = recordings[~recordings.excluded]
    pages = (
        [page for task in design.tasks if not task.practice for page in design.pool(task)] if design else []
    )
    counts = pd.crosstab(kept.stimulus, kept.condition).reindex(
        index=list(dict.fromkeys([*pages, *kept.stimulus])),
        columns=list(dict.fromkeys([*(design.cells if design else ()), *kept.condition])),
        fill_value=0,
    )
    return counts.rename_axis(index="Page", columns=None)
