"""A task inside the dashboard. Its batches come back as a component's value, so it needs no route."""

from collections.abc import Callable

import streamlit as st

from core.base.errors import HeedlabError
from core.base.paths import ASSETS
from core.recordings.batches import assemble, decode_batch
from core.recordings.recording import Recording
from core.studies.scripts import task_script

MAX_BYTES = 1_000_000  # several times what its five minutes can give


def launcher(label: str, html: str, key: str, on_recorded: Callable[[Recording], None]) -> None:
    component = st.components.v2.component(
        "heedlab_task",
        html="<button></button><dialog></dialog>",
        css=_read("launcher.css"),
        js=_read("launcher.js"),
    )
    page = f"{html}<script>{task_script()}{_read('frame.js')}</script>"
    sent = component(data={"label": label, "html": page}, key=key, on_batches_change=lambda: None).batches
    if sent:
        if not isinstance(sent, list) or sum(len(str(batch)) for batch in sent) > MAX_BYTES:
            raise HeedlabError("That recording is too long for this page. Please try again.")
        on_recorded(assemble((decode_batch(str(batch).encode()) for batch in sent), "you", "you"))
        st.rerun()


def _read(name: str) -> str:
    return (ASSETS / "try_it" / name).read_text("utf-8")
