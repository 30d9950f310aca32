"""A study's results for a command or a notebook, where no server may be scoring and choices are typed."""

from collections.abc import Sequence

from core.base.errors import HeedlabError
from core.results.data import Data, Filters, narrow
from core.results.measures import known_measures
from core.store.database import Store
from core.store.studies import get_study
from core.workflows.results import load_data
from core.workflows.scoring import score_pending


def current_data(store: Store, name: str) -> Data:
    """The study of this name, once whatever was waiting has been scored."""
    score_pending(store, get_study(store, name))
    return load_data(store, get_study(store, name))


def checked_filters(data: Data, conditions: Sequence[str], noticed: str) -> Filters:
    """The filters for these conditions. The study must have them, and labels for the measure `noticed`."""
    name = data.study.name
    if unknown := sorted(set(conditions) - set(data.conditions)):
        known = ", ".join(data.conditions) or "none"
        raise HeedlabError(f"'{name}' has no results for the condition '{unknown[0]}'. It has: {known}.")
    filters = Filters(tuple(conditions))
    measures = dict.fromkeys(["estimate", *known_measures(narrow(data, filters))])
    if noticed and noticed not in measures:
        raise HeedlabError(f"'{name}' has no labels of the kind '{noticed}'. It has: {', '.join(measures)}.")
    return filters
