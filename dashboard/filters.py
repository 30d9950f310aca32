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
from dashboard import context
from dashboard.widgets import plain

TRAIT_PREFIX = "by_"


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


def filter_menu(study: Study) -> Selection:
    """Draw the Filters button, and return what it selects. `.data.recordings` are those to analyse."""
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
    choices = {key: choice for key, choice in choices.items() if len(choice[1]) > 1}
    if not choices:
        return everything

    # A change of page empties the URL, so the session keeps the filters too. The URL comes first.
    asked = {key: st.query_params.get_all(key) for key in choices}
    asked = asked if any(asked.values()) else st.session_state.get(_kept(study), {})
    chosen = {key: [o for o in options if o in asked.get(key, ())] for key, (_, options) in choices.items()}
    _keep(study, chosen)
    look: Literal["primary", "secondary"] = "primary" if any(chosen.values()) else "secondary"
    with st.popover("Filters", icon=":material/filter_list:", type=look, key="filters"):
        for key, (title, options) in choices.items():
            st.session_state[f"filter-{key}"] = chosen[key]
            st.multiselect(
                plain(title),
                options,
                key=f"filter-{key}",
                placeholder="All",
                on_change=lambda: _keep(study, {key: st.session_state[f"filter-{key}"] for key in choices}),
            )
    if any(chosen.values()):
        st.button("Clear filters", type="tertiary", on_click=_keep, args=(study, {}))
    active = {key: tuple(values) for key, values in chosen.items() if values}
    conditions, pages = active.pop("condition", ()), active.pop("stimulus", ())
    traits, levels = _prefixed(active, TRAIT_PREFIX), _prefixed(active, FACTOR_PREFIX)
    return replace(everything, filters=Filters(conditions, pages, traits, levels=levels))


def show_scope(selection: Selection) -> None:
    st.caption(plain(f"{selection.study.name} · {scope(selection.data)}"))


def _prefixed(active: dict[str, tuple[str, ...]], prefix: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    return tuple(
        (key.removeprefix(prefix), values) for key, values in active.items() if key.startswith(prefix)
    )


def _kept(study: Study) -> str:
    return f"filters-of-{study.id}"


def _keep(study: Study, chosen: dict[str, list[str]]) -> None:
    st.session_state[_kept(study)] = chosen
    in_url = [
        key
        for key in st.query_params
        if key in ("condition", "stimulus") or key.startswith((TRAIT_PREFIX, FACTOR_PREFIX))
    ]
    for key in dict.fromkeys([*chosen, *in_url]):
        values = chosen.get(key, [])
        if values and values != st.query_params.get_all(key):
            st.query_params[key] = values
        elif not values and key in in_url:
            del st.query_params[key]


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
