"""The attentive seconds that a snapshot tries to clear."""

from collections.abc import Callable, Sequence

import pandas as pd

from core.results.attentive import CLOCKS, breakdowns_of, measured_impressions
from core.results.correction import LEAST_LABELLED_PEOPLE, correcting_labels, label_column
from core.results.data import Data
from core.results.privacy import CORRECTING, correcting, when_viewable
from core.workflows.sharing.audit import Audit


def clear_seconds(
    audit: Audit, data: Data, served: pd.DataFrame, filters: Sequence[str], clear_served: Callable[..., bool]
) -> None:
    """Clear each kind of evidence for all impressions, for each breakdown, and for formats under the filters.

    `served` are the labelled impressions, and `clear_served` clears their number by the columns it is given.
    """
    for name, clock in CLOCKS.items():
        if served[clock.seconds].isna().all():
            continue
        covered = measured_impressions(served, name)
        # Everyone knows that the others count as 0, so a total tells about these alone.
        viewable = covered[~covered.unseen]
        # Slots are tried even where each format has only one, because prices may be given by slot.
        breakdowns = [[column] for column in breakdowns_of(covered) if column != "title"]
        breakdowns.append(["format", "title"])
        filtered = [[*filters[:count], "format"] for count in range(1, len(filters) + 1)]
        for by in ([], *breakdowns, *filtered):
            if not (clear_served(*by) and audit.admit(f"covered by {name}", covered, [], by)):
                continue
            for column in (clock.seconds, clock.noticed):
                # The column's own ledger also knows of the figures that count every impression.
                if not audit.admit(column, viewable[viewable[column].notna()], [column], by):
                    break
                audit.groupings.add((when_viewable(column), frozenset(by)))
                _clear_correction(audit, data, covered, column, by)


def _clear_correction(audit: Audit, data: Data, covered: pd.DataFrame, column: str, by: list[str]) -> None:
    """A correction tells of the labelled impressions: their number, their labels and their estimates."""
    labelled = covered[correcting_labels(data, covered, column).notna()]
    if labelled.person.nunique() < LEAST_LABELLED_PEOPLE or not audit.admit(CORRECTING, labelled, [], by):
        return
    viewable = labelled[~labelled.unseen]
    if all(audit.admit(each, viewable, [each], by) for each in (label_column(data, column), column)):
        audit.groupings.add((when_viewable(correcting(column)), frozenset(by)))
