"""Telling the researcher, and a stakeholder on a share link, from everyone else."""

import hashlib
import os
import secrets
from collections.abc import Mapping

from core.base.errors import HeedlabError
from core.store.database import Store
from core.store.keys import find_keys
from core.store.settings import settle

SHARE_COOKIE = "heedlab-share"  # how the name of every share link's cookie begins
MIN_TOKEN_LENGTH = 16


class Access:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.token = os.environ.get("HEEDLAB_TOKEN") or settle(store, "token", secrets.token_hex(24))
        if len(self.token) < MIN_TOKEN_LENGTH or not (self.token.isascii() and self.token.isalnum()):
            raise HeedlabError(
                f"HEEDLAB_TOKEN needs {MIN_TOKEN_LENGTH} or more letters and digits, and no others."
            )
        # Cookies ignore ports, so each server on a host needs a name of its own.
        self.cookie = "heedlab-" + hashlib.sha256(self.token.encode()).hexdigest()[:8]

    def is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(), self.token.encode())

    def is_researcher(self, cookies: Mapping[str, str]) -> bool:
        return self.is_token(cookies.get(self.cookie, ""))

    def share_cookie(self, study: str) -> str:
        """Each study has a cookie of its own, so that opening one link does not end another."""
        return f"{SHARE_COOKIE}-{hashlib.sha256(f'{self.cookie} {study}'.encode()).hexdigest()[:16]}"

    def shared_studies(self, cookies: Mapping[str, str]) -> set[str]:
        """The names of the studies that this browser's share links open, except through revoked ones."""
        given = share_secrets(cookies)
        return {key.study for key in find_keys(self.store, "share", given) if key.study} if given else set()


def share_secrets(cookies: Mapping[str, str]) -> list[str]:
    return [secret for name, secret in cookies.items() if name.startswith(SHARE_COOKIE)]
