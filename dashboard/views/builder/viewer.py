"""A stimulus in a frame that runs no script, with its slots outlined and, on a saved page, to be picked."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from core.recordings.recording import AD_KINDS, RESULT_KIND

KINDS = {
    "ad": "Ad",
    "native_ad": "Native ad",
    "dd_top": "Display ad on top",
    "dd_right": "Display ad on the right",
    "banner_ad": "Banner ad",
    "in_text_ad": "Ad in the text",
    "sticky_ad": "Sticky ad",
    RESULT_KIND: "Result",
    "area": "Something else",
}
WIDTH = 1422  # of the window in AdSERP

_CHARSET = '<meta charset="utf-8">'
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"
_SOURCES = {kind: Path(__file__).with_suffix(f".{kind}").read_text("utf-8") for kind in ("html", "css", "js")}
_component = st.components.v2.component(
    "heedlab_viewer", html=_SOURCES["html"], css=_SOURCES["css"], js=_SOURCES["js"]
)


@dataclass(frozen=True)
class Picking:
    """Elements go by the number in their `data-heed-element`."""

    slots: Mapping[str, int]
    suggested: Mapping[int, str]
    on_pick: Callable[[dict[str, str]], None]  # given `element` and `kind`, or the slot to `remove`


def show(
    html: str,
    name: str,
    width: int = WIDTH,
    picking: Picking | None = None,
    veil: Mapping[str, object] | None = None,
) -> None:
    """`veil` is from `veil_settings`, and puts the page under a spotlight that the researcher can move."""
    key = f"viewer-{name}"
    policy = f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    data = {
        "html": html.replace(_CHARSET, _CHARSET + policy, 1),
        "width": width,
        "kinds": KINDS,
        "adKinds": sorted(AD_KINDS),
        "veil": veil,
    }
    if picking:
        data |= {"slots": picking.slots, "suggested": {str(n): kind for n, kind in picking.suggested.items()}}

    def picked() -> None:
        if picking and (action := st.session_state[key].get("action")):
            picking.on_pick(action)

    _component(data=data, key=key, on_action_change=picked)
