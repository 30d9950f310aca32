"""Planning a study's size from a pilot."""

from core.base.errors import HeedlabError
from core.results.measures import MEASURES, focus, known_measures
from core.store.database import Store
from core.studies.factors import FACTOR_PREFIX
from core.studies.sample_size import Assumptions, assumptions_from
from core.studies.study import Study
from core.workflows.results import load_data


def pilot_assumptions(store: Store, pilot: Study, factor: str, measure: str) -> Assumptions:
    """What a pilot's results suggest about a measure, which is one of MEASURES.

    A trial's value is the mean of its ads. If the pilot lacks the factor, its conditions stand in.
    """
    data = load_data(store, pilot)
    known = known_measures(data)
    if measure not in known:
        has = f"It has: {', '.join(known)}." if known else "It has no results yet."
        raise HeedlabError(f"'{pilot.name}' lacks the measure '{measure}'. {has}")
    values = focus(data)[0].groupby("recording")[MEASURES[measure].column].mean().dropna()
    trials = data.recordings.set_index("recording").loc[values.index]
    levels = trials.get(f"{FACTOR_PREFIX}{factor}", trials.condition)
    return assumptions_from(trials[["participant"]].assign(level=levels, value=values))
