"""Telling the researcher, and a stakeholder on a share link, from everyone else."""

import hashlib
import os
import secrets
from collections.abc import Mapping

from core.base.errors import HeedlabError
from core.store.database import Store
from core.store.keys import find_key
from core.store.settings import settle

SHARE_COOKIE = "heedlab-share"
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

    def shared_study(self, cookies: Mapping[str, str]) -> str | None:
        """The name of the study that this browser's share link opens, unless it was revoked."""
        key = find_key(self.store, "share", cookies[SHARE_COOKIE]) if SHARE_COOKIE in cookies else None
        return key.study if key else None
