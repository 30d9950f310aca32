"""Reading and changing the page's address. Nothing else touches `st.query_params`.

An address that names a study says all that there is to say about the view. A link in the sidebar gives an
empty address, which is filled in with the study and with the choices last made for it on that page.
"""

from dataclasses import dataclass, field

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.studies.factors import FACTOR_PREFIX

Address = dict[str, list[str]]

STUDY, VIEWER = "study", "as"  # these two follow a person to every page
TRAIT_PREFIX = "by_"


@dataclass
class _Trail:
    """Where one tab of a browser is, and where it has been."""

    page: str = ""
    has_filters: bool = False
    script: str = ""  # Streamlit's name for the page, which is known before `page` is
    address: Address = field(default_factory=dict)
    outdated: list[Address] = field(default_factory=list)  # what `put` has replaced on this page
    always: Address = field(default_factory=dict)  # the study and the viewer
    by_page: dict[str, Address] = field(default_factory=dict)
    by_study_and_page: dict[tuple[str, str], Address] = field(default_factory=dict)
    filters_by_study: dict[str, Address] = field(default_factory=dict)
    for_any_study: set[tuple[str, str]] = field(default_factory=set)  # pages, and names of their choices


def is_filter(name: str) -> bool:
    return name in ("condition", "stimulus") or name.startswith((TRAIT_PREFIX, FACTOR_PREFIX))


def read() -> Address:
    """The address, with every change that has been made to it.

    The browser sends its address with each click. A quick second click comes with the address from before
    the first, so an address that has been replaced counts only if Back or Forward led to it.
    """
    trail, run = _trail(), get_script_run_ctx()
    sent = _in_browser()
    if run and (is_from_history() or run.page_script_hash != trail.script):
        trail.script, trail.outdated = run.page_script_hash, []
    if sent != trail.address:
        if sent in trail.outdated:
            st.query_params.from_dict(trail.address)
        else:
            trail.address, trail.outdated = sent, []
    return dict(trail.address)


def is_from_history() -> bool:
    """Whether Back or Forward started this run."""
    run = get_script_run_ctx()
    return bool(run and run.is_history_navigation)


def get(name: str) -> str | None:
    """What the address says under this name, if anything."""
    return read().get(name, [None])[-1]


def put(**changes: str | list[str] | None) -> None:
    """Change choices in the address, in a callback or before they are drawn. None takes a choice out."""
    address = read()
    for name, value in changes.items():
        if value is None or value == []:
            address.pop(name, None)
        else:
            address[name] = [value] if isinstance(value, str) else value
    _replace(address)


def keep_for_any_study(name: str) -> None:
    """Let a choice on this page stay when another study is chosen."""
    _trail().for_any_study.add((_trail().page, name))


def last_study() -> str | None:
    return _trail().always.get(STUDY, [None])[-1]


def arrive(page: str, has_filters: bool, study: str | None) -> None:
    """Note which page is being drawn, and fill in its address with `study` if the address names none."""
    trail, address = _trail(), read()
    is_new_page = page != trail.page
    trail.page, trail.has_filters = page, has_filters
    if STUDY not in address and (study or is_new_page):
        address = _as_last_seen(study) | address
    _replace(address)


def go_to_study(study: str | None) -> None:
    """Swap the study, and with it the choices that were made for one study."""
    if study != get(STUDY):
        _replace(_as_last_seen(study))


def forget_study(study: str) -> None:
    """Forget the choices made for a study that is gone, so that a new one of its name starts afresh."""
    trail = _trail()
    if get(STUDY) == study:
        go_to_study(None)
    trail.filters_by_study.pop(study, None)
    trail.by_study_and_page = {key: kept for key, kept in trail.by_study_and_page.items() if key[0] != study}


def _trail() -> _Trail:
    trail: _Trail = st.session_state.setdefault("address_trail", _Trail())
    return trail


def _as_last_seen(study: str | None) -> Address:
    trail = _trail()
    general = {name for page, name in trail.for_any_study if page == trail.page}
    address = {STUDY: [study]} if study else {}
    if VIEWER in trail.always:
        address[VIEWER] = trail.always[VIEWER]
    address |= {name: values for name, values in trail.by_page.get(trail.page, {}).items() if name in general}
    of_study = trail.by_study_and_page.get((study or "", trail.page), {})
    address |= {name: values for name, values in of_study.items() if name not in general}
    if trail.has_filters:
        address |= trail.filters_by_study.get(study or "", {})
    return address


def _replace(address: Address) -> None:
    trail = _trail()
    if address != trail.address:
        trail.outdated.append(trail.address)
        trail.address = address
        st.query_params.from_dict(address)
    choices = dict(address)
    trail.always = {name: choices.pop(name) for name in (STUDY, VIEWER) if name in address}
    study = last_study() or ""
    if trail.has_filters:
        trail.filters_by_study[study] = {name: choices.pop(name) for name in address if is_filter(name)}
    trail.by_page[trail.page] = trail.by_study_and_page[study, trail.page] = choices


def _in_browser() -> Address:
    return {name: st.query_params.get_all(name) for name in st.query_params}
