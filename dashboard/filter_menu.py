"""The Filters button, whose choices hold across pages and in the address."""

from dataclasses import replace
from typing import Literal

import streamlit as st

from core.results.data import Data, Filters
from core.results.scope import scope
from core.results.traits import trait_title
from core.store.kept import HELD_S, catch_up
from core.studies.factors import FACTOR_PREFIX
from core.studies.study import Study
from dashboard import state
from dashboard.filters import Selection, unfiltered
from dashboard.state import address
from dashboard.state.address import TRAIT_PREFIX
from dashboard.widgets import plain

Menus = dict[str, tuple[str, list[str]]]  # by its key in the address, a filter's title and options


def filter_menu(study: Study, resets: tuple[str, ...] = (), with_slots: bool = True) -> Selection:
    """Draw the Filters button, and return what it selects. `.data.recordings` are those to analyse.

    `resets` has the keys of the page's choices that a new filter may rule out.
    """
    everything = unfiltered(study, with_slots)
    with st.spinner("Reading the study…"):
        data = everything.data
    _offer_update(everything, study)
    choices = _possible_filters(data)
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
            key: state.choices(
                st.multiselect, plain(title), options, key, placeholder="All", resets=resets, in_menu=True
            )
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


def _possible_filters(data: Data) -> Menus:
    """What this person may filter the data by."""
    choices: Menus = {}
    if data.may_filter("condition"):
        choices |= {f"{FACTOR_PREFIX}{factor}": (factor, levels) for factor, levels in data.factors.items()}
        choices["condition"] = ("Condition", data.conditions)
    if data.may_filter("page"):
        choices["stimulus"] = ("Page", data.pages)
    if not data.shared:
        for trait, groups in data.traits.items():
            choices[f"{TRAIT_PREFIX}{trait}"] = (trait_title(str(trait)), list(groups.cat.categories))
    return choices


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
