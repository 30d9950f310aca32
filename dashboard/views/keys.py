"""API keys and share links, which are made, listed and revoked in the same way."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime

import streamlit as st

from core.store.keys import Key, Purpose, create_key, find_key
from core.studies.study import Study
from dashboard import context
from dashboard.widgets import plain

MOST_LABEL_CHARACTERS = 100


def make_key(purpose: Purpose, label: str, study: Study | None = None) -> None:
    """Make a key, and keep its secret for `show_keys`."""
    secret = create_key(context.store(), purpose, label, study)
    _new_secrets()[find_key(context.store(), purpose, secret)] = secret


def show_keys(
    keys: Sequence[Key], revoke: Callable[[Key], None], revoke_icon: str, show_secret: Callable[[str], None]
) -> None:
    """List keys, the newest first. Those that were made in this tab show their secret."""
    for key in reversed(keys):
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                made = datetime.fromtimestamp(key.created_at, UTC)
                st.markdown(f"**{plain(key.label)}**", width="content")
                st.caption(f"Made on {made:%d %B %Y at %H:%M} UTC", width="stretch")
                st.button("Revoke", key=f"revoke-{key.id}", icon=revoke_icon, on_click=revoke, args=(key,))
            if secret := _new_secrets().get(key):
                show_secret(secret)
                st.caption("Copy it now: it is not kept, so it is gone once you reload or close this tab.")


def _new_secrets() -> dict[Key | None, str]:
    """The store keeps only a digest of each secret, so the session holds those that it has made."""
    secrets: dict[Key | None, str] = st.session_state.setdefault("new_secrets", {})
    return secrets
