"""Carrying typed and uploaded work through a reload, which starts a new session.

As a tab leaves the page, `assets/reloading.js` names its session in a cookie that lasts a minute. The next
session copies the work from that one, which Streamlit holds for a while after its browser has gone. The
address plays no part, so a copied link carries no work.

Streamlit has no public way to reach another session, or to list the inputs that persist. The two functions
at the end are the only ones that use its internals for that.
"""

from collections.abc import Hashable
from copy import copy

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState

from dashboard.state.work import KEPT_SUFFIX
from dashboard.widgets import run_script

COOKIE = "heedlab-reloaded"
VIEWER, CARRIED_KEYS = "viewer_of_session", "keys_carried_through_reload"


def carry_work(viewer: Hashable) -> None:
    """Take over the work of the session that this tab has just left, if that had the same `viewer`."""
    if VIEWER not in st.session_state:
        work = _work_of(_session_state(st.context.cookies.get(COOKIE, "")), viewer)
        st.session_state.update(work | {CARRIED_KEYS: set(work)})
    st.session_state[VIEWER] = viewer
    if run := get_script_run_ctx():
        run_script("reloading.js", given=f"{COOKIE}={run.session_id}")


def _work_of(earlier: SessionState | None, viewer: Hashable) -> dict[str, object]:
    values = earlier.filtered_state if earlier else {}
    if earlier is None or values.get(VIEWER) != viewer:
        return {}
    # What was carried before may be on a page that has not been opened since.
    keys = _persisting_keys(earlier) | values[CARRIED_KEYS]
    return {key: copy(value) for key, value in values.items() if key in keys or key.endswith(KEPT_SUFFIX)}


def _session_state(session_id: str) -> SessionState | None:
    if not session_id or not runtime.exists():
        return None
    found = runtime.get_instance()._session_mgr.get_session_info(session_id)
    return found.session.session_state if found else None


def _persisting_keys(state: SessionState) -> set[str]:
    keys_by_widget = dict(state._key_id_mapper.id_key_mapping)
    return {key for widget, key in keys_by_widget.items() if state._persist_tracker.scope_of(widget)}
