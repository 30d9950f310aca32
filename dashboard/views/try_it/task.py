"""A task inside the dashboard. Its batches come back as a component's value, so it needs no route."""

import json
from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from core.base.errors import HeedlabError
from core.base.paths import ASSETS
from core.recordings.assembling import assemble
from core.recordings.batches import decode_batch
from core.recordings.recording import Recording
from core.recordings.spotlight import PRESETS
from core.studies.scripts import task_script
from core.studies.spotlight import PRESET_CHOICES, instructions
from core.studies.veil import shuttered, veil_settings
from core.studies.wording import ENGLISH
from dashboard import state

MAX_BYTES = 1_000_000  # several times what its five minutes can give


def launcher(label: str, html: str, key: str, on_recorded: Callable[[Recording], None]) -> None:
    """A choice of spotlight, and the button that starts the task on this page."""
    preset = state.choice(
        st.selectbox,
        "Spotlight",
        ["none", *PRESETS],
        "spotlight",
        format_func=PRESET_CHOICES.__getitem__,
        help="A spotlight blurs the page except where you point, and so measures what you chose to see.",
        width=360,
    )
    spotlight = PRESETS.get(preset)
    if spotlight:
        st.caption(instructions(spotlight, ENGLISH))
        html = shuttered(html, ENGLISH)
    settings = f"const SPOTLIGHT = {json.dumps(spotlight and veil_settings(spotlight))};"
    component = st.components.v2.component(
        "heedlab_task",
        html="<button></button><dialog></dialog>",
        css=_read("launcher.css"),
        js=_read("launcher.js"),
    )
    page = f"{html}<script>{settings}{task_script()}{_read('frame.js')}</script>"
    sent = component(data={"label": label, "html": page}, key=key, on_batches_change=lambda: None).batches
    if sent:
        if not isinstance(sent, list) or sum(len(str(batch)) for batch in sent) > MAX_BYTES:
            raise HeedlabError("That recording is too long for this page. Please try again.")
        recording = assemble((decode_batch(str(batch).encode()) for batch in sent), "you", "you")
        on_recorded(replace(recording, spotlight=spotlight))
        st.rerun()


def _read(name: str) -> str:
    return (ASSETS / "try_it" / name).read_text("utf-8")
