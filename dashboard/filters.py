"""Filters that hold across pages and in the URL, and the one way to the data that this person may see."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

import streamlit as st

from core.results.data import Data, Filters, narrow
from core.results.summary import scope
from core.results.traits import trait_title
from core.store.database import Store
from core.store.snapshots import read_snapshot
from core.studies.factors import FACTOR_PREFIX
from core.studies.study import Study
from core.workflows.results import load_data
from core.workflows.sharing.snapshots import Shared, preview, publish
from dashboard import context, state
from dashboard.state import address
from dashboard.state.address import TRAIT_PREFIX
from dashboard.widgets import plain


@dataclass(frozen=True)
class Selection:
    """Names some data, and so can key a cache without keeping the data alive."""

    store: Store
    study: Study
    shared: bool
    filters: Filters = field(default_factory=Filters)
    previewed: bool = False  # shared, but looked at by the researcher, so nothing counts as published

    @property
    def data(self) -> Data:
        return narrow(_load(replace(self, filters=Filters())), self.filters)


def unfiltered(study: Study) -> Selection:
    shared = context.role() is context.Role.STAKEHOLDER
    return Selection(context.store(), study, shared, previewed=context.previewed_study() is not None)


def filter_menu(study: Study, resets: tuple[str, ...] = ()) -> Selection:
    """Draw the Filters button, and return what it selects. `.data.recordings` are those to analyse.

    `resets` has the keys of the page's choices that a new filter may rule out.
    """
    everything = unfiltered(study)
    with st.spinner("Reading the study…"):
        data = everything.data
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


@lru_cache(maxsize=4)
def _load(selection: Selection) -> Data:
    if selection.previewed:
        return shared_preview(selection.store, selection.study).data
    if selection.shared:
        return publish(selection.store, selection.study).data
    return load_data(selection.store, selection.study)


def shared_preview(store: Store, study: Study) -> Shared:
    """What a share link would show now, kept until the study changes or something is published."""
    return _preview(store, study, read_snapshot(store, study))


@lru_cache(maxsize=2)
def _preview(store: Store, study: Study, published: bytes | None) -> Shared:
    return preview(store, study)
