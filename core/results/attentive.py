"""The attentive seconds of each impression, by one kind of evidence, and the ways to group impressions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.base.names import slot_place
from core.recordings.labels import SOURCES
from core.results.data import Data
from core.results.measures import focus
from core.results.words import any_of

ESTIMATE = "estimate"
LABELS = (*SOURCES, "fixation_s")


@dataclass(frozen=True)
class Clock:
    """A kind of evidence that gives seconds. Seconds of two kinds are never added or compared."""

    seconds: str  # its column among the slots
    noticed: str  # the column that says, by the same evidence, whether the slot was noticed
    title: str
    meaning: str


# By the name of the measure, with the most direct evidence first.
CLOCKS = {
    "eye": Clock(
        "fixation_s",
        "eye",
        "Eye tracker",
        "These seconds are measured: an eye tracker's fixations on the {}.",
    ),
    "spotlight": Clock(
        "sharp_s",
        "spotlight",
        "Spotlight",
        "These seconds are measured: how long people kept the {} sharp under the spotlight. They are not "
        "seconds of gaze, so do not set them beside an eye tracker's or a model's.",
    ),
    ESTIMATE: Clock(
        "attention_s",
        "p_noticed",
        "Estimate",
        "These seconds are a model's estimate of how long the {} was looked at, from where it was on screen "
        "and from the cursor.",
    ),
}
# The columns of the slots that impressions are grouped by, and the word for each.
BREAKDOWNS = {"format": "format", "title": "slot", "creative": "creative", "page": "page", "device": "device"}
UNNAMED = {"creative": "The page's own", "page": "Not named"}  # the rows in which these columns are empty


def known_clocks(data: Data) -> list[str]:
    """The kinds of evidence that give seconds for any of the slots that the results are about."""
    rows = focus(data)[0]
    return [name for name, clock in CLOCKS.items() if rows[clock.seconds].notna().any()]


def measured_impressions(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    """The impressions that this evidence covers. Those that were never viewable get no attention.

    A visit that is too short for an estimate is covered too, because nothing in it can have been viewable.
    """
    clock = CLOCKS[name]
    too_short = rows.too_short & (name == ESTIMATE)
    unseen = (rows.viewable == 0) | too_short
    # The labels that may correct an estimate must count the same thing.
    zeroed = {label: rows[label].mask(unseen & rows[label].notna(), 0.0) for label in LABELS}
    zeroed |= {column: rows[column].mask(unseen, 0.0) for column in (clock.seconds, clock.noticed)}
    return rows.assign(**zeroed, unseen=unseen)[rows[clock.seconds].notna() | too_short]


def breakdowns_of(rows: pd.DataFrame) -> list[str]:
    """The format, and whichever other columns tell these impressions further apart."""
    # A page that has no name goes by that of its one recording, if there is a screenshot of it.
    named_pages = rows.page[rows.page != rows.recording]
    tells_apart = {
        "format": True,
        "title": rows.title.nunique() > rows.format.nunique(),
        "page": named_pages.nunique() > 1,
    }
    return [column for column in BREAKDOWNS if tells_apart.get(column, rows[column].nunique() > 1)]


def row_names(rows: pd.DataFrame, column: str) -> pd.Series:
    """The row of a breakdown that each impression belongs to."""
    return rows[column].astype("str").replace("", UNNAMED.get(column, ""))


def rivals_together(rows: pd.DataFrame) -> pd.Series:
    """Each impression's creative, with one name for those that took turns in a slot.

    An estimate never sees what a slot shows, so any gap between such creatives would be noise.
    """
    from scipy.sparse import csr_array  # slow to import, and few studies have creatives
    from scipy.sparse.csgraph import connected_components

    creative, names = pd.factorize(row_names(rows, "creative"), sort=True)
    place = rows.slot.map(slot_place).factorize()[0]
    shown_in = csr_array((np.ones(len(rows)), (creative, place)))
    links = shown_in @ shown_in.T
    rivals = pd.Series(names).groupby(connected_components(links, directed=False)[1])
    together = rivals.transform(lambda creatives: any_of(creatives.tolist()))
    return pd.Series(together.to_numpy()[creative], rows.index, dtype="str")
