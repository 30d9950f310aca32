"""Whom a page's figures are about, in words."""

from core.base.plurals import counted
from core.results.data import Data
from core.results.privacy import MIN_PEOPLE, NOT_YET
from core.results.traits import trait_title


def scope(data: Data) -> str:
    """Who the results are about."""
    if not data.may_filter():
        return "nothing to show yet"
    filters = data.filters
    chosen = [("Condition", filters.conditions), ("Page", filters.pages), *filters.levels]
    chosen += [(trait_title(trait), values) for trait, values in filters.traits]
    only = "".join(f" · {title}: {' or '.join(values)}" for title, values in chosen if values)
    when = f" · {data.clearance.as_of}" if data.clearance else ""
    whom = f"{counted(data.people, 'participant')}, {counted(len(data.recordings), 'recording')}"
    made_up = (
        " · estimates by a model fitted on simulated data"
        if data.estimator and data.estimator.simulated
        else ""
    )
    return f"{whom}{only}{when}{made_up}"


def why_no_snapshot(data: Data) -> list[str]:
    """Sentences for a stakeholder whose link has nothing to show."""
    if data.clearance and data.clearance.paused:
        return [
            "These results are being updated.",
            "Some of the data behind them has been removed or changed. They return when the new figures can "
            f"be shown without telling about fewer than {MIN_PEOPLE} people.",
        ]
    return ["There are too few participants to share results yet.", NOT_YET]
