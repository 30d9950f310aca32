"""Filters that hold across pages and in the URL, and the one way to the data that this person may see."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial, wraps
from typing import Concatenate, Literal, ParamSpec, TypeVar

import streamlit as st

from core.results.data import Data, Filters, narrow
from core.results.scope import scope
from core.results.traits import trait_title
from core.store.database import Store
from core.store.kept import HELD_S, catch_up, held_moment, remembered
from core.store.tables import participants_table
from core.studies.factors import FACTOR_PREFIX
from core.studies.study import Study
from core.workflows.results import load_data
from dashboard import context, state
from dashboard.state import address
from dashboard.state.address import TRAIT_PREFIX
from dashboard.widgets import plain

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


def filter_menu(study: Study, resets: tuple[str, ...] = (), with_slots: bool = True) -> Selection:
    """Draw the Filters button, and return what it selects. `.data.recordings` are those to analyse.

    `resets` has the keys of the page's choices that a new filter may rule out.
    """
    everything = unfiltered(study, with_slots)
    with st.spinner("Reading the study…"):
        data = everything.data
    _offer_update(everything, study)
    choices: dict[str, tuple[str, list[str]]] = {}
    if data.may_filter("condition"):
        choices |= {f"{FACTOR_PREFIX}{factor}": (factor, levels) for factor, levels in data.factors.items()}
        choices["condition"] = ("Condition", data.conditions)
    if data.may_filter("page"):
        choices["stimulus"] = ("Page", data.pages)
    if not data.shared:
        for trait, groups in data.traits.items():
            choices[f"{TRAIT_PREFIX}{trait}"] = (trait_title(str(trait)), list(groups.cat.categories))
    only_options = {key: options for key, (_, options) in choices.items() if len(options) == 1}
    choices = {key: choice for key, choice in choices.items() if len(choice[1]) > 1}
    asked = {key: values for key, values in address.read().items() if address.is_filter(key)}
    for key, values in asked.items():
        if key not in choices and values != only_options.get(key):
            state.say_missing(plain(_title(key)), key, values)
    if not choices:
        return everything

    look: Literal["primary", "secondary"] = "primary" if asked.keys() & choices.keys() else "secondary"
    with st.popover("Filters", icon=":material/filter_list:", type=look, key="filters"):
        chosen = {
            key: state.choices(st.multiselect, plain(title), options, key, placeholder="All", resets=resets)
            for key, (title, options) in choices.items()
        }
    if any(chosen.values()):
        st.button("Clear filters", type="tertiary", on_click=state.put, kwargs=dict.fromkeys(asked))
    active = {
        key: tuple(sorted(values, key=choices[key][1].index)) for key, values in chosen.items() if values
    }
    conditions, pages = active.pop("condition", ()), active.pop("stimulus", ())
    traits, levels = _prefixed(active, TRAIT_PREFIX), _prefixed(active, FACTOR_PREFIX)
    return replace(everything, filters=Filters(conditions, pages, traits, levels=levels))


def _offer_update(shown: Selection, study: Study) -> None:
    """Draw a button if people have arrived since the moment shown. A stakeholder is not told when they do."""
    place = st.empty()  # always there, so that the menus beside it keep their place and stay open
    if shown.study != study and not shown.shared:
        place.button(
            "Update",
            icon=":material/refresh:",
            help="More people have been taking part since these figures were worked out. In a large study, "
            f"the figures stand for {HELD_S} seconds, so that the pages answer quickly.",
            on_click=catch_up,
            args=(shown.store, study),
        )


def show_scope(selection: Selection) -> None:
    st.caption(plain(f"{selection.study.name} · {scope(selection.data)}"))


def _prefixed(active: dict[str, tuple[str, ...]], prefix: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    return tuple(
        (key.removeprefix(prefix), values) for key, values in active.items() if key.startswith(prefix)
    )


def _title(key: str) -> str:
    """What the menu would call a filter that this study does not have."""
    if key.startswith(TRAIT_PREFIX):
        return trait_title(key.removeprefix(TRAIT_PREFIX))
    return {"condition": "Condition", "stimulus": "Page"}.get(key, key.removeprefix(FACTOR_PREFIX))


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
