"""The one way to the data that this person may see, narrowed by filters and kept until its study changes."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial, wraps
from typing import Concatenate, ParamSpec, TypeVar

from core.results.data import Data, Filters, narrow
from core.store.database import Store
from core.store.kept import held_moment, remembered
from core.store.tables import participants_table
from core.studies.study import Study
from core.workflows.results import load_data
from dashboard import context

Others = ParamSpec("Others")
Value = TypeVar("Value")


@dataclass(frozen=True)
class Selection:
    """Names some data, and so can key a cache without keeping the data alive."""

    store: Store
    study: Study
    shared: bool
    filters: Filters = field(default_factory=Filters)
    previewed: bool = False  # shared, but looked at by the researcher, so nothing counts as published
    with_slots: bool = True  # a page that shows nothing of slots is quicker without them

    @property
    def data(self) -> Data:
        return _narrowed(self) if self.filters else _load(self)


def until_changed(
    most: int,
) -> Callable[
    [Callable[Concatenate[Selection, Others], Value]], Callable[Concatenate[Selection, Others], Value]
]:
    """Keep the `most` latest results of a function of a Selection, until its study changes.

    Use it for whatever is worked out from participants' data. Unlike other caches, it forgets at an erasure.
    """

    def decorate(
        compute: Callable[Concatenate[Selection, Others], Value],
    ) -> Callable[Concatenate[Selection, Others], Value]:
        @wraps(compute)
        def kept(selection: Selection, /, *others: Others.args, **named: Others.kwargs) -> Value:
            key = selection, others, tuple(named.items())
            work = partial(compute, selection, *others, **named)
            return remembered(selection.store, selection.study, compute, key, work, most)

        return kept

    return decorate


def unfiltered(study: Study, with_slots: bool = True) -> Selection:
    shared = context.role() is context.Role.STAKEHOLDER
    moment = held_moment(context.store(), study)
    previewed = context.previewed_study() is not None
    # What may be shared depends on the slots, whether or not a page shows them.
    return Selection(context.store(), moment, shared, previewed=previewed, with_slots=with_slots or shared)


def is_live(data: Data) -> bool:
    """Whether the results can change as time passes, because someone is taking part."""
    return not data.shared and bool((data.participants.status == "active").any())


def as_of_now(selection: Selection) -> Data:
    """The selection's data with participants read afresh, since silence turns one into someone who left."""
    data = selection.data
    if is_live(data):
        return replace(data, participants=participants_table(selection.store, selection.study))
    return data


@until_changed(most=4)
def _narrowed(selection: Selection) -> Data:
    return narrow(_load(replace(selection, filters=Filters())), selection.filters)


@until_changed(most=4)
def _load(selection: Selection) -> Data:
    if not (selection.shared or selection.previewed):
        return load_data(selection.store, selection.study, selection.with_slots)
    from core.workflows.sharing.snapshots import preview, publish  # it brings SciPy, which is slow to import

    share = preview if selection.previewed else publish
    return share(selection.store, selection.study).data
