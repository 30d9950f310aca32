"""Inputs whose value is in the address, under the input's `key`. The widget only shows it.

Streamlit's own `bind="query-params"` does not do: it adds nothing to the history for Back to undo, it drops
a value that it does not know in silence, and it carries a choice from one study into another.

Every function here takes these, and passes any other argument on to the widget:

- `any_study`: whether the choice stays when another study is chosen. Most are made for one study.
- `resets`: the keys of choices that depend on this one, which go back to their defaults when it changes.
- `in_menu`: whether the widget is inside `st.popover`. Without this, a closed menu undoes Back and the like.
"""

import math
import secrets
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.state import address
from dashboard.widgets import plain

Option = TypeVar("Option")
Number = TypeVar("Number", int, float)
Widget = Callable[..., Any]

MOST_QUOTED_CHARACTERS = 100
NOTICES = "address_notices"


def tab(labels: Iterable[str], key: str = "view", any_study: bool = True) -> tuple[str, DeltaGenerator]:
    """Draw tabs. Returns the label of the one that is open, and its container."""
    labels = list(labels)
    label = chosen("Tab", labels, key)
    if any_study:
        address.keep_for_any_study(key)

    def write() -> None:
        opened = st.session_state[key]
        address.put(**{key: None if opened == labels[0] else opened})

    st.session_state[key] = label
    return label, st.tabs(labels, key=key, on_change=write)[labels.index(label)]


def choice(
    widget: Widget,
    label: str,
    options: Iterable[Option],
    key: str,
    default: Option | None = None,
    format_func: Callable[[Option], str] = str,
    **more: Any,
) -> Option:
    """One of the options, from `st.selectbox`, `st.radio` or `st.segmented_control`.

    The default is the first option unless another is given. Options are texts, numbers or None.
    """
    options = list(options)
    usual = options[0] if default is None else default
    value = chosen(label, options, key, usual, format_func)
    if widget.__name__ in ("segmented_control", "pills"):
        more["required"] = True
    _draw(widget, label, key, value, usual, options=options, format_func=format_func, **more)
    return value


def chosen(
    label: str,
    options: Sequence[Option],
    key: str,
    default: Option | None = None,
    format_func: Callable[[Option], str] = str,
) -> Option:
    """What `choice` would return, with no widget: for when there is only one option to offer."""
    usual = options[0] if default is None else default
    if (asked := address.get(key)) is None:
        return usual
    if found := _matching(asked, options, format_func):
        return found[0]
    say_missing(label, key, [asked], f"The page shows “{format_func(usual)}” instead.")
    return usual


def choices(
    widget: Widget,
    label: str,
    options: Iterable[Option],
    key: str,
    default: Sequence[Option] = (),
    format_func: Callable[[Option], str] = str,
    **more: Any,
) -> list[Option]:
    """Any number of the options, from `st.multiselect`."""
    options, values = list(options), list(default)
    if (asked := address.read().get(key)) is not None:
        found = {text: _matching(text, options, format_func) for text in asked if text}
        values = list(dict.fromkeys(matches[0] for matches in found.values() if matches))
        if unknown := [text for text, matches in found.items() if not matches]:
            say_missing(label, key, unknown)
    _draw(widget, label, key, values, list(default), options=options, format_func=format_func, **more)
    return values


def switch(widget: Widget, label: str, key: str, default: bool = False, **more: Any) -> bool:
    """On or off, from `st.toggle` or `st.checkbox`."""
    value = chosen(label, [False, True], key, default, lambda is_on: "on" if is_on else "off")
    _draw(widget, label, key, value, default, **more)
    return value


def number(
    widget: Widget,
    label: str,
    key: str,
    default: Number,
    min_value: Number | None = None,
    max_value: Number | None = None,
    **more: Any,
) -> Number:
    """A number of the same type as `default`, from `st.slider` or `st.number_input`."""
    value = default
    if (asked := address.get(key)) is not None:
        parsed = _parse_number(asked, default, min_value, max_value)
        if parsed is None:
            say_missing(label, key, [asked], f"The page uses {default:g} instead.")
        else:
            value = parsed
    _draw(widget, label, key, value, default, min_value=min_value, max_value=max_value, **more)
    return value


def make_room_for_notices() -> None:
    """Reserve the top of the page for what `say_missing` has to say."""
    st.session_state[NOTICES] = st.container(), set()


def say_missing(label: str, key: str, unknown: Sequence[str], instead: str = "It is ignored.") -> None:
    """Say that the address asks for something that the page does not have, until that is dismissed."""
    place, already_said = st.session_state.get(NOTICES) or (st.container(), set[str]())
    if key in already_said:
        return
    already_said.add(key)
    quoted = " and ".join(f"“{plain(text[:MOST_QUOTED_CHARACTERS])}”" for text in unknown)
    rest = [text for text in address.read().get(key, []) if text not in unknown]
    with place.container(horizontal=True, vertical_alignment="center"):
        problem = f"The address asks for {quoted} under **{label}**, which is not available here."
        st.warning(f"{problem} {plain(instead)}", icon=":material/link_off:")
        st.button("Dismiss", key=f"dismiss-{key}", type="tertiary", on_click=address.put, kwargs={key: rest})


def _draw(
    widget: Widget,
    label: str,
    key: str,
    value: Any,
    default: Any,
    any_study: bool = False,
    resets: Sequence[str] = (),
    in_menu: bool = False,
    **more: Any,
) -> None:
    if any_study:
        address.keep_for_any_study(key)
    widget_key = _key_in_menu(key, value) if in_menu else key

    def write() -> None:
        picked = st.session_state[widget_key]
        spelt = ([_spell(one) for one in picked] or [""]) if isinstance(picked, list) else _spell(picked)
        address.put(**dict.fromkeys(resets), **{key: None if picked == default else spelt})

    # Setting a widget that already shows the value would interrupt someone who is dragging it or typing in
    # it. A widget with other limits or options is a new one, which has to be set.
    shape = [widget.__name__, *(more.get(name) for name in ("options", "min_value", "max_value", "step"))]
    if st.session_state.get(f"{key}-shape") != shape or st.session_state.get(widget_key, ...) != value:
        st.session_state[widget_key], st.session_state[f"{key}-shape"] = value, shape
    widget(label, key=widget_key, on_change=write, persist_state="session", **more)


def _key_in_menu(key: str, value: Any) -> str:
    """The key of a widget in a menu. It is a new one whenever the widget holds another value than this.

    The browser does not update a widget whose menu is closed. It would send the old value with the next
    click, as if that had just been chosen. A new widget has no old value.
    """
    widget_key: str = st.session_state.get(f"{key}-widget", key)
    if st.session_state.get(widget_key, value) != value:
        widget_key = st.session_state[f"{key}-widget"] = f"{key}-{secrets.token_hex(4)}"
    return widget_key


def _spell(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def _matching(asked: str, options: Sequence[Option], format_func: Callable[[Option], str]) -> list[Option]:
    """The options that a text names: exactly, or else in other capitals or by what the screen calls them."""
    if exact := [option for option in options if _spell(option) == asked]:
        return exact
    folded = asked.casefold()
    return [one for one in options if folded in (_spell(one).casefold(), format_func(one).casefold())]


def _parse_number(text: str, like: Number, least: Number | None, most: Number | None) -> Number | None:
    try:
        value = type(like)(text)
    except ValueError:
        return None
    # A browser holds whole numbers exactly only up to this size, and Streamlit refuses larger ones.
    largest = 2**53 - 1 if isinstance(like, int) else math.inf
    if not abs(value) < largest or (least is not None and value < least):
        return None
    return None if most is not None and value > most else value
