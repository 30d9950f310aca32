"""The rows that a study's results are computed from, and filters on them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property

import pandas as pd

from core.base.columns import is_among
from core.base.errors import HeedlabError
from core.recordings.estimator import Estimator
from core.recordings.labels import SOURCES
from core.results.privacy import EVERY_SLOT, MIN_PEOPLE, RECORDINGS, Clearance, set_name
from core.results.words import kind_title, slot_title
from core.studies.factors import FACTOR_PREFIX, factor_columns
from core.studies.layouts import Layouts
from core.studies.study import Study

NO_CONDITION = "No condition"
EVERY = "every"  # what to call a column that puts all rows in one group
MEASURED = ["p_noticed", *SOURCES, "viewable", "clicked"]


@dataclass(frozen=True)
class Filters:
    """For each field, the values to keep; all, if there are none."""

    conditions: tuple[str, ...] = ()
    pages: tuple[str, ...] = ()
    traits: tuple[tuple[str, tuple[str, ...]], ...] = ()
    levels: tuple[tuple[str, tuple[str, ...]], ...] = ()  # of each factor

    def __bool__(self) -> bool:
        return bool(self.columns)

    @property
    def columns(self) -> list[str]:
        """What is filtered by, in the singular, such as `condition`. Levels count as conditions."""
        names = [each.name.removesuffix("s") for each in fields(self) if getattr(self, each.name)]
        return list(dict.fromkeys("condition" if name == "level" else name for name in names))


@dataclass(frozen=True, eq=False)
class Data:
    study: Study
    participants: pd.DataFrame  # all of them, whatever the filters
    scored: pd.DataFrame  # every scored recording, excluded or not, whatever the filters
    recordings: pd.DataFrame  # those analysed; `page` names the stimulus or its screenshot, or is ""
    slots: pd.DataFrame  # theirs, with `format` and `title` in words
    traits: pd.DataFrame  # by participant
    recognition: pd.DataFrame = field(default_factory=pd.DataFrame)  # as `recognition_answers` gives
    layouts: Layouts = field(default_factory=dict)  # which conditions differ only in their creatives
    filters: Filters = Filters()
    clearance: Clearance | None = None  # for a stakeholder: which figures of these rows may be shown
    estimator: Estimator | None = None  # the one model that gave all the estimates in `slots`, if any did
    set_aside: int = 0  # recordings whose estimates are left out, because another model gave them

    @property
    def shared(self) -> bool:
        return self.clearance is not None

    def may_show(self, quantity: str, *columns: str) -> bool:
        """Whether a quantity may be shown under the filters, for each value of these columns."""
        return self.clearance is None or self.clearance.allows(quantity, [*columns, *self.filters.columns])

    def may_show_groups(self, quantity: str, rows: pd.DataFrame, by: str) -> bool:
        """As `may_show`, for some of `slots` grouped by a column. A level is made of whole conditions."""
        columns = [] if by == EVERY else ["condition" if by.startswith(FACTOR_PREFIX) else by]
        return self.may_show(quantity, *columns, *([] if rows.is_ad.all() else [EVERY_SLOT]))

    def may_show_set(self, purpose: str, rows: pd.DataFrame) -> bool:
        """Whether a map, or another figure with this purpose, may be made of exactly these recordings."""
        return self.clearance is None or set_name(purpose, rows.recording) in self.clearance.sets

    def is_familiar(self, rows: pd.DataFrame) -> pd.Series:
        """For each row, whether the model was fitted or calibrated on its participant."""
        return is_among(rows.participant, self.scored.participant[self.scored.familiar == 1])

    def may_filter(self, *columns: str) -> bool:
        return self.may_show(RECORDINGS, *columns)

    @cached_property
    def ads(self) -> pd.DataFrame:
        return self.slots[self.slots.is_ad]

    @cached_property
    def people(self) -> int:
        return self.recordings.participant.nunique()

    @cached_property
    def conditions(self) -> list[str]:
        return sorted(set(self.recordings.condition.unique()) - {""})

    @property
    def factors(self) -> dict[str, list[str]]:
        """Each factor's levels, where several factors are crossed. One factor's levels are the conditions."""
        levels = {
            column.removeprefix(FACTOR_PREFIX): sorted(set(self.recordings[column].unique()) - {""})
            for column in factor_columns(self.recordings)
        }
        return levels if len(levels) > 1 else {}

    @property
    def only_creatives_vary(self) -> bool:
        return any(len(names) == len(self.conditions) for names in self.same_but_for_creatives("condition"))

    def same_but_for_creatives(self, column: str) -> list[list[str]]:
        """Each set of these results' conditions, or of a factor's levels, that differ only in creatives."""
        if column not in self.layouts or column not in self.recordings:
            return []
        present = set(self.recordings[column].unique())
        by_layout: dict[str, list[str]] = {}
        for name, layout in self.layouts[column].items():
            if name in present:
                by_layout.setdefault(layout, []).append(name)
        return [names for names in by_layout.values() if len(names) > 1]

    @cached_property
    def pages(self) -> list[str]:
        return sorted(set(self.recordings.page.unique()) - {""})


def titled(slots: pd.DataFrame, slot_names: Mapping[str, str] | None = None) -> pd.DataFrame:
    """Add `format` and `title` as categories in page order, and make participants quick to group by."""
    slot_codes, distinct = pd.factorize(slots.slot)
    in_page_order = sorted(distinct, key=lambda slot: (slot.partition(":")[0], len(slot), slot))
    titles = {slot: slot_title(slot, slot_names) for slot in in_page_order}
    kind_codes, kinds = pd.factorize(slots.kind)
    return slots.assign(
        participant=slots.participant.astype("category"),
        format=pd.Categorical(kinds.map(kind_title)).take(kind_codes),
        title=pd.Categorical(distinct.map(titles), list(dict.fromkeys(titles.values()))).take(slot_codes),
    )


def narrow(data: Data, filters: Filters) -> Data:
    """Only what passes the filters. Shared data refuses those that its snapshot does not allow."""
    if not filters:
        return data
    if not data.may_filter(*filters.columns):
        raise HeedlabError(
            f"Shared results cannot be filtered by {' and '.join(filters.columns)}, "
            f"because that could tell about fewer than {MIN_PEOPLE} people."
        )
    recordings, slots = (rows[passes(rows, data.traits, filters)] for rows in (data.recordings, data.slots))
    return replace(data, recordings=recordings, slots=slots, filters=filters)


def only_with_spotlight(data: Data, wanted: bool) -> Data:
    """Only the recordings that were made under a spotlight, or only those that were not."""
    recordings, slots = (rows[rows.under_spotlight == wanted] for rows in (data.recordings, data.slots))
    return replace(data, recordings=recordings, slots=slots)


def passes(rows: pd.DataFrame, traits: pd.DataFrame, filters: Filters) -> pd.Series:
    keep = pd.Series(True, rows.index)
    for column, values in (("condition", filters.conditions), ("page", filters.pages)):
        if values:
            keep &= rows[column].isin(values)
    for factor, values in filters.levels:
        keep &= rows[f"{FACTOR_PREFIX}{factor}"].isin(values)
    for trait, values in filters.traits:
        keep &= is_among(rows.participant, traits.index[traits[trait].isin(values)])
    return keep
